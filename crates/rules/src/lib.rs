//! The config and the one checker. Reads only through the graph, and prints nothing.

mod check;
mod config;
mod debt;
mod error;
mod finding;
mod package;
mod pattern;
mod rule;
mod wording;

pub use check::{Outcome, Scope, Selection, check};
pub use config::{Config, Configs, Root, find_root};
pub use debt::{Debt, Entry, EntryKind};
pub use error::{Error, Origin};
pub use finding::{Finding, Hop, Kind, Order, Severity};
pub use layerlint_syntax::{Position, Span};
pub use wording::count;
