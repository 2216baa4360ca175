"""/retrain and the model versions, with the real learning in its real process."""

import asyncio
import os
import shutil
import signal
from pathlib import Path

import pytest
from harness import Member, buttons_of, emoji_of, mojimate_async, until
from harness.records import correction

from mojimate.bot.conversation.translator import Translator
from mojimate.bot.data_folder import retrain_lock
from mojimate.bot.maintenance.retraining import retrain_now
from mojimate.classifiers.models.folder import read_arrays, read_manifest

say = Translator()
TEXT = "the quarterly zorblat is ready"
OTHER = "our flimflam wombat arrived"


async def teach(member, text=TEXT, label="🦆"):
    await member.say("/settings share on")
    await member.say(text)
    await member.say(f"/feedback {label}")


async def retrain(bot):
    assert (await asyncio.to_thread(retrain_now, bot.settings, lambda stage: None)).promoted


def retraining_processes():
    tasks = Path("/proc/self/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    return [pid for pid in children if b"retraining" in Path(f"/proc/{pid}/cmdline").read_bytes()]


async def test_from_the_first_row_to_everyone_and_back(bot, admin, ada):
    await admin.say(TEXT)
    await admin.say("/feedback 🦆")
    report = await admin.say("/retrain")
    await admin.press(report, "Share mine and retrain")
    assert report is admin.chat.said[-1]
    assert all(part in report["text"] for part in ("Done", "Rows used: 1", TEXT, "After: 🦆"))
    assert emoji_of(await ada.say(TEXT))[0] == "🦆"
    offered = (await mojimate_async("suggest", stdin=f"{TEXT}\ngood morning\n")).stdout
    assert ["🦆" in line for line in offered.splitlines()] == [True, False]
    assert "(in use)" in (await admin.hear("/models")).splitlines()[1]

    assert await admin.hear("/rollback") == say("rolled_back_to_shipped")
    assert "🦆" not in await ada.hear(TEXT)
    assert await admin.hear("/rollback") == say("nothing_to_roll_back")


async def test_a_running_bot_notices_the_command_line(bot, admin, ada):
    await teach(admin)
    assert "Done" in (await mojimate_async("retrain")).stdout
    assert emoji_of(await ada.say(TEXT))[0] == "🦆"
    assert "shipped" in (await mojimate_async("rollback")).stdout
    assert "🦆" not in await ada.hear(TEXT)


async def test_with_nothing_to_learn_it_says_why_and_what_waits(bot, admin, ada):
    await ada.say(TEXT)
    await ada.say("/feedback 🦆")
    report = await admin.hear("/retrain")
    assert report.splitlines() == [say("retrain_no_feedback"), say("retrain_waiting", count=1)]
    await admin.edit(admin.last, "/retrain now")
    assert len(admin.chat.said) == 1
    await admin.say("/settings share off")
    bot.store.feedback.add(correction(admin.id, TEXT))
    assert list(buttons_of(await admin.say("/retrain"))) == ["Share mine and retrain"]


async def test_one_ordinary_account_changes_nothing_and_the_report_quotes_nobody(
    bot, admin, ada, bo
):
    await teach(ada)
    report = await admin.hear("/retrain")
    assert say("skipped_too_few_people", count=1) in report
    assert "zorblat" not in report
    assert "🦆" not in await bo.hear(TEXT)


@pytest.mark.parametrize("command", ["/retrain", "/models", "/rollback", "/stats", "/lessons"])
async def test_nobody_else_can_use_the_admins_commands(bot, ada, admin, group, command):
    assert await ada.hear(command) == say("admins_only")
    assert await ada.in_chat(group).say(command) is None
    assert await admin.in_chat(group).hear(command) == say("private_only")


async def test_the_retrain_button_is_for_admins_too(bot, ada):
    assert await ada.send_data(await ada.say("/id"), f"moji:0:retrain:{ada.id}:1") == say(
        "admins_only"
    )


async def test_without_an_admin_it_says_what_to_put_in_the_settings(runner, ada):
    await runner.start(admin_ids="")
    assert f"MOJIMATE_ADMIN_IDS={ada.id}" in await ada.hear("/retrain")


async def test_one_retrain_at_a_time(bot, admin):
    with retrain_lock(bot.settings):
        assert await admin.hear("/retrain") == say("retrain_running")


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's /proc")
async def test_it_answers_during_a_retrain_and_a_killed_one_harms_nothing(bot, admin, ada):
    bot.errors_expected = True
    await teach(admin)
    admin.post("/retrain")
    (process,) = await until(retraining_processes)
    os.kill(process, signal.SIGSTOP)
    progress = admin.chat.said[-1]
    admin.post("happy birthday")
    await until(lambda: "🎂" in emoji_of(admin.chat.said[-1]))
    os.kill(process, signal.SIGKILL)
    await bot.settle()
    assert progress["text"].startswith("Retraining failed")
    assert "🦆" not in await ada.hear(TEXT)
    assert "Done" in await admin.hear("/retrain")


async def test_a_version_that_cannot_be_saved_leaves_the_old_model_serving(
    bot, admin, ada, data_dir
):
    bot.errors_expected = True
    await teach(admin)
    (data_dir / "models").write_text("in the way")
    assert (await admin.hear("/retrain")).startswith("Retraining failed")
    assert "🦆" not in await ada.hear(TEXT)


@pytest.mark.parametrize("way", ["share off", "forget"])
async def test_a_withdrawal_erases_their_versions_and_rebuilds_without_them(
    runner, ada, bo, admin, way, on_disk
):
    await runner.start(admin_ids={admin.id, ada.id})
    await teach(ada)
    await teach(admin, OTHER, "🐸")
    await asyncio.to_thread(retrain_now, runner.settings, lambda stage: None)
    assert emoji_of(await bo.say(TEXT))[0] == "🦆"
    await bo.press(await bo.say("/forget"), "Erase everything")
    if way == "forget":
        await ada.press(await ada.say("/forget"), "Erase everything")
        assert not on_disk("zorblat")
    else:
        await ada.say("/settings share off")
    assert "🦆" not in await bo.hear(TEXT)
    await until(lambda: admin.chat.said[-1]["text"] == say("rebuilt", name="v1", count=1))
    assert [version.people for version in runner.settings.versions.all()] == [{admin.id}]
    assert emoji_of(await bo.say(OTHER))[0] == "🐸"


async def test_a_withdrawal_brings_back_nothing_that_was_rolled_back(runner, ada, bo, admin):
    await runner.start(admin_ids={admin.id, ada.id})
    await teach(ada, "so many blorps here", "🐙")
    await teach(admin)
    await retrain(runner)
    await teach(admin, OTHER, "🐸")
    await retrain(runner)
    await admin.say("/rollback")
    await ada.say("/settings share off")
    await until(lambda: admin.chat.said[-1]["text"] == say("rebuilt", name="v1", count=1))
    assert emoji_of(await bo.say(TEXT))[0] == "🦆"
    assert "🐸" not in await bo.hear(OTHER)


async def test_undo_reaches_every_version_and_rollback_rebuilds_what_is_left(
    bot, bo, admin, data_dir
):
    await teach(admin)
    await admin.say(OTHER)
    confirmation = await admin.say("/feedback 🐸")
    await retrain(bot)
    shutil.copytree(data_dir / "models" / "v1", "v1")
    bot.settings.versions.promote(read_manifest(Path("v1")), read_arrays(Path("v1")))
    await admin.press(confirmation, "Undo")
    assert not any("flimflam" in file.read_text() for file in data_dir.rglob("manifest.json"))
    await until(lambda: admin.chat.said[-1]["text"] == say("rebuilt", name="v2", count=1))
    assert await admin.hear("/rollback") == say("rolled_back_rebuilding", name="v1")
    assert "🐸" not in await bo.hear(OTHER)
    await until(lambda: admin.chat.said[-1]["text"] == say("rebuilt", name="v1", count=1))
    assert emoji_of(await bo.say(TEXT))[0] == "🦆"
    assert "🐸" not in await bo.hear(OTHER)


async def test_who_withdraws_during_a_retrain_is_not_in_its_result(runner, ada, admin):
    def withdraw_midway(stage):
        if stage == "fitting":
            runner.store.people.set_consent(ada.id, False)

    await runner.start(admin_ids={admin.id, ada.id})
    await teach(ada)
    await teach(admin, OTHER, "🐸")
    outcome = await asyncio.to_thread(retrain_now, runner.settings, withdraw_midway)
    assert (outcome.promoted, outcome.used) == (True, 1)
    assert [version.people for version in runner.settings.versions.all()] == [{admin.id}]


async def test_stats_show_use_uptake_and_frequent_corrections(bot, admin, telegram):
    for number in range(4):
        member = Member(telegram, 500 + number)
        reply = await member.say("happy birthday Zebedee")
        first = emoji_of(reply)[0]
        await (member.say("/feedback 🦆") if number else member.press(reply, first))
    stats = await admin.hear("/stats")
    assert "4 shown, 1 taken (25%), 3 corrected" in stats
    assert f"{first} → 🦆 ×3" in stats
    assert "Zebedee" not in stats
