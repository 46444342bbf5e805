//! One module for each command.

pub mod baseline;
pub mod check;
pub mod completions;
pub mod graph;
pub mod hook;
pub mod install;
pub mod schema;
