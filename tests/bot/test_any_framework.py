"""The service without python-telegram-bot."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import until

EXAMPLE = Path(__file__).parents[2] / "examples" / "aiogram_bot.py"
WITHOUT_TELEGRAM = """
import asyncio, sys
sys.modules["telegram"] = None
from mojimate.bot import Service

async def main():
    async with Service.open() as moji:
        await moji.feedback("so tired", "🦆", 7)
        print(ascii(await moji.decorate("So tired!", 7)))

asyncio.run(main())
"""


def test_the_service_needs_no_python_telegram_bot():
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_TELEGRAM], text=True)
    assert printed.strip() == ascii("So tired! 🦆")


async def test_the_aiogram_example(spawn, ada, on_disk):
    async def hear(text, **options):
        before = len(ada.chat.said)
        ada.post(text, **options)
        return (await until(lambda: ada.chat.said[before:]))[0]["text"]

    pytest.importorskip("aiogram")
    await spawn(sys.executable, EXAMPLE)
    text = "happy birthday Zebedee"
    assert "🎂" in await hear(text)
    message = ada.last
    assert "label" in await hear("/feedback banana", reply_to=message)
    for label in "🦆🐸":
        await hear(f"/feedback {label}", reply_to=message)
    assert await hear("/undo") == "Undone."
    assert await hear(f"/decorate {text}") == f"{text} 🦆"
    assert "Shared" in await hear("/share") and on_disk("Zebedee")
    assert await hear("/forget") == "Erased."
    assert "🦆" not in await hear(text) and not on_disk("Zebedee")
