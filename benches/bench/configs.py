"""One layer rule, in each tool's own words. All are data, so that none adds a source file."""

import json
from pathlib import Path

from .corpora import Corpus, Language


def write_configs(corpus: Corpus, folder: Path) -> None:
    files = {"layerlint.toml": _layerlint(corpus)}
    if corpus.language is Language.PYTHON:
        files[".importlinter"] = _import_linter(corpus)
        files["tach.toml"] = _tach(corpus)
        files["pyproject.toml"] = _inwards(corpus)
        # inwards caches one file per module here, which the other tools would have to walk.
        files[".inwards/.gitignore"] = "*\n"
    else:
        files["tsconfig.json"] = _json(_tsconfig(corpus))
        files["rev-dep.config.json"] = _json(_rev_dep(corpus))
        files[".fallowrc.json"] = _json(_fallow(corpus))
        files[".dependency-cruiser.json"] = _json(_dependency_cruiser(corpus))
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def dotted(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def _layerlint(corpus: Corpus) -> str:
    return f"""\
[[layers]]
name = "layers"
order = {json.dumps(corpus.layers)}

# Never broken. It makes layerlint read every file, as its peers do.
[[forbid]]
name = "every-file"
from = "**"
packages = "unused_package"
"""


def _import_linter(corpus: Corpus) -> str:
    layers = "".join(f"    {dotted(layer)}\n" for layer in corpus.layers)
    return f"""\
[importlinter]
root_package = {corpus.sources}

[importlinter:contract:layers]
name = layers
type = layers
layers =
{layers}"""


def _tach(corpus: Corpus) -> str:
    modules = "".join(
        f'\n[[modules]]\npath = "{dotted(layer)}"\nlayer = "{_name(layer)}"\n'
        for layer in corpus.layers
    )
    # By default tach leaves out `tests` and `docs` folders and type-only imports.
    return f"""\
source_roots = ["."]
exclude = []
ignore_type_checking_imports = false
layers = {json.dumps([_name(layer) for layer in corpus.layers])}
{modules}"""


def _inwards(corpus: Corpus) -> str:
    innermost_first = "".join(
        f'  {{ name = "{_name(layer)}", modules = ["{dotted(layer)}"] }},\n'
        for layer in reversed(corpus.layers)
    )
    return f"""\
[tool.inwards]
layers = [
{innermost_first}]

[tool.inwards.rules]
select = ["INW001"]
"""


def _tsconfig(corpus: Corpus) -> object:
    """No package ships a usable one: viem's extends a file that is not published."""
    layout = {"rootDir": corpus.sources, "outDir": corpus.out_dir} if corpus.out_dir else {}
    return {
        "compilerOptions": {
            "allowImportingTsExtensions": True,
            "allowJs": True,
            "jsx": "preserve",
            "module": "preserve",
            "moduleResolution": "bundler",
            "noEmit": True,
            **layout,
        },
        "include": [corpus.sources],
    }


def _rev_dep(corpus: Corpus) -> object:
    boundaries = [
        {"name": _name(layer), "pattern": f"{layer}/**", "deny": [f"{up}/**" for up in above]}
        for layer, above in _with_layers_above(corpus)
    ]
    return {"configVersion": "1.10", "rules": [{"path": ".", "moduleBoundaries": boundaries}]}


def _fallow(corpus: Corpus) -> object:
    names = [_name(layer) for layer in corpus.layers]
    return {
        # Only fallow would parse stylesheets, and skip the `dist` folders that monaco vendors.
        "ignorePatterns": ["**/*.css", "!**/dist/**"],
        "boundaries": {
            "zones": [
                {"name": _name(layer), "patterns": [f"{layer}/**"]} for layer in corpus.layers
            ],
            "rules": [{"from": name, "allow": names[i + 1 :]} for i, name in enumerate(names)],
        },
    }


def _dependency_cruiser(corpus: Corpus) -> object:
    return {
        "forbidden": [
            {
                "name": _name(layer),
                "severity": "error",
                "from": {"path": f"^{layer}/"},
                "to": {"path": [f"^{up}/" for up in above]},
            }
            for layer, above in _with_layers_above(corpus)
        ],
        "options": {"tsPreCompilationDeps": True, "tsConfig": {"fileName": "tsconfig.json"}},
    }


def _with_layers_above(corpus: Corpus) -> list[tuple[str, tuple[str, ...]]]:
    return [(layer, corpus.layers[:i]) for i, layer in enumerate(corpus.layers) if i > 0]


def _name(layer: str) -> str:
    return layer.rpartition("/")[2]


def _json(config: object) -> str:
    return json.dumps(config, indent=2) + "\n"
