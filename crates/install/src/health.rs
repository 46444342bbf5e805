//! What `doctor` found out about one target.

use std::path::Path;

use crate::{Site, probe};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Absent,
    Working,
    Broken,
}

pub struct Health {
    pub state: State,
    pub summary: String,
    pub notes: Vec<String>,
}

impl Health {
    pub(crate) fn absent() -> Self {
        Self { state: State::Absent, ..Self::working("not installed") }
    }

    pub fn working(summary: impl ToString) -> Self {
        Self { state: State::Working, summary: summary.to_string(), notes: Vec::new() }
    }

    pub fn broken(cause: impl ToString) -> Self {
        Self { state: State::Broken, ..Self::working(cause) }
    }

    pub(crate) fn notes(mut self, notes: impl IntoIterator<Item = impl ToString>) -> Self {
        self.notes.extend(notes.into_iter().map(|note| note.to_string()));
        self
    }

    /// Of an entry that git calls, which works if it finds the binary.
    pub(crate) fn of_commit_hook(site: &Site, last_resort: Option<&Path>) -> Self {
        match probe::run(&site.ask_version(last_resort), site.top(), "") {
            Ok(answer) if answer.is_success => Self::working(format!("commits are checked by {}", answer.text.trim())),
            Ok(answer) => Self::broken(answer.text.trim()),
            Err(error) => Self::broken(format!("cannot run the entry: {error}")),
        }
    }
}
