"""What the command line hands to every section."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .corpora import Corpus
from .process import BenchError, output_of, progress
from .workspace import REPOSITORY, Workspace


@dataclass(frozen=True)
class Context:
    work: Workspace
    corpora: Sequence[Corpus]
    tools: Sequence[str]
    rounds: int
    binary: Path | None

    @cached_property
    def layerlint(self) -> Path:
        """Built on first use, so that timing only peers needs no Rust."""
        return self.binary or _build()


def _build() -> Path:
    progress("building layerlint")
    command = ["cargo", "build", "--release", "--locked", "--message-format", "json"]
    # Cargo names the file, which CARGO_TARGET_DIR may have put anywhere.
    for line in output_of(command, REPOSITORY).splitlines():
        message = json.loads(line)
        if message.get("executable") and message["target"]["name"] == "layerlint":
            return Path(message["executable"])
    raise BenchError("cargo built no binary named layerlint")
