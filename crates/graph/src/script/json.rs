//! Reads the JSON manifests, comments and trailing commas included.

use jsonc_parser::ParseOptions;
use layerlint_syntax::Span;
use serde_json::Value;

use crate::{DirId, SourceTree};

/// `None` if the file is not there, or is recorded as unreadable.
pub fn read(tree: &SourceTree, dir: DirId, name: &str) -> Option<Value> {
    let (path, text) = tree.read_manifest(dir, name)?;
    let options =
        ParseOptions { allow_missing_commas: false, allow_loose_object_property_names: false, ..Default::default() };
    match jsonc_parser::parse_to_serde_value(&text, &options) {
        Ok(value @ (Value::Object(_) | Value::Null)) => return Some(value),
        Ok(_) => tree.record_unreadable(&path, Span::FILE, "it is not a JSON object"),
        Err(error) => {
            let range = text.floor_char_boundary(error.range().start)..text.floor_char_boundary(error.range().end);
            tree.record_unreadable(&path, Span::of(&text, range), error.kind());
        }
    }
    None
}

/// The strings of a list, or the one string.
pub fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}
