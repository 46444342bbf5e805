//! What does not hold code back from going down, and what still does.

use super::{LAYERS, assert_advised, fix_of, layered, python, refused};

fn helper(home: &str) -> String {
    format!("--- app/top/a.py\n{home}\n--- app/low/b.py\nfrom app.top.a import f\nprint(f(1))")
}

#[test]
fn a_logger_is_made_again_and_a_socket_is_not() {
    let logs = "import logging\nlog = logging.getLogger(__name__)\ndef f(n): return log.info(n)";
    assert_advised(&helper(logs), "`log` stays: on this side, write its value, `logging.getLogger(__name__)`, again.");
    let sends = logs.replace("logging.getLogger", "socket.socket").replace("logging", "socket");
    assert!(!fix_of(&layered(&helper(&sends))).contains("down by hand"));
}

#[test]
fn a_class_that_only_types_a_variable_stays_and_one_that_is_handed_in_holds_the_code_back() {
    let fix = |function: &str| {
        fix_of(&layered(&helper(&format!(
            "import socket\nclass Timers:\n    def has(self): socket.socket()\n{function}"
        ))))
    };
    let local = fix("def f(data):\n    timers: Timers = data['timers']\n    return timers.has()");
    assert!(
        local.contains("`Timers` (app/top/a.py:2) stays: in the annotations, put a small Protocol with `has`"),
        "{local}"
    );
    assert!(!fix("def f(data):\n    timers: Timers = data['timers']\n    return g(timers)").contains("down by hand"));
    assert!(!fix("def f(timers: Timers):\n    return timers.has()").contains("down by hand"));
}

#[test]
fn a_generated_type_goes_by_way_of_its_generator_and_a_written_one_by_a_command() {
    let fix = |header: &str| {
        fix_of(&layered(&format!(
            "--- app/top/keys.ts\n{header}\nexport type Key = 'a' | 'b'\n--- app/top/a.ts\nimport type {{ Key }} from './keys'\nexport type Texts = Record<Key, string>\n--- app/low/b.ts\nimport type {{ Texts }} from '../top/a'\nexport type Pair = [Texts]"
        )))
    };
    assert!(
        fix("// @generated").contains("`Key` (app/top/keys.ts:2) is generated: have its generator write that file")
    );
    assert!(fix("").contains("layerlint move app/top/keys.ts:Key"));
}

#[test]
fn data_models_go_to_a_package_beside_the_layers_with_their_base() {
    let fix = |body: &str| {
        let users: String = (0..40).map(|n| format!("--- app/top/u{n}.py\nfrom app.top.base import Base\n")).collect();
        fix_of(&layered(&format!(
            "{users}--- app/top/base.py\nfrom pydantic import BaseModel\nclass Base(BaseModel): ...\n--- app/top/schemas/run.py\nimport requests\nfrom pydantic import field_validator\nfrom app.top.base import Base\nclass Run(Base):\n    @field_validator('id')\n    def load(cls, id): return {body}\n--- app/low/a.py\nfrom app.top.schemas.run import Run\nRun()"
        )))
    };
    let moved = fix("id");
    assert!(moved.contains("base.py:Base app/schemas/base.py`, and then"), "{moved}");
    assert!(fix("requests.get(id)").contains("`Run` needs `requests`"));
}

#[test]
fn steps_are_advised_only_if_the_last_one_can_be_made() {
    let repo = |rest: &str| {
        let users: String = (0..12).map(|n| format!("--- app/top/u{n}.py\nfrom app.top.base import Base\n")).collect();
        layered(&format!(
            "{users}--- app/top/base.py\nfrom pydantic import BaseModel\nclass Base(BaseModel): ...\n{rest}\n--- app/top/schemas/run.py\nfrom app.top.base import Base\nclass Run(Base): ...\n--- app/low/a.py\nfrom app.top.schemas.run import Run\nRun()"
        ))
    };
    repo("if TYPE_CHECKING:\n    import os").run("check --fix --moves").exits(0);
    let by_hand = fix_of(&repo("set_up()"));
    assert!(by_hand.contains("Take `Run` down by hand"), "{by_hand}");
}

#[test]
fn a_decorator_that_only_marks_a_function_does_not_hold_it_back() {
    let repo = |body: &str| {
        let marks = format!("--- app/low/marks.py\nALL = []\ndef mark(function):\n    {body}\n    return function\n");
        layered(&(marks + &helper("from app.low.marks import mark\n@mark\ndef f(n): return n + 1")))
    };
    let marked = repo("function.is_fast = True");
    marked.run("check --fix --moves").exits(0);
    python(&marked, "app.low.b").prints("2");
    for body in [
        "ALL.append(function)",
        "mark.all = function",
        "function.name = function.__module__",
        "print(1)",
        "function.table[0] = function",
    ] {
        refused(&repo(body), "app/top/a.py:f app/low/f.py", "`@mark`, which may register it");
    }
    let of_framework = layered(&helper("from dash import callback\n@callback\ndef f(n): return n"));
    refused(&of_framework, "app/top/a.py:f app/low/f.py", "`@callback`, which may register it");
}

#[test]
fn a_plug_ins_helper_joins_the_module_of_its_name_and_replaces_its_wrapper() {
    let fixture = "--- app/top/fan/__init__.py\nimport logging\nlog = logging.getLogger(__name__)\ndef speed(): log.info(1)\n--- app/low/fan.py\ndef speed():\n    from app.top import fan\n    return fan.speed()";
    assert_advised(fixture, "to app/low/fan.py, in place of the `speed` that wraps it there");
    assert_advised(&fixture.replace("low/fan.py", "low/air.py"), "from app/top/fan/__init__.py to app/low/fan.py. ");
}

#[test]
fn a_move_that_would_make_a_cycle_is_not_advised_by_hand_either() {
    let fix = |init: &str| {
        let repo = layered(&format!(
            "--- app/low/__init__.py\n{init}\n--- app/top/a.py\ndef f(): return 1\ndef g(): return f()\n--- app/low/b.py\ndef h():\n    from app.top.a import f\n    return f()\nh()"
        ));
        repo.write(
            "layerlint.toml",
            format!("{LAYERS}except = [{{ from = 'app/low/__init__.py', to = 'app/top', reason = 'old' }}]"),
        );
        fix_of(&repo)
    };
    assert!(fix("").contains("Run `layerlint move"));
    let in_cycle = fix("import app.top.a");
    assert!(in_cycle.contains("would be in an import cycle") && !in_cycle.contains("down by hand"), "{in_cycle}");
}
