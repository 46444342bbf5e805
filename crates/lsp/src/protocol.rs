//! The parts of the protocol's messages that the server reads, so that no other part can be refused.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Counts from 0, and `character` is in the units that were agreed.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize {
    #[serde(default)]
    pub capabilities: Value,
    pub workspace_folders: Option<Vec<Named>>,
    pub root_uri: Option<String>,
}

/// A document or a workspace folder.
#[derive(Deserialize)]
pub struct Named {
    pub uri: String,
    pub version: Option<i32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidOpen {
    pub text_document: Opened,
}

#[derive(Deserialize)]
pub struct Opened {
    pub uri: String,
    pub version: Option<i32>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidChange {
    pub text_document: Named,
    pub content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub struct ContentChange {
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidClose {
    pub text_document: Named,
}

#[derive(Deserialize)]
pub struct DidChangeFolders {
    pub event: FolderChanges,
}

#[derive(Deserialize)]
pub struct FolderChanges {
    pub added: Vec<Named>,
    pub removed: Vec<Named>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hover {
    pub text_document: Named,
    pub position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeAction {
    pub text_document: Named,
    pub range: Range,
    #[serde(default)]
    pub context: ActionContext,
}

#[derive(Default, Deserialize)]
pub struct ActionContext {
    pub only: Option<Vec<String>>,
}
