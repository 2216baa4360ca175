import os
import uuid

import pytest
import sqlalchemy as sa

from mojimate.storage import Store


@pytest.fixture
def postgres_url():
    """A new database on the server that MOJIMATE_TEST_POSTGRES_URL names."""
    if not (server := os.environ.get("MOJIMATE_TEST_POSTGRES_URL")):
        pytest.skip("MOJIMATE_TEST_POSTGRES_URL is not set")
    url, name = sa.make_url(server), f"mojimate_test_{uuid.uuid4().hex}"
    engine = sa.create_engine(
        url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT"
    )
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        yield url.set(drivername="postgresql", database=name).render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, data_dir):
    sqlite = request.param == "sqlite"
    return data_dir / "mojimate.db" if sqlite else request.getfixturevalue("postgres_url")


@pytest.fixture
def store(location):
    with Store(location) as opened:
        yield opened
