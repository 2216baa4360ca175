"""The catalogue, and seeded property tests of all that parses or cuts text."""

import logging
import random
import re
from datetime import datetime
from pathlib import Path
from string import Formatter

import pytest
from harness.people import entities_in
from harness.rules import units
from telegram import Message

from mojimate import bot
from mojimate.bot.conversation import translator
from mojimate.bot.conversation.keyboards import Action, button, parse_press
from mojimate.bot.conversation.translator import Catalogue, Translator, catalogues, choose_language
from mojimate.bot.dispatch.commands import BUTTONS, COMMANDS
from mojimate.bot.logs import DiscreetFormatter
from mojimate.bot.telegram.messages import command_in, text_of, words_of
from mojimate.bot.unicode import clip

LANGUAGES = list(catalogues())
PIECES = ["a", "Z", "9", " ", "\n", "好", "😀", "👩🏽‍💻", "/", "@", ":", "{", "_", "moji:", "０"]


def lines(language):
    return catalogues()[language].lines


def texts(count=500):
    chance = random.Random(7)
    return ["".join(chance.choices(PIECES, k=chance.randrange(12))) for _ in range(count)]


def message(text, entities):
    chat = {"id": 1, "type": "private"}
    return Message.de_json(
        {"message_id": 1, "date": 1, "chat": chat, "text": text, "entities": entities}
    )


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_only_known_lines_with_the_same_values(language):
    def values(catalogue):
        return {
            key: {part[1] for part in Formatter().parse(line)} - {None}
            for key, line in catalogue.items()
        }

    known = values(lines("en")) | {"language_tag": set()}
    assert values(lines(language)).items() <= known.items()


def test_a_missing_line_is_said_in_english_and_right_to_left_lines_keep_their_order(monkeypatch):
    own = {
        "undone": "{label} لغو شد",
        "what_fits": "بفرست: /feedback 😭",
        "suggestion": "{emoji}\nحال",
    }
    with_another = catalogues() | {"xx": Catalogue("xx", False, own)}
    monkeypatch.setattr(translator, "catalogues", lambda: with_another)
    say = Translator("xx", {"feedback": "fix"})
    assert say("failed") == Translator()("failed")
    assert say("what_fits") == "بفرست: \u2068/fix 😭\u2069"
    assert say("undone", label="ok") == "\u200f\u2068ok\u2069 لغو شد"
    assert say("suggestion", emoji="🎂") == "🎂\nحال"
    line = "/fix 😭\u2069"
    assert command_in(message(line, entities_in(line))).argument == "😭"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_line_can_be_said(language):
    for key, line in lines("en").items():
        values = {part[1]: 1 for part in Formatter().parse(line) if part[1]}
        assert Translator(language)(key, **values | {"date": datetime.now()})


def test_every_line_that_the_code_names_exists_and_names_only_real_commands():
    source = "".join(file.read_text() for file in Path(bot.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'\b(?:say|tell)\("(\w+)"', source)) <= set(lines("en"))
    everything = " ".join(line for language in LANGUAGES for line in lines(language).values())
    named = set(re.findall(r"(?<![\w/])/([a-z]+)", everything, re.ASCII))
    assert named - {"setprivacy", "newbot"} <= {command.name for command in COMMANDS}


def test_a_users_text_is_never_taken_for_a_command_or_a_placeholder():
    say = Translator(names={"unteach": "moji_unteach"})
    assert (
        say("taught", word="/unteach {emoji}", emoji="🦆").count("/moji_unteach /unteach {emoji}")
        == 1
    )


@pytest.mark.parametrize(
    ("code", "language"),
    [
        (None, "en"),
        ("zh", "zh-Hans"),
        ("zh-Hans-HK", "zh-Hans"),
        ("zh_TW.UTF-8", "zh-Hant"),
        ("zha", "en"),
    ],
)
def test_language_codes(code, language):
    assert choose_language(None, None, code) == language


def test_a_commands_argument_comes_through_whole():
    for text in texts():
        line = f"/Emoji@Moji_bot {text}"
        command = command_in(message(line, entities_in(line)))
        assert (command.name, command.addressee, command.argument) == (
            "emoji",
            "moji_bot",
            text.strip(),
        )


def test_code_is_fenced_at_the_right_place_after_any_characters():
    for text in texts():
        code = [{"type": "code", "offset": units(f"x{text}"), "length": 3}]
        assert text_of(message(f"x{text}a😀!", code)) == f"x{text}`a😀`!"


def test_only_our_own_mention_is_removed():
    for text, left in (
        ("@Moji_bot，你好 @moji_bot2", "你好 @moji_bot2"),
        ("@moji_bot你好", "你好"),
    ):
        assert words_of(message(text, []), "moji_bot").text == left


def test_clipping_counts_as_telegram_does_and_splits_no_character():
    for text in texts():
        clipped = clip(text, 6)
        assert units(clipped) <= 6
        assert text.startswith(clipped.removesuffix("…"))


def test_button_data_fits_comes_back_and_bears_any_input():
    for action in Action:
        numbers = (2**53 - 1, 10**12, 2**31)[: BUTTONS[action].numbers]
        data = button(Translator("zh-Hant"), "x", action, *numbers).callback_data
        assert len(data.encode()) <= 64
        assert parse_press(data) == ("zh-Hant", action, numbers)
    for text in texts():
        _, action, _ = parse_press(f"moji:0:pick:{text}")
        assert not action or re.fullmatch(r"[9:]+", text)


def test_a_librarys_log_line_loses_its_arguments_its_exception_text_and_the_token():
    failure = ValueError("a secret")
    line = "POST /bot123456:ABCdefGHIjkl/send failed on %r"
    record = logging.LogRecord(
        "telegram", 40, "", 0, line, ("a secret",), (ValueError, failure, None)
    )
    shown = DiscreetFormatter().format(record)
    assert "ValueError" in shown
    assert not re.search("secret|ABCdef", shown)
