//! Reads tool calls. The clients' names differ but do not clash, so one table serves them all.

use std::path::Path;

use serde_json::Value;

use super::{Payload, text_at};
use crate::event::{Change, Edit, Replacement, Tool};

const PATHS: [&str; 7] =
    ["/file_path", "/filePath", "/path", "/targetFile", "/notebook_path", "/target_file", "/absolute_path"];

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
    let replacements = || {
        let steps = input["edits"].as_array().map_or(std::slice::from_ref(input), Vec::as_slice);
        steps.iter().map(replacement).collect::<Option<_>>().map(Change::Replace)
    };
    let change = match name.to_lowercase().as_str() {
        "bash" | "shell" | "execute_bash" | "execute_cmd" | "run_shell_command" | "powershell" => {
            let folder = string(&["/workdir", "/working_directory", "/working_dir", "/dir_path", "/directory", "/cwd"]);
            let text = string(&["/command", "/cmd"]).unwrap_or_default();
            return Ok(Tool::Shell { text, folder: folder.unwrap_or_default() });
        }
        "read" | "view" | "view_image" | "grep" | "read_file" | "read_files" | "read_many_files" | "fs_read"
        | "grep_search" => {
            let lists = ["paths", "include", "operations"].into_iter().filter_map(|key| input[key].as_array());
            let listed = lists.flatten().filter_map(|item| item.as_str().or_else(|| text_at(item, &PATHS)));
            return Ok(Tool::Read(
                text_at(input, &PATHS).into_iter().chain(listed).map(|path| cwd.join(path)).collect(),
            ));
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
            replacements().or_else(|| content().map(Change::Write)).unwrap_or(Change::Unknown)
        }
        _ => return Ok(Tool::Other),
    };
    let path = text_at(input, &PATHS).ok_or_else(|| format!("the call of `{name}` names no file"))?;
    Ok(Tool::Edit(vec![Edit { path: cwd.join(path), change }]))
}

fn replacement(input: &Value) -> Option<Replacement> {
    let string = |keys: [&str; 4]| keys.iter().find_map(|key| input[key].as_str()).map(String::from);
    Some(Replacement {
        old: string(["old_string", "oldString", "oldStr", "old_str"])?,
        new: string(["new_string", "newString", "newStr", "new_str"])?,
        all: input["replace_all"] == true || input["replaceAll"] == true,
    })
}

/// The text of each file after a patch, if each held `saved` before it.
pub fn apply_patch(patch: &str, saved: &str) -> Vec<Option<String>> {
    patched_files(patch, Path::new("")).iter().map(|edit| edit.change.apply(|| Some(saved.to_owned()))).collect()
}

/// What a `*** Begin Patch` text does to each file. A move deletes one and writes another.
fn patched_files(patch: &str, cwd: &Path) -> Vec<Edit> {
    let mut edits: Vec<Edit> = Vec::new();
    for line in patch.lines() {
        let header = line.trim().strip_prefix("*** ").and_then(|header| header.split_once(':'));
        let change = match (header, edits.last_mut()) {
            (Some(("Add File", _)), _) => Change::Write(String::new()),
            (Some(("Update File", _)), _) => Change::Replace(Vec::new()),
            (Some(("Delete File", _)), _) => Change::Delete,
            (Some(("Move to", _)), Some(moved)) => {
                moved.change = Change::Delete;
                Change::Unknown
            }
            (_, last) => {
                last.into_iter().for_each(|edit| add_line(&mut edit.change, line));
                continue;
            }
        };
        edits.extend(header.map(|(_, path)| Edit { path: cwd.join(path.trim()), change }));
    }
    edits
}

fn add_line(change: &mut Change, line: &str) {
    let (mark, text) = line.split_at_checked(1).unwrap_or((" ", ""));
    match change {
        Change::Write(content) if mark == "+" => content.extend([text, "\n"]),
        Change::Replace(hunks) => {
            if mark == "@" || hunks.is_empty() {
                hunks.push(Replacement { old: String::new(), new: String::new(), all: false });
            }
            let Some(Replacement { old, new, .. }) = hunks.last_mut() else { return };
            for (side, own_mark) in [(old, "-"), (new, "+")] {
                if mark == " " || mark == own_mark {
                    side.extend([text, "\n"]);
                }
            }
        }
        _ => {}
    }
}
