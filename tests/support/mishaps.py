"""Stop a writer at any one of its steps on the disk, with a signal or a full disk."""

import errno
import os
import signal
import sys
import traceback
from pathlib import Path

FULL_DISK = "full disk"
NOT_REACHED = "not reached"
_NOT_REACHED_STATUS = 99


def run_with_mishap(action, folder, step, mishap=signal.SIGKILL):
    """Run `action` in a child, with the mishap just before its `step`th change under `folder`.

    Return the action's exit status, minus the signal, or `NOT_REACHED` if it had fewer steps.
    """
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return NOT_REACHED if status == _NOT_REACHED_STATUS else status
    steps = 0

    def watch(event, arguments):
        nonlocal steps
        if _changes(event, arguments) and Path(arguments[0]).absolute().is_relative_to(folder):
            steps += 1
            if steps == step + 1:
                if mishap == FULL_DISK:
                    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
                os.kill(os.getpid(), mishap)

    status = 1
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # as the command does
        signal.signal(signal.SIGHUP, signal.SIG_DFL)  # which nohup would have us ignore
        sys.addaudithook(watch)
        status = action() or 0
        if steps <= step and not status:
            status = _NOT_REACHED_STATUS
    except BaseException:  # noqa: BLE001 - the child must not return into pytest
        traceback.print_exc()
    finally:
        os._exit(status)


def _changes(event, arguments):
    if event == "open":
        return not isinstance(arguments[0], int) and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    return event in ("os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir")


def contents(folder, *, hidden=True):
    """Return the bytes of each file under `folder`."""
    return {
        file.relative_to(folder).as_posix(): file.read_bytes()
        for file in folder.rglob("*")
        if file.is_file() and (hidden or not file.name.startswith("."))
    }
