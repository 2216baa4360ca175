"""The terminal in Telegram's place, so that ``mojimate chat`` runs the very same handlers."""

import asyncio
import json
import os
import re
import sys
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from telegram import Update
from telegram.ext import ApplicationBuilder
from telegram.request import BaseRequest, RequestData

from ..bot.conversation.translator import Translator, choose_language
from ..bot.logs import configure_logging
from ..bot.settings import TERMINAL_PERSON, Settings
from ..bot.standalone.run import install_alone
from ..bot.telegram.outbox import MAX_MESSAGE
from ..bot.unicode import utf16_length
from ..classifiers import read

ME = {"id": 1, "is_bot": True, "first_name": "Mojimate", "username": "mojimate_bot"}
CHAT = {"id": TERMINAL_PERSON, "type": "private"}
PROMPT = "> "
QUIT = (":q", "/quit", "/exit")

Json = dict[str, Any]


class Terminal(BaseRequest):
    """Prints what the bot sends, and turns typed lines into updates."""

    def __init__(self, language: str) -> None:
        self.say = Translator(language)
        self._person = {"id": TERMINAL_PERSON, "is_bot": False, "first_name": "You"}
        self._person["language_code"] = language
        # Ids go on rising from one chat to the next, as they do on Telegram.
        self._ids = count(time.time_ns() // 1000)
        self._buttons: dict[int, tuple[Json, Json]] = {}  # by number, each with its message
        self._numbers = count(1)

    @property
    def read_timeout(self) -> None:
        return None

    async def initialize(self) -> None:
        """There is nothing to connect to."""

    async def shutdown(self) -> None:
        """Nor anything to close."""

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *_: Any, **__: Any
    ) -> tuple[int, bytes]:
        values: Json = request_data.parameters if request_data else {}
        result: object = True
        match url.rpartition("/")[2]:
            case "getMe":
                result = ME
            case "sendMessage" | "editMessageText":
                result = self._show(values)
            case "sendDocument" if request_data:
                name, content, _type = next(iter(request_data.multipart_data.values()))
                assert isinstance(content, bytes)
                result = self._show({"text": f"{values['caption']}\n{_save(name, content)}"})
            case "answerCallbackQuery" if values.get("text"):
                _print(f"({values['text']})")
        return 200, json.dumps({"ok": True, "result": result}).encode()

    def update_for(self, line: str) -> Json | None:
        """The update that a line stands for; None if the terminal has dealt with it itself."""
        self._numbers = count(1)
        if pressed := re.fullmatch(r"[:：](\d{1,2})", line):
            if int(pressed[1]) in self._buttons:
                return self._press(*self._buttons[int(pressed[1])])
            if pressed[1] != "3" or self._buttons:  # with no button about, :3 is a face
                _print(self.say("terminal_no_button"))
                return None
        if utf16_length(line) > MAX_MESSAGE:
            _print(self.say("terminal_too_long", most=MAX_MESSAGE))
            return None
        message = self._message(next(self._ids), self._person, line or " ")
        if command := re.match(r"/\w+(@\w+)?(?![\w/])", line, re.ASCII):
            message["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        else:
            self._follow_language(line)
        return {"update_id": next(self._ids), "message": message}

    def _follow_language(self, line: str) -> None:
        """There is no Telegram language here, so commands are answered in the one last typed."""
        written = read(line, hint=self.say.language).language
        language = choose_language(None, written, self.say.language)
        self.say, self._person["language_code"] = Translator(language), language

    def _press(self, button: Json, message: Json) -> Json | None:
        if "copy_text" in button:
            _print(button["copy_text"]["text"])
            return None
        query = {"id": str(next(self._ids)), "from": self._person, "chat_instance": "terminal"}
        query |= {"message": message, "data": button["callback_data"]}
        return {"update_id": next(self._ids), "callback_query": query}

    def _show(self, values: Json) -> Json:
        message = self._message(values.get("message_id") or next(self._ids), ME, values["text"])
        _print(values["text"])
        # An edit takes a message's buttons away; new ones push out those of earlier turns.
        self._buttons = {
            number: (button, its)
            for number, (button, its) in self._buttons.items()
            if its["message_id"] != message["message_id"]
        }
        for row in values.get("reply_markup", {}).get("inline_keyboard", []):
            numbered = {next(self._numbers): (button, message) for button in row}
            _print("  ".join(f"[:{n} {button['text']}]" for n, (button, _) in numbered.items()))
            self._buttons = numbered if 1 in numbered else self._buttons | numbered
        return message

    def _message(self, number: int, sender: Json, text: str) -> Json:
        date = int(time.time())
        return {"message_id": number, "date": date, "chat": CHAT, "from": sender, "text": text}


def converse(settings: Settings) -> None:
    configure_logging("warning")
    terminal = Terminal(
        choose_language(None, None, os.environ.get("LC_ALL") or os.environ.get("LANG"))
    )
    builder = ApplicationBuilder().token("1:terminal").updater(None).job_queue(None)
    application = builder.request(terminal).get_updates_request(terminal).build()
    unthrottled = settings.model_copy(update={"rate_limit": False})
    moji = install_alone(application, unthrottled, exclusive=False)
    with asyncio.Runner() as runner, suppress(EOFError, KeyboardInterrupt):
        try:
            runner.run(application.initialize())
            print(terminal.say("terminal_welcome"), file=sys.stderr)
            if settings.token is None:
                print(terminal.say("terminal_no_token"), file=sys.stderr)
            while (line := _read_line()) not in QUIT:
                if data := terminal.update_for(line):
                    runner.run(application.process_update(Update.de_json(data, application.bot)))
        finally:
            runner.run(moji.close())
            runner.run(application.shutdown())


def _read_line() -> str:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() its editing keys and history)
        print()
        return input(PROMPT).encode(errors="replace").decode().strip()
    if not (raw := sys.stdin.buffer.readline()):
        raise EOFError
    line = raw.decode("utf-8-sig", errors="replace").strip()
    print(f"\n{PROMPT}{line}", file=sys.stderr, flush=True)
    return line


def _print(text: str) -> None:
    print(text, flush=True)


def _save(name: str, content: bytes) -> Path:
    file = Path(name).absolute()
    for number in count(2):
        with suppress(FileExistsError):
            file.touch(mode=0o600, exist_ok=False)
            break
        file = file.with_name(name.replace(".", f"-{number}.", 1))
    file.write_bytes(content)
    return file
