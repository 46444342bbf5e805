"""Runs other programs, none of which may report usage or look for updates."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

Command = Sequence[str | Path]

ENVIRONMENT = {
    **os.environ,
    "DO_NOT_TRACK": "1",
    "FALLOW_TELEMETRY_DISABLED": "1",
    "FALLOW_UPDATE_CHECK": "off",
    "NO_COLOR": "1",
    "REV_DEP_TELEMETRY_OFF": "true",
}


class BenchError(Exception):
    """No figure from this run can be trusted."""


def output_of(command: Command, cwd: Path, exit_codes: Sequence[int] = (0,)) -> str:
    """The command's standard output. Any other exit code is an error."""
    done = attempt(command, cwd)
    if done.returncode not in exit_codes:
        said = (done.stdout + done.stderr)[-2000:]
        raise BenchError(f"`{spell(command)}` exited with {done.returncode} in {cwd}:\n{said}")
    return done.stdout


def attempt(command: Command, cwd: Path) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command,
            cwd=cwd,
            env=ENVIRONMENT,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise BenchError(f"cannot run `{spell(command)}`: {error}") from error


def spell(command: Command) -> str:
    return shlex.join(map(str, command))


def progress(message: str) -> None:
    """Standard output is kept for the Markdown report."""
    print(message, file=sys.stderr, flush=True)
