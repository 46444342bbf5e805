"""The `interfaces` section: every command, format and hook event."""

import shutil
from dataclasses import replace

from . import markdown, monorepo
from .context import Context
from .corpora import Corpus, Language
from .process import progress
from .project import Project, copy_of, of_corpus
from .timing import Job, measure
from .tools import native
from .workspace import REPOSITORY

PEER = "fastest peer's one-file check"
FORMATS = ("human", "agent", "json", "github", "gitlab", "sarif")


def run(context: Context) -> bool:
    columns = {"example": _measure(_example(context), None)}
    for corpus in context.corpora:
        columns[corpus.name] = _measure(of_corpus(context, corpus), corpus)
    if context.is_complete:
        columns["monorepo"] = _measure(monorepo.project(context, 500), None)

    markdown.heading("Every interface, in ms")
    rows = dict.fromkeys(row for column in columns.values() for row in column)
    cells = [
        [row, *(f"{column[row]:,.1f}" if row in column else "" for column in columns.values())]
        for row in rows
    ]
    markdown.table(["", *columns], cells)
    return True


def _example(context: Context) -> Project:
    root = context.work.root / "projects" / "example"
    copy_of(REPOSITORY / "examples" / "rooms", root)
    violation = "import { MAX_GUESTS as used } from '../app'\nexport const USED = used"
    layers = ("src/server", "src/web")
    return Project(context, "example", root, "src/server/rules/booking.ts", violation, layers)


def _measure(project: Project, corpus: Corpus | None) -> dict[str, float]:
    progress(f"{project.name}: timing each interface")
    jobs = _hooks(project) | _commands(project)
    if corpus and (peer := _peer(project, corpus)):
        jobs[PEER] = peer
    return {name: row.median_ms for name, row in measure(jobs, project.context.rounds).items()}


def _hooks(project: Project) -> dict[str, Job]:
    def forget_session() -> None:
        project.git("checkout", "-q", "HEAD", "--", project.file)
        for folder in (".layerlint/sessions", ".git/layerlint"):
            shutil.rmtree(project.root / folder, ignore_errors=True)

    harmless = "import getopt" if project.file.endswith(".py") else "import 'node:os'"
    jobs = {
        "hook: start": replace(project.hook("SessionStart", "these rules"), prepare=forget_session),
        "hook: before a tool": project.hook("PreToolUse", tool="Bash"),
        "hook: after a clean edit": project.hook("PostToolUse"),
        "hook: after a clean edit that adds an import": project.hook("PostToolUse", line=harmless),
        "hook: after a violation": project.hook("PostToolUse", "new error", project.violation),
        "hook: after a shell command": project.hook("PostToolUse", tool="Bash"),
        "hook: stop": project.hook("Stop", stop_hook_active=False),
    }
    return {name: _afresh(project, job) for name, job in jobs.items()}


def _afresh(project: Project, job: Job) -> Job:
    """The job in a session that has heard of no finding, whichever job ran before it."""

    def prepare() -> None:
        for told in project.root.glob(".layerlint/sessions/*.told"):
            told.unlink()
        job.prepare()

    return replace(job, prepare=prepare)


def _commands(project: Project) -> dict[str, Job]:
    def stage() -> None:
        project.edit()
        project.git("add", project.file)

    def check(*options: str, says: str = "error") -> Job:
        return project.job("check", *options, says=says, prepare=project.edit)

    concise = ("--format", "concise")
    lowest, top = project.layers[-1], project.layers[0]
    return {
        "walk and stat only": project.job(says="bytes", program=project.context.walk_and_stat),
        "check, warm": check(*concise),
        "check --no-cache": check("--no-cache", *concise),
        "check FILE": check(project.file, *concise),
        "check --staged": project.job("check", "--staged", *concise, says="error", prepare=stage),
        "check --since": check("--since", "HEAD", *concise, says="no errors"),
        **{f"check, {name}": check("--format", name, says="fix") for name in FORMATS},
        "check --diff": check("--diff", says="would rewrite"),
        "baseline --prune": project.job("baseline", "--prune", says="removed"),
        "verify": project.job("verify", says="were reported"),
        "explain FILE": project.job("explain", project.file, says="may"),
        "why": project.job("why", lowest, top, says=top),
        "graph": project.job("graph", says="flowchart"),
        "graph, html": project.job("graph", "--format", "html", says="<html"),
        "graph --files": project.job("graph", "--files", says="edges"),
        "init --dry-run": project.job("init", "--dry-run", "--force", says="[["),
        "stats": project.job("stats", says="hook"),
    }


def _peer(project: Project, corpus: Corpus) -> Job | None:
    context = project.context
    if corpus.language is Language.PYTHON:
        name, program = "inwards", context.work.venv / "bin" / "inwards"
        arguments = ["check", "--format", "concise", project.file]
    else:
        name, program = "fallow", native(context, "@fallow-cli/*/fallow")
        arguments = ["architecture", "--boundaries", "--format", "compact", "--file", project.file]

    def break_layers() -> None:
        project.edit(project.violation)

    job = project.job(*arguments, says=project.file, prepare=break_layers, program=program)
    return job if name in context.tools else None
