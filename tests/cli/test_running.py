"""``mojimate run`` and the examples as real processes, from the checkout and from a wheel."""

import shutil
import subprocess
import sys
import venv
from pathlib import Path

import typer
from harness import MOJIMATE, TOKEN, Member, Refusal, emoji_of, mojimate, mojimate_async, until

from mojimate.bot.service.batcher import FATAL_CRASHES
from mojimate.storage import Store

ROOT = Path(__file__).parents[2]
PIP = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation")


async def answer(member, text):
    before = len(member.chat.said)
    member.post(text)
    return (await until(lambda: member.chat.said[before:]))[0]


def install_wheel(folder):
    """An environment with Mojimate from a wheel, and only its libraries from ours."""
    source, wheels, environment = folder / "source", folder / "wheels", folder / "environment"
    for package in ("bot", "classifiers", "cli", "storage"):
        shutil.copytree(
            ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", wheels, source], check=True)
    shutil.rmtree(source)
    venv.create(environment, symlinks=True)
    python = environment / "bin" / "python"
    subprocess.run([*PIP, "--python", python, "install", *OFFLINE, *wheels.iterdir()], check=True)
    # A folder named in a .pth file is searched, but its own .pth files (our checkout) are not.
    (site,) = environment.glob("lib/*/site-packages")
    (site / "libraries.pth").write_text(str(Path(typer.__file__).parents[1]))
    return environment / "bin"


async def test_from_a_wheel_beside_bot_py_a_correction_survives_kill_9(spawn, ada, admin, tmp_path):
    programs = install_wheel(tmp_path)
    shutil.copy(ROOT / "examples" / "host_bot.py", tmp_path / "bot.py")
    where = mojimate(
        "-c", "import mojimate.bot as b; print(b.__file__)", command=[programs / "python"]
    )
    assert where.stdout.startswith(str(programs.parent))

    process = await spawn(programs / "mojimate", "run", MOJIMATE_LOG_LEVEL="debug")
    assert "🎂" in emoji_of(await answer(ada, "祝你生日快乐"))
    assert "Mood" in (await answer(ada, "so tired of Zebedee"))["text"]
    assert "Saved" in (await answer(ada, "/feedback 🦆"))["text"]
    second = await mojimate_async("run", command=[programs / "mojimate"])
    assert (second.returncode, "Another bot is running" in second.stderr) == (1, True)
    process.kill()
    await process.wait()

    # The example host bot, as a script called bot.py, on the same data.
    process = await spawn(programs / "python", "bot.py")
    assert emoji_of(await answer(ada, "/emoji so tired of Zebedee"))[0] == "🦆"
    assert (await answer(ada, "/roll"))["text"].startswith("<b>")
    assert {"roll", "emoji", "moji_forget"} <= set(ada.telegram.menus["default", None])
    report = await answer(admin, "/moji_retrain")  # would start a second bot, if it imported bot.py
    await until(lambda: "waiting for consent: 1" in report["text"])
    process.terminate()
    assert await process.wait() == 0
    log = spawn.log.read_text()
    assert "is running" in log
    assert not any(secret in log for secret in (TOKEN, "Zebedee", "生日"))


async def test_sigterm_finishes_the_work_in_hand(spawn, telegram, data_dir):
    process = await spawn(*MOJIMATE, "run", MOJIMATE_RATE_LIMIT="on")
    members = [Member(telegram, 100 + number) for number in range(40)]
    for member in members:
        member.post("so tired today")
        member.post("/feedback 🦆")
    await until(lambda: not telegram.pending)
    process.terminate()
    assert await process.wait() == 0
    assert [len(member.chat.said) for member in members] == [2] * 40
    with Store(data_dir / "mojimate.db") as store:
        assert store.feedback.count_waiting() == 40


async def test_a_message_that_kills_the_process_is_passed_over_in_the_end(spawn, ada, bo, data_dir):
    program = """
import os
from mojimate.classifiers import Suggester
from mojimate.cli import main

answer = Suggester.answer
Suggester.answer = lambda self, requests: (
    os._exit(9) if any(one.doc.text == "poison" for one in requests) else answer(self, requests)
)
main()
"""
    process = await spawn(sys.executable, "-c", program, "run")
    ada.post("poison")
    assert await process.wait() == 9
    in_hand = (data_dir / "in-hand").read_text()
    (data_dir / "in-hand").write_text(in_hand * FATAL_CRASHES)  # in place of more slow starts
    await spawn(sys.executable, "-c", program, "run")
    assert "🎂" in emoji_of(await answer(bo, "happy birthday"))
    assert ["went wrong" in message["text"] for message in ada.chat.said] == [True]


async def test_sigterm_is_obeyed_while_telegram_is_away(spawn, telegram):
    telegram.fail("getMe", Refusal("Bad Gateway", 502), times=1000)
    process = await spawn(*MOJIMATE, "run", ready=lambda: telegram.faults[0].times < 1000)
    process.terminate()
    assert await process.wait() == 0
    assert "Traceback" not in spawn.log.read_text()


async def test_the_example_classifier_installs_and_the_bot_serves_it(spawn, ada, tmp_path):
    source = shutil.copytree(ROOT / "examples" / "keyword_classifier", tmp_path / "source")
    subprocess.run([*PIP, "install", *OFFLINE, "--target", tmp_path / "site", source], check=True)
    variables = {"PYTHONPATH": str(tmp_path / "site"), "MOJIMATE_CLASSIFIER": "devops"}
    assert "devops  (suggests the emoji)" in mojimate("models", **variables).stdout
    await spawn(*MOJIMATE, "run", **variables)
    assert "🧯" in emoji_of(await answer(ada, "the hotfix"))
    assert "🧯" not in emoji_of(await answer(ada, "my dad died during the outage"))
