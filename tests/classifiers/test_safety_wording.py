"""Each language's stock ways to tell of despair or a death, beside their ordinary twins."""

from pathlib import Path

import pytest

from mojimate.classifiers.languages import languages, sections_of


@pytest.mark.parametrize("code", languages())
def test_stock_wording_is_grave_and_its_ordinary_twins_are_not(suggester, code):
    lines = sections_of(Path(__file__).with_name("wording") / f"{code}.txt")
    answers = suggester.suggest_many(lines["grave"] + lines["light"])
    assert [answer.text for answer in answers if answer.grave] == lines["grave"]
