use serde_json::json;

use super::{LAYERS, advised, assert_clean, carry_out, layered, python};
use crate::hooks::Agent;
use crate::support::Repo;

#[test]
fn an_unused_import_is_deleted() {
    for fixture in [
        "--- app/top/a.py\nA = 1\n--- app/low/b.py\nfrom app.top.a import A\nB = 2",
        "--- app/top/a.ts\nexport const A = 1\n--- app/low/b.ts\nimport { A } from '../top/a'\nexport const B = 2",
    ] {
        let repo = layered(fixture);
        carry_out(&repo, &advised(&repo, "delete-import", "`A` is never used"));
        assert_clean(&repo);
    }
}

#[test]
fn a_reexported_name_is_imported_from_its_real_home_in_the_files_own_style() {
    let python = "--- app/__init__.py\n--- app/low/money.py\n\nclass Money: ...\n--- app/top/__init__.py\nfrom .all import *\n--- app/top/all.py\nfrom app.low.money import Money as Cash\n";
    let script = "--- tsconfig.json\n{ \"compilerOptions\": { \"paths\": { \"@/*\": [\"./app/*\"] } } }\n--- app/low/money/index.ts\n\nexport default class Money {}\n--- app/top/index.ts\nexport * from './all'\n--- app/top/all.ts\nexport { default as Cash } from '../low/money'\n";
    for (project, path, import, expected) in [
        (python, "app/mid/b.py", "from app.top import Cash", "from app.low.money import Money as Cash"),
        (python, "app/mid/b.py", "from ..top import Cash", "from ..low.money import Money as Cash"),
        (script, "app/mid/b.ts", "import { Cash } from \"@/top\";", "import Cash from \"@/low/money\";"),
        (
            script,
            "app/mid/b.ts",
            "import type { Cash } from '../top/index.js'",
            "import type Cash from '../low/money/index.js'",
        ),
    ] {
        let repo = layered(&format!("{project}--- {path}\n{import}\nCash()"));
        let remedy = advised(&repo, "reroute-import", &format!(":2. Write `{expected}` instead."));
        carry_out(&repo, &remedy);
        assert_eq!((repo.read(path), &remedy["safe"]), (format!("{expected}\nCash()\n"), &json!(true)));
        assert_clean(&repo);
    }
}

#[test]
fn an_entry_file_or_a_gateway_that_offers_the_name_is_used() {
    for (fixture, expected) in [
        (
            "[[private]]\npaths = 'cart'\n--- cart/__init__.py\nfrom .sum import total\n--- cart/sum.py\ndef total(): ...\n--- page.py\nfrom cart.sum import total\ntotal()",
            "from cart import total",
        ),
        (
            "[[forbid]]\nfrom = 'web'\nto = 'db'\nvia = 'api'\nfix = 'Use the API'\n--- api.ts\nexport { rows } from './db'\n--- db.ts\nexport function rows() {}\n--- web.ts\nimport { rows } from './db'\nrows()",
            "Use the API. `rows` is also exported by api.ts. Write `import { rows } from './api'`",
        ),
    ] {
        let repo = Repo::new(&format!("--- layerlint.toml\n{fixture}"));
        carry_out(&repo, &advised(&repo, "reroute-import", expected));
        assert_clean(&repo);
    }
}

#[test]
fn a_pure_helper_is_moved_with_its_helpers_by_one_command() {
    let repo = layered(
        r#"
        --- app/top/views.py
        import math
        from app.top.web import serve
        RATE = 2
        def add_tax(net: "Money"):
            return math.ceil(net * RATE)
        class Money: ...
        def view(): serve(add_tax(1))
        --- app/top/web.py
        --- app/mid/bill.py
        from app.top.views import add_tax
        TOTAL = add_tax(3)
        "#,
    );
    let says = "`add_tax` (app/top/views.py:4) needs nothing that is forbidden here. Run `layerlint move \
        app/top/views.py:add_tax app/mid/add_tax.py` to move it, with `Money` and `RATE`, to a new file in `mid`";
    carry_out(&repo, &advised(&repo, "move-definition", says));
    assert_clean(&repo);
}

#[test]
fn a_definition_moves_to_the_highest_layer_that_both_sides_may_import() {
    let repo = Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = [["left", "right"], "base", "floor"]
        --- left/app.ts
        import { unit } from '../floor/unit'
        interface Size { n: number }
        export const MAX_SIZE: Size = { n: 3 * unit }
        --- right/b.ts
        import { MAX_SIZE } from '../left/app'
        export const b = MAX_SIZE
        --- base/other.ts
        --- floor/unit.ts
        export const unit = 1
        "#,
    );
    let remedy =
        advised(&repo, "move-definition", "base/constants.ts` to move it, with `Size`, to a new file in `base`");
    assert_eq!(remedy["names"], json!(["MAX_SIZE", "Size"]));
    carry_out(&repo, &remedy);
    assert_clean(&repo);
}

/// The destinations that the findings are given, each once.
fn homes(repo: &Repo) -> Vec<String> {
    let mut homes: Vec<_> = repo.check("")["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["remedy"]["to"].to_string().replace('"', ""))
        .collect();
    homes.dedup();
    repo.run("check --fix --moves").exits(0);
    homes
}

#[test]
fn a_home_fits_the_definition_and_all_its_users() {
    let helper = "--- app/top/utils.js\nexport const cleanUp = (o) => o\nexport const other = 1\n";
    let user = |path: &str| format!("--- app/mid/{path}\nimport {{ cleanUp }} from '../../top/utils.js'\ncleanUp(1)\n");
    let limit = "--- app/top/views.py\nMAX_GUESTS = 8\nx = 1\n";
    let domain = |name: &str| {
        format!(
            "--- app/top/{name}/const.py\nDOMAIN = '{name}'\n--- app/mid/{name}_user.py\nfrom app.top.{name}.const import DOMAIN\nDOMAIN\n"
        )
    };
    for (fixture, expected) in [
        (format!("{helper}{}{}", user("a/index.js"), user("b/index.js")), &["app/mid/clean-up.js"][..]),
        (format!("{helper}{}", user("a/myPage.js")), &["app/mid/a/cleanUp.js"]),
        (
            format!("{limit}--- app/mid/const.py\n--- app/mid/a.py\nfrom app.top.views import MAX_GUESTS\nMAX_GUESTS"),
            &["app/mid/const.py"],
        ),
        (
            format!("{limit}--- app/mid/migrations/a.py\nfrom app.top.views import MAX_GUESTS\nMAX_GUESTS"),
            &["app/mid/constants.py"],
        ),
        (
            format!("--- app/mid/const.py\n{}{}", domain("http"), domain("sun")),
            &["app/mid/http_constants.py", "app/mid/sun_constants.py"],
        ),
    ] {
        assert_eq!(homes(&layered(&fixture)), expected);
    }
}

#[test]
fn a_class_that_implements_a_lower_interface_is_replaced_by_it() {
    for (fixture, place) in [
        (
            "--- app/low/clock.ts\nexport interface Clock { now(): number }\n--- app/top/system.ts\nimport type { Clock } from '../low/clock'\nexport class System implements Clock { now() { return 1 } }\n--- app/low/remind.ts\nimport { System } from '../top/system'\nexport function remind() { return new System().now() }",
            "app/low/clock.ts:1",
        ),
        (
            "--- app/low/clock.py\nfrom typing import Protocol\nclass Clock(Protocol):\n    def now(self): ...\n--- app/top/system.py\nfrom app.low.clock import Clock\nclass System(Clock):\n    def now(self): return 1\n--- app/low/remind.py\nfrom app.top.system import System\ndef remind(): return System().now()",
            "app/low/clock.py:2",
        ),
    ] {
        advised(
            &layered(fixture),
            "use-port",
            &format!("`System` implements `Clock` ({place}), which may be imported here. Give `remind`"),
        );
    }
    let gateway = Repo::new(
        "--- layerlint.toml\n[[forbid]]\nfrom = 'web'\nto = 'db'\nvia = 'api'\n--- db.ts\nexport function rows() {}\n--- api.ts\nimport { rows } from './db'\nexport const listRooms = () => rows()\n--- web.ts\nimport { rows } from './db'\nrows()",
    );
    advised(&gateway, "use-port", "`listRooms` (api.ts:2) wraps `rows`");
}

#[test]
fn a_name_that_is_only_a_type_is_imported_as_one_where_the_rule_skips_types() {
    let fixture = "--- app/top/user.ts\nexport class User { save() { return fetch('/u') } }\n--- app/low/show.ts\nimport { User } from '../top/user'\nexport const show = (user: User) => String(user)";
    let repo = layered(fixture);
    assert!(repo.check("")["findings"][0]["remedy"].is_null());
    repo.write("layerlint.toml", format!("{LAYERS}skip = 'type'"));
    carry_out(&repo, &advised(&repo, "import-type", "Write `import type { User } from '../top/user'`"));
    assert_clean(&repo);
    repo.write(
        "app/low/show.ts",
        "import { User } from '../top/user'\nexport const show = (user: User) => user instanceof User",
    );
    assert!(repo.check("")["findings"][0]["remedy"].is_null());
}

#[test]
fn a_file_that_only_higher_layers_import_is_moved_up() {
    let python = "--- app/top/web.py\nimport socket\ndef reply(): return socket\n--- app/top/main.py\nimport app.low.page\n--- app/low/page.py\nfrom app.top.web import reply\nreply()";
    let script = "--- app/top/web.ts\nexport const reply = () => fetch('/')\n--- app/top/main.ts\nimport '../low/page'\n--- app/low/page.ts\nimport { reply } from '../top/web'\nreply()";
    for (fixture, extension) in [(python, "py"), (script, "ts")] {
        let repo = layered(fixture);
        let remedy = advised(
            &repo,
            "move-file",
            &format!("Run `layerlint move app/low/page.{extension} app/top/page.{extension}`"),
        );
        // A rule about the layout has a say too.
        repo.write("layerlint.toml", format!("{LAYERS}[[layout]]\nin = 'app/top'\ndeny = 'page.*'"));
        assert!(repo.check("")["findings"][0]["remedy"].is_null());
        repo.write("layerlint.toml", LAYERS);
        carry_out(&repo, &remedy);
        assert_clean(&repo);
    }
}

const CALLED_FROM_ABOVE: &str = r#"
    --- app/top/llm.py
    import urllib.request
    def ask(text): return urllib.request.quote(text)
    --- app/top/main.py
    from app.low.text import summary, trim
    print('says', summary(trim(' a b ')))
    --- app/low/log.py
    from app.low.text import trim
    --- app/low/text.py
    from app.top.llm import ask
    def trim(text): return text.strip()
    def summary(text): return ask(text)
"#;

#[test]
fn a_function_that_only_higher_layers_call_is_moved_up() {
    let repo = layered(CALLED_FROM_ABOVE);
    carry_out(&repo, &advised(&repo, "move-user", "Only `summary` uses `ask`, and only `top` or above calls it"));
    python(&repo, "app.top.main").exits(0).prints("says a%20b");
    assert_clean(&repo);
}

#[test]
fn where_no_order_says_what_is_higher_the_caller_passes_it_in() {
    let repo = Repo::new(CALLED_FROM_ABOVE);
    repo.write("layerlint.toml", "[[forbid]]\nfrom = 'app/low'\nto = 'app/top'");
    advised(
        &repo,
        "invert-dependency",
        "Give `summary` (app/low/text.py:3) a parameter for `ask`, and pass it in at app/top/main.py:2",
    );
}

#[test]
fn a_chain_is_cut_at_the_hop_that_has_a_remedy() {
    let barrel = layered(
        "--- app/top/a.ts\nexport const A = 1\n--- app/low/b.ts\nexport const B = 1\n--- all.ts\nexport * from './app/top/a'\nexport * from './app/low/b'\n--- app/mid/c.ts\nimport { B } from '../../all'\nB",
    );
    carry_out(
        &barrel,
        &advised(&barrel, "reroute-import", "Cut the chain at app/mid/c.ts:1. `B` is really defined in app/low/b.ts:1"),
    );
    assert_clean(&barrel);

    let leftover = layered(
        "--- app/top/a.py\nA = 1\n--- hub.py\nfrom app.top.a import A\nH = 1\n--- app/low/c.py\nfrom hub import H\nH",
    );
    carry_out(&leftover, &advised(&leftover, "delete-import", "Cut the chain at hub.py:1. `A` is never used"));
    assert_clean(&leftover);
    leftover.write("hub.py", "from app.top.a import A\nH = A");
    advised(&leftover, "move-definition", "Cut the chain at hub.py:1. `A` (app/top/a.py:1) needs nothing");
    leftover.write("hub.py", "from app.top.a import *\nH = A");
    assert_eq!(advised(&leftover, "cut-chain", "Cut the chain")["at"], json!({ "path": "hub.py", "line": 1 }));
}

#[test]
fn an_agent_gets_the_advice_after_an_edit_and_at_its_stop() {
    let repo = layered("--- app/top/a.py\nA = 1\n--- app/low/b.py");
    let agent = Agent::started(&repo);
    assert!(agent.write("app/low/b.py", "from app.top.a import A").contains("never used"));
    assert!(agent.refusal().contains("never used"));
}

#[test]
fn a_constant_joins_the_constants_that_both_sides_import() {
    let home = |import: &str| {
        let repo = layered(&format!(
            "--- app/constants.py\nUNIT = 1\n--- app/top/a.py\nfrom app.constants import UNIT\nMAX_SIZE = 8\nprint(UNIT)\n--- app/low/b.py\nfrom app.top.a import MAX_SIZE\n{import}\nprint(MAX_SIZE)"
        ));
        advised(&repo, "move-definition", "")["to"].clone()
    };
    assert_eq!(home("from app.constants import UNIT"), "app/constants.py");
    assert_ne!(home(""), "app/constants.py");
}

#[test]
fn a_type_argument_of_a_base_class_is_no_interface_of_the_class() {
    let fix = |head: &str, code: &str| {
        super::fix_of(&layered(&format!(
            "--- app/low/events.ts\nexport interface Events {{\n  change(): void\n}}\n--- app/top/a.ts\nimport {{ Emitter }} from 'node:events'\nimport type {{ Events }} from '../low/events'\nexport class Call {head} {{\n  change() {{ fetch('') }}\n}}\n--- app/low/b.ts\nimport {{ Call }} from '../top/a'\n{code}"
        )))
    };
    let makes = "export const f = () => new Call()";
    assert!(fix("extends Emitter<Events> implements Events", makes).contains("a parameter of type `Events`"));
    assert!(
        fix("extends Emitter<{\n  a: string\n}> implements Events", makes).contains("a parameter of type `Events`")
    );
    assert!(!fix("extends Emitter<Events>", makes).contains("implements"));
    assert!(fix("implements Events", "export function f(call: Call) {}").contains("Use that as the type."));
}

#[test]
fn a_constant_joins_its_kin() {
    let home = |name: &str| {
        let repo = layered(&format!(
            "--- app/const.py\nSTATE_A = 1\nSTATE_B = 2\nSTATE_C = 3\n--- app/top/a.py\n{name} = 8\n--- app/low/b.py\nfrom app.top.a import {name}\nfrom app.const import STATE_A\nprint({name}, STATE_A)"
        ));
        advised(&repo, "move-definition", "")["to"].clone()
    };
    assert_eq!(home("STATE_D"), "app/const.py");
    assert_ne!(home("MAX_SIZE"), "app/const.py");
}
