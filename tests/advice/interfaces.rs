//! What is advised for a type that must stay in its layer.

use super::{assert_advised, fix_of, layered};

const POOL: &str = "--- app/top/pool.ts\nimport pg from 'pg'\nexport class Pool {\n  size = pg.size\n  name = ''\n}\n";

fn user(name: &str, code: &str) -> String {
    format!("--- app/low/{name}.ts\nimport type {{ Pool }} from '../top/pool'\n{code}\n")
}

#[test]
fn an_interface_is_said_to_be_whole_only_if_the_value_goes_no_further() {
    let fixture = |body: &str| POOL.to_owned() + &user("a", &format!("export function f(pool: Pool) {{ {body} }}"));
    assert_advised(
        &fixture("return pool.size + pool?.name"),
        "In app/low/a.ts, declare the interface `PoolLike` with `size` and `name`, which is all that is used.",
    );
    assert_advised(&fixture("return [pool.size, pool]"), "with `size`, which this side uses.");
    assert_advised(&fixture("return [pool.size, pool]"), "The type checker will name any further member.");
    assert_advised(&fixture("return pool"), "Move all of app/low/a.ts to app/top/a.ts");
    let pinned = fixture("return pool") + "--- app/low/b.ts\nimport { f } from './a'\nf(0)";
    assert_advised(&pinned, "only takes `Pool` as a parameter, and reads no member");
}

#[test]
fn the_members_of_a_list_are_not_those_of_its_items() {
    let code = "export function f(all: Pool[]) { return all.length + all.map((one) => one.size) }";
    assert_advised(&(POOL.to_owned() + &user("a", code)), "with `size`, which this side uses.");
}

#[test]
fn files_that_hand_a_value_to_each_other_share_an_interface() {
    let fixture = |import: &str| {
        let first = user("a", &format!("{import}\nexport function f(pool: Pool) {{ return pool.size + g(pool) }}"));
        format!("{POOL}{first}{}", user("b", "export function g(pool: Pool) { return pool.name }"))
    };
    assert_advised(
        &fixture("import { g } from './b'"),
        "In app/low/pool-like.ts, declare the interface `PoolLike` with `size` and `name`, which this side uses. Use that as the type in app/low/a.ts and app/low/b.ts.",
    );
    assert_advised(&fixture(""), "In app/low/a.ts, declare the interface `PoolLike` with `size`, ");
}

#[test]
fn a_field_is_followed_into_the_files_that_read_it() {
    let holder = user("a", "export class Job {\n  pool?: Pool\n  run() { return this.pool?.size }\n}");
    let reader = "--- app/low/b.ts\nexport const f = (job) => job.pool.name + job.pool.other";
    assert_advised(&format!("{POOL}{holder}{reader}"), "with `size` and `name`, ");
}

#[test]
fn a_class_that_is_also_made_is_not_said_to_be_only_a_type() {
    let fix = |body: &str| {
        fix_of(&layered(&format!(
            "--- app/top/a.py\nimport smtplib\nclass Mail:\n    def go(self): smtplib.SMTP()\n--- app/low/b.py\nif TYPE_CHECKING:\n    from app.top.a import Mail\ndef f(mail: Mail): mail.go()\ndef g():\n    {body}\n--- app/low/c.py\nfrom app.low.b import f\nf(None)"
        )))
    };
    assert!(fix("pass").contains("declare the Protocol `MailLike`"));
    assert!(fix("print(\"the Mail is late\")").contains("with `go`, which is all"));
    assert!(!fix("from app.top.a import Mail\n    Mail()").contains("MailLike"));
}

#[test]
fn a_type_argument_goes_with_the_type_that_it_fills() {
    let fix = |parameter: &str| {
        fix_of(&layered(&format!(
            "--- app/top/io.ts\nexport class Io {{ go() {{ fetch('') }} }}\n--- app/top/client.ts\nexport class Client<T> {{ go() {{ fetch('') }} }}\n--- app/low/a.ts\nimport type {{ Io }} from '../top/io'\nimport type {{ Client }} from '../top/client'\nexport function f(client: {parameter}) {{ return [client] }}\n--- app/low/b.ts\nimport {{ f }} from './a'\nf(0)"
        )))
    };
    assert!(fix("Client<Io>").contains("`Io` only fills a type argument of `Client`"));
    assert!(!fix("Client<Array<Io>>").contains("only fills"));
}

#[test]
fn a_packages_type_is_imported_from_the_package_and_its_value_is_not() {
    let fix = |import: &str| {
        fix_of(&layered(&format!(
            "--- package.json\n{{\"dependencies\": {{\"pg\": \"1\"}}}}\n--- app/top/db.ts\nexport {{ Pool }} from 'pg'\n--- app/low/a.ts\n{import} {{ Pool }} from '../top/db'\nexport const f = (pool: Pool) => pool"
        )))
    };
    assert!(fix("import type").contains("Write `import type { Pool } from 'pg'` instead"));
    assert!(!fix("import").contains("from 'pg'"));
}

#[test]
fn a_plain_python_import_that_only_annotates_is_a_type() {
    let fix = |body: &str| {
        fix_of(&layered(&format!(
            "--- app/top/a.py\nimport smtplib\nclass Mail(smtplib.SMTP): ...\n--- app/low/b.py\nfrom app.top.a import Mail\ndef f(all: list[Mail], one: Mail):\n    {body}"
        )))
    };
    assert!(fix("one.quit()").contains("the Protocol `MailLike` with `quit`"));
    assert!(!fix("return {1: Mail}").contains("MailLike"));
}

#[test]
fn a_plain_typescript_import_that_only_annotates_is_a_type() {
    let fixture = |code: &str| format!("{POOL}--- app/low/a.ts\nimport {{ Pool }} from '../top/pool'\n{code}");
    assert_advised(&fixture("export function f(pool: Pool) { return pool.size }"), "with `size`, which is all");
    assert!(!fix_of(&layered(&fixture("export function f() { return { kind: Pool } }"))).contains("PoolLike"));
}

#[test]
fn aliases_of_aliases_are_not_followed_without_end() {
    let aliases: String = (0..60).map(|n| format!("type A{}<T = A{n}, U = A{n}> = A{n}\n", n + 1)).collect();
    let code = format!("type A0 = Pool\n{aliases}export function f(pool: A0) {{ return pool.size }}");
    assert_advised(&(POOL.to_owned() + &user("a", &code)), "`size`");
}

#[test]
fn each_type_of_an_import_gets_its_own_interface() {
    let types = POOL.to_owned() + "export class Cursor {\n  row = pg.row\n}\n";
    let code = "export function f(pool: Pool, cursor: Cursor) { return pool.size + cursor.row }";
    let fixture = types + &user("a", code).replace("{ Pool }", "{ Pool, Cursor }");
    assert_advised(&fixture, "`PoolLike` with `size`, and the interface `CursorLike` with `row`");
}

#[test]
fn a_value_is_followed_into_a_field_and_out_of_a_function() {
    let fixture = |code: &str| {
        format!(
            "--- app/top/a.py\nimport smtplib\nclass Mail:\n    def go(self): smtplib.SMTP()\n--- app/low/b.py\nif TYPE_CHECKING:\n    from app.top.a import Mail\n{code}\nJob()"
        )
    };
    let kept = "class Job:\n    def __init__(self, mail: Mail):\n        self._out = mail\n    def run(self):\n        self._out.go()";
    assert_advised(&fixture(kept), "`MailLike` with `go`");
    assert_advised(&fixture("def find() -> Mail: ...\ndef Job():\n    find().go()"), "`MailLike` with `go`");
    assert_advised(&fixture("def find() -> Mail: ...\ndef Job():\n    found = find()\n    found.go()"), "with `go`");
    assert_advised(
        &fixture("def find() -> Mail: ...\ndef Job():\n    find(), other().go()"),
        "the empty Protocol `MailLike`",
    );
}

#[test]
fn a_namespaces_type_is_not_said_to_be_needed_as_the_file_loads() {
    let fix = |code: &str| {
        fix_of(&layered(&format!(
            "--- app/top/a.ts\nexport class Edge {{ go() {{ fetch('') }} }}\nexport namespace Edge {{\n  export type End = Edge\n}}\n--- app/low/b.ts\nimport {{ Edge }} from '../top/a'\n{code}\nconsole.log(Tool)"
        )))
    };
    assert!(!fix("export namespace Tool {\n  export type End = Edge.End\n}").contains("as it loads"));
    assert!(fix("export namespace Tool {\n  export const end = Edge.end\n}").contains("as it loads"));
}

#[test]
fn an_interface_serves_for_a_class_that_would_take_its_base_along() {
    let fix = |body: &str| {
        fix_of(&layered(&format!(
            "--- app/top/base.py\nclass Base: ...\n--- app/top/a.py\nfrom app.top.base import Base\nclass Row(Base):\n    name: str\n--- app/low/b.py\nfrom app.top.a import Row\ndef f(row: Row): return {body}"
        )))
    };
    assert!(fix("row.name").contains("`RowLike` with `name`"));
    assert!(fix("Row()").contains("layerlint move app/top/base.py:Base"));
}

#[test]
fn a_function_that_only_hands_a_value_back_becomes_generic() {
    let fix = |body: &str| {
        let code = format!("export function f(pool: Pool): Pool {{ {body} }}");
        fix_of(&layered(&(POOL.to_owned() + &user("a", &code) + "--- app/low/b.ts\nimport { f } from './a'\nf(0)")))
    };
    assert!(fix("return { ...pool }").contains("Give it a type parameter"));
    assert!(!fix("return pool.size && pool").contains("type parameter"));
}

#[test]
fn a_value_that_other_code_gets_back_does_not_lose_its_type() {
    let fix = |code: &str| {
        let code = format!("{code}\n--- app/low/b.ts\nimport {{ Job }} from './a'\nconsole.log(Job)");
        fix_of(&layered(&(POOL.to_owned() + &user("a", &code))))
    };
    assert!(fix("export class Job {\n  constructor(pool: Pool) {}\n}").contains("Write `unknown`"));
    for kept in [
        "export class Job {\n  constructor(public pool: Pool) {}\n}",
        "export class Job {\n  pool: Pool\n}",
        "export interface Job {\n  find(): Pool | null\n}",
    ] {
        assert!(fix(kept).contains("add the members of `Pool` (app/top/pool.ts:2) that it reads"), "{}", fix(kept));
    }
}

#[test]
fn a_field_of_a_pydantic_model_gets_no_protocol() {
    let fix = |base: &str| {
        fix_of(&layered(&format!(
            "--- app/top/a.py\nimport smtplib\nclass Mail(smtplib.SMTP): ...\n--- app/low/b.py\nfrom app.top.a import Mail\nclass Job({base}):\n    mail: Mail\nJob()"
        )))
    };
    assert!(fix("Base").contains("MailLike"));
    assert!(!fix("BaseModel").contains("MailLike"));
}

#[test]
fn a_member_whose_type_is_forbidden_too_is_named_and_another_objects_is_left_out() {
    let pool = "--- app/top/pool.ts\nimport pg from 'pg'\nexport class Lock {}\nexport class Pool {\n  lock: Lock\n  size: number = pg.style\n}\n";
    let holder = user(
        "a",
        "export class Job {\n  pool?: Pool\n  run(b) { return [this.pool.lock, this.pool.size, b.pool.style] }\n}",
    );
    assert_advised(&format!("{pool}{holder}"), "`PoolLike` with `lock` and `size`, ");
    assert_advised(&format!("{pool}{holder}"), "Do the same for the type of `lock`, which");
}

#[test]
fn a_file_does_not_go_up_for_the_sake_of_an_annotation() {
    let fix = |body: &str| {
        let code = format!(
            "export function f(pool: Pool) {{ return {body} }}\n--- app/top/main.ts\nimport {{ f }} from '../low/a'\nf(0)"
        );
        fix_of(&layered(&(POOL.to_owned() + &user("a", &code).replace("import type", "import"))))
    };
    assert!(fix("pool.size").contains("`PoolLike` with `size`"));
    assert!(fix("new Pool()").contains("Run `layerlint move app/low/a.ts"));
}

#[test]
fn a_member_counts_however_it_is_read() {
    for body in ["const { size } = pool", "pool['size']", "pool\n    .size"] {
        let code = format!("export function f(pool: Pool) {{\n  {body}\n}}");
        assert_advised(&(POOL.to_owned() + &user("a", &code)), "`PoolLike` with `size`");
    }
}
