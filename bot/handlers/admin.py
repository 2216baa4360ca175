"""The commands of whoever runs the bot, and what they are told unasked."""

import asyncio
from functools import partial

from telegram import Message

from ...classifiers import MojimateError
from ..alerts import Alert
from ..conversation import reports
from ..conversation.keyboards import Action, button, keyboard
from ..conversation.turn import Installation, Turn
from ..data_folder import RetrainRunningError
from ..logs import explain, log
from ..service import Caller
from ..telegram.messages import Place
from ..telegram.outbox import Sending

PROGRESS_INTERVAL_SECONDS = 0.5


async def alert_admins(installation: Installation, alert: Alert) -> None:
    for admin in installation.service.settings.admin_ids - {alert.known_to}:
        await installation.service.load(caller := Caller(admin))
        say = installation.translator(caller)
        installation.outbox.send(Place(admin), say(alert.key, **alert.values))


async def retrain_command(turn: Turn, argument: str) -> None:
    person, say = turn.person, turn.say
    if person and person.share is None and (waiting := await _count_unshared(turn, person.id)):
        choices = [
            [button(say, say(label), Action.RETRAIN, person.id, share)]
            for label, share in (("button_share_and_retrain", 1), ("button_retrain_without", 0))
        ]
        turn.reply(say("retrain_needs_consent", count=waiting), keyboard(*choices))
    else:
        turn.tasks.spawn(_retrain(turn, turn.reply(say("stage_starting"))))


async def retrain_button(turn: Turn, person: int, share: int) -> None:
    if share:
        await turn.service.set_consent(person, True, wait=False)
    turn.edit(turn.say("stage_starting"))
    turn.tasks.spawn(_retrain(turn))


async def models_command(turn: Turn, argument: str) -> None:
    versions = await asyncio.to_thread(turn.service.settings.versions.all)
    await asyncio.to_thread(turn.service.suggester.refresh)
    turn.reply(reports.describe_versions(turn.say, versions, turn.service.suggester.version))


async def rollback_command(turn: Turn, argument: str) -> None:
    if turn.service.settings.versions.latest_name() is None:
        turn.tell("nothing_to_roll_back")
    else:
        turn.reply(reports.describe_rollback(turn.say, await turn.service.rollback()))


async def stats_command(turn: Turn, argument: str) -> None:
    stats = await asyncio.to_thread(turn.service.store.statistics.summary)
    turn.reply(reports.describe_stats(turn.say, stats))


async def _count_unshared(turn: Turn, person: int) -> int:
    return await asyncio.to_thread(turn.service.store.feedback.count_waiting, person)


async def _retrain(turn: Turn, announcing: Sending[Message] | None = None) -> None:
    """Its progress is shown in that message, else in the one whose button was pressed."""
    if not (progress := await announcing if announcing else turn.message):
        return
    service, say, person, stages = turn.service, turn.say, turn.person, ["starting"]
    run = partial(service.housekeeping.retrain, stages.append, turn.person_id)
    job = asyncio.ensure_future(asyncio.to_thread(run))
    shown, buttons = stages[-1], None
    while not (await asyncio.wait([job], timeout=PROGRESS_INTERVAL_SECONDS))[0]:
        if turn.tasks.stopping:
            await asyncio.to_thread(service.housekeeping.retrainer.stop)
        elif stages[-1] != shown:
            shown = stages[-1]
            turn.outbox.edit(progress.chat_id, progress.id, say(f"stage_{shown}"))
    try:
        outcome = job.result()
    except RetrainRunningError:
        report = say("retrain_running")
    except (MojimateError, OSError) as error:
        log.error("Retraining failed: %s", explain(error))
        report = say("retrain_failed", reason=explain(error))
        service.metrics.errors.labels("retrain").inc()
        service.alerts.tell(Alert("retrain_failed", {"reason": explain(error)}, turn.person_id))
    else:
        report = reports.describe_outcome(say, outcome)
        kept_private = person and person.share is False and not outcome.promoted
        if person and kept_private and await _count_unshared(turn, person.id):
            label = say("button_share_and_retrain")
            buttons = keyboard([button(say, label, Action.RETRAIN, person.id, 1)])
    if not await turn.outbox.edit(progress.chat_id, progress.id, report, buttons):
        turn.reply(report, buttons)  # they may have deleted the progress message
