"""Draws conversation.png from the bot's own answers, through the tests' Bot API on loopback.

    PYTHONPATH=tests python docs/images/conversation.py

It needs Debian's fonts-dejavu-core and fonts-noto-color-emoji, or the same fonts elsewhere.
"""

import asyncio
import re
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

from harness import BOT, TOKEN, FakeTelegram, Member
from harness.runner import Runner
from PIL import Image, ImageDraw, ImageFont

from mojimate.classifiers.text.emoji import EMOJI_RUN

LINES = (
    "/decorate Overslept and missed the bus. Grabbed a coffee. Now I'm at the beach with my dog!",
    "we got the flat!!",
    "my grandma passed away",
)
WIDTH, BUBBLE, MARGIN, LINE, BUTTON, GAP, EMOJI = 760, 580, 20, 36, 50, 6, 32
BACKGROUND, THEIRS, OURS, KEYS, INK = "#d5e3ee", "#e6fbd2", "#ffffff", "#6f8ea6", "#16202a"
FONT = ImageFont.truetype("DejaVuSans.ttf", 24)
EMOJI_FONT = ImageFont.truetype("NotoColorEmoji.ttf", 109)  # the only size that it has

Message = dict[str, Any]


async def converse() -> list[Message]:
    telegram = FakeTelegram()
    telegram.start()
    runner, person = Runner(telegram), Member(telegram, 1001)
    with tempfile.TemporaryDirectory() as folder:
        where = {"api_url": telegram.url, "data_dir": folder, "database_url": None}
        await runner.start(_env_file=None, token=TOKEN, proxy=None, webhook_url=None, **where)
        for line in LINES:
            await person.say(line)
        await runner.stop()
    await telegram.stop()
    return list(person.chat.messages.values())


@cache
def picture_of(emoji: str) -> Image.Image:
    picture = Image.new("RGBA", (136, 136))
    ImageDraw.Draw(picture).text((0, 4), emoji, font=EMOJI_FONT, embedded_color=True)
    return picture.resize((EMOJI, EMOJI), Image.Resampling.LANCZOS)


def pieces(text: str) -> list[tuple[str, float]]:
    """Words and emoji in turn, each with its width."""
    parts = re.split(f"({EMOJI_RUN.pattern})", text)
    return [(part, EMOJI if at % 2 else FONT.getlength(part)) for at, part in enumerate(parts)]


def width_of(text: str) -> float:
    return sum(width for _, width in pieces(text))


def wrap(text: str) -> list[str]:
    lines: list[str] = []
    for paragraph in text.splitlines():
        lines.append("")
        for word in paragraph.split():
            if width_of(f"{lines[-1]} {word}") > BUBBLE - 2 * MARGIN:
                lines.append("")
            lines[-1] = f"{lines[-1]} {word}".strip()
    return lines


def write(canvas: Image.Image, x: float, middle: float, text: str, colour: str) -> None:
    for at, (part, width) in enumerate(pieces(text)):
        if at % 2:
            canvas.alpha_composite(picture_of(part), (round(x), round(middle - EMOJI / 2)))
        else:
            ImageDraw.Draw(canvas).text((x, middle), part, colour, FONT, "lm")
        x += width


def draw(messages: list[Message]) -> Image.Image:
    canvas, top = Image.new("RGBA", (WIDTH, 4000), BACKGROUND), MARGIN
    box = ImageDraw.Draw(canvas).rounded_rectangle
    for message in messages:
        lines, is_ours = wrap(message["text"]), message["from"] == BOT
        width = BUBBLE if is_ours else max(map(width_of, lines)) + 2 * MARGIN
        left, bottom = (
            MARGIN if is_ours else WIDTH - MARGIN - width,
            top + LINE * len(lines) + MARGIN,
        )
        box((left, top, left + width, bottom), 18, OURS if is_ours else THEIRS)
        for number, line in enumerate(lines):
            write(canvas, left + MARGIN, top + MARGIN / 2 + LINE * (number + 0.5), line, INK)
        for row in (message.get("reply_markup") or {}).get("inline_keyboard", []):
            top, bottom, step = bottom + GAP, bottom + GAP + BUTTON, (width + GAP) / len(row)
            for number, label in enumerate(button["text"] for button in row):
                start = left + number * step
                box((start, top, start + step - GAP, bottom), 12, KEYS)
                centred = start + (step - GAP - width_of(label)) / 2
                write(canvas, centred, top + BUTTON / 2, label, OURS)
        top = bottom + MARGIN
    return canvas.crop((0, 0, WIDTH, top))


if __name__ == "__main__":
    picture = draw(asyncio.run(converse())).convert("RGB")
    picture.save(Path(__file__).with_suffix(".png"), optimize=True)
