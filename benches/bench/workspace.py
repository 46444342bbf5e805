"""Where things lie in the work folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

BENCHES = Path(__file__).resolve().parent.parent
REPOSITORY = BENCHES.parent


@dataclass(frozen=True)
class Workspace:
    root: Path

    @property
    def venv(self) -> Path:
        return self.root / "tools" / "python"

    @property
    def npm_project(self) -> Path:
        """No ancestor of a corpus, so that no tool resolves an import into its packages."""
        return self.root / "tools" / "node"

    @property
    def node_modules(self) -> Path:
        return self.npm_project / "node_modules"

    def corpus(self, name: str) -> Path:
        return self.root / "corpora" / name

    def cache(self, corpus: str, tool: str) -> Path:
        """Outside the corpus, where other tools would have to walk it."""
        return self.root / "caches" / corpus / tool

    def log(self, corpus: str, tool: str) -> Path:
        return self.root / "logs" / f"{corpus}.{tool}.txt"


def build_once(folder: Path, recipe: str, build: Callable[[], None]) -> None:
    """Fills `folder` afresh, unless an earlier run finished doing so from the same recipe."""
    stamp = folder.with_name(f"{folder.name}.stamp")
    if folder.is_dir() and stamp.is_file() and stamp.read_text() == recipe:
        return
    stamp.unlink(missing_ok=True)
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    build()
    stamp.write_text(recipe)
