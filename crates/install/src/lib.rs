//! Adds layerlint to the settings of other tools, and takes it out again.
//!
//! A [`Target`] only reads, and gives a [`Plan`]. Only the plan writes.

pub mod launch;
mod lines;
mod plan;
mod site;
mod targets;
mod yaml;

pub use plan::{Change, Plan};
pub use site::Site;
pub use targets::Target;
