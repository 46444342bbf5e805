//! Drafts a first config, from the code as it is or from a preset. Only reads.

mod fit;
mod infer;
mod next;
mod order;
mod places;
mod render;
mod survey;
mod traffic;

pub use fit::fit_preset;
pub use infer::infer;
pub use next::install_targets;

/// A config that has not been written yet.
#[derive(Default)]
pub struct Draft {
    pub config: String,
    /// New files that the config needs, each with its root-relative path and its text.
    pub files: Vec<(String, String)>,
    /// What its owner should know.
    pub notes: Vec<String>,
    /// Whether today's findings go in the baseline.
    pub records_debt: bool,
}
