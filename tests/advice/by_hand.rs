//! What is advised where no command mends an import of code that runs.

use super::{LAYERS, MAIL, assert_advised, fix_of, layered};

const ORDER: &str = "--- app/low/order.py\nfrom app.top.mail import send\ndef place(): send()\n";
const CART: &str = "--- app/mid/cart.py\nfrom app.low.order import place\ndef pay(): place()\n";

#[test]
fn a_parameter_is_handed_on_from_the_first_caller_that_may_import() {
    let repo = layered(&format!("{MAIL}{ORDER}{CART}--- app/top/main.py\nfrom app.mid.cart import pay\npay()"));
    repo.write("layerlint.toml", "[[forbid]]\nfrom = ['app/low', 'app/mid']\nto = 'app/top'");
    assert!(
        fix_of(&repo).contains("a parameter for `send`, hand it on through `pay`, and pass it in at app/top/main.py:2")
    );
}

#[test]
fn a_mere_wrapper_is_not_given_a_parameter() {
    let fixture = |body: &str| {
        format!(
            "{MAIL}--- app/low/order.py\nfrom app.top.mail import send\ndef place():\n    {body}\n--- app/main.py\nfrom app.low.order import place\nplace()"
        )
    };
    assert_advised(&fixture("return send()"), "Call `send` directly at app/main.py:2");
    assert_advised(&fixture("print(1)\n    return send()"), "a parameter for `send`, and pass it in at app/main.py:2");
}

#[test]
fn code_goes_up_with_the_few_that_need_it_and_stays_if_more_do() {
    let fixture = format!("{MAIL}{ORDER}{CART}");
    assert_advised(&fixture, "Move all of app/low/order.py to app/top/order.py");
    assert_advised(&fixture, "goes up likewise: `pay` (app/mid/cart.py:2)");
    assert_advised(&format!("{fixture}pay()"), "If not, have `place` (app/low/order.py:2) take it as a parameter");
    assert_advised(&format!("{fixture}pay()"), "It is used from below, at app/mid/cart.py:2.");
}

#[test]
fn code_goes_to_its_callers_if_they_are_one_part_outside_the_layers() {
    let fixture = |second: &str| {
        let caller = "from app.low.order import ship\nship()";
        format!(
            "{MAIL}{ORDER}def ship(): place()\ndef other(): ...\n--- app/cli/a.py\n{caller}\n--- {second}\n{caller}"
        )
    };
    assert_advised(&fixture("app/cli/b.py"), "Move `place` and `ship` from app/low/order.py to app/cli/order.py");
    assert_advised(&fixture("app/jobs/b.py"), "Move `place` and `ship` from app/low/order.py to app/top/order.py");
}

#[test]
fn the_imports_of_one_file_share_one_plan() {
    let repo = layered(&format!(
        "{MAIL}--- app/top/sms.py\nimport socket\ndef text(): socket\n--- app/low/a.py\nfrom app.top.mail import send\nfrom app.top.sms import text\ndef one(): send()\ndef two(): text()\ndef rest(): ..."
    ));
    let run = repo.run("check --format agent");
    assert_eq!(
        run.stdout.matches("Move `one` and `two` from app/low/a.py to app/top/a.py").count(),
        2,
        "{}",
        run.stdout
    );
}

#[test]
fn a_class_that_its_layer_works_with_does_not_go_up_for_one_method() {
    let class = "--- app/low/task.py\nfrom app.top.mail import send\nclass Task:\n    def get(self): ...\n    def set(self): send()\n";
    let user = "--- app/low/run.py\nfrom app.low.task import Task\ndef run(): Task()";
    assert_advised(&format!("{MAIL}{class}{user}"), "`Task.set` (app/low/task.py:4) uses `send`, and must stay");
    assert_advised(&format!("{MAIL}{class}"), "Move all of app/low/task.py to app/top/task.py");
}

#[test]
fn no_file_is_advised_that_a_layout_rule_forbids() {
    let repo = layered(&format!("{MAIL}{ORDER}{CART}"));
    assert!(fix_of(&repo).contains("app/top/order.py"));
    repo.write("layerlint.toml", format!("{LAYERS}[[layout]]\nin = 'app/top'\nallow = ['mail.py', '__init__.py']"));
    assert!(!fix_of(&repo).contains("app/top/order.py"));
}

#[test]
fn a_function_that_others_call_by_its_signature_gets_no_parameter() {
    let order = |rest: &str| format!("{MAIL}--- app/low/order.py\nfrom app.top.mail import send\n{rest}");
    assert_advised(&order("@register\ndef place(): send()"), "If `@register` registers it, load the new file");
    assert_advised(&order("def place(): send()\nSTEPS = [place]"), "Move all of app/low/order.py");
    assert_advised(&order("def place(): send()"), "Have `place` (app/low/order.py:2) take `send` as a parameter");
}

#[test]
fn what_is_needed_as_a_file_loads_is_not_advised_to_be_supplied() {
    let fixture = |code: &str| format!("{MAIL}--- app/low/order.py\nfrom app.top.mail import send\n{code}\nplace()");
    assert_advised(&fixture("def place(): send()"), "take it as a parameter");
    assert_advised(&fixture("def place(): send()\n@send\ndef other(): ..."), "needs `send` as it loads (line 3)");
    assert_advised(&fixture("send()\nsend()"), "as the file loads (lines 2 and 3). Put that code in a function");
    assert_advised(&fixture("Kind = send()\nprint(Kind)"), "needs `send` as it loads (line 2)");
}

#[test]
fn a_module_is_never_advised_as_a_parameter() {
    let order = |body: &str| format!("{MAIL}--- app/low/order.py\nfrom app.top import mail\ndef place(): {body}");
    assert_advised(&order("mail.send()"), "take `mail.send` as a parameter");
    assert_advised(&order("return mail"), "Move all of app/low/order.py");
}

#[test]
fn a_hook_is_advised_only_if_something_is_sure_to_set_it() {
    let fix = |init: &str, order: &str| {
        fix_of(&layered(&format!(
            "{MAIL}--- app/__init__.py\n{init}\n--- app/low/__init__.py\n--- app/low/order.py\n{order}\nplace()"
        )))
    };
    let (lazy, eager) = (
        "def place():\n    from app.top.mail import send\n    send()",
        "from app.top.mail import send\ndef place(): send()",
    );
    let loads = "import app.top.mail";
    assert!(fix(loads, lazy).contains("Register it at the end of app/top/mail.py, which app/__init__.py always loads"));
    assert!(!fix("import app.mid.a\n--- app/mid/a.py\nimport app.top.mail as mail\nmail", lazy).contains("Register"));
    assert!(!fix("", lazy).contains("Register"));
    assert!(!fix(loads, eager).contains("Register"));
}

/// Three plug-ins, each with a constant that holds its name.
fn plug_ins(user: &str) -> String {
    let plug_in = |name: &str| {
        format!("--- app/top/{name}/__init__.py\nimport socket\nDOMAIN = '{name}'\nLIMIT = 3\ndef ping(): socket\n")
    };
    format!("{}--- app/low/a.py\n{user}", ["fan", "light", "lock", "sun"].map(plug_in).concat())
}

#[test]
fn a_constant_that_names_its_package_is_copied_and_another_is_moved() {
    assert_advised(&plug_ins("from app.top.fan import DOMAIN\nDOMAIN"), "a constant of its own with the value `'fan'`");
    assert_advised(&plug_ins("from app.top import fan\ndef f(): g('fan', fan=fan.DOMAIN)"), "with the value `'fan'`");
    assert_advised(&plug_ins("from app.top.fan import LIMIT\nLIMIT"), "Run `layerlint move");
    let both = fix_of(&layered(&plug_ins("from app.top.fan import DOMAIN, LIMIT\nDOMAIN, LIMIT")));
    assert!(both.contains("__init__.py:LIMIT ") && both.contains("with the value `'fan'`"), "{both}");
}

#[test]
fn a_hook_stands_only_for_the_names_that_cannot_be_had_otherwise() {
    let user = "def f():\n    from app.top.fan import DOMAIN, LIMIT, ping\n    ping(LIMIT, DOMAIN)\nf()";
    let fix =
        fix_of(&layered(&(plug_ins(user) + "\n--- app/low/__init__.py\n--- app/__init__.py\nimport app.top.fan")));
    assert!(fix.contains("`FanPort` with `ping`, and") && fix.contains("with the value `'fan'`"), "{fix}");
    assert!(fix.contains("Move `LIMIT` to app/low/a.py as well"), "{fix}");
}

#[test]
fn a_table_of_modules_gets_one_fix() {
    let table =
        |names: &str| plug_ins(&format!("def all():\n    from app.top import {names}\n    return [{names}]\nall()"));
    assert_advised(&table("fan, light, lock, sun"), "only puts the 4 modules of this import in a table");
    assert!(!fix_of(&layered(&table("fan, light"))).contains("table"));
}

#[test]
fn a_class_that_is_only_tested_for_gets_a_marker() {
    let fix = |base: &str, test: &str| {
        fix_of(&layered(&format!(
            "--- app/top/base.py\nimport socket\nclass Base:\n    def go(self): socket\n--- app/top/unit.py\nimport socket\nfrom app.top.base import Base\nclass Unit{base}:\n    def go(self): socket.socket()\n--- app/low/a.py\nfrom app.top.unit import Unit\ndef f(x): return {test}\nf(1)"
        )))
    };
    assert!(fix("", "isinstance(x, Unit)").contains("a constant member that marks it"));
    assert!(fix("", "x.has(Unit)").contains("In app/low/markers.py, declare a marker class"));
    assert!(!fix("(Base)", "x.has(Unit)").contains("markers.py"));
    assert!(!fix("", "isinstance(x, Unit) or\\\n  Unit()").contains("mark"));
}

#[test]
fn a_method_that_serves_one_higher_class_goes_to_that_class() {
    let fix = |method: &str| {
        fix_of(&layered(&format!(
            "--- app/top/a.py\nimport socket\nclass Invoice: ...\ndef total(): socket\n--- app/low/printer.py\nclass Printer:\n    def {method}(self):\n        from app.top.a import total\n        total()\nPrinter()"
        )))
    };
    assert!(fix("visit_Invoice").contains("it serves only `Invoice` (app/top/a.py:2)"));
    assert!(!fix("getInvoice").contains("serves only"));
    assert!(!fix("visit_Order").contains("serves only"));
}

#[test]
fn a_react_context_goes_down_and_its_provider_stays() {
    let fix = |hook: &str| {
        fix_of(&layered(&format!(
            "--- app/top/size.tsx\nimport {{ createContext, useContext, useState }} from 'react'\nconst SizeContext = createContext(0)\nexport function SizeProvider() {{ return <SizeContext.Provider value={{1}} /> }}\nexport function useSize() {{ return {hook} }}\n--- app/low/box.tsx\nimport {{ useSize }} from '../top/size'\nexport function Box() {{ return useSize() }}"
        )))
    };
    let moved = fix("useContext(SizeContext)");
    assert!(moved.contains("move `useSize` and `SizeContext` from app/top/size.tsx"), "{moved}");
    assert!(moved.contains("`SizeProvider` (app/top/size.tsx:3) stays in `top`"), "{moved}");
    assert!(fix("fetch('/') && useContext(SizeContext)").contains("Declare a context in app/low/"));
}

#[test]
fn a_component_that_a_layer_shares_goes_down_unless_it_fetches() {
    let fix = |body: &str| {
        let user = |n| {
            format!(
                "--- app/low/a{n}.tsx\nimport {{ Button }} from '../top/Button'\nexport const act = () => <Button />\n"
            )
        };
        fix_of(&layered(&format!(
            "--- app/top/Button.tsx\nexport const Button = () => <b onClick={{() => {body}}} />\n{}",
            (0..3).map(user).collect::<String>()
        )))
    };
    assert!(fix("window.focus()").contains("Move `Button` from app/top/Button.tsx to app/low/Button.tsx"));
    assert!(!fix("fetch('/')").contains("app/low/Button.tsx"));
    assert!(
        !fix("window.focus(seen.push(1))} />\nconst seen = []\nconst Other = <b a={1").contains("app/low/Button.tsx")
    );
}

#[test]
fn a_caller_that_the_target_loads_is_not_told_to_import_it() {
    let fix = |import: &str| {
        fix_of(&layered(&format!(
            "{MAIL}{import}\n{ORDER}def other(): ...\n--- app/main.py\nfrom app.low.order import place\ndef run(): place()"
        )))
    };
    assert!(fix("").contains("pass it in at app/main.py:2"));
    assert!(!fix("import app.main").contains("pass it in"));
}

#[test]
fn code_does_not_go_up_out_of_files_that_load_each_other() {
    let fix = |import: &str| fix_of(&layered(&format!("{MAIL}{import}\n{ORDER}{CART}")));
    assert!(fix("").contains("Move all of app/low/order.py"));
    assert!(!fix("import app.low.order").contains("Move all of"));
}

#[test]
fn a_base_class_in_a_cycle_is_not_advised_as_a_parameter() {
    let fix = |code: &str| {
        let repo = layered(&format!(
            "--- a.py\nfrom b import B\n{code}\n--- b.py\nimport a\nclass B:\n    def f(self): open(a.A, a.C, a.D)"
        ));
        repo.write("layerlint.toml", "[[acyclic]]");
        fix_of(&repo)
    };
    assert!(fix("def A(): return B()").contains("take `B` as a parameter"));
    assert!(!fix("class A(B): ...").contains("take `B` as a parameter"));
}
