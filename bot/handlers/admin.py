"""The commands of whoever runs the bot."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import wraps

from telegram import Message

from ...classifiers import MojimateError
from ..buttons import Action, button, keyboard
from ..data_folder import RetrainRunningError
from ..logs import describe, log
from ..reports import describe_outcome, describe_rollback, describe_stats, describe_versions
from ..turn import Turn

PROGRESS_INTERVAL_SECONDS = 0.5

Handler = Callable[[Turn, str], Awaitable[None]]


def admins_only(handler: Handler) -> Handler:
    @wraps(handler)
    async def guarded(turn: Turn, argument: str) -> None:
        settings = turn.core.settings
        if settings.is_admin(turn.person_id):
            # Their answers hold figures and the admin's own texts, which no group should read.
            await (handler(turn, argument) if turn.private else turn.tell("private_only"))
        elif turn.private and settings.admin_ids:
            await turn.tell("admins_only")
        elif turn.private:
            await turn.tell("no_admin", id=turn.person_id)

    return guarded


@admins_only
async def retrain_command(turn: Turn, argument: str) -> None:
    person, say = turn.person, turn.say
    if person and person.share is None:
        waiting = await asyncio.to_thread(turn.core.store.feedback.count_waiting, person.id)
        if waiting:
            choices = [
                [button(say, say(label), Action.RETRAIN, person.id, share)]
                for label, share in (("button_share_and_retrain", 1), ("button_retrain_without", 0))
            ]
            await turn.reply(say("retrain_needs_consent", count=waiting), keyboard(*choices))
            return
    if progress := await turn.reply(say("stage_starting")):
        turn.core.lanes.spawn(_retrain(turn, progress))


async def retrain_button(turn: Turn, person: int, share: int) -> None:
    if not turn.core.settings.is_admin(person):
        await turn.tell("admins_only")
        return
    if share:
        await turn.core.set_consent(person, True)
    await turn.edit(turn.say("stage_starting"))
    turn.core.lanes.spawn(_retrain(turn, turn.message))


@admins_only
async def models_command(turn: Turn, argument: str) -> None:
    versions = await asyncio.to_thread(turn.core.settings.versions.all)
    await asyncio.to_thread(turn.core.suggester.refresh)
    await turn.reply(describe_versions(turn.say, versions, turn.core.suggester.version))


@admins_only
async def rollback_command(turn: Turn, argument: str) -> None:
    versions = turn.core.settings.versions
    if versions.active_name() is None:
        await turn.tell("nothing_to_roll_back")
        return
    await turn.claim()  # unlike the other commands, this one would do harm if it ran twice
    active = await asyncio.to_thread(versions.rollback)
    await turn.reply(describe_rollback(turn.say, active))


@admins_only
async def stats_command(turn: Turn, argument: str) -> None:
    stats = await asyncio.to_thread(turn.core.store.statistics.summary)
    await turn.reply(describe_stats(turn.say, stats))


async def _retrain(turn: Turn, progress: Message) -> None:
    """Runs beside the admin's lane, so that they too are answered meanwhile."""
    core, say, stages = turn.core, turn.say, ["starting"]
    job = asyncio.ensure_future(asyncio.to_thread(core.retrainer.run, stages.append))
    shown = stages[-1]
    while not (await asyncio.wait([job], timeout=PROGRESS_INTERVAL_SECONDS))[0]:
        if core.lanes.stopping:
            await asyncio.to_thread(core.retrainer.stop)
        elif stages[-1] != shown:
            shown = stages[-1]
            await core.courier.edit(progress.chat_id, progress.id, say(f"stage_{shown}"))
    buttons = None
    try:
        outcome = job.result()
    except RetrainRunningError:
        report = say("retrain_running")
    except (MojimateError, OSError) as error:
        log.error("Retraining failed: %s", describe(error))
        report = say("retrain_failed", reason=describe(error))
    else:
        await asyncio.to_thread(core.suggester.refresh)
        report = describe_outcome(say, outcome)
        if turn.person and turn.person.share is False and not outcome.promoted:
            person = turn.person.id
            if await asyncio.to_thread(core.store.feedback.count_waiting, person):
                label = say("button_share_and_retrain")
                buttons = keyboard([button(say, label, Action.RETRAIN, person, 1)])
    if not await core.courier.edit(progress.chat_id, progress.id, report, buttons):
        await turn.reply(report, buttons)  # they may have deleted the progress message
