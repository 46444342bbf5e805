use serde_json::json;

use crate::support::{Repo, text};

#[test]
fn an_upward_import_is_reported_with_its_place_order_and_fix() {
    let report = Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        name = "server"
        order = [{ name = "api", paths = ["app.ts", "routes"] }, { name = "store", paths = "db.ts" }, "base"]
        --- app.ts
        import { one } from './base/one'
        import { rows } from './db'
        --- routes/list.ts
        import '../app'
        --- db.ts
        import { one } from './base/one'
        import { MAX_GUESTS } from './app' // expect: server
        export const most = MAX_GUESTS
        --- base/one.ts
        "#,
    )
    .expect_findings();
    let mut finding = report["findings"][0].clone();
    let fix = finding["fix"].take();
    assert!(text(&fix).starts_with("db.ts needs `MAX_GUESTS` as it loads"), "{fix}");
    let expected = json!({
        "rule": "server", "kind": "layers", "severity": "error",
        "path": "db.ts", "line": 2, "column": 1, "end_line": 2, "end_column": 35,
        "message": "`store` imports `api`, a layer above it", "target": "app.ts",
        "order": [["api"], ["store"], ["base"]], "chain": [{ "path": "db.ts", "line": 2 }],
        "why": null, "fix": null,
    });
    assert!(expected.as_object().unwrap().iter().all(|(key, value)| finding[key] == *value), "{finding:#}");
    assert_eq!(report["summary"], json!({ "files": 4, "errors": 1, "warnings": 0, "baselined": 0 }));
}

#[test]
fn layers_side_by_side_may_not_import_each_other() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = ["top", ["left", "right"], "base"]
        --- top.py
        import left, right
        --- left.py
        import right  # expect: layers
        import base
        --- right.py
        import left  # expect: layers
        --- base.py
        "#,
    )
    .expect_findings();
}

#[test]
fn nothing_skips_past_a_closed_layer_even_by_a_chain() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = ["ui", { paths = "service", closed = true }, "repo", "base"]
        --- ui.py
        import service
        import repo  # expect: layers
        import helper  # expect: layers
        --- helper.py
        import base
        --- service.py
        import repo, base
        --- repo.py
        import base
        --- base.py
        "#,
    )
    .expect_findings();
}

#[test]
fn the_most_specific_pattern_wins_where_layers_overlap() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = [{ name = "checks", paths = "**/*.test.ts" }, "src/app/main.ts", "src/app", "src/app/util", { name = "rest", paths = "src/**/*.ts" }]
        --- src/app/main.ts
        import './page'
        --- src/app/page.ts
        import './util/text'
        import './main' // expect: layers
        import '../other'
        --- src/app/util/text.ts
        import '../page' // expect: layers
        --- src/app/util/text.test.ts
        import '../main'
        --- src/other.ts
        import './app/util/text' // expect: layers
        "#,
    )
    .expect_findings();
}

#[test]
fn a_chain_is_one_finding_for_each_imported_file_and_layer_with_its_shortest_route() {
    let report = Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = ["top", "middle", "low"]
        --- top.py
        --- middle.py
        --- low.py
        import hub  # expect: layers, layers
        from hub import again
        import harmless
        --- hub.py
        import a_long, c, b, middle
        --- a_long.py
        import b
        --- b.py
        import top
        --- c.py
        import top
        --- harmless.py
        import low
        "#,
    )
    .expect_findings();
    let hops = json!([{ "path": "low.py", "line": 1 }, { "path": "hub.py", "line": 1 }, { "path": "b.py", "line": 1 }]);
    assert_eq!((&report["findings"][1]["target"], &report["findings"][1]["chain"]), (&json!("top.py"), &hops));
    assert_eq!(report["findings"][0]["target"], "middle.py");
}

#[test]
fn a_chain_stops_at_the_first_file_in_a_layer_and_can_be_switched_off() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        name = "chains"
        order = ["top", "middle", "low"]
        [[layers]]
        name = "direct"
        order = ["top", "middle", "low"]
        indirect = false
        --- top.py
        --- middle.py
        import low
        --- low.py
        import loose  # expect: chains
        --- loose.py
        import top
        "#,
    )
    .expect_findings();
}

#[test]
fn exhaustive_finds_files_in_no_layer() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = ["shop/api", "shop/domain"]
        exhaustive = ["shop/*", "!shop/migrations"]
        --- shop/__init__.py
        --- shop/api.py
        --- shop/domain/order.py
        --- shop/migrations/first.py
        --- shop/stray.py
        # expect: layers
        --- script.py
        "#,
    )
    .expect_findings();
}

#[test]
fn within_repeats_the_rule_in_each_folder() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        within = ["domains/*", "!domains/old"]
        order = ["/app", "ui", "service", "repo"]
        --- app.ts
        import './domains/a/ui'
        --- domains/a/ui.ts
        import './repo'
        --- domains/a/repo.ts
        import './ui' // expect: layers
        import '../../app' // expect: layers
        import '../b/service'
        --- domains/b/service.ts
        --- domains/old/ui.ts
        --- domains/old/repo.ts
        import './ui'
        "#,
    )
    .expect_findings();
}

#[test]
fn missing_files_and_assets_are_judged_by_their_place() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = ["shop/api", "shop/domain"]
        --- shop/__init__.py
        --- shop/api/__init__.py
        --- shop/api/look.css
        --- shop/domain/order.py
        from shop.api.later import view  # expect: layers, unresolved-import
        --- shop/domain/order.ts
        import '../api/look.css' // expect: layers
        import '../api/later' // expect: layers, unresolved-import
        import './later' // expect: unresolved-import
        "#,
    )
    .expect_findings();
}

#[test]
fn a_reversed_order_is_pointed_out() {
    let mut repo = Repo::new(
        r#"
        --- layerlint.toml
        [[layers]]
        order = ["base", "api"]
        --- api/a.py
        import base.one
        import base.two
        --- base/one.py
        --- base/two.py
        "#,
    );
    repo.run("check").exits(1).prints("upside down");
    repo.add("--- base/one.py\nimport api.a\n--- base/two.py\nimport api.a");
    assert!(!repo.run("check").exits(1).stdout.contains("upside down"));
}
