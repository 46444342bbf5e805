//! Which files git tracks. The index is read only when an ignored file raises the question.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(super) struct Repository {
    work_tree: PathBuf,
    index: OnceLock<Result<Option<gix_index::File>, String>>,
}

impl Repository {
    pub fn at(work_tree: PathBuf) -> Self {
        Self { work_tree, index: OnceLock::new() }
    }

    /// Whether the path, relative to the work tree, is a tracked file or a folder that holds one.
    pub fn tracks(&self, path: &str, is_dir: bool) -> Result<bool, String> {
        let Some(index) = self.index.get_or_init(|| read_index(&self.work_tree)).as_ref()? else { return Ok(false) };
        // A submodule is a folder with an entry of its own.
        let has_entry = index.entry_index_by_path(path.into()).is_ok();
        Ok(has_entry || (is_dir && index.prefixed_entries_range(format!("{path}/").as_str().into()).is_some()))
    }
}

fn read_index(work_tree: &Path) -> Result<Option<gix_index::File>, String> {
    // In a linked worktree or a submodule, `.git` is a file that points to the real folder.
    let pointed_to = |from: &Path, file: &str, prefix: &str| {
        fs::read_to_string(from.join(file)).ok().and_then(|text| Some(from.join(text.strip_prefix(prefix)?.trim())))
    };
    let git_dir = pointed_to(work_tree, ".git", "gitdir:").unwrap_or_else(|| work_tree.join(".git"));
    let path = git_dir.join("index");
    if !path.is_file() {
        return Ok(None);
    }
    let common_dir = pointed_to(&git_dir, "commondir", "").unwrap_or(git_dir);
    let config = fs::read_to_string(common_dir.join("config")).unwrap_or_default();
    let hash = if config.contains("objectformat = sha256") { gix_hash::Kind::Sha256 } else { gix_hash::Kind::Sha1 };
    let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
    gix_index::File::at(path, hash, true, options).map(Some).map_err(|error| error.to_string())
}
