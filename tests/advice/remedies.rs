use serde_json::json;

use super::{advised, apply_edits, assert_clean, layered};
use crate::hooks::Agent;
use crate::support::Repo;

#[test]
fn an_unused_import_is_deleted() {
    for fixture in [
        "--- app/top/a.py\nA = 1\n--- app/low/b.py\nfrom app.top.a import A\nB = 2",
        "--- app/top/a.ts\nexport const A = 1\n--- app/low/b.ts\nimport { A } from '../top/a'\nexport const B = 2",
    ] {
        let repo = layered(fixture);
        apply_edits(&repo, &advised(&repo, "delete-import", "`A` is never used"));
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
        apply_edits(&repo, &remedy);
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
        apply_edits(&repo, &advised(&repo, "reroute-import", expected));
        assert_clean(&repo);
    }
}

#[test]
fn a_python_definition_that_needs_nothing_above_is_moved_with_its_helpers() {
    let mut repo = layered(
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
        from app.top import views
        views.add_tax(2)
        --- app/mid/bill.py
        from app.top.views import add_tax
        TOTAL = add_tax(3)
        "#,
    );
    let says = "`add_tax` (app/top/views.py:4) needs nothing that `mid` may not import. Move it, with `Money` and `RATE`, to a new file \
        app/mid/add_tax.py in `mid`; 2 importers (app/mid/bill.py, app/top/web.py) and app/top/views.py itself must then import it from there.";
    advised(&repo, "move-definition", says);
    repo.add(
        r#"
        --- app/mid/add_tax.py
        import math
        RATE = 2
        class Money: ...
        def add_tax(net: "Money"):
            return math.ceil(net * RATE)
        --- app/top/views.py
        from app.mid.add_tax import add_tax
        --- app/mid/bill.py
        from app.mid.add_tax import add_tax
        "#,
    );
    assert_clean(&repo);
}

#[test]
fn a_script_definition_moves_to_the_highest_layer_that_both_sides_may_import() {
    let mut repo = Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = [["left", "right"], "base", "floor"]
        --- left/a.ts
        import { unit } from '../floor/unit'
        interface Size { n: number }
        export const MAX_SIZE: Size = { n: 3 * unit }
        --- right/b.ts
        import { MAX_SIZE } from '../left/a'
        export const b = MAX_SIZE
        --- base/other.ts
        --- floor/unit.ts
        export const unit = 1
        "#,
    );
    let remedy = advised(
        &repo,
        "move-definition",
        "with `Size`, to a new file base/max-size.ts in `base`; 1 importer (right/b.ts) must",
    );
    assert_eq!(remedy["names"], json!(["MAX_SIZE", "Size"]));
    repo.add("--- base/max-size.ts\nimport { unit } from '../floor/unit'\n--- left/a.ts\n--- right/b.ts\nimport { MAX_SIZE } from '../base/max-size'");
    assert_clean(&repo);
}

#[test]
fn a_file_that_only_higher_layers_import_is_moved_up() {
    let python = "--- app/top/web.py\nfrom app.top.state import S\ndef reply(): return S\n--- app/top/state.py\n--- app/top/main.py\nimport app.low.page\n--- app/low/page.py\nfrom app.top.web import reply\nreply()";
    let script = "--- app/top/web.ts\nimport { S } from './state'\nexport const reply = () => S\n--- app/top/state.ts\n--- app/top/main.ts\nimport '../low/page'\n--- app/low/page.ts\nimport { reply } from '../top/web'\nreply()";
    for (fixture, extension) in [(python, "py"), (script, "ts")] {
        let repo = layered(fixture);
        advised(
            &repo,
            "move-file",
            &format!("Move it to app/top/page.{extension}, and update 1 importer (app/top/main.{extension})"),
        );
        std::fs::rename(
            repo.root.join(format!("app/low/page.{extension}")),
            repo.root.join(format!("app/top/page.{extension}")),
        )
        .unwrap();
        let main = format!("app/top/main.{extension}");
        repo.write(&main, repo.read(&main).replace("low", "top"));
        assert_clean(&repo);
    }
}

#[test]
fn otherwise_the_caller_that_may_import_it_passes_it_in() {
    let mut python = layered(
        r#"
        --- app/top/mail.py
        from app.top.state import S
        def send(): return S
        --- app/top/state.py
        --- app/top/main.py
        from app.low.order import Order
        Order().place()
        --- app/low/other.py
        from app.low.order import LIMIT
        --- app/low/order.py
        from app.top.mail import send
        LIMIT = 1
        class Order:
            def place(self): send()
        "#,
    );
    advised(
        &python,
        "invert-dependency",
        "Only `Order.place` (app/low/order.py:4) uses `send`. Give `Order` a constructor parameter for it, and pass it in at app/top/main.py:2",
    );
    python.add("--- app/low/order.py\nclass Order: ...\n--- app/top/main.py\nfrom app.low.order import Order\nfrom app.top.mail import send\nOrder(send)");
    assert_clean(&python);

    let mut script = layered(
        r#"
        --- app/top/mail.ts
        import { S } from './state'
        export const send = () => S
        --- app/top/state.ts
        --- app/top/main.ts
        import * as order from '../low/order'
        order.place()
        --- app/low/other.ts
        import { LIMIT } from './order'
        --- app/low/order.ts
        import { send } from '../top/mail'
        export const LIMIT = 1
        export const place = () => [1].map(() => send())
        "#,
    );
    advised(&script, "invert-dependency", "Give `place` a parameter for it, and pass it in at app/top/main.ts:2");
    script.add("--- app/low/order.ts\nexport const place = (send) => send()\n--- app/top/main.ts\nimport { place } from '../low/order'\nimport { send } from './mail'");
    assert_clean(&script);
}

#[test]
fn a_chain_is_cut_at_the_hop_that_has_a_remedy() {
    let barrel = layered(
        "--- app/top/a.ts\nexport const A = 1\n--- app/low/b.ts\nexport const B = 1\n--- all.ts\nexport * from './app/top/a'\nexport * from './app/low/b'\n--- app/mid/c.ts\nimport { B } from '../../all'\nB",
    );
    apply_edits(
        &barrel,
        &advised(&barrel, "reroute-import", "Cut the chain at app/mid/c.ts:1. `B` is really defined in app/low/b.ts:1"),
    );
    assert_clean(&barrel);

    let leftover = layered(
        "--- app/top/a.py\nA = 1\n--- hub.py\nfrom app.top.a import A\nH = 1\n--- app/low/c.py\nfrom hub import H\nH",
    );
    apply_edits(&leftover, &advised(&leftover, "delete-import", "Cut the chain at hub.py:1. `A` is never used"));
    assert_clean(&leftover);
    leftover.write("hub.py", "from app.top.a import A\nH = A");
    advised(
        &leftover,
        "move-definition",
        "Cut the chain at hub.py:1. `A` (app/top/a.py:1) needs nothing that `low` may not import. Move it to a new file a.py;",
    );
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
