"""A committed copy of a project, in which a benchmark may edit files."""

import json
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from .context import Context
from .corpora import Corpus, Language
from .process import BenchError, output_of, progress
from .timing import Job
from .workspace import build_once

_GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid"]
_EDITS = count()


@dataclass(frozen=True)
class Project:
    context: Context
    name: str
    root: Path
    file: str
    """A file in the lowest layer, which the edits go to."""
    violation: str
    """A line that breaks the layers there, and uses what it imports."""
    layers: tuple[str, ...]

    def git(self, *arguments: str) -> None:
        output_of([*_GIT, *arguments], self.root)

    def edit(self, line: str = "") -> None:
        """Gives the file its committed text, this line, and a comment that differs each time."""
        committed = output_of(["git", "show", f"HEAD:{self.file}"], self.root)
        comment = "#" if self.file.endswith(".py") else "//"
        (self.root / self.file).write_text(f"{committed}{line}\n{comment} {next(_EDITS)}\n")

    def job(
        self,
        *arguments: str,
        says: str,
        prepare: Callable[[], object] = lambda: None,
        event: dict[str, object] | None = None,
        program: Path | None = None,
    ) -> Job:
        """An empty `says` means that the run must print nothing."""
        log = self.context.work.log(self.name, "job")

        def verify(exit_code: int, log: Path) -> None:
            output = log.read_text(errors="replace").replace("peak-kib=", "\0").split("\0")[0]
            if exit_code > 1 or says not in output or (not says and output.strip()):
                raise BenchError(f"`{' '.join(arguments)}` did not say `{says}`: see {log}")

        command: list[str | Path] = [program or self.context.layerlint, *arguments]
        if event is None:
            return Job(command, self.root, log, verify, prepare)
        payload = log.with_name(f"{self.name}.{next(_EDITS)}.json")
        payload.parent.mkdir(parents=True, exist_ok=True)
        payload.write_text(json.dumps({"session_id": "bench", "cwd": str(self.root), **event}))
        return Job(command, self.root, log, verify, prepare, payload)

    def hook(
        self, name: str, says: str = "", line: str = "", tool: str = "Edit", **more: object
    ) -> Job:
        call = {"file_path": str(self.root / self.file), "command": "make"}
        event = {"hook_event_name": name, "tool_name": tool, "tool_input": call, **more}
        return self.job("hook", "claude", says=says, prepare=lambda: self.edit(line), event=event)


def committed(root: Path, recipe: str, fill: Callable[[], None]) -> None:
    """Makes `root` a repository of what `fill` writes, or resets it to that."""

    def build() -> None:
        progress(f"making {root.name}")
        fill()
        # Git trusts a file's times only if the index is newer.
        time.sleep(0.1)
        for command in (["init", "-q"], ["add", "-A"], ["commit", "-q", "-m", "start"]):
            output_of([*_GIT, "-c", "gc.auto=0", *command], root)

    build_once(root, recipe, build)
    output_of(["git", "reset", "-q", "--hard"], root)
    output_of(["git", "clean", "-qfdx"], root)
    shutil.rmtree(root / ".git" / "layerlint", ignore_errors=True)


def copy_of(source: Path, root: Path) -> None:
    def fill() -> None:
        caches = shutil.ignore_patterns(".layerlint", ".fallow", ".*_cache", ".inwards")
        shutil.copytree(source, root, ignore=caches, dirs_exist_ok=True)

    committed(root, (source / "layerlint.toml").read_text(), fill)


def of_corpus(context: Context, corpus: Corpus) -> Project:
    root = context.work.root / "projects" / corpus.name
    copy_of(context.work.corpus(corpus.name), root)
    top, lowest = corpus.layers[0], corpus.layers[-1]

    def typical(layer: str) -> str:
        """The file of median size directly in the layer, or else anywhere in it."""
        found = [path for path in (root / layer).rglob("*") if corpus.language.owns(path)]
        found = [
            path
            for path in found
            if path.is_file() and "test" not in path.as_posix()[len(str(root)) :]
        ]
        found = [path for path in found if not path.name.endswith((".d.ts", "__init__.py"))]
        found = [path for path in found if not path.name[0].isdigit()]
        found.sort(key=lambda path: (path.stat().st_size, path))
        return found[len(found) // 2].relative_to(root).as_posix()

    file, target = typical(lowest), typical(top)
    if corpus.language is Language.PYTHON:
        name = _first_name(root / target, ("def ", "async def ", "class "))
        module = target.removesuffix(".py").replace("/", ".")
        violation = f"from {module} import {name}\nUSED = {name}"
    else:
        name = _first_name(root / target, ("export const ", "export function ", "class "))
        way = "../" * file.count("/") + target
        violation = f"import {{ {name} as used }} from '{way}'\nexport const USED = used"
    return Project(context, corpus.name, root, file, violation, corpus.layers)


def _first_name(path: Path, keywords: tuple[str, ...]) -> str:
    for line in path.read_text().splitlines():
        for keyword in filter(line.startswith, keywords):
            rest = line.removeprefix(keyword)
            return "".join(rest[: next((i for i, c in enumerate(rest) if c in " (:<"), None)])
    return "default" if path.suffix != ".py" else "__doc__"
