//! One module for each tool that layerlint can be wired into.

mod git;
mod lefthook;
mod manager;
mod pre_commit;

use std::path::Path;

use clap::ValueEnum;
use layerlint_rules::Error;

use crate::{Plan, Site};

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    /// Git's own pre-commit hook, or husky's
    Git,
    /// A local hook in .pre-commit-config.yaml
    PreCommit,
    /// A command in lefthook.yml
    Lefthook,
}

impl Target {
    /// `root` is the real path of the config's root.
    pub fn install(self, root: &Path) -> Result<Plan, Error> {
        match self {
            Self::Git => git::install(&Site::find(root)?),
            Self::PreCommit => pre_commit::MANAGER.install(&Site::find(root)?),
            Self::Lefthook => lefthook::MANAGER.install(&Site::find(root)?),
        }
    }

    pub fn uninstall(self, root: &Path) -> Result<Plan, Error> {
        match self {
            Self::Git => git::uninstall(&Site::find(root)?),
            Self::PreCommit => pre_commit::MANAGER.uninstall(&Site::find(root)?),
            Self::Lefthook => lefthook::MANAGER.uninstall(&Site::find(root)?),
        }
    }
}
