"""The command line, as a process."""

import asyncio
import csv
import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from harness import TOKEN, emoji_of, mojimate, mojimate_async
from harness.records import correction

from mojimate.bot import Settings, SettingsError
from mojimate.bot.data_folder import open_store
from mojimate.bot.maintenance.retraining import retrain_now

ROOT = Path(__file__).parents[2]


def one_clear_line(result):
    assert result.returncode != 0
    (line,) = result.stderr.strip().splitlines()
    return line


def test_suggest_starts_without_the_heavy_libraries_and_prints_utf_8_anywhere():
    command = (sys.executable, "-X", "importtime", "-m", "mojimate.cli")
    result = mojimate("suggest", "生日快乐", command=command, PYTHONIOENCODING="cp1252")
    assert "🎂" in result.stdout
    assert not re.search(r"\| +(telegram|sqlalchemy|sklearn)$", result.stderr, re.MULTILINE)


def test_a_piped_chat_has_buttons_and_remembers_from_one_chat_to_the_next(tmp_path):
    lines = "happy birthday\n:1\n:3\n:9\n\n累死了\n/feedback 🦆\n1\n/export\n"
    first = mojimate("chat", stdin=lines)
    assert first.returncode == 0
    assert re.search(r"^happy birthday \S+$", first.stdout, re.MULTILINE)
    for expected in ("[:3 Yes, share]", "Thank you", "no button with", "a few words", "记下了"):
        assert expected in first.stdout
    assert "@BotFather" in first.stderr
    assert "累死了" in (tmp_path / "mojimate-data.json").read_text()
    second = mojimate("chat", stdin="累死了！\n/stats\nthanks\n" + "x" * 5000).stdout
    assert "[:1 🦆]" in second
    assert "最常见的纠正" in second
    assert "up to 4096 characters" in second


def test_without_a_token_or_chat_chats_and_says_how_to_get_one():
    chat = mojimate("run", "--or-chat", stdin="生日快乐\n")
    assert (chat.returncode, "🎂" in chat.stdout, "/newbot" in chat.stderr) == (0, True, True)
    assert "not a bot token" in one_clear_line(mojimate("run", "--or-chat", TELEGRAM_BOT_TOKEN="x"))


def test_the_terminal_is_an_admin_who_can_retrain(tmp_path):
    (tmp_path / "emoji.py").write_text("raise SystemExit('a script in the working folder')")
    chat = mojimate("chat", stdin="the zorblat is ready\n/feedback 🦆\n/retrain\n:1\n")
    assert "After: 🦆" in chat.stdout


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({}, "TELEGRAM_BOT_TOKEN is not set"),
        ({"TELEGRAM_BOT_TOKEN": "hunter2"}, "TELEGRAM_BOT_TOKEN is not a bot token"),
        ({"TELEGRAM_BOT_TOKEN": TOKEN, "MOJIMATE_CLASSIFIER": "nope"}, "emoji-svm"),
    ],
)
def test_what_stops_the_bot_is_one_line(variables, named):
    line = one_clear_line(mojimate("run", **variables))
    assert named in line
    assert "hunter2" not in line


def test_a_damaged_model_is_one_line(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "manifest.json").write_text("{")
    result = mojimate("run", TELEGRAM_BOT_TOKEN=TOKEN, MOJIMATE_CLASSIFIER=str(tmp_path / "model"))
    assert "model" in one_clear_line(result)


async def test_a_rejected_token_is_one_line_that_does_not_show_it(telegram):
    line = one_clear_line(await mojimate_async("run", TELEGRAM_BOT_TOKEN="1:hunter2"))
    assert "rejected" in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MOJIMATE_ADMIN_IDS", "@hunter2"),
        ("MOJIMATE_RATE_LIMIT", "hunter2"),
        ("MOJIMATE_PROXY", "ftp://me:hunter2@127.0.0.1"),
        ("MOJIMATE_WEBHOOK_SECRET", "hunter2 !"),
        ("MOJIMATE_HEALTH_PORT", "70000"),
        ("TELEGRAM_API_URL", "hunter2"),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=f"^{name} is not usable") as failure:
        Settings.load()
    assert "hunter2" not in str(failure.value)


def test_the_example_settings_name_every_setting_and_change_none(tmp_path, monkeypatch):
    defaults, example = Settings.load(), (ROOT / ".env.example").read_text()
    fields = Settings.model_fields.items()
    names = {field.validation_alias or f"MOJIMATE_{name.upper()}" for name, field in fields}
    # Under Docker, a line for one of the image's own variables would override it.
    of_image = set(re.findall(r"(MOJIMATE_\w+)=", (ROOT / "Dockerfile").read_text()))
    assert set(re.findall(r"^#? ?([A-Z_]+)=", example, re.MULTILINE)) == names - of_image
    assert all(name in example for name in of_image)
    assert all(name in (ROOT / "docs" / "operating.md").read_text() for name in names)
    (tmp_path / ".env").write_text(example)
    assert Settings.load() == defaults
    assert defaults.health_port is None
    (tmp_path / ".env").write_text(
        "\ufeffMOJIMATE_ADMIN_IDS=1, 2\nMOJIMATE_RATE_LIMIT=off\nTHEIRS=1"
    )
    assert (Settings.load().admin_ids, Settings.load().rate_limit) == ({1, 2}, False)


def test_quotes_that_docker_passes_on_are_taken_off(monkeypatch):
    for name, value in {
        "SUPPORT_LINE": '"It\'s ok."',
        "ADMIN_IDS": "'1,2'",
        "HEALTH_PORT": '""',
    }.items():
        monkeypatch.setenv(f"MOJIMATE_{name}", value)
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", f'"{TOKEN}"')
    settings = Settings.load()
    assert (settings.support_line, settings.admin_ids) == ("It's ok.", {1, 2})
    assert (settings.require_token(), settings.health_port) == (TOKEN, None)


def test_the_service_works_without_telegram():
    program = """
import asyncio, sys
sys.modules["telegram"] = None
from mojimate.bot import Service

async def main():
    async with Service.open() as moji:
        await moji.feedback("so tired", "🦆", 7)
        await moji.set_consent(7, True)
        print((await moji.suggest("So tired!", 7, context="how are you")).emoji[0].emoji)
        await moji.undo(7)
        print((await moji.suggest("So tired!", 7)).emoji[0].emoji == "🦆")
        await moji.forget(7)

asyncio.run(main())
"""
    assert mojimate("-c", program, command=[sys.executable]).stdout.split() == ["🦆", "False"]


def test_the_export_holds_no_unshared_row_no_blocked_person_and_no_formula(tmp_path):
    texts = ["=1+1", " @SUM(A1)", '累死了, "真的"\n第二行']
    with open_store(Settings.load()) as store:
        store.people.set_consent(7001, True)
        store.people.set_consent(7003, True)
        for person, text in [*((7001, text) for text in texts), (7002, "private"), (7003, "spam")]:
            store.feedback.add(correction(person, text))
        store.lessons.block(7003, store.lessons.numbers()[7003])
    lines = mojimate("feedback", "export").stdout
    assert [json.loads(line)["text"] for line in lines.splitlines()] == texts
    assert "7001" not in lines
    counts = mojimate("feedback", "export", "--out", "rows.csv").stderr
    assert re.findall(r"(\w+): (\d+)", counts) == [
        ("exported", "3"),
        ("consent", "1"),
        ("people", "1"),
    ]
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == ["'=1+1", "' @SUM(A1)", texts[2]]
    assert (tmp_path / "rows.csv").stat().st_mode & 0o777 == 0o600


async def test_a_backup_of_a_running_bot_restores_corrections_and_models(bot, admin, ada, data_dir):
    for line in ("the zorblat is ready", "/feedback 🦆", "/settings share on"):
        await admin.say(line)
    await asyncio.to_thread(retrain_now, bot.settings, lambda stage: None)
    assert (await mojimate_async("backup", "copy")).returncode == 0
    assert "exists already" in one_clear_line(await mojimate_async("backup", "copy"))
    await bot.stop()
    shutil.rmtree(data_dir)
    shutil.copytree("copy", data_dir)
    await bot.start()
    assert len(bot.rows(admin)) == 1
    assert emoji_of(await ada.say("the zorblat is ready"))[0] == "🦆"


def test_a_backup_of_nothing_is_refused():
    assert "no database" in one_clear_line(mojimate("backup"))


async def test_the_doctor_says_how_to_fix_each_thing(telegram, data_dir):
    telegram.me |= {"supports_inline_queries": False, "can_read_all_group_messages": False}
    healthy = await mojimate_async("doctor")
    assert healthy.returncode == 0
    for expected in (
        "@moji_bot",
        "/setinline ",
        "/setinlinefeedback",
        "/setprivacy",
        "/emoji@moji_bot",
        "format 4",
        "🎂",
    ):
        assert expected in healthy.stdout
    (data_dir / "mojimate.db").write_text("damaged " * 100)
    ill = await mojimate_async("doctor", TELEGRAM_BOT_TOKEN="1:hunter2", MOJIMATE_SENTIMENT="nope")
    assert re.findall(r"^FAIL +(\w+)", ill.stdout, re.MULTILINE) == ["token", "database", "model"]
    assert ill.returncode == 1
    assert "hunter2" not in ill.stdout + ill.stderr
