import asyncio
import functools
import os
import shutil
import subprocess

import pytest
from harness import TOKEN, Chat, FakeTelegram, Member, free_port, start_process, until

from mojimate.classifiers.feedback.learning import phrases

ADMIN = 99


@pytest.fixture(scope="session", autouse=True)
def built_once():
    """Retrainings share one smaller phrase sample."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(phrases, "TESTED", 150)
        patch.setattr(phrases.Phrases, "sample", functools.cache(phrases.Phrases.sample))
        yield


@pytest.fixture(autouse=True)
def data_dir(tmp_path_factory, tmp_path, monkeypatch):
    """Each test has its own data and working folders, and none of the developer's settings."""
    for name in list(os.environ):
        ours = name.startswith(("MOJIMATE_", "TELEGRAM_")) and "_TEST_" not in name
        if ours or name.lower() in ("http_proxy", "https_proxy", "all_proxy"):
            monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("MOJIMATE_DATA_DIR", str(folder))
    monkeypatch.setenv("TELEGRAM_API_URL", f"http://127.0.0.1:{free_port()}")
    monkeypatch.chdir(tmp_path)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def on_disk(data_dir):
    """Is this text anywhere in the data folder's bytes, free pages and log included?"""

    def search(text):
        # In another process: closing a file here would drop SQLite's locks on it.
        found = subprocess.run(["grep", "-rqaF", "--", text, data_dir])
        assert found.returncode in (0, 1)
        return found.returncode == 0

    return search


@pytest.fixture
async def telegram(monkeypatch, data_dir):
    server = FakeTelegram()
    server.start()
    monkeypatch.setenv("TELEGRAM_API_URL", server.url)
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    monkeypatch.setenv("MOJIMATE_ADMIN_IDS", str(ADMIN))
    monkeypatch.setenv("MOJIMATE_RATE_LIMIT", "off")
    yield server
    await server.stop()
    assert server.refused == []


@pytest.fixture
async def runner(telegram, caplog):
    from harness.runner import Runner

    running = Runner(telegram)
    yield running
    await running.stop()
    errors = [r for r in caplog.get_records("call") if r.levelname == "ERROR"]
    assert running.errors_expected or [error.getMessage() for error in errors] == []


@pytest.fixture
async def bot(runner):
    await runner.start()
    return runner


@pytest.fixture
async def spawn(telegram, tmp_path):
    """Start a program against the fake Telegram; its output goes to ``spawn.log``."""
    processes = []

    async def start(*command, ready=lambda: telegram.allowed_updates, **variables):
        telegram.allowed_updates = None
        processes.append(await start_process(command, start.log, **variables))
        await until(lambda: ready() or processes[-1].returncode is not None)
        assert processes[-1].returncode is None, start.log.read_text()
        return processes[-1]

    start.log = tmp_path / "output.log"
    yield start
    for process in processes:
        if process.returncode is None:
            process.kill()
    await asyncio.gather(*(process.wait() for process in processes))


@pytest.fixture
def ada(telegram):
    return Member(telegram, 1001)


@pytest.fixture
def bo(telegram):
    return Member(telegram, 1002)


@pytest.fixture
def admin(telegram):
    return Member(telegram, ADMIN)


@pytest.fixture
def group(telegram, ada):
    """A supergroup, with an id that needs more than 32 bits, of which Ada is the admin."""
    chat = Chat(telegram, -1004503599627370)
    chat.admins.add(ada.id)
    return chat
