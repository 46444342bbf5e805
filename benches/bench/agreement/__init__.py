"""Compares translated configs with the tools that they were written for."""

from ..context import Context
from ..markdown import heading, paragraph, table
from ..process import progress
from . import dependency_cruiser, import_linter, random_contracts, tach
from .comparison import Comparison

SUITES = {
    "import-linter": (import_linter.compare_projects, random_contracts.compare_projects),
    "tach": (tach.compare_projects,),
    "dependency-cruiser": (dependency_cruiser.compare_projects,),
}


def run(context: Context) -> bool:
    rows: list[list[str]] = []
    differences: list[str] = []
    for tool in (tool for tool in SUITES if tool in context.tools):
        for suite in SUITES[tool]:
            for comparison in suite(context):
                progress(f"{tool}: {comparison.project}, {comparison.case}")
                rows.append([tool, *_cells(comparison)])
                differences += [f"- {tool}, {line}" for line in comparison.differences()]
    heading("Agreement with the tools whose configs are translated")
    table(["Tool", "Project", "Case", "Verdicts", "Broken", "Different"], rows)
    paragraph("\n".join(differences) or "Every verdict is the same.")
    return not differences


def _cells(comparison: Comparison) -> list[str]:
    counts = (len(comparison.judged), len(comparison.theirs), len(comparison.differences()))
    return [comparison.project, comparison.case, *map(str, counts)]
