//! What is advised where a test makes the import.

use super::{MAIL, assert_advised, fix_of, layered};
use crate::support::text;

#[test]
fn a_file_in_a_test_folder_that_the_product_imports_is_product_code() {
    let fixture = "--- app/top/a.py\nA = 1\n--- app/low/test/b.py\nfrom app.top.a import A\nB = A\n";
    assert_advised(fixture, "It is a test that imports app/top/a.py");
    assert_advised(fixture, "Move the file to app/tests/, outside the layers.");
    assert_advised(&format!("{fixture}--- app/top/c.py\nfrom app.low.test.b import B"), "Run `layerlint move");
}

#[test]
fn a_test_is_blamed_for_a_chain_only_if_the_product_does_not_share_it() {
    let is_blamed = |product: &str| {
        let report = layered(&format!(
            "{MAIL}--- app/hub.py\nfrom app.top.mail import send\ndef go(): send()\n--- app/low/a_test.py\nfrom app.hub import go\ngo()\n--- app/low/b.py\n{product}"
        ))
        .check("");
        text(&report["findings"][0]["fix"]).starts_with("It is a test that imports app/hub.py")
    };
    assert!(is_blamed(""));
    assert!(!is_blamed("from app.hub import go\ndef f(): go()"));
}

#[test]
fn only_the_few_cases_that_need_the_import_leave_a_long_test() {
    let fixture = |others| {
        let others: String = (0..others).map(|n| format!("def test_{n}(): assert {n} == {n}\n")).collect();
        format!(
            "{MAIL}--- app/top/tests/test_mail.py\n--- app/low/test_a.py\nfrom app.top.mail import send\ndef test_mail(): send()\n{others}"
        )
    };
    assert_advised(&fixture(10), "Move only the cases or assertions that use that module (line 2)");
    assert_advised(&fixture(10), "to a new test in app/top/tests/.");
    assert_advised(&fixture(0), "Move the file to app/tests/");
}

#[test]
fn the_tests_that_import_a_story_go_with_it() {
    let story = "--- app/top/a.ts\nexport const a = 1\n--- app/low/b.stories.ts\nimport { a } from '../top/a'\nexport const Basic = a\n";
    assert!(!fix_of(&layered(story)).contains("must go too"));
    let repo = layered(&format!("{story}--- app/low/c.spec.ts\nimport {{ Basic }} from './b.stories'\nBasic"));
    repo.write("app/low/__snapshots__/b.stories.ts.snap", "");
    let fix = fix_of(&repo);
    assert!(fix.contains("with the snapshots") && fix.contains("must go too: app/low/c.spec.ts."), "{fix}");
}

#[test]
fn a_test_goes_whole_if_its_set_up_or_its_other_imports_need_it_to() {
    let fix = |first: &str, rest: &str| {
        let cases = format!("  it('other', () => {{ {rest} }})\n").repeat(8);
        fix_of(&layered(&format!(
            "--- app/top/a.ts\nexport const a = 1\n--- app/top/b.ts\nexport const b = 1\n--- app/low/c.spec.ts\nimport {{ a }} from '../top/a'\nimport {{ b }} from '../top/b'\ndescribe('c', () => {{\n  {first}() => {{\n    use(a, b)\n  }})\n{cases}}})"
        )))
    };
    assert!(fix("it('one', ", "").contains("Move only the cases or assertions that use that module (line 5)"));
    assert!(fix("beforeEach(", "").contains("Move the file to"));
    assert!(fix("it('one', ", "b").contains("Move the file to"));
}

#[test]
fn a_test_that_finds_files_beside_itself_is_told_to_keep_them() {
    let fixture = |path: &str| format!("{MAIL}--- app/low/test_a.py\nfrom app.top.mail import send\nsend({path})");
    assert_advised(&fixture("__file__"), "It finds files from its own folder (line 2)");
    assert!(!fix_of(&layered(&fixture("'a'"))).contains("finds files"));
}
