//! The server's life, and messages that are wrong.

use serde_json::json;

use super::PROJECT;
use super::client::{Editor, range};
use crate::support::Repo;

#[test]
fn bad_messages_are_refused_and_the_server_goes_on() {
    let repo = Repo::new(PROJECT);
    let mut editor = Editor::launch(&repo);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    editor.initialize(json!({}), &[""]);
    for body in [&b"{ not json"[..], b"[]", b"\"\xff\""] {
        editor.send_bytes(body);
    }
    editor.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    let part = json!({ "textDocument": { "uri": "x" }, "contentChanges": [{ "range": range(0, 0, 0), "text": "" }] });
    editor.notify("textDocument/didChange", part);
    editor.notify("textDocument/didOpen", json!({ "textDocument": { "uri": "untitled:1", "text": "import top" } }));
    editor.notify("$/unknown", json!(null));
    editor.change("low/never_opened.py", "").close("low/never_opened.py").open("low", "").open("", "");
    assert_eq!(editor.request("textDocument/hover", json!({ "position": -1 }))["error"]["code"], -32602);
    assert_eq!(editor.request("unknown", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert!(editor.hover("low/never_opened.py", 0, 0).is_null());
    editor.open("low/use.py", "import top.a").shows("low/use.py", &["1 app"]);
    assert_eq!(editor.warnings.len(), 5, "{:?}", editor.warnings);

    assert!(editor.request("shutdown", json!(null))["error"].is_null());
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn leaving_without_a_shutdown_exits_with_1() {
    let repo = Repo::new(PROJECT);
    assert_eq!(Editor::start(&repo).exit(), Some(1));
    assert_eq!(repo.run("lsp --stdio").exits(1).stdout, "");
}
