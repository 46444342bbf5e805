//! Turns findings into text. Judges nothing, and neither reads nor writes files.

pub mod agent;
pub mod concise;
mod fold;
pub mod human;
pub mod json;
mod snippet;
mod text;

pub use text::plain;

use layerlint_rules::{Outcome, Severity, count};

/// How to write for the place where the output is read.
#[derive(Clone, Copy)]
pub struct Display<'a> {
    pub colour: bool,
    /// The width to wrap at, on a terminal.
    pub width: Option<usize>,
    /// Turns a root-relative path into one that opens from the user's folder.
    pub locate: &'a dyn Fn(&str) -> String,
}

/// `2 errors and 1 warning in 14 files`.
pub fn summary(outcome: &Outcome) -> String {
    let (errors, warnings) = (outcome.count(Severity::Error), outcome.count(Severity::Warning));
    let mut text = if errors == 0 { "no errors".to_owned() } else { count(errors, "error") };
    if warnings > 0 {
        text += &format!(" and {}", count(warnings, "warning"));
    }
    text += &format!(" in {}", count(outcome.files, "file"));
    if !outcome.known.is_empty() {
        text += &format!(" ({} known already)", outcome.known.len());
    }
    text
}
