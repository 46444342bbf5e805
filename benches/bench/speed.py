"""The `speed` section: a whole check by layerlint and by its peers."""

import platform
import statistics
from collections.abc import Mapping

from . import hardware, markdown
from .context import Context
from .corpora import Corpus, Language
from .fetch import NODE_TOOLS, PYTHON_TOOLS
from .process import BenchError, progress
from .timing import Job, Measurement, measure
from .tools import LAYERLINT, PEERS, Tool, tools_for

Row = Mapping[str, Measurement]

TITLES = {Language.PYTHON: "Python", Language.TYPESCRIPT: "TypeScript"}


def run(context: Context) -> bool:
    tools = {corpus: found for corpus in context.corpora if (found := tools_for(context, corpus))}
    if not tools:
        raise BenchError("none of these tools reads any of these corpora")

    files = {}
    for corpus in tools:
        progress(f"{corpus.name}: checking that the tools see the same files")
        folder = context.work.corpus(corpus.name)
        files[corpus] = len(corpus.source_files(folder))
        for tool in tools[corpus].values():
            tool.require_files(files[corpus], folder)

    for title, cached in (("Whole check, no cache", False), ("Whole check, warm cache", True)):
        rows = {corpus: _measure(context, corpus, tools[corpus], cached) for corpus in tools}
        markdown.heading(title)
        for language in Language:
            if chosen := {key: row for key, row in rows.items() if key.language is language}:
                _print_table(language, chosen, files)

    _print_conditions(context)
    return True


def _measure(context: Context, corpus: Corpus, tools: Mapping[str, Tool], cached: bool) -> Row:
    progress(f"{corpus.name}: timing {'with' if cached else 'without'} caches")
    jobs = {
        name: Job(
            command=tool.cached if cached else tool.uncached,
            cwd=context.work.corpus(corpus.name),
            log=context.work.log(corpus.name, name),
            verify=tool.require_violations,
        )
        for name, tool in tools.items()
    }
    return measure(jobs, context.rounds)


def _print_table(
    language: Language, rows: Mapping[Corpus, Row], files: Mapping[Corpus, int]
) -> None:
    names = list(next(iter(rows.values())))
    header = [f"{TITLES[language]} corpus", "Files", *names]
    body = [
        [corpus.name, f"{files[corpus]:,}", *(_cell(row[name]) for name in names)]
        for corpus, row in rows.items()
    ]
    if LAYERLINT not in names or len(names) == 1:
        markdown.table(header, body)
        return

    leads = [_lead(row) for row in rows.values()]
    for cells, (peer, ratio) in zip(body, leads, strict=True):
        cells.append(f"{ratio:.2f}x {peer}")
    markdown.table([*header, "Speed against the fastest peer"], body)
    if len(leads) > 1:
        mean = statistics.geometric_mean(ratio for _, ratio in leads)
        markdown.paragraph(f"{TITLES[language]} geometric mean: {mean:.2f}x the fastest peer.")


def _lead(row: Row) -> tuple[str, float]:
    """The fastest peer, and how many times as fast layerlint is."""
    peer = min((name for name in row if name != LAYERLINT), key=lambda name: row[name].median_ms)
    return peer, row[peer].median_ms / row[LAYERLINT].median_ms


def _cell(measured: Measurement) -> str:
    spread = f"{measured.fastest_ms:,.0f}-{measured.slowest_ms:,.0f}"
    return f"{measured.median_ms:,.1f} ms ({spread}), {measured.peak_mib:.0f} MiB"


def _print_conditions(context: Context) -> None:
    versions = PYTHON_TOOLS | NODE_TOOLS
    languages = dict.fromkeys(corpus.language for corpus in context.corpora)
    peers = [name for language in languages for name in PEERS[language] if name in context.tools]
    markdown.paragraph(
        f"Median wall time of the whole process (fastest-slowest; rounds: {context.rounds}), "
        "and peak resident memory.\n"
        f"Machine: {hardware.describe()}, Python {platform.python_version()}.\n"
        f"Peers: {', '.join(f'{name} {versions[name]}' for name in peers) or 'none'}."
    )
