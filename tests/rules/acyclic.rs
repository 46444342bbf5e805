use serde_json::json;

use crate::support::{Repo, text};

const TANGLE: &str = r#"
    --- layerlint.toml
    [[acyclic]]
    --- a.ts
    import { x, y } from './b'
    --- b.ts
    import { x, y, z } from './c'
    import { x } from './d'
    --- c.ts
    import { x } from './a' // expect: acyclic
    --- d.ts
    import { x } from './e'
    --- e.ts
    import { x } from './a'
    --- types.ts
    import type { T } from './user'
    --- user.ts
    import './types'
    import './a'
"#;

#[test]
fn a_tangle_is_one_finding_with_a_shortest_cycle_placed_at_its_cheapest_import() {
    let repo = Repo::new(TANGLE);
    let finding = &repo.expect_findings()["findings"][0];
    assert_eq!(
        finding["chain"],
        json!([{ "path": "c.ts", "line": 1 }, { "path": "a.ts", "line": 1 }, { "path": "b.ts", "line": 1 }])
    );
    assert!(text(&finding["message"]).contains("c.ts -> a.ts -> b.ts -> c.ts, among 5 files"));
    assert_eq!((repo.check("e.ts")["findings"][0].clone(), repo.findings("user.ts")), (finding.clone(), Vec::new()));
    repo.write("layerlint.toml", "[[acyclic]]\nskip = []\npaths = ['types', 'user', 'a']");
    assert_eq!(repo.findings(""), ["types.ts:1 acyclic"]);
}

#[test]
fn an_unrecorded_import_inside_a_baselined_tangle_is_new() {
    let repo = Repo::new(TANGLE);
    repo.run("baseline").exits(0);
    repo.write("c.ts", "");
    repo.run("check").exits(0).prints("stale");
    repo.write("e.ts", "import './a'\nimport { x, y, z, w } from './d'");
    assert_eq!(repo.findings(""), ["e.ts:2 acyclic"]);
}

#[test]
fn one_more_import_between_the_folders_of_a_baselined_cycle_is_new() {
    let repo = Repo::new(
        "--- layerlint.toml\n[[acyclic]]\nbetween = 'folders'\n--- x/a.ts\nimport '../y/a'\n--- y/a.ts\nimport '../x/a'",
    );
    repo.run("baseline").exits(0);
    repo.write("y/b.ts", "import './a'");
    repo.run("check").exits(0);
    repo.write("y/b.ts", "import '../x/a'");
    assert_eq!(repo.findings(""), ["y/b.ts:1 acyclic"]);
}

#[test]
fn folders_are_judged_at_any_depth_and_siblings_count_files_too() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[acyclic]]
        name = "folders"
        between = "folders"
        except = [{ from = "old/x", to = "old/y", reason = "known" }]
        [[acyclic]]
        name = "siblings"
        paths = "flat"
        between = "siblings"
        --- deep/er/__init__.py
        import deep.er.a.one
        --- deep/er/a/one.py
        from deep.er.b.one import x  # expect: folders
        import deep.er
        --- deep/er/a/two.py
        --- deep/er/b/one.py
        from deep.er.a.two import x, y
        --- flat/a.py
        from flat.b import x  # expect: siblings
        --- flat/b.py
        from flat.a import x, y
        --- old/x/a.py
        import old.y.a
        --- old/y/a.py
        import old.x.a
        "#,
    )
    .expect_findings();
}
