"""The commands of whoever runs the bot, and what they are told unasked."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial, wraps

from telegram import Message

from ...classifiers import MojimateError
from ..alerts import Alert
from ..conversation.keyboards import Action, button, keyboard
from ..conversation.reports import (
    describe_outcome,
    describe_rollback,
    describe_stats,
    describe_versions,
)
from ..conversation.translator import Translator, choose_language
from ..conversation.turn import Installation, Turn
from ..data_folder import RetrainRunningError
from ..logs import explain, log
from ..maintenance.retraining import Outcome
from ..service import Caller
from ..telegram.messages import Place

PROGRESS_INTERVAL_SECONDS = 0.5

Handler = Callable[[Turn, str], Awaitable[None]]


def admins_only(handler: Handler) -> Handler:
    @wraps(handler)
    async def guarded(turn: Turn, argument: str) -> None:
        settings = turn.service.settings
        if not settings.is_admin(turn.person_id):
            if turn.private:
                turn.tell("admins_only" if settings.admin_ids else "no_admin", id=turn.person_id)
        elif turn.private:
            await handler(turn, argument)
        else:  # the answers hold figures and the admin's own texts, which no group should read
            turn.tell("private_only")

    return guarded


async def alert_admins(installation: Installation, news: Alert | Outcome) -> None:
    for admin in installation.service.settings.admin_ids:
        await installation.service.load(caller := Caller(admin))
        language = choose_language(caller.person.language if caller.person else None, None, None)
        say = Translator(language, installation.names)
        if isinstance(news, Outcome):
            installation.outbox.send(Place(admin), describe_outcome(say, news))
        elif admin != news.known_to:
            installation.outbox.send(Place(admin), say(news.key, **news.values))


@admins_only
async def retrain_command(turn: Turn, argument: str) -> None:
    async def start() -> None:
        if progress := await announcing:
            await _retrain(turn, progress)

    person, say = turn.person, turn.say
    if person and person.share is None and (waiting := await _count_unshared(turn, person.id)):
        choices = [
            [button(say, say(label), Action.RETRAIN, person.id, share)]
            for label, share in (("button_share_and_retrain", 1), ("button_retrain_without", 0))
        ]
        turn.reply(say("retrain_needs_consent", count=waiting), keyboard(*choices))
    else:
        announcing = turn.reply(say("stage_starting"))
        turn.tasks.spawn(start())


async def retrain_button(turn: Turn, person: int, share: int) -> None:
    if not turn.service.settings.is_admin(person):
        turn.tell("admins_only")
        return
    if share:
        await turn.service.set_consent(person, True, wait=False)
    turn.edit(turn.say("stage_starting"))
    turn.tasks.spawn(_retrain(turn, turn.message))


@admins_only
async def models_command(turn: Turn, argument: str) -> None:
    versions = await asyncio.to_thread(turn.service.settings.versions.all)
    await asyncio.to_thread(turn.service.suggester.refresh)
    turn.reply(describe_versions(turn.say, versions, turn.service.suggester.version))


@admins_only
async def rollback_command(turn: Turn, argument: str) -> None:
    if turn.service.settings.versions.latest_name() is None:
        turn.tell("nothing_to_roll_back")
    else:
        turn.reply(describe_rollback(turn.say, await turn.service.rollback()))


@admins_only
async def stats_command(turn: Turn, argument: str) -> None:
    stats = await asyncio.to_thread(turn.service.store.statistics.summary)
    turn.reply(describe_stats(turn.say, stats))


async def _count_unshared(turn: Turn, person: int) -> int:
    return await asyncio.to_thread(turn.service.store.feedback.count_waiting, person)


async def _retrain(turn: Turn, progress: Message) -> None:
    service, say, person, stages = turn.service, turn.say, turn.person, ["starting"]
    run = partial(service.housekeeping.retrain, stages.append, turn.person_id)
    job = asyncio.ensure_future(asyncio.to_thread(run))
    shown, buttons = stages[-1], None
    while not (await asyncio.wait([job], timeout=PROGRESS_INTERVAL_SECONDS))[0]:
        if turn.tasks.stopping:
            await asyncio.to_thread(service.retrainer.stop)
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
        report = describe_outcome(say, outcome)
        kept_private = person and person.share is False and not outcome.promoted
        if person and kept_private and await _count_unshared(turn, person.id):
            label = say("button_share_and_retrain")
            buttons = keyboard([button(say, label, Action.RETRAIN, person.id, 1)])
    if not await turn.outbox.edit(progress.chat_id, progress.id, report, buttons):
        turn.reply(report, buttons)  # they may have deleted the progress message
