//! What is advised where only a part of what is imported is needed, or only a part of a class needs it.

use super::{MAIL, assert_advised, fix_of, layered};

const REPO: &str = "--- app/top/repo.py\nimport sqlite3\nclass Repo:\n    DIR = '.data'\n    LOCK = make()\n    URL = 'a' + env()\n    PASSWORD = 'a'\n    OPENED = 0\n    def open(self):\n        Repo.OPENED += sqlite3.connect()\n";

#[test]
fn a_constant_of_a_class_goes_down_without_the_class() {
    let fix = |value: &str| {
        fix_of(&layered(&format!(
            "{REPO}--- app/low/a.py\nfrom app.top.repo import Repo\ndef f(): return {value}\nf()"
        )))
    };
    let alone = fix("Repo.DIR");
    assert!(
        alone.contains("only `Repo.DIR` (app/top/repo.py:3) is needed. Define it in app/low/repo_constants.py"),
        "{alone}"
    );
    for other in ["Repo.LOCK", "Repo.URL", "Repo.PASSWORD", "Repo.OPENED", "Repo.DIR, Repo()", "Repo.open"] {
        assert!(!fix(other).contains("repo_constants.py"), "{other}");
    }
}

#[test]
fn the_types_of_a_namespace_go_down_with_those_that_they_need() {
    let fix = |end: &str| {
        fix_of(&layered(&format!(
            "--- app/top/edge.ts\nexport class Edge {{ go() {{ fetch('') }} }}\nexport namespace Edge {{\n  export type End = {end}\n  export interface Ends {{\n    first: End\n  }}\n}}\n--- app/low/a.ts\nimport {{ Edge }} from '../top/edge'\nexport type Pair = [Edge.Ends]"
        )))
    };
    assert!(
        fix("string").contains("only `Edge.Ends` (app/top/edge.ts:4) and `Edge.End` (app/top/edge.ts:3) are needed")
    );
    assert!(!fix("Edge").contains("are needed"));
}

#[test]
fn work_for_a_higher_object_is_asked_of_that_object() {
    let fix = |argument: &str| {
        let report = layered(&format!(
            "{MAIL}--- app/top/order.py\nimport socket\nclass Order(socket.socket): ...\n--- app/low/a.py\nfrom app.top.mail import send\nfrom app.top.order import Order\ndef f(order: Order, n: int):\n    send({argument})\nf()"
        ));
        fix_of(&report)
    };
    assert!(fix("order.id").contains("only for the instance of `Order` (app/top/order.py:2) that it is handed"));
    assert!(!fix("n), print(order").contains("that it is handed"));
    assert!(!fix("n").contains("that it is handed"));
}

#[test]
fn the_imports_of_code_that_goes_up_need_no_plan_of_their_own() {
    let plans = |second: &str| {
        let repo = layered(&format!(
            "{MAIL}--- app/mid/sms.py\nimport socket\ndef text(): socket\n--- app/low/a.py\nfrom app.top.mail import send\nfrom app.mid.sms import text\ndef one(): send(), _sign()\ndef two(): one()\ndef _sign(): ...\ndef rest(): ...\n{second}"
        ));
        let run = repo.run("check --format agent");
        run.stdout.matches("from app/low/a.py to app/top/a.py").count()
    };
    assert_eq!(plans("def three(): text(one())"), 2);
    assert_eq!(plans("def three(): text()"), 1);
}

#[test]
fn a_port_is_registered_where_the_program_starts() {
    let fix = |file: &str| {
        fix_of(&layered(&format!(
            "{MAIL}--- app/low/a.py\nfrom app.top.mail import send\ndef f(): send()\nf()\n--- {file}"
        )))
    };
    assert!(fix("app/main.py\napp = App()").contains("`MailPort` with `send`, and a function that registers one"));
    assert!(fix("app/main.py\napp = App()").contains("Implement it in app/main.py"));
    assert!(fix("app/top/apps.py\nclass Top(AppConfig): ...").contains("at the top level of app/top/apps.py"));
    for file in ["app/mid/main.py\napp = App()", "app/main.py\nVERSION = 1", "app/main.ts\n", "app/top/apps.py\n"] {
        assert!(!fix(file).contains("MailPort"), "{file}");
    }
}

#[test]
fn a_deprecated_file_stays_when_its_code_goes_up() {
    let fix = |first: &str| {
        fix_of(&layered(&format!(
            "{MAIL}--- app/low/old.py\nimport warnings\nfrom app.top.mail import send\n{first}\nclass Sender:\n    def go(self): send()"
        )))
    };
    assert!(
        fix("warnings.warn('old', DeprecationWarning)").contains("is there to keep an old path working, so it stays")
    );
    assert!(fix("warnings.warn('slow')").contains("Move all of app/low/old.py"));
}

#[test]
fn a_marker_takes_over_the_work_that_its_test_guards() {
    let fix = |guarded: &str| {
        fix_of(&layered(&format!(
            "{MAIL}--- app/top/unit.py\nimport socket\nclass Unit(socket.socket): ...\n--- app/low/a.py\ndef f(x):\n    from app.top.unit import Unit\n    if isinstance(x, Unit):\n        {guarded}\nf(1)"
        )))
    };
    assert!(
        fix("from app.top.mail import send\n        send()").contains("For the import at line 4, give `Unit` a method")
    );
    assert!(!fix("import os").contains("For the import"));
}

#[test]
fn a_large_class_takes_a_parameter_and_does_not_go_up() {
    let fix = |methods: usize| {
        let rest: String = (0..methods).map(|n| format!("    def method_{n}(self): return {n}\n")).collect();
        let caller = |n| format!("--- app/top/c{n}.py\nfrom app.low.a import Job\nJob()\n");
        fix_of(&layered(&format!(
            "{MAIL}--- app/low/a.py\nfrom app.top.mail import send\nclass Job:\n    def __call__(self): send()\n{rest}def other(): ...\n--- app/low/b.py\nfrom app.low.a import other\nother()\n{}",
            (0..2).map(caller).collect::<String>()
        )))
    };
    assert!(fix(500).contains("a parameter for `send`, and pass it in at app/top/c0.py:2"), "{}", fix(500));
    assert!(fix(1).contains("Run `layerlint move app/low/a.py:Job"), "{}", fix(1));
}

#[test]
fn code_that_shares_a_private_function_goes_up_together() {
    let fix = |undo: &str| {
        fix_of(&layered(&format!(
            "{MAIL}--- app/top/sms.py\nimport socket\ndef text(): socket\n--- app/low/a.py\nfrom app.top.mail import send\nfrom app.top.sms import text\ndef run(): send(), text(), _lock()\ndef again(): run()\ndef undo(): {undo}\ndef _lock(): ...\ndef rest(): ..."
        )))
    };
    assert!(fix("_lock()").contains("Move `run`, `undo` and `again`"), "{}", fix("_lock()"));
    assert!(!fix("...").contains("`undo`"));
}

#[test]
fn one_port_serves_all_of_a_files_imports_of_a_module() {
    let fixture = format!(
        "{MAIL}def ping(): smtplib\n--- app/main.py\napp = App()\n--- app/low/a.py\ndef f():\n    from app.top.mail import send\n    send()\ndef g():\n    from app.top.mail import ping\n    ping()\nf(), g()"
    );
    assert_advised(&fixture, "`MailPort` with `send` and `ping`");
    assert_advised(&fixture, "That also replaces the import of the same module at line 5.");
}

#[test]
fn code_is_not_parted_from_its_declarations() {
    let fix = |twin: &str| {
        fix_of(&layered(&format!(
            "--- app/top/a.js\nexport const go = () => fetch('')\n--- app/low/b.js\nimport {{ go }} from '../top/a'\nexport const STEPS = [go]\n{twin}"
        )))
    };
    assert!(fix("").contains("belongs there or above"));
    assert!(!fix("--- app/low/b.d.ts\nexport const STEPS: unknown[]").contains("belongs there or above"));
}

#[test]
fn no_interface_is_made_up_for_a_file_of_declarations() {
    let fix = |name: &str| {
        fix_of(&layered(&format!(
            "--- app/top/a.ts\nexport class Row {{ go() {{ fetch('') }} }}\n--- app/low/{name}\nimport type {{ Row }} from '../top/a'\nexport interface Page {{ row: Row }}\n--- app/low/c.ts\nimport type {{ Page }} from './b'\nlet page: Page\nconsole.log(page as Page)"
        )))
    };
    assert!(fix("b.ts").contains("RowLike"));
    assert!(!fix("b.d.ts").contains("RowLike"));
}

#[test]
fn a_program_is_moved_and_not_wrapped_in_a_function() {
    let fix =
        |name: &str| fix_of(&layered(&format!("{MAIL}--- app/low/{name}.py\nfrom app.top.mail import send\nsend()")));
    assert!(fix("__main__").contains("starts a program, which belongs in `top` or above"));
    assert!(fix("setup").contains("Put that code in a function"));
}

#[test]
fn what_a_deprecated_file_imports_is_passed_on_and_not_unused() {
    let fix = |category: &str| {
        fix_of(&layered(&format!(
            "{MAIL}--- app/low/old.py\nimport warnings\nfrom app.top.mail import send\nwarnings.warn('a', {category})"
        )))
    };
    assert!(fix("DeprecationWarning").contains("only passes it on"));
    assert!(fix("UserWarning").contains("never used"));
}

#[test]
fn a_parameter_is_not_handed_on_through_a_class_of_another_file() {
    let fix = |follower: &str| {
        let repo = layered(&format!(
            "{MAIL}--- app/low/a.py\nfrom app.top.mail import send\ndef f(): send()\n--- app/low/b.py\nfrom app.low.a import f\n{follower}\n--- app/top/c.py\nfrom app.low.a import f\nf()"
        ));
        repo.write("layerlint.toml", "[[forbid]]\nfrom = 'app/low'\nto = 'app/top'");
        fix_of(&repo)
    };
    assert!(fix("def g(): f()").contains("hand it on through `g`"));
    assert!(!fix("class Kind:\n    def parse(self): f()").contains("hand it on"));
}

#[test]
fn no_move_up_is_worked_out_for_a_file_of_very_many_statements() {
    let fix = |count: usize| {
        let rest: String = (0..count).map(|n| format!("def other_{n}(): ...\n")).collect();
        fix_of(&layered(&format!(
            "{MAIL}--- app/low/a.py\nfrom app.top.mail import send\ndef f(): send()\nSTEPS = [f]\n{rest}"
        )))
    };
    assert!(fix(990).contains("belongs there or above"));
    assert!(!fix(1000).contains("belongs there or above"));
}
