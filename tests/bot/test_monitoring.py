"""What an operator sees: use by week, metrics, and alerts."""

import sqlite3
from contextlib import closing

from harness import free_port
from prometheus_client.parser import text_string_to_metric_families
from tornado.httpclient import AsyncHTTPClient

from mojimate.bot.maintenance.retraining import Retrainer
from mojimate.classifiers import MojimateError


async def test_stats_show_each_week_by_way_of_use(bot, ada, bo, admin, group):
    await ada.press(await ada.say("happy birthday"), "🎂")
    await ada.say("so tired")
    await ada.say("/feedback 🦆")
    await ada.in_chat(group).say("/emoji good night")
    for typed in ("happy", "happy birth", "happy birthday"):
        answer = await bo.type_inline(typed)
    await bo.choose_inline(typed, answer["results"][0])
    stats = await admin.hear("/stats")
    assert "active people: 2. 50% taken, 25% corrected\n    private 2, groups 1, inline 1" in stats


async def test_metrics_hold_counts_and_no_text_or_id(runner, ada):
    await runner.start(health_port=(port := free_port()))
    await ada.say("so tired of Zebedee")
    await ada.say("/feedback 🦆")
    page = (await AsyncHTTPClient().fetch(f"http://127.0.0.1:{port}/metrics")).body.decode()
    values = {
        (sample.name.removeprefix("mojimate_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(page)
        for sample in family.samples
    }
    expected = {
        ("updates_total", "message"): 2,
        ("update_seconds_count",): 2,
        ("outbox_waiting",): 0,
        ("errors_total", "update"): 0,
        ("corrections_total",): 1,
        ("model_info", runner.moji.service.suggester.version): 1,
    }
    assert expected.items() <= values.items()
    assert "Zebedee" not in page and not any(str(ada.id) in key for key in values)


async def test_the_admin_hears_once_that_the_database_takes_no_write(
    runner, ada, admin, data_dir, monkeypatch
):
    monkeypatch.setattr("mojimate.storage.database.BUSY_TIMEOUT_SECONDS", 0)
    await runner.start()
    runner.errors_expected = True
    await ada.say("so tired")
    with closing(sqlite3.connect(data_dir / "mojimate.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        for label in "🦆🐸":
            await ada.say(f"/feedback {label}")
    (alert,) = admin.chat.said
    assert "cannot write to the database" in alert["text"]


async def test_each_admin_hears_once_of_a_failed_retrain(runner, admin, bo, monkeypatch):
    def fail(*_):
        raise MojimateError("Out of memory.")

    monkeypatch.setattr(Retrainer, "run", fail)
    await runner.start(admin_ids={admin.id, bo.id})
    runner.errors_expected = True
    await admin.say("/retrain")
    await runner.settle()
    for member in (admin, bo):
        assert ["Out of memory." in message["text"] for message in member.chat.said] == [True]
