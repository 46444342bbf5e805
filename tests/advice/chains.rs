//! Where a chain is cut.

use super::{LAYERS, MAIL, assert_advised, fix_of, layered};

/// `app/hub.py` is in no layer, and leads to the top one.
fn through_hub(helper: &str, starts: usize) -> String {
    let start = |n| format!("--- app/low/a{n}.py\nfrom app.hub import double\ndef f(): double(1)\n");
    format!(
        "{MAIL}--- app/hub.py\nfrom app.top.mail import send\nimport socket\ndef notify(): send()\ndef double(n): {helper}\n{}",
        (0..starts).map(start).collect::<String>()
    )
}

#[test]
fn a_helper_leaves_a_file_whose_other_code_leads_on() {
    let repo = layered(&through_hub("return 2 * n", 1));
    assert!(fix_of(&repo).contains("Cut the chain at app/low/a0.py:1. `double` (app/hub.py:4) needs nothing"));
    repo.run("check --fix --moves").exits(0);
    assert!(!fix_of(&layered(&through_hub("return notify()", 1))).contains("layerlint move"));
}

#[test]
fn code_that_does_io_may_leave_such_a_file_but_does_not_go_down() {
    let repo = layered(&through_hub("socket.socket()", 1));
    assert!(fix_of(&repo).contains("Run `layerlint move app/hub.py:double app/double.py`"));
    repo.run("check --fix --moves").exits(0);
}

#[test]
fn a_chain_is_cut_at_its_start_unless_many_share_its_end() {
    let fixture = |starts, body: &str| {
        through_hub("return notify(n)", starts)
            .replace("def send(): smtplib", "class Mail(smtplib.SMTP): ...")
            .replace("from app.top.mail import send", "if TYPE_CHECKING: from app.top.mail import Mail")
            .replace("notify(): send()", &format!("notify(mail: Mail): {body}"))
            .replace("def f(): double(1)", "def f(): double(1)\ndef g(): ...")
            + "--- app/cli/main.py\nfrom app.low.a0 import f\nprint(f)"
    };
    let many = "mail.a, mail.b, mail.c, mail.d";
    assert_advised(&fixture(2, many), "Cut the chain at app/low/a0.py:1.");
    assert_advised(&fixture(12, many), "Cut the chain at app/hub.py:1.");
    assert_advised(&fixture(2, "mail.a"), "Cut the chain at app/hub.py:1.");
}

#[test]
fn a_chain_is_cut_in_its_middle_if_only_a_helper_is_wanted_there() {
    let fixture = through_hub("return 2 * n", 0)
        + "--- app/parse.py\nfrom app.hub import double\ndef parse(): return double(1)\n--- app/low/a.py\nfrom app.parse import parse\nparse()";
    assert_advised(&fixture, "Cut the chain at app/parse.py:1. `double`");
}

#[test]
fn an_export_that_only_a_framework_runs_is_left_in_its_file() {
    let repo = layered(
        "--- app/top/page.ts\nexport const page = () => fetch('')\n--- app/root.ts\nimport { page } from './top/page'\nexport const loader = () => fetch('')\nexport const Boundary = page\n--- app/low/a.ts\nimport type { loader } from '../root'\nexport type Data = ReturnType<typeof loader>",
    );
    let fix = fix_of(&repo);
    assert!(fix.starts_with("Cut the chain at app/low/a.ts:1.") && !fix.contains("layerlint move"), "{fix}");
    repo.run("move app/root.ts:loader app/loader.ts").exits(0);
    assert!(repo.read("app/root.ts").contains("export { loader } from './loader'"));
}

#[test]
fn a_barrel_is_bypassed_and_keeps_its_re_exports() {
    let fixture = format!(
        "{MAIL}--- app/kit/__init__.py\nfrom app.top.mail import send\nfrom app.kit.text import trim\n--- app/kit/text.py\nimport app.far\ndef trim(): app.far\n--- app/far.py\nimport app.top.other\n--- app/top/other.py\n--- app/low/a.py\nfrom app.kit import trim\ntrim()"
    );
    assert_advised(&fixture, "Import `trim` from where it is defined (app/kit/text.py)");
    let to_the_same = fixture.replace("import app.far\n", "import app.far, app.top.mail\n");
    assert!(!fix_of(&layered(&to_the_same)).contains("where it is defined"));
}

#[test]
fn a_chain_through_a_demo_is_cut_there() {
    let fixture = |test: &str| {
        format!(
            "{MAIL}--- app/kit.py\nA = 1\nif {test}:\n    from app.top.mail import send\n    send()\n--- app/low/a.py\nimport app.kit\nprint(app.kit)"
        )
    };
    assert_advised(&fixture("__name__ == '__main__'"), "Cut the chain at app/kit.py:3. Only the `if __name__` block");
    assert!(!fix_of(&layered(&fixture("A"))).contains("if __name__"));
}

#[test]
fn all_that_a_file_takes_from_the_next_leaves_together() {
    let fixture = through_hub("return 2 * n\ndef half(n): return n / 2", 0)
        + "--- app/low/a.py\nfrom app.hub import double\nfrom app.hub import half\nprint(double, half)";
    assert_advised(&fixture, "Run `layerlint move app/hub.py:double,half ");
    assert!(!fix_of(&layered(&fixture.replace("import half", "import notify as half"))).contains("layerlint move"));
}

#[test]
fn a_packages_list_of_names_is_not_code_to_move() {
    let fixture = format!("{MAIL}--- app/low/__init__.py\nfrom app.top.mail import send\n__all__ = ['send']");
    assert_advised(&fixture, "only passes it on");
    assert_advised(&format!("{fixture}\nLATE = {{'app.top.mail': ['send']}}"), "only passes it on");
    assert!(!fix_of(&layered(&format!("{fixture}\ndef f(): send()"))).contains("only passes it on"));
}

#[test]
fn code_that_does_io_leaves_neither_a_guarded_file_nor_for_a_layer() {
    let repo = layered(&through_hub("socket.socket()", 1));
    repo.write("layerlint.toml", format!("{LAYERS}[[forbid]]\nfrom = 'app/low'\nto = 'app/hub.py'"));
    repo.run("check --fix --moves").exits(1).tells("made 0 moves");
    repo.write("app/double.py", "");
    repo.write("layerlint.toml", "[[layers]]\norder = ['app/top', 'app/low', 'app/double.py']");
    assert!(!fix_of(&repo).contains("app/double.py"));
}

#[test]
fn a_helper_does_not_leave_its_package_for_the_sake_of_a_chain() {
    let fix = |init: &str| {
        let fixture =
            through_hub("return 2 * n", 1).replace("app/hub.py", "app/kit/hub.py").replace("app.hub", "app.kit.hub");
        fix_of(&layered(&format!("{fixture}--- app/kit/__init__.py\n{init}")))
    };
    assert!(fix("").contains(" app/kit/double.py`"));
    assert!(!fix("import app.kit.hub").contains("layerlint move"));
}

#[test]
fn a_chain_is_not_cut_at_one_of_the_many_such_imports_of_a_file() {
    let fixture = |names: &[&str]| {
        let constants: String = names.iter().map(|name| format!("--- app/top/{name}.py\n{name} = 1\n")).collect();
        let imports: String = names.iter().map(|name| format!("from app.top.{name} import {name}\n")).collect();
        format!(
            "{constants}--- app/hub.py\n{imports}def total(): return {}\n--- app/low/a.py\nfrom app.hub import total\ndef f(): total()\n--- app/cli/main.py\nfrom app.low.a import f\nf()",
            names.join(" + ")
        )
    };
    assert_advised(&fixture(&["A"]), "Cut the chain at app/hub.py:1.");
    assert_advised(&fixture(&["A", "B", "C"]), "Cut the chain at app/low/a.py:1.");
}
