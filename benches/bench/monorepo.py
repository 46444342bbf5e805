"""Makes a monorepo with 200 files in each package, and two rules for every five packages."""

import json
from pathlib import Path

from .context import Context
from .project import Project, committed

LAYERS = ("ui", "service", "repo", "types")
FILES_IN_LAYER = 50
BODY = 12


def project(context: Context, packages: int) -> Project:
    name = f"monorepo-{packages}"
    root = context.work.root / "projects" / name
    committed(root, Path(__file__).read_text(), lambda: _write(root, packages))
    source = "packages/p0/src"
    violation = "import { f1 as used } from '../ui/m1'\nexport const USED = used"
    layers = tuple(f"{source}/{layer}" for layer in LAYERS)
    return Project(context, name, root, f"{source}/types/m2.ts", violation, layers)


def _write(root: Path, packages: int) -> None:
    (root / "package.json").write_text(json.dumps({"workspaces": ["packages/*"]}))
    (root / "pyproject.toml").write_text('[tool.uv.workspace]\nmembers = ["packages/*"]\n')
    (root / ".gitignore").write_text("dist/\n*.log\n")
    rules = []
    for number in range(packages):
        # Every fifth package is Python.
        is_python = number % 5 == 4
        source = (_write_python if is_python else _write_scripts)(root, number)
        if number % 10 in (0, 4):
            order = json.dumps([f"{source}/{layer}" for layer in LAYERS])
            rules.append(f'[[layers]]\nname = "layers-{number}"\norder = {order}\n')
            rules.append(
                f'[[forbid]]\nname = "pure-{number}"\nfrom = "{source}/types"\npackages = "pg"\n'
            )
    (root / "layerlint.toml").write_text("\n".join(rules))
    (root / "packages/p0/src/repo/planted.ts").write_text("export * from '../ui/m0'\n")


def _write_scripts(root: Path, number: int) -> str:
    package = root / f"packages/p{number}"
    (package / "src").mkdir(parents=True)
    manifest = {"name": f"@mono/p{number}", "exports": {".": "./dist/index.js"}}
    (package / "package.json").write_text(json.dumps(manifest))
    options = {"outDir": "dist", "rootDir": "src", "paths": {"@/*": ["./src/*"]}}
    (package / "tsconfig.json").write_text(json.dumps({"compilerOptions": options}))
    (package / "src/index.ts").write_text("export * from './types/m0'\n")
    for level, layer in enumerate(LAYERS):
        (package / "src" / layer).mkdir()
        for file in range(FILES_IN_LAYER):
            lines = ["import { z } from 'zod'"]
            lines += [
                f"import {{ f{file} as {low} }} from '@/{low}/m{file}'"
                for low in LAYERS[level + 1 :]
            ]
            if file:
                lines.append(f"import {{ f{file - 1} }} from './m{file - 1}'")
            if number >= 5:
                lines.append(
                    f"import {{ f0 as other }} from '@mono/p{number // 10 * 5 + file % 4}'"
                )
            lines.append(f"export const f{file} = () => z")
            lines += [
                f"export function g{line}(a: number) {{ return a * {line} }}"
                for line in range(BODY)
            ]
            (package / "src" / layer / f"m{file}.ts").write_text("\n".join(lines) + "\n")
    return f"packages/p{number}/src"


def _write_python(root: Path, number: int) -> str:
    source = f"packages/p{number}/src/p{number}"
    for level, layer in enumerate(LAYERS):
        (root / source / layer).mkdir(parents=True)
        for file in range(FILES_IN_LAYER):
            lines = ["import os", "import attrs"]
            lines += [f"from p{number}.{low} import m{file}" for low in LAYERS[level + 1 :]]
            if number > 4:
                lines.append(f"from p{number // 10 * 5 + 4}.types.m0 import g0")
            lines += [f"def g{line}(a: int) -> int:\n    return a * {line}" for line in range(BODY)]
            (root / source / layer / f"m{file}.py").write_text("\n".join(lines) + "\n")
    (root / source / "__init__.py").write_text("")
    (root / f"packages/p{number}/pyproject.toml").write_text(f'[project]\nname = "p{number}"\n')
    return source
