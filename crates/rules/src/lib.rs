//! The config and the one checker. Reads only through the graph, and prints nothing.

mod advice;
pub mod baseline;
pub mod change;
mod check;
mod config;
mod debt;
mod error;
pub mod explain;
mod finding;
mod package;
mod pattern;
mod rule;
mod stack;
mod usage;
pub mod verify;
mod wording;
mod workspace;

pub use advice::{Edit, Remedy, RemedyKind, advise};
pub use change::Hidden;
pub use check::{Options, Outcome, Scope, Selection, check, check_selection};
pub use config::{
    Command, Config, Configs, DEFAULT_TESTS, HookSettings, OWN_FILE, Root, Trigger, config_schema, find_root, preset,
    real_path,
};
pub use debt::{Debt, Entry, EntryKind};
pub use error::{Error, Origin};
pub use finding::{Finding, Hop, Kind, Order, Severity};
pub use layerlint_syntax::{Position, Span};
pub use pattern::{PathSet, expand_braces};
pub use rule::layers::Layer;
pub use stack::Stack;
pub use wording::count;
pub use workspace::{View, Workspace};
