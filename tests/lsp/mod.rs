//! `layerlint lsp`.

pub mod client;
mod following;
mod neovim;
mod protocol;

use serde_json::json;

use crate::support::{Repo, text};
use client::{Editor, range};

const PROJECT: &str = r#"
    --- layerlint.toml
    [[layers]]
    name = "app"
    order = [{ name = "top", paths = "top", about = "![pages](x)" }, "mid", "low"]
    --- top/a.py
    from low.one import ONE
    OWN = 2
    --- mid/m.py
    --- low/one.py
    ONE = 1
    --- low/use.py
    --- hub.py
"#;

#[test]
fn unsaved_and_half_written_text_is_checked_and_nothing_is_written() {
    let repo = Repo::committed(PROJECT);
    let mut editor = Editor::start(&repo);
    editor.open("low/new.py", "import low.one\n").shows("low/new.py", &[]);
    let shown = editor.change("low/new.py", "\nimport top.a\ndef f(:\n").shows("low/new.py", &["2 app"]);
    assert_eq!((&shown[0]["range"], &shown[0]["severity"]), (&range(1, 0, 12), &json!(1)));
    assert!(text(&shown[0]["message"]).contains("\norder: top > mid > low (each"), "{shown:?}");
    assert!(text(&shown[0]["message"]).contains("\nfix: "), "{shown:?}");
    editor.close("low/new.py").shows("low/new.py", &[]);
    assert_eq!(repo.git("status --porcelain"), "");
}

#[test]
fn a_burst_of_changes_ends_with_the_last_one_and_its_advice() {
    let repo = Repo::new(PROJECT);
    let mut editor = Editor::start(&repo);
    editor.open("low/use.py", "");
    for lines in 0..=50 {
        editor.change("low/use.py", &format!("{}from top.a import ONE\nONE\n", "\n".repeat(lines)));
    }
    editor.shows("low/use.py", &["51 app"]);
    editor.until("low/use.py", |shown| text(&shown[0]["message"]).contains("`from low.one import ONE`"));
}

#[test]
fn a_chain_shows_in_each_open_file_on_it_with_its_hops() {
    let repo = Repo::new(PROJECT);
    let mut editor = Editor::start(&repo);
    editor.open("hub.py", "").open("low/use.py", "import hub\n").shows("low/use.py", &[]);
    let passing = editor.change("hub.py", "\nimport top.a\n").shows("hub.py", &["2 app"]);
    assert!(text(&passing[0]["message"]).contains("(from low/use.py:1, through this import)"));
    let hops = json!([
        { "location": { "uri": editor.uri("low/use.py"), "range": range(0, 0, 10) }, "message": "imports hub.py" },
        { "location": { "uri": editor.uri("hub.py"), "range": range(1, 0, 12) }, "message": "imports top/a.py" },
    ]);
    assert_eq!(editor.shows("low/use.py", &["1 app"])[0]["relatedInformation"], hops);
    editor.close("hub.py").shows("low/use.py", &[]);
}

#[test]
fn a_rewrite_is_a_quick_fix_and_a_move_is_one_where_the_editor_can_create_files() {
    let repo = Repo::new(PROJECT);
    let mut editor = Editor::start(&repo);
    editor.open("mid/m.py", "from top.a import ONE\r\nfrom top.a import OWN\r\nONE, OWN\r\n");
    let actions = editor.actions("mid/m.py", 0, json!({}));
    assert_eq!(actions.as_array().unwrap().len(), 1);
    assert_eq!(actions[0]["title"], "Import from low/one.py instead");
    let edits = json!([{ "range": range(0, 5, 10), "newText": "low.one" }]);
    assert_eq!(actions[0]["edit"]["changes"][editor.uri("mid/m.py")], edits);
    assert_eq!(editor.actions("mid/m.py", 1, json!({})), json!([]));
    assert_eq!(editor.actions("mid/m.py", 0, json!({ "only": ["source.organizeImports"] })), json!([]));

    let mut editor = Editor::launch(&repo);
    let abilities = json!({ "documentChanges": true, "resourceOperations": ["create", "rename", "delete"] });
    editor.initialize(json!({ "workspace": { "workspaceEdit": abilities } }), &[""]);
    editor.open("mid/m.py", "from top.a import OWN\nOWN\n");
    let action = &editor.actions("mid/m.py", 0, json!({}))[0];
    assert_eq!((&action["title"], &action["isPreferred"]), (&json!("Move OWN to mid/a.py"), &json!(false)));
    let changes = &action["edit"]["documentChanges"];
    assert_eq!(changes[0], json!({ "kind": "create", "uri": editor.uri("mid/a.py") }));
    assert_eq!(changes[2]["edits"], json!([{ "range": range(0, 5, 10), "newText": "mid.a" }]));
}

#[test]
fn a_move_in_steps_is_one_quick_fix() {
    let repo = Repo::new(PROJECT);
    repo.write("top/unit.py", "def scale(n): return n * 10\n");
    repo.write("top/show.py", "from top.unit import scale\ndef show(n): return scale(n)\n");
    let mut editor = Editor::launch(&repo);
    let abilities = json!({ "documentChanges": true, "resourceOperations": ["create", "rename", "delete"] });
    editor.initialize(json!({ "workspace": { "workspaceEdit": abilities } }), &[""]);
    editor.open("mid/m.py", "from top.show import show\nshow(1)\n");
    let action = &editor.actions("mid/m.py", 0, json!({}))[0];
    assert_eq!(action["title"], "Move show to mid/show.py");
    let changes = action["edit"]["documentChanges"].as_array().unwrap();
    let written = |path: &str| {
        let change = changes.iter().find(|change| change["textDocument"]["uri"] == editor.uri(path)).unwrap();
        change["edits"][0]["newText"].as_str().unwrap().to_owned()
    };
    assert_eq!(written("mid/m.py"), "from mid.show import show\nshow(1)\n");
    assert!(written("mid/show.py").starts_with("from mid.unit import scale\n"));
    assert_eq!(written("mid/unit.py"), "def scale(n): return n * 10\n");
    assert!(changes.contains(&json!({ "kind": "delete", "uri": editor.uri("top/unit.py") })));
}

#[test]
fn hover_names_the_layers_that_an_import_crosses() {
    let repo = Repo::new(PROJECT);
    let mut editor = Editor::start(&repo);
    editor.open("low/use.py", "import top.a\nimport low.one\nimport hub\nimport os\nx = 1\n");
    editor.open("top/b.py", "import mid.m\n");
    let value = "app: from `low` up to `top`, past `mid` (top/a.py)\n\
                 order: top > mid > low (each may import those to its right)\ntop: ![pages](x)";
    assert_eq!(editor.hover("low/use.py", 0, 8)["contents"], json!({ "kind": "plaintext", "value": value }));
    for (path, line, start) in [
        ("low/use.py", 1, "app: within `low`"),
        ("low/use.py", 2, "app: from `low` to outside the layers"),
        ("top/b.py", 0, "app: from `top` down to `mid` (mid/m.py)"),
    ] {
        assert!(text(&editor.hover(path, line, 3)["contents"]["value"]).starts_with(start), "{start}");
    }
    for line in [3, 4, u32::MAX] {
        assert_eq!(editor.hover("low/use.py", line, 0), json!(null));
    }
}

#[test]
fn positions_are_in_the_agreed_encoding() {
    let repo = Repo::new(PROJECT);
    let line = "s = '層😀'; from top.a import ONE";
    for (offered, agreed, start, mark) in [
        (json!(null), "utf-16", 11, 1),
        (json!(["utf-8", "utf-16"]), "utf-8", 15, 3),
        (json!(["unknown", "utf-32"]), "utf-32", 10, 1),
    ] {
        let mut editor = Editor::launch(&repo);
        let capabilities = editor.initialize(json!({ "general": { "positionEncodings": offered } }), &[""]);
        assert_eq!(capabilities["positionEncoding"], agreed);
        let path = "low/%E5%B1%A4%20a.py";
        editor.open(path, "").shows(path, &[]);
        for (before, row, start) in
            [("", 0, start), ("\u{feff}", 0, start + mark), ("# coding: shift_jis\r\n#\r", 2, start)]
        {
            let shown = editor.change(path, &format!("{before}{line}\nONE\n")).until(path, |shown| {
                shown.first().is_some_and(|first| first["range"] == range(row, start, start + 21))
            });
            assert_eq!(shown.len(), 1);
            assert_eq!(editor.hover(path, row, start)["range"], shown[0]["range"]);
            assert_eq!(editor.hover(path, row, start - 1), json!(null));
        }
        editor.change(path, "'層😀'\nfrom top.a import ONE as 層\n層\n");
        let edit = &editor.actions(path, 1, json!({}))[0]["edit"]["changes"][editor.uri(path)][0];
        assert_eq!(edit["range"], range(1, 5, 10));
    }
}

#[test]
fn each_workspace_folder_has_its_own_rules() {
    let repo = Repo::new(
        r#"
        --- one/layerlint.toml
        layers = [{ name = "one", order = ["a", "b"] }]
        --- one/a/x.ts
        --- one/b/x.ts
        --- two/layerlint.toml
        layers = [{ name = "two", order = ["b", "a"] }]
        --- two/a/x.ts
        --- two/b/x.ts
        --- three/layerlint.toml
        layer = 1
        "#,
    );
    let mut editor = Editor::launch(&repo);
    editor.initialize(json!({}), &["one", "two"]);
    editor.open("one/b/y.ts", "import '../a/x'").shows("one/b/y.ts", &["1 one"]);
    editor.open("two/b/y.ts", "import '../a/x'").shows("two/b/y.ts", &[]);
    editor.open("two/a/y.ts", "import '../b/x'").shows("two/a/y.ts", &["1 two"]);
    let three = json!([{ "uri": editor.uri("three"), "name": "three" }]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": three, "removed": [] } }));
    editor.shows("three/layerlint.toml", &["1 config"]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({ "event": { "added": [], "removed": three } }));
    editor.shows("three/layerlint.toml", &[]);
}

/// The manual's first block of code in this language.
pub fn documented(language: &str) -> String {
    let manual = std::fs::read_to_string(crate::support::project_root().join("docs/editors.md")).unwrap();
    manual.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0.to_owned()
}
