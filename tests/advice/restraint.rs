use super::{LAYERS, layered};
use crate::support::{Repo, text};

/// The kind of the first finding's remedy.
fn remedy(repo: &Repo) -> String {
    let finding = &repo.check("")["findings"][0];
    assert!(!text(&finding["fix"]).is_empty());
    finding["remedy"]["kind"].as_str().unwrap_or("none").to_owned()
}

#[test]
fn an_import_that_may_be_used_out_of_sight_is_not_called_unused() {
    for importer in [
        "b.py\nfrom app.top.a import A\n__all__ = ['A']",
        "b.py\nfrom app.top.a import A\ndef f(a: 'A'): ...",
        "b.py\nfrom app.top.a import A as A",
        "b.py\nimport app.top.a  # noqa: F401",
        "b.py\nfrom app.top.a import A\n--- user.py\nfrom app.low.b import A",
        "__init__.py\nfrom app.top.a import A",
        "conftest.py\nfrom app.top.b import B\n--- app/top/b.py\n@pytest.fixture\ndef B(): ...",
        "b.ts\nimport '../top/t'",
        "b.ts\nexport { A } from '../top/t'",
        "b.vue\n<script setup>\nimport { UserCard } from '../top/t'\n</script>\n<template><user-card/></template>",
    ] {
        let repo =
            layered(&format!("--- app/top/a.py\nA = 1\n--- app/top/t.ts\nexport const A = 1\n--- app/low/{importer}"));
        assert_ne!(remedy(&repo), "delete-import", "{importer}");
    }
}

#[test]
fn a_definition_is_not_moved_if_it_is_tied_to_where_it_is() {
    for definition in [
        "from app.top.state import S\ndef f(x=S): ...",
        "from app.top.state import S\ndef g(): return S\ndef f(): g()",
        "from app.top.state import *\ndef f(): return S",
        "def f():\n    import app.top.state",
        "import hub\ndef f(): hub.go()",
        "n = 0\ndef bump():\n    global n\n    n += 1\ndef f(): return n",
        "app = dict()\napp.update(a=1)\ndef f(): return app",
        "try:\n    f = 1\nexcept E:\n    f = 2",
        "f = __file__",
        "def f(:\n    broken",
    ] {
        let repo = layered(&format!(
            "--- app/low/b.py\nfrom app.top.a import f\nf()\n--- app/top/state.py\nS = []\n--- hub.py\nimport app.top.state\n--- app/top/a.py\n{definition}"
        ));
        assert_eq!(remedy(&repo), "none", "{definition}");
    }
}

#[test]
fn an_entry_file_that_does_not_offer_the_value_is_not_advised() {
    let remedy_with = |path: &str, entry: &str| {
        let repo = Repo::new("--- layerlint.toml\n[[private]]\npaths = 'lib'");
        repo.write(path, entry);
        let files = match path {
            "lib/index.ts" => [
                ("lib/impl.ts", "export class C {}\nexport const a = 1"),
                ("a.ts", "import { C } from './lib/impl'\nnew C()"),
            ],
            _ => [("lib/impl.py", "class C: ..."), ("a.py", "from lib.impl import C\nC()")],
        };
        files.iter().for_each(|(path, text)| repo.write(path, text));
        remedy(&repo)
    };
    for entry in [
        "export type { C } from './impl'",
        "export { a, type C } from './impl'",
        "export type * from './impl'",
        "import { C } from './impl'\nexport type { C }",
    ] {
        assert_eq!(remedy_with("lib/index.ts", &format!("export {{ a }} from './impl'\n{entry}")), "none", "{entry}");
    }
    for entry in ["from .impl import C\ndel C", "if TYPE_CHECKING:\n    from .impl import C"] {
        assert_eq!(remedy_with("lib/__init__.py", entry), "none", "{entry}");
    }
    assert_eq!(remedy_with("lib/index.ts", "export { C } from './impl'"), "reroute-import");
}

#[test]
fn code_is_not_moved_to_where_a_syntax_rule_forbids_it() {
    let repo = layered(
        "--- app/top/a.ts\nexport const roll = () => Math.random()\n--- app/low/b.ts\nimport { roll } from '../top/a'\nroll()",
    );
    assert_eq!(remedy(&repo), "move-definition");
    repo.write("layerlint.toml", format!("{LAYERS}[[syntax]]\nin = 'app/low'\ncalls = 'Math.random'"));
    assert_eq!(remedy(&repo), "none");
}

#[test]
fn code_that_does_io_or_holds_state_is_not_moved_and_the_text_says_why() {
    for (definition, cause) in [
        ("import { Pool } from 'pg'\nexport const it = () => new Pool()", "`it` needs `pg`, db/index.ts:1"),
        ("export const it = () => fetch('/')", "needs `fetch`"),
        ("export const it = process.env.DB", "needs `process`"),
        ("export const it = new Map()", "holds state"),
        ("import { createContext } from 'react'\nexport const it = createContext(1)", "holds state"),
        ("export const it = async (pool) => pool.query()", "has asynchronous code"),
        (
            "class RoomService { list() {} }\nexport const it = () => new RoomService()",
            "`RoomService` is named as a service",
        ),
        ("const API_SECRET = 'x'\nexport const it = API_SECRET", "may be a secret"),
        ("import 'server-only'\nexport const it = 1", "`server-only` boundary"),
        ("import { query } from '../lib/sql'\nexport const it = () => query()", "needs `pg`"),
    ] {
        let repo = Repo::new(&format!(
            "--- layerlint.toml\n[[forbid]]\nfrom = 'hooks'\nto = 'db'\n--- lib/sql.ts\nimport pg from 'pg'\nexport const query = () => pg.query()\n--- hooks/use.ts\nimport {{ it }} from '../db'\nexport const rooms = () => it\n--- db/index.ts\n{definition}"
        ));
        let run = repo.run("check --fix --moves --format agent").exits(1).tells("made 0 moves").prints(cause);
        run.prints("Have `rooms` (hooks/use.ts:2) take `it` as a parameter");
    }
}

#[test]
fn product_code_is_not_rearranged_for_a_test() {
    let repo = layered("--- app/top/a.py\nA = 1\n--- app/low/test_b.py\nfrom app.top.a import A\nA");
    assert_eq!(remedy(&repo), "none");
    repo.run("check --format agent").prints("It is a test that imports app/top/a.py");
}

#[test]
fn a_user_is_not_moved_up_if_a_lower_layer_calls_it() {
    let fixture = "--- app/top/mail.py\nimport smtplib\ndef send(): smtplib\n--- app/top/main.py\nfrom app.low.order import place\nplace()\n--- app/low/order.py\nfrom app.top.mail import send\ndef place(): send()\nLIMIT = 1\n--- app/mid/other.py\nfrom app.low.order import";
    assert_eq!(remedy(&layered(&format!("{fixture} LIMIT"))), "move-user");
    assert_eq!(remedy(&layered(&format!("{fixture} place\nplace()"))), "none");
}

#[test]
fn the_rules_own_fix_comes_first_and_is_not_got_round() {
    let repo = Repo::new(
        "--- server/db.ts\nexport const rows = () => 1\n--- shared/a.ts\n--- web/page.ts\nimport { rows } from '../server/db'\nimport '../shared/a'\nrows()",
    );
    repo.write("layerlint.toml", "[[forbid]]\nfrom = 'web'\nto = 'server'");
    assert_eq!(remedy(&repo), "move-definition");
    repo.write("layerlint.toml", repo.read("layerlint.toml") + "\nfix = 'Call the API.'");
    assert_eq!(remedy(&repo), "none");

    let layers = layered("--- app/top/a.py\nA = 1\n--- app/low/b.py\nfrom app.top.a import A\nA");
    layers.write("layerlint.toml", format!("{LAYERS}fix = 'Ask first.'"));
    layers.run("check").prints("fix: Ask first. If that does not fit, here is another way. `A`");
}

#[test]
fn a_placeholder_that_other_code_sets_is_not_moved() {
    let kind = |value: &str| {
        remedy(&layered(&format!(
            "--- app/top/a.py\nfrom typing import cast\ncurrent = {value}\n--- app/low/b.py\nfrom app.top import a\nprint(a.current)"
        )))
    };
    assert_eq!([kind("None"), kind("cast('Config', None)"), kind("cast(int, 1)")], ["none", "none", "move-definition"]);
}

#[test]
fn no_module_is_added_to_a_package_whose_modules_are_loaded_as_plug_ins() {
    let home = |loader: &str| {
        let repo = layered(&format!(
            "--- app/top/a.py\ndef size(): return 1\n--- app/low/b.py\nfrom app.top.a import size\nsize()\n--- app/low/load.py\nimport pkgutil\n{loader}"
        ));
        repo.check("")["findings"][0]["remedy"]["to"].clone()
    };
    assert_eq!(home("pkgutil.iter_modules(PATH)"), "app/low/b.py");
    assert_eq!(home("pkgutil.get_data(PATH)"), "app/low/a.py");
}
