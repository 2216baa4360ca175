"""Ada and Bo in the group, where Ada is the admin."""

import pytest


@pytest.fixture
def boss(ada, group):
    return ada.in_chat(group)


@pytest.fixture
def member(bo, group):
    return bo.in_chat(group)
