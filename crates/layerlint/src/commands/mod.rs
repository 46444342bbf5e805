//! One module for each command.

pub mod baseline;
pub mod check;
pub mod graph;
pub mod hook;
pub mod schema;
