//! The configs of the project that is being wired up.

use std::path::Path;

use layerlint_graph::Overlay;
use layerlint_rules::{Error, Root, Scope, Selection, Workspace};

/// Lends the configs in `root` and below it, of which there must be one.
pub fn load_rules<T>(root: &Path, read: impl FnOnce(&Selection) -> T) -> Result<T, Error> {
    let workspace = Workspace::open(&Root::at(root), Overlay::default());
    let selection = Selection::new(&workspace.tree, &workspace.configs, &Scope::Whole)?;
    if selection.configs.is_empty() {
        return Err(Error::new("there is no layerlint.toml").help("write one with `layerlint init`"));
    }
    Ok(read(&selection))
}
