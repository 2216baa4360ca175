"""The catalogue, and seeded property tests of all that parses or cuts text."""

import logging
import random
import re
from pathlib import Path
from string import Formatter

import pytest
from harness.people import entities_in
from harness.rules import units
from telegram import Message

from mojimate import bot
from mojimate.bot.buttons import Action, button, parse_press
from mojimate.bot.catalogue import LANGUAGES, Voice, language_for, lines
from mojimate.bot.commands import BUTTONS, COMMANDS
from mojimate.bot.courier import clip
from mojimate.bot.logs import DiscreetFormatter
from mojimate.bot.reading import command_in, text_of, without_mention

PIECES = ["a", "Z", "9", " ", "\n", "好", "😀", "👩🏽‍💻", "/", "@", ":", "{", "_", "moji:", "０"]


def texts(count=500):
    chance = random.Random(7)
    return ["".join(chance.choices(PIECES, k=chance.randrange(12))) for _ in range(count)]


def message(text, entities):
    chat = {"id": 1, "type": "private"}
    return Message.de_json(
        {"message_id": 1, "date": 1, "chat": chat, "text": text, "entities": entities}
    )


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_every_language_has_every_line_with_the_same_values(language):
    def values(catalogue):
        return {
            key: {part[1] for part in Formatter().parse(line)} - {None}
            for key, line in catalogue.items()
        }

    assert values(lines(language)) == values(lines("en"))


def test_every_line_that_the_code_names_exists_and_names_only_real_commands():
    source = "".join(file.read_text() for file in Path(bot.__file__).parent.rglob("*.py"))
    assert set(re.findall(r'\b(?:say|tell)\("(\w+)"', source)) <= set(lines("en"))
    everything = " ".join(line for language in LANGUAGES for line in lines(language).values())
    named = set(re.findall(r"(?<![\w/])/([a-z]+)", everything, re.ASCII))
    assert named - {"setprivacy", "newbot"} <= {command.name for command in COMMANDS}


def test_a_users_text_is_never_taken_for_a_command_or_a_placeholder():
    say = Voice(names={"unteach": "moji_unteach"})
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
    assert language_for(code) == language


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
    assert without_mention("@Moji_bot，你好 @moji_bot2", "moji_bot") == "你好 @moji_bot2"
    assert without_mention("@moji_bot你好", "moji_bot") == "你好"


def test_clipping_counts_as_telegram_does_and_splits_no_character():
    for text in texts():
        clipped = clip(text, 6)
        assert units(clipped) <= 6
        assert text.startswith(clipped.removesuffix("…"))


def test_button_data_fits_comes_back_and_bears_any_input():
    for action in Action:
        numbers = (2**53 - 1, 10**12, 2**31)[: BUTTONS[action].numbers]
        data = button(Voice("zh-Hant"), "x", action, *numbers).callback_data
        assert len(data.encode()) <= 64
        assert parse_press(data).numbers == numbers
    for text in texts():
        press = parse_press(f"moji:0:pick:{text}")
        assert press is None or re.fullmatch(r"[9:]+", text)


def test_a_librarys_log_line_loses_its_arguments_its_exception_text_and_the_token():
    failure = ValueError("a secret")
    line = "POST /bot123456:ABCdefGHIjkl/send failed on %r"
    record = logging.LogRecord(
        "telegram", 40, "", 0, line, ("a secret",), (ValueError, failure, None)
    )
    shown = DiscreetFormatter().format(record)
    assert "ValueError" in shown
    assert not re.search("secret|ABCdef", shown)
