"""The checks of ``mojimate doctor``. Whatever is not in order comes with its remedy."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from telegram import User, WebhookInfo
from telegram.error import TelegramError

from ...classifiers import MojimateError
from ...storage import StorageError
from ...storage.schema import OldFormatError
from ..data_folder import open_store
from ..settings import Settings
from .connection import build_application, trouble
from .webhook import is_failing

SAMPLE = "happy birthday"


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"  # the bot runs, without something that may be wanted
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    grade: Grade
    topic: str
    text: str


def check_up(settings: Settings) -> list[Finding]:
    database, has_inline_picks = _database(settings)
    admins = _either(
        "admins",
        bool(settings.admin_ids),
        ", ".join(map(str, sorted(settings.admin_ids))),
        "none. Send /id to the bot and put the number in MOJIMATE_ADMIN_IDS.",
    )
    return [*_telegram(settings, has_inline_picks), admins, database, _model(settings)]


def _telegram(settings: Settings, has_inline_picks: bool | None) -> Iterator[Finding]:
    async def ask() -> tuple[User, WebhookInfo]:
        async with build_application(settings).bot as bot:
            return bot.bot, await bot.get_webhook_info()

    try:
        me, webhook = asyncio.run(ask())
    except (MojimateError, TelegramError) as error:
        text = trouble(error) if isinstance(error, TelegramError) else str(error)
        yield Finding(Grade.FAIL, "token", text)
        return
    yield Finding(Grade.OK, "token", f"@{me.username}")
    yield _either(
        "inline mode", me.supports_inline_queries, "on", "off. Send /setinline to @BotFather."
    )
    if has_inline_picks is not None:
        yield _either(
            "inline feedback",
            has_inline_picks,
            "picks are arriving",
            "no pick has arrived yet, and Telegram does not tell whether it is on. "
            "Send /setinlinefeedback to @BotFather and choose 100%.",
        )
    yield _either(
        "guest mode",
        me.supports_guest_queries,
        "on",
        "off. Turn it on in the bot's settings at @BotFather.",
    )
    yield _either(
        "groups", me.can_join_groups, "allowed", "not allowed. Send /setjoingroups to @BotFather."
    )
    yield _either(
        "privacy mode",
        me.can_read_all_group_messages,
        "off, so /mode react and /mode suggest work in any group",
        f"on. In a group, write /emoji@{me.username} or reply to the bot: mentions, bare commands, "
        "/mode react and /mode suggest reach it only where it is an admin. To change "
        "that, send /setprivacy to @BotFather, choose Disable, and add the bot to the group again.",
    )
    if webhook.url and not settings.webhook_url:
        text = "one is registered, which `mojimate run` removes unless MOJIMATE_WEBHOOK_URL is set."
        yield Finding(Grade.NOTE, "webhook", text)
    elif settings.webhook_url and is_failing(webhook):
        text = f"{webhook.last_error_message}. Check the proxy in front of MOJIMATE_WEBHOOK_PORT."
        yield Finding(Grade.FAIL, "webhook", text)
    elif settings.webhook_url:
        registered = webhook.url == settings.webhook_url
        yield _either("webhook", registered, "registered", "not registered until `mojimate run`.")


def _database(settings: Settings) -> tuple[Finding, bool | None]:
    try:
        with open_store(settings, may_migrate=False) as store:
            store.database.check()
            text = f"{store.database}, format {store.database.format_version()}"
            return Finding(Grade.OK, "database", text), store.statistics.has_inline_picks()
    except OldFormatError as error:
        return Finding(Grade.NOTE, "database", str(error)), None
    except (MojimateError, StorageError) as error:
        remedy = "Check MOJIMATE_DATA_DIR, MOJIMATE_DATABASE_URL and the free disk space."
        return Finding(Grade.FAIL, "database", f"{error} {remedy}"), None


def _model(settings: Settings) -> Finding:
    try:
        suggester = settings.load_suggester()
        emoji = " ".join(offer.emoji for offer in suggester.suggest(SAMPLE).emoji)
        active = settings.versions.active_name()
    except MojimateError as error:
        remedy = "Check MOJIMATE_CLASSIFIER and MOJIMATE_SENTIMENT, or install Mojimate again."
        return Finding(Grade.FAIL, "model", f"{error} {remedy}")
    if active and active not in suggester.version:
        text = (
            f"version {active} is not served. If it is from before an upgrade, `mojimate run` "
            "rebuilds it; if it is damaged, run `mojimate retrain`."
        )
        return Finding(Grade.FAIL, "model", text)
    return Finding(Grade.OK, "model", f"{suggester.version}; {SAMPLE} → {emoji}")


def _either(topic: str, good: bool | None, if_good: str, otherwise: str) -> Finding:
    return Finding(Grade.OK, topic, if_good) if good else Finding(Grade.NOTE, topic, otherwise)
