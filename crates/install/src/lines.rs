//! Adds and removes whole lines, leaving every other byte as it was.

use std::ops::Range;

use crate::Change;

pub const BOM: &str = "\u{feff}";
/// Marks a file that may be deleted once nothing else is left in it.
pub const CREATED: &str = "# Created by `layerlint install`.\n";

#[derive(Clone)]
pub struct Lines {
    has_bom: bool,
    /// Each with its own ending, even the last.
    lines: Vec<String>,
    ending: &'static str,
    lacks_last_ending: bool,
}

impl Lines {
    pub fn new(text: &str) -> Self {
        let body = text.strip_prefix(BOM).unwrap_or(text);
        let mut lines: Vec<_> = body.split_inclusive('\n').map(str::to_owned).collect();
        let ending = if lines.first().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let unended = lines.last_mut().filter(|line| !line.ends_with('\n'));
        let lacks_last_ending = unended.map(|line| line.push_str(ending)).is_some();
        Self { has_bom: text.starts_with(BOM), lines, ending, lacks_last_ending }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// A line without its ending; empty past the last.
    pub fn get(&self, index: usize) -> &str {
        self.lines.get(index).map_or("", |line| line.trim_end_matches(['\r', '\n']))
    }

    pub fn position(&self, is_wanted: impl Fn(&str) -> bool) -> Option<usize> {
        (0..self.len()).find(|&index| is_wanted(self.get(index)))
    }

    pub fn splice(&mut self, range: Range<usize>, new: &[String]) {
        self.lines.splice(range, new.iter().map(|line| format!("{line}{}", self.ending)));
    }

    /// The text without its byte order mark.
    pub fn body(&self) -> String {
        let text = self.lines.concat();
        text.strip_suffix(self.ending).filter(|_| self.lacks_last_ending).unwrap_or(&text).to_owned()
    }

    pub fn text(&self) -> String {
        format!("{}{}", if self.has_bom { BOM } else { "" }, self.body())
    }

    /// Makes this the file's new text, or deletes the file if only what it was `created` with is left.
    pub fn save_or_delete(&self, file: Change, created: &str) -> Change {
        let is_spent = self.body().lines().eq(created.lines()) && !file.path.is_symlink();
        Change { new: (!is_spent).then(|| self.text()), ..file }
    }
}
