//! Adds layerlint to the settings of other tools, and takes it out again.
//!
//! A [`Target`] only reads, and gives a [`Plan`]. Only the plan writes.

mod agent;
mod health;
pub mod launch;
mod lines;
mod plan;
mod probe;
mod rules;
mod site;
mod targets;
mod yaml;

pub use health::{Health, State};
pub use plan::{Change, Plan};
pub use rules::load_rules;
pub use site::Site;
pub use targets::Target;
