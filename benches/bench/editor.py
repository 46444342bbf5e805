"""The `editor` section: how soon the language server answers an edit, and whether it grows."""

import json
import statistics
import subprocess
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import hardware, markdown
from .context import Context
from .process import ENVIRONMENT, BenchError, progress
from .project import Project, of_corpus
from .timing import measure

EDITS = 10_000
PAUSES = 100
"""Typing stops this often, so that memory also covers advice and the check of all open files."""
PAUSE_SECONDS = 0.3
PATIENCE_SECONDS = 60
FLAT = 1.1
"""Memory is flat if it ends within this factor of what it was once warm."""


def run(context: Context) -> bool:
    corpora = [each for each in context.corpora if each.name == "homeassistant"] or context.corpora
    held = [_report(of_corpus(context, corpus)) for corpus in corpora]
    markdown.paragraph(f"Machine: {hardware.describe()}.")
    return all(held)


def _report(project: Project) -> bool:
    progress(f"{project.name}: making {EDITS:,} edits in the language server")
    typed = _type(project)
    jobs = {
        "start": project.hook("SessionStart", "these rules"),
        "clean": project.hook("PostToolUse"),
        "violation": project.hook("PostToolUse", "new error", project.violation),
    }
    hooks = measure(jobs, project.context.rounds)

    markdown.heading(f"From a change to its diagnostics, on {project.name}")
    medians = {kind: statistics.median(times) for kind, times in typed.ms.items()}
    slow = {kind: statistics.quantiles(times, n=20)[-1] for kind, times in typed.ms.items()}
    rows = [
        [kind, *(f"{ms:,.1f} ms" for ms in (medians[kind], slow[kind], hooks[kind].median_ms))]
        for kind in medians
    ]
    markdown.table(["Edit", "Server, median", "95th percentile", "After-edit hook, median"], rows)

    fifth = len(typed.mib) // 5
    memory = [statistics.median(typed.mib[n * fifth : (n + 1) * fifth]) for n in range(5)]
    markdown.table(
        ["Edits up to", *(f"{EDITS * n // 5:,}" for n in range(1, 6))],
        [["Resident memory, median", *(f"{mib:.1f} MiB" for mib in memory)]],
    )
    is_quick = all(medians[kind] <= hooks[kind].median_ms for kind in medians)
    is_flat = memory[-1] <= memory[1] * FLAT
    markdown.paragraph(
        f"The server is {'no slower' if is_quick else 'SLOWER'} than the hook, "
        f"and its memory {'is flat' if is_flat else 'GROWS'}."
    )
    return is_quick and is_flat


@dataclass
class Typed:
    ms: dict[str, list[float]] = field(default_factory=lambda: {"clean": [], "violation": []})
    mib: list[float] = field(default_factory=list)


def _type(project: Project) -> Typed:
    """Adds and removes the violation in turn, with an import that is spelled anew each time."""
    file, typed = project.root / project.file, Typed()
    saved = file.read_text()
    fresh = "import package_{}" if file.suffix == ".py" else "import 'package-{}'"
    command = [str(project.context.layerlint), "lsp"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=ENVIRONMENT, stdin=pipe, stdout=pipe) as process:
        server = Server(process, file.as_uri())
        usual = server.open(project.root, saved)
        time.sleep(PAUSE_SECONDS)
        for edit in range(1, EDITS + 1):
            kind, line = ("clean", "") if edit % 2 else ("violation", project.violation)
            ms, found = server.change(f"{saved}{line}\n{fresh.format(edit)}\n")
            if (found > usual) != bool(line):
                raise BenchError(f"edit {edit} ({kind}) gave {found} diagnostics, from {usual}")
            typed.ms[kind].append(ms)
            if edit % (EDITS // PAUSES) == 0:
                time.sleep(PAUSE_SECONDS)
                typed.mib.append(server.resident_mib())
    return typed


@dataclass
class Server:
    """A language server with one open file. Changes give the number of its diagnostics."""

    process: subprocess.Popen[bytes]
    uri: str
    version: int = 0

    def open(self, root: Path, text: str) -> int:
        self._send("initialize", {"capabilities": {}, "rootUri": root.as_uri()}, id=1)
        self._receive()
        self._send("initialized", {})
        document = {"uri": self.uri, "version": self.version, "text": text}
        return self._exchange("textDocument/didOpen", {"textDocument": document})[1]

    def change(self, text: str) -> tuple[float, int]:
        self.version += 1
        document = {"uri": self.uri, "version": self.version}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        return self._exchange("textDocument/didChange", params)

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmRSS:")[2].split()[0]) / 1024

    def _exchange(self, method: str, params: object) -> tuple[float, int]:
        watchdog = threading.Timer(PATIENCE_SECONDS, self.process.kill)
        watchdog.start()
        try:
            start = time.perf_counter()
            self._send(method, params)
            while True:
                published = self._receive().get("params", {})
                if (published.get("uri"), published.get("version")) == (self.uri, self.version):
                    return (time.perf_counter() - start) * 1000, len(published["diagnostics"])
        finally:
            watchdog.cancel()

    def _send(self, method: str, params: object, **more: object) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _receive(self) -> Any:  # noqa: ANN401
        assert self.process.stdout
        if not (header := self.process.stdout.readline()):
            raise BenchError("the language server ended, or did not answer in time")
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(int(header.partition(b":")[2])))
