//! Finding, merging and validating configs.

use crate::support::{Repo, places};

const SOURCES: &str = "--- top.py\n--- low.py\nimport top";
const RULE: &str = "[[forbid]]\nfrom = 'low'\nto = 'top'\n";

#[test]
fn a_mistake_is_shown_at_its_place_with_the_nearest_spelling() {
    for (config, place, says) in [
        ("[[layer]]\norder = []", "1:3", "did you mean `layers`?"),
        ("[[forbid]]\nform = 'low'", "2:1", "did you mean `from`?"),
        ("[[forbid]]\nto = 'top'", "1:1", "missing key `from`"),
        ("[[forbid]]\nfrom = 'low'", "1:1", "forbids nothing"),
        ("[[forbid]]\nfrom = []\nto = 'top'", "2:8", "list is empty"),
        ("[[forbid]]\nfrom = '!low'\nto = 'top'", "2:8", "every pattern here subtracts"),
        ("[[forbid]]\nfrom = ['low', 'a/{b']\nto = 'top'", "2:16", "never closed"),
        ("[[forbid]]\nfrom = '../low'\nto = 'top'", "2:8", "cannot climb"),
        ("[[forbid]]\nfrom = 'low'\npackages = './top'", "3:12", "not the name of a package"),
        ("[[forbid]]\nfrom = 'low'\nto = 'top'\nskip = ['types']", "4:9", "did you mean `type`?"),
        ("[[forbid]]\nfrom = 'low'\nto = 'top'\nseverity = 'warn'", "4:12", "did you mean `warning`?"),
        ("[[forbid]]\nfrom = 'low'\nto = 'top'\nfix = 'See {taget}'", "4:7", "did you mean `{target}`?"),
        ("[[forbid]]\nfrom = 'low'\nto = 'top'\nexcept = [{ from = 'low' }]", "4:11", "missing key `reason`"),
        ("[[layers]]\norder = ['top', { name = 'x', path = 'low' }]", "2:31", "did you mean `paths`?"),
        ("[[layers]]\norder = ['top', 'top']", "2:17", "in the order twice"),
        ("[[layers]]\norder = ['top', 3]", "2:17", "invalid type"),
        ("[[layers]]\norder = ['top']", "2:9", "at least two layers"),
        ("[[layers]]\norder = ['top' 'low']", "2:16", "comma"),
        ("extends = 'gone.toml'", "1:11", "cannot read gone.toml"),
        ("extends = 'layerlint.toml'", "1:11", "circle"),
        ("python.roots = 'lib'", "1:16", "no folder `lib`"),
        (
            "forbid = [{ name = 'a', from = 'low', to = 'top' },\n{ name = 'a', from = 'top', to = 'low' }]",
            "2:10",
            "two rules",
        ),
    ] {
        let repo = Repo::new(SOURCES);
        repo.write("layerlint.toml", config);
        assert_eq!(repo.run("check").exits(2).tells(&format!("layerlint.toml:{place}]")).tells(says).stdout, "");
    }
}

#[test]
fn a_config_reads_the_same_however_it_is_saved() {
    let repo = Repo::new(SOURCES);
    let utf16 = format!("\u{feff}{RULE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}# 層\r\n{}", RULE.replace('\n', "\r\n")).into_bytes(), utf16] {
        repo.write("layerlint.toml", bytes);
        assert_eq!(repo.findings(""), ["low.py:1 forbid"]);
    }
}

#[test]
fn pyproject_holds_a_config_only_with_its_table() {
    let repo = Repo::new(SOURCES);
    repo.write("pyproject.toml", "[project]\ndependencies = ['layerlint']");
    repo.run("check").exits(2).tells("no config found");
    repo.write("pyproject.toml", RULE.replace("forbid", "tool.layerlint.forbid"));
    assert_eq!(repo.findings(""), ["low.py:1 forbid"]);
    repo.write("layerlint.toml", RULE);
    repo.run("check").exits(2).tells("both layerlint.toml and pyproject.toml");
}

#[test]
fn the_config_is_found_from_the_paths_or_named() {
    let repo = Repo::new("--- app/top.py\n--- app/low.py\nimport top\n--- app/deep/\n--- other/");
    repo.write("app/layerlint.toml", RULE);
    repo.run_in("app/deep", "check --format concise", "").exits(1).prints("../low.py:1:1");
    repo.run_in("other", "check ../app/low.py --format concise", "").exits(1).prints("../app/low.py:1:1");
    assert_eq!(repo.findings("app"), ["low.py:1 forbid"]);
    assert_eq!(repo.findings(""), ["app/low.py:1 forbid"]);
    repo.write("app/other.toml", RULE.replace("]]", "]]\nname = 'named'"));
    assert_eq!(repo.findings("--config app/other.toml"), ["low.py:1 named"]);
}

#[test]
fn nested_configs_run_on_their_own_roots_and_outer_rules_still_apply() {
    let repo = Repo::new(
        r#"
        --- layerlint.toml
        exclude = "samples"
        [[forbid]]
        name = "outer"
        from = "**"
        packages = "pg"
        --- app/layerlint.toml
        exclude = "hidden.ts"
        typescript.aliases = { "@" = "." }
        [[forbid]]
        name = "inner"
        from = ["low", "hidden"]
        to = "top"
        --- app/top.ts
        --- app/low.ts
        import '@/top' // expect: inner
        import 'pg' // expect: outer
        --- app/hidden.ts
        import './top'
        import 'pg' // expect: outer
        --- samples/layerlint.toml
        [[forbid]]
        name = "sample"
        from = "a"
        packages = "pg"
        --- samples/a.ts
        import 'pg'
        "#,
    );
    let whole = places(&repo.expect_findings());
    assert_eq!(repo.findings("app/low.ts"), whole[1..]);
    assert_eq!(places(&repo.run_in("app", "check --format json", "").json()), whole);
    assert_eq!(repo.findings("samples"), ["a.ts:1 sample"]);
}

#[test]
fn an_extended_file_uses_this_root_and_its_rules_can_be_replaced() {
    Repo::new(
        r#"
        --- shared/base.toml
        exclude = "low/old"
        forbid = [{ name = "kept", from = "low", to = "top" }, { name = "replaced", from = "low", to = "top" }]
        --- layerlint.toml
        extends = "shared/base.toml"
        [[forbid]]
        name = "replaced"
        from = "low"
        packages = "pg"
        --- top.ts
        --- low/a.ts
        import '../top' // expect: kept
        import 'pg' // expect: replaced
        --- low/old/a.ts
        import 'pg'
        "#,
    )
    .expect_findings();
}

#[test]
fn patterns_cover_what_they_name() {
    let files = [
        "app/(shop)/[id]/page.tsx",
        "app/s/i/page.tsx",
        "shop/domain.py",
        "shop/domain/a/b.py",
        "shop/domains.py",
        "x.d.ts",
    ];
    let repo = Repo::new("");
    files.iter().for_each(|file| repo.write(file, if file.ends_with("py") { "import pg" } else { "import 'pg'" }));
    for (patterns, covered) in [
        ("'app/(shop)/[id]'", &[0][..]),
        ("'shop/domain'", &[2, 3]),
        ("'./shop/domain/'", &[2, 3]),
        ("'shop/domain*.py'", &[2, 4]),
        ("'shop/*/b.py', 'x'", &[5]),
        ("'shop/**/b.py'", &[3]),
        ("'**/page'", &[0, 1]),
        ("'{app/s,shop/{domains,none}}'", &[1, 4]),
        ("'.', '!app', '!**/a'", &[2, 4, 5]),
    ] {
        repo.write("layerlint.toml", format!("[[forbid]]\nfrom = [{patterns}]\npackages = 'pg'\noptional = true"));
        let expected: Vec<_> = covered.iter().map(|&index| format!("{}:1 forbid", files[index])).collect();
        assert_eq!(repo.findings(""), expected, "{patterns}");
    }
}
