"""The real command, in a process of its own."""

import asyncio
import os
import subprocess
import sys

MOJIMATE = (sys.executable, "-P", "-m", "mojimate.cli")


def mojimate(*arguments, stdin="", command=MOJIMATE, **variables):
    return subprocess.run(
        [*command, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        env=os.environ | variables,
        timeout=240,
    )


async def mojimate_async(*arguments, **options):
    """For a command that talks to the fake Telegram, which needs the event loop meanwhile."""
    return await asyncio.to_thread(mojimate, *arguments, **options)


async def start_process(command, log, **variables):
    with log.open("ab") as file:
        return await asyncio.create_subprocess_exec(
            *command, env=os.environ | variables, stdout=file, stderr=file
        )
