//! Pure code that can only go down with other code.

use super::{LAYERS, advised, assert_advised, assert_clean, carry_out, fix_of, layered, python};

fn scaled(unit: &str) -> String {
    format!(
        "--- app/top/unit.py\n{unit}\n--- app/top/a.py\nfrom app.top.unit import scale\ndef show(n): return str(scale(n))\n--- app/low/b.py\nfrom app.top.a import show\nprint(show(1))"
    )
}

#[test]
fn pure_code_that_needs_another_pure_file_goes_down_in_steps() {
    let repo = layered(&scaled("def scale(n): return n * 10"));
    let steps = "`layerlint move app/top/unit.py:scale app/low/unit.py`, and then `layerlint move app/top/a.py:show app/low/a.py`";
    carry_out(&repo, &advised(&repo, "move-definition", steps));
    repo.run("move app/top/a.py:show app/low/a.py").exits(0);
    assert_clean(&repo);
    python(&repo, "app.low.b").prints("10");

    let with_io = fix_of(&layered(&scaled("import socket\ndef scale(n): return socket.socket()")));
    assert!(with_io.contains("needs `socket`") && !with_io.contains("layerlint move"), "{with_io}");
}

#[test]
fn the_steps_hold_where_the_old_file_goes_on_passing_the_name_on() {
    let users = |count| {
        (0..count).map(|n| format!("\n--- app/top/u{n}.py\nfrom app.top.unit import scale")).collect::<String>()
    };
    let repo = layered(&(scaled("def scale(n): return n * 10") + &users(12)));
    repo.run("move app/top/unit.py:scale app/low/unit.py").exits(0);
    assert!(repo.read("app/top/a.py").contains("from app.top.unit import scale"));
    repo.run("move app/top/a.py:show app/low/a.py").exits(0);
    assert!(repo.read("app/low/a.py").contains("from app.low.unit import scale"));
    python(&repo, "app.low.b").prints("10");

    let popular = fix_of(&layered(&(scaled("def scale(n): return n * 10") + &users(40))));
    assert!(popular.contains("`scale` serves 41 files where it is"), "{popular}");
}

#[test]
fn types_go_to_a_file_of_their_old_files_name_whatever_they_are_called() {
    let fixture = "--- app/top/point.ts\nexport type Point = [number]\n--- app/top/shape.ts\nimport type { Point } from './point'\ntype DrawContext = { at: Point }\nexport type Draw = (context: DrawContext) => void\n--- app/low/a.ts\nimport type { Draw } from '../top/shape'\nexport type All = Draw[]";
    assert_advised(fixture, "app/top/shape.ts:Draw,DrawContext app/low/shape.ts`");
}

#[test]
fn a_type_leaves_behind_the_part_that_needs_a_service() {
    let fixture = |member: &str| {
        format!(
            "--- app/top/db.ts\nexport class Db {{ go() {{ fetch('') }} }}\n--- app/top/client.ts\nimport type {{ Db }} from './db'\nexport type Client = {{ id: string; db: {member} }}\n--- app/low/a.ts\nimport type {{ Client }} from '../top/client'\nexport type Pair = [Client, Client]"
        )
    };
    assert_advised(&fixture("Db"), "`Db` (app/top/client.ts:2) cannot go. So in the new file, make `DbLike` an empty");
    assert_advised(&fixture("Pick<Db, 'go'>"), "Write out the members that are picked from `Db`");
}

#[test]
fn a_type_parameter_does_not_take_its_namesake_along() {
    let fixture = |parameter: &str| {
        format!(
            "--- app/top/a.ts\nexport const schema = () => fetch('')\nexport type Client<{parameter} extends string = string> = {{ of: typeof schema }}\n--- app/low/b.ts\nimport type {{ Client }} from '../top/a'\nexport type Pair = [Client]"
        )
    };
    assert_advised(&fixture("schema").replace("typeof schema", "schema"), "Run `layerlint move app/top/a.ts:Client ");
    assert_advised(&fixture("other"), "`schema` needs `fetch`");
}

#[test]
fn a_valid_type_that_the_grammar_rejects_is_moved() {
    let repo = layered(
        "--- app/top/fee.ts\ntype Old = 1\nexport type Fee<\n  type extends string = string,\n> =\n  | (type extends 'old' ? Old : never)\nexport const a = 1\n--- app/low/a.ts\nimport type { Fee } from '../top/fee'\nexport type B = Fee",
    );
    repo.run("check --fix --moves").exits(0);
    assert!(repo.read("app/low/fee.ts").contains("type Old = 1"));
}

#[test]
fn a_family_that_shares_a_helper_moves_as_one_file() {
    let fixture = |last: &str| {
        let icons: String = (0..6).map(|n| format!("export const icon{n} = draw({n})\n")).collect();
        format!(
            "--- app/top/icons.ts\nconst draw = (n) => `<${{n}}>`\n{icons}{last}\n--- app/low/a.ts\nimport {{ icon0 }} from '../top/icons'\nicon0"
        )
    };
    let repo = layered(&fixture(""));
    carry_out(&repo, &advised(&repo, "move-file", "Run `layerlint move app/top/icons.ts app/low/icons.ts`"));
    assert_clean(&repo);
    assert_advised(&fixture("export const load = () => fetch('')"), "Run `layerlint move app/top/icons.ts:icon0 ");
}

#[test]
fn nothing_is_cut_out_of_a_generated_file() {
    let fixture = |header: &str| {
        format!(
            "--- app/top/a.ts\n// {header}\nexport type Icon = 'a'\n--- app/low/b.ts\nimport type {{ Icon }} from '../top/a'\nexport type B = Icon"
        )
    };
    assert_advised(&fixture("Made by a script. Do not edit."), "`Icon` is in a generated file");
    assert_advised(&fixture("The icons."), "Run `layerlint move");
}

#[test]
fn errors_and_long_tables_are_pure_whatever_package_they_use() {
    let error = |name: &str| {
        format!(
            "--- app/top/a.py\nfrom subprocess import {name}\nclass Failed({name}): ...\n--- app/low/b.py\nfrom app.top.a import Failed\nFailed"
        )
    };
    assert_advised(&error("CalledProcessError"), "Run `layerlint move");
    assert_advised(&error("Popen"), "needs `subprocess`");
    assert_advised(&error("captureException"), "needs `subprocess`");

    let table = |maker: &str, rows| {
        let rows: String = (0..rows).map(|n| format!("  key{n}: 'text',\n")).collect();
        format!(
            "--- package.json\n{{\"dependencies\": {{\"intl\": \"1\"}}}}\n--- app/top/a.ts\nimport {{ {maker} }} from 'intl'\nexport const texts = {maker}({{\n{rows}}})\n--- app/low/b.ts\nimport {{ texts }} from '../top/a'\ntexts"
        )
    };
    assert_advised(&table("defineTexts", 30), "Run `layerlint move");
    assert_advised(&table("knex", 30), "needs `intl`");
    assert_advised(&table("defineTexts", 2), "needs `intl`");
}

#[test]
fn a_home_suits_the_definition_and_its_old_users() {
    let user = |folder: &str| format!("--- app/low/{folder}/b.py\nfrom app.top.constants import MAX_SIZE\nMAX_SIZE\n");
    let plain = format!("--- app/top/constants.py\nMAX_SIZE = 1\n{}", user("x"));
    assert_advised(&plain, " app/low/x/constants.py`");
    assert_advised(&format!("{plain}--- app/low/shared/c.py"), " app/low/shared/constants.py`");
    assert_advised(&format!("{plain}--- app/low/x/__init__.py\nimport app.low.x.b"), " app/low/constants.py`");
    assert_advised(
        &format!("{plain}--- app/low/x/_c.py\n--- app/low/x/_d.py\n--- app/low/x/_e.py"),
        " app/low/x/_constants.py`",
    );
    assert_advised(&plain.replace("MAX_SIZE = 1", "MAX_SIZE = 1\nMAX_SIZES = [1]"), ":MAX_SIZE,MAX_SIZES ");
    let made = plain.replace("MAX_SIZE = 1", "from app.low.x.size import Size\nMAX_SIZE = Size.BIG");
    assert_advised(&format!("{made}--- app/low/x/size.py\nclass Size: BIG = 1"), " app/low/x/size.py`");
}

#[test]
fn code_that_works_through_a_service_does_not_go_down_in_steps() {
    let fixture = |member: &str| {
        scaled("def scale(n): return n * 10").replace("str(scale(n))", &format!("n.{member}.open(scale(1))"))
    };
    assert_advised(&fixture("storage"), "`show` needs `n.storage`");
    assert_advised(&fixture("text"), ", and then `layerlint move");
}

#[test]
fn an_empty_interface_stays_for_the_files_that_add_to_it() {
    let fixture = |body: &str| {
        format!(
            "--- app/top/a.ts\nexport interface Config {{{body}}}\n--- app/low/b.ts\nimport type {{ Config }} from '../top/a'\nexport type B = Config"
        )
    };
    assert_advised(&fixture(""), "`Config` is an empty interface");
    assert_advised(&fixture("a: 1"), "Run `layerlint move");
}

#[test]
fn a_quoted_alias_takes_along_what_it_names() {
    let repo = layered(
        "--- app/top/a.py\nfrom typing import Mapping, TypeAlias\nRow = int\nRows: TypeAlias = 'Mapping[str, Row]'\n--- app/low/b.py\nfrom app.top.a import Rows\nRows",
    );
    repo.run("check --fix --moves").exits(0);
    let moved = repo.read("app/low/a.py");
    assert!(moved.contains("import Mapping, TypeAlias") && moved.contains("Row = int"), "{moved}");
}

#[test]
fn a_class_that_changes_itself_does_not_go_down_in_steps() {
    let fixture = |method: &str| {
        scaled("def scale(n): return n * 10").replace(
            "def show(n): return str(scale(n))",
            &format!("class show:\n    def {method}(self, n):\n        self.n = scale(n)"),
        )
    };
    assert_advised(&fixture("update"), "`show` holds state");
    assert_advised(&fixture("__init__"), ", and then `layerlint move");
}

#[test]
fn what_a_literal_lists_is_no_name() {
    for alias in ["Literal['connect']", "\"Literal['connect']\""] {
        let repo = layered(&format!(
            "--- app/top/a.py\nfrom typing import Literal, TypeAlias\nMode: TypeAlias = {alias}\ndef connect(): open('')\n--- app/low/b.py\nfrom app.top.a import Mode\nMode"
        ));
        repo.run("check --fix --moves").exits(0);
        assert!(repo.read("app/top/a.py").contains("def connect"), "{alias}");
    }
}

#[test]
fn a_file_that_sets_up_what_it_passes_on_is_not_skipped() {
    let moves = |set_up: &str| {
        let repo = layered(&format!(
            "--- app/low/table.py\nTABLE = {{}}\n--- app/top/setup.py\nfrom app.low.table import TABLE\n{set_up}\n--- app/top/a.py\nfrom app.top.setup import TABLE\ndef look(): return TABLE['a']\n--- app/low/b.py\nfrom app.top.a import look\nlook"
        ));
        repo.run("move app/top/a.py:look app/low/look.py").code
    };
    assert_eq!([moves(""), moves("TABLE['a'] = 1"), moves("TABLE.update(a=1)")], [0, 1, 1]);
}

#[test]
fn nothing_is_taken_along_from_a_file_that_another_rule_guards() {
    let repo = layered(&scaled("def scale(n): return n * 10"));
    repo.write(
        "layerlint.toml",
        format!("{LAYERS}[[forbid]]\nfrom = 'app/low'\nto = 'app/top/unit.py'\nfix = 'Ask the server.'"),
    );
    repo.run("check --fix --moves").exits(1).tells("made 0 moves");
    assert_advised(
        &scaled("scale = API_SECRET = 'x'")
            .replace("scale", "API_SECRET")
            .replace("API_SECRET = API_SECRET", "API_SECRET"),
        "may be a secret",
    );
}

#[test]
fn an_object_that_implements_an_interface_stays() {
    let fixture = |declared: &str| {
        format!(
            "--- app/low/port.ts\nexport interface Feature {{\n  start(): number\n}}\n--- app/top/a.ts\nimport type {{ Feature }} from '../low/port'\nexport const sorting{declared} = {{ start: () => 1 }}\n--- app/low/b.ts\nimport {{ sorting }} from '../top/a'\nsorting"
        )
    };
    assert!(!fix_of(&layered(&fixture(": Feature"))).contains("layerlint move"));
    assert_advised(&fixture(""), "Run `layerlint move");
}

#[test]
fn a_definition_that_an_earlier_move_took_along_is_no_failure() {
    for rest in ["", "OTHER = 1"] {
        let repo = layered(&format!(
            "--- app/top/a.py\nONE = 1\ndef two(): return ONE + 1\n{rest}\n--- app/low/b.py\nfrom app.top.a import two, ONE\ntwo(), ONE\n--- app/low/c.py\nfrom app.top.a import ONE\nONE"
        ));
        let run = repo.run("check --fix --moves").exits(0);
        assert!(!run.stderr.contains("left alone"), "{}", run.stderr);
    }
}
