"""Prints grimp's imports within one package, as `layerlint graph --files --format json` would.

Usage: python grimp_edges.py PACKAGE, from the folder that holds the package.
"""

import json
import sys
from pathlib import Path

import grimp


def main(package: str) -> None:
    sys.path.insert(0, str(Path.cwd()))
    everything = imports(package, without_type_checking=False)
    at_run_time = imports(package, without_type_checking=True)
    edges = [
        {
            "from": file_of(importer),
            "to": file_of(imported),
            "line": line,
            "kind": "static" if (importer, imported, line) in at_run_time else "type",
        }
        for importer, imported, line in sorted(everything)
        if importer != imported
    ]
    json.dump({"edges": edges}, sys.stdout)


def imports(package: str, without_type_checking: bool) -> set[tuple[str, str, int]]:
    graph = grimp.build_graph(
        package, exclude_type_checking_imports=without_type_checking, cache_dir=None
    )
    return {
        (importer, imported, detail["line_number"])
        for importer in graph.modules
        for imported in graph.find_modules_directly_imported_by(importer)
        for detail in graph.get_import_details(importer=importer, imported=imported)
    }


def file_of(module: str) -> str:
    path = module.replace(".", "/")
    return f"{path}/__init__.py" if Path(path, "__init__.py").is_file() else f"{path}.py"


if __name__ == "__main__":
    main(sys.argv[1])
