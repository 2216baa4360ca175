"""Tunes the process, and ends it if it freezes. Only its owner may, so not the plugin."""

import asyncio
import ctypes
import faulthandler
import gc
import platform
import sys

HEARTBEAT_SECONDS = 20
FROZEN_SECONDS = 120
# With Python's 700, the collector walks through every waiting update again and again.
COLLECT_AFTER_OBJECTS = 20_000
# After each system call a thread waits this long for one that computes. Python's 5 ms add up.
SWITCH_SECONDS = 0.0005
M_ARENA_MAX = -8  # from malloc.h

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune() -> None:
    gc.set_threshold(COLLECT_AFTER_OBJECTS)
    sys.setswitchinterval(SWITCH_SECONDS)
    if _glibc:  # one heap for all threads, so that each can use what another has freed
        _glibc.mallopt(M_ARENA_MAX, 1)


async def heartbeat() -> None:
    gc.collect()
    gc.freeze()  # the model and the modules stay for good
    while True:
        # Code that never lets go of the interpreter stops every thread and signal, but not this.
        faulthandler.dump_traceback_later(FROZEN_SECONDS, exit=True)
        if _glibc:  # it keeps the gaps in its heap for itself, and under load they add up
            await asyncio.to_thread(_glibc.malloc_trim, 0)
        await asyncio.sleep(HEARTBEAT_SECONDS)
