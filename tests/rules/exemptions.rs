use crate::support::{Repo, text};

#[test]
fn each_skip_leaves_out_only_its_own_kind() {
    Repo::new(
        r#"
        --- layerlint.toml
        skip = "type"
        forbid = [
          { name = "all", from = "low", to = "top", skip = [] },
          { name = "type", from = "low", to = "top" },
          { name = "dynamic", from = "low", to = "top", skip = "dynamic" },
          { name = "local", from = "low", to = "top", skip = "local" },
          { name = "test", from = "low", to = "top", skip = "test" },
        ]
        --- top/p.py
        --- top/t.ts
        --- low/a.py
        import importlib
        if TYPE_CHECKING:
            import top.p  # expect: all, dynamic, local, test
        importlib.import_module("top.p")  # expect: all, type, local, test
        def f():
            import top.p  # expect: all, type, dynamic, test
        --- low/test_a.py
        import top.p  # expect: all, type, dynamic, local
        --- low/a.ts
        import type { T } from '../top/t' // expect: all, dynamic, local, test
        await import('../top/t') // expect: all, type, local, test
        if (x) { require('../top/t') } // expect: all, type, dynamic, local, test
        const f = () => require('../top/t') // expect: all, type, dynamic, test
        --- low/a.stories.tsx
        import '../top/t' // expect: all, type, dynamic, local
        "#,
    )
    .expect_findings();
}

#[test]
fn tests_can_be_redefined_and_skipped_imports_leave_chains_too() {
    Repo::new(
        r#"
        --- layerlint.toml
        tests = "**/check_*"
        skip = ["test", "type"]
        [[forbid]]
        from = "low"
        to = "top"
        --- top.ts
        --- types.ts
        import type { T } from './top'
        --- low/check_a.ts
        import '../top'
        --- low/a.test.ts
        import '../top' // expect: forbid
        import '../types'
        "#,
    )
    .expect_findings();
}

#[test]
fn an_exception_removes_its_edge_from_chains_and_is_reported_when_unused() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        from = "low"
        to = "top"
        packages = "pg"
        except = [
          { from = "low/a.ts", to = "top/one.ts", reason = "direct" },
          { from = "hub.ts", to = "top", reason = "in a chain" },
          { packages = "pg/types", reason = "a package" },
          { from = "low/a.ts", to = "plain.ts", reason = "breaks nothing" }, # expect: unused-exception
        ]
        --- top/one.ts
        --- top/two.ts
        --- plain.ts
        --- hub.ts
        import './top/one'
        --- low/a.ts
        import '../top/one'
        import '../top/two' // expect: forbid
        import '../hub'
        import '../plain'
        import 'pg/types'
        import 'pg' // expect: forbid
        "#,
    )
    .expect_findings();
}

#[test]
fn an_ignore_comment_excuses_its_own_line_or_the_next() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        name = "up"
        from = "low"
        to = "top"
        --- top/p.py
        --- top/t.ts
        --- hub.py
        import top.p  # layerlint: ignore[up] cuts the chain too
        --- low/a.py
        import top.p  # layerlint: ignore[up] on the line
        import top.p  # expect: up
        # layerlint: ignore[up] above
        # pylint: disable=all
        import top.p
        from top import (
            p,  # layerlint: ignore[up] inside the statement
        )
        note = '# layerlint: ignore[up] in a string'
        import top.p  # expect: up
        import hub
        --- low/a.ts
        /* layerlint: ignore[up] a block */
        import '../top/t'
        // layerlint: ignore[up] too far above, expect: unused-exception

        import '../top/t' // expect: up
        "#,
    )
    .expect_findings();
}

#[test]
fn an_ignore_comment_needs_a_reason_and_a_real_rule() {
    let repo = Repo::new("--- layerlint.toml\n[[forbid]]\nname = 'upward'\nfrom = 'low'\nto = 'top'\n--- top.py");
    for (comment, cause) in [
        ("ignore[upward]", "gives no reason"),
        ("ignore[upward]  # noqa: F401", "gives no reason"),
        ("ignore[upwrad] a reason", "though there is `upward`"),
        ("ignore a reason", "names no rule"),
    ] {
        repo.write("low.py", format!("import top  # layerlint: {comment}\n"));
        assert_eq!(repo.findings(""), ["low.py:1 upward", "low.py:1 unused-exception"]);
        assert!(text(&repo.check("")["findings"][1]["message"]).contains(cause), "{comment}");
        assert_eq!(repo.findings("low.py"), ["low.py:1 upward"]);
    }
}

#[test]
fn an_optional_exception_may_allow_nothing() {
    Repo::new(
        r#"
        --- layerlint.toml
        [[forbid]]
        from = "low"
        to = "top"
        except = [
          { from = "low", reason = "for later", optional = true },
          { to = "top", reason = "for later" },  # expect: unused-exception
        ]
        --- low.py
        --- top.py
        "#,
    )
    .expect_findings();
}
