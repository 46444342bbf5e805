//! Reads tool calls. The clients' names differ but do not clash, so one table serves them all.

use std::path::Path;

use serde_json::Value;

use super::{Payload, text_at};
use crate::event::{Change, Edit, Tool};

const PATHS: [&str; 5] = ["/file_path", "/filePath", "/path", "/targetFile", "/notebook_path"];

impl Payload {
    /// The call in `tool_name` and `tool_input`.
    pub(super) fn tool(&self) -> Result<Tool, String> {
        read(self.text(&["/tool_name"]), &self.fields["tool_input"], &self.cwd)
    }
}

pub fn read(name: Option<&str>, input: &Value, cwd: &Path) -> Result<Tool, String> {
    let name = name.ok_or("the payload names no tool")?;
    let string =
        |pointers: &[&str]| pointers.iter().find_map(|pointer| input.pointer(pointer)?.as_str()).map(String::from);
    let patch = input.as_str().map(String::from).or_else(|| string(&["/patchText", "/command", "/patch", "/input"]));
    let content = || string(&["/content", "/text", "/file_text", "/contents"]);
    let replacement = || {
        let old = string(&["/old_string", "/oldString", "/oldStr", "/old_str"])?;
        let new = string(&["/new_string", "/newString", "/newStr", "/new_str"])?;
        Some(Change::Replace { old, new, all: input["replace_all"] == true || input["replaceAll"] == true })
    };
    let change = match name.to_lowercase().as_str() {
        "bash" | "shell" | "execute_bash" | "execute_cmd" | "run_shell_command" | "powershell" => {
            return Ok(Tool::Shell);
        }
        "apply_patch" | "patch" | "edit" if text_at(input, &PATHS).is_none() => {
            let edits = patch.map(|patch| patched_files(&patch, cwd)).filter(|edits| !edits.is_empty());
            return edits.map(Tool::Edit).ok_or_else(|| format!("the call of `{name}` names no file"));
        }
        "delete" | "delete_file" => Change::Delete,
        "fs_append" => content().map_or(Change::Unknown, Change::Append),
        // Kiro 2 has one tool for all of these, and names the operation in `command`.
        "fs_write" | "write" if input["command"] == "append" => {
            string(&["/new_str", "/content"]).map_or(Change::Unknown, Change::Append)
        }
        "fs_write" | "write" if input["command"] == "insert" => Change::Unknown,
        "write" | "write_file" | "fs_write" | "create" | "edit" | "multiedit" | "notebookedit" | "replace"
        | "str_replace" | "strreplace" => {
            replacement().or_else(|| content().map(Change::Write)).unwrap_or(Change::Unknown)
        }
        _ => return Ok(Tool::Other),
    };
    let path = text_at(input, &PATHS).ok_or_else(|| format!("the call of `{name}` names no file"))?;
    Ok(Tool::Edit(vec![Edit { path: cwd.join(path), change }]))
}

/// The files that a `*** Begin Patch` text touches. A move deletes one and writes another.
fn patched_files(patch: &str, cwd: &Path) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for (verb, path) in patch.lines().filter_map(|line| line.trim().strip_prefix("*** ")?.split_once(':')) {
        let change = match (verb, edits.last_mut()) {
            ("Add File" | "Update File", _) => Change::Unknown,
            ("Delete File", _) => Change::Delete,
            ("Move to", Some(moved)) => std::mem::replace(&mut moved.change, Change::Delete),
            _ => continue,
        };
        edits.push(Edit { path: cwd.join(path.trim()), change });
    }
    edits
}
