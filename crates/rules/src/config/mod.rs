//! The configs of a tree, each read once and checked before any rule sees it.

mod agents;
mod file;
mod list;
mod load;
mod preset;
mod root;
mod translated;

use std::sync::{Arc, OnceLock};

use layerlint_graph::{DirId, FileId, HintSource, Hints, Slots, SourceTree, path};

use crate::pattern::Matcher;
use crate::rule::{Rule, Skips};
use crate::{Error, Kind, Severity};
pub use agents::{Command, HookSettings, Trigger};
pub(crate) use file::File;
use file::{Level, Severities};
pub(crate) use list::{List, Placed};
pub use load::DEFAULT_TESTS;
pub use preset::preset;
pub use root::{Root, find_root, real_path};

pub const OWN_FILE: &str = "layerlint.toml";
const PYPROJECT: &str = "pyproject.toml";

pub(crate) fn is_config_name(path: &str) -> bool {
    path.ends_with(".toml") && matches!(path::split(path).1, OWN_FILE | PYPROJECT)
}

/// The JSON Schema of a config file.
pub fn config_schema() -> schemars::Schema {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<file::Table>()
}

pub struct Config {
    pub path: String,
    /// The folder that its patterns are relative to.
    pub root: String,
    /// Its own file and those that it extends.
    pub files: Vec<String>,
    pub(crate) dir: DirId,
    pub(crate) exclude: Matcher,
    pub(crate) tests: Matcher,
    pub(crate) skip: Skips,
    pub(crate) rules: Vec<Rule>,
    pub(crate) hook_settings: HookSettings,
    pub(crate) untranslated: Vec<translated::Untranslated>,
    severities: Severities,
    hints: Hints,
}

impl Config {
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// `None` if this built-in finding is switched off.
    pub(crate) fn severity(&self, kind: Kind) -> Option<Severity> {
        let (level, default) = match kind {
            Kind::UnresolvedImport => (self.severities.unresolved_import, Level::Warning),
            Kind::UnusedException => (self.severities.unused_exception, Level::Warning),
            Kind::UnmatchedPattern => (self.severities.unmatched_pattern, Level::Error),
            _ => (self.severities.unreadable_file, Level::Error),
        };
        level.unwrap_or(default).severity()
    }

    /// For each rule, a line that says what it asks, and then lines of detail.
    pub fn describe(&self) -> impl Iterator<Item = Vec<String>> {
        self.rules.iter().map(|rule| {
            let folders: Vec<_> = rule.within.adding().map(|pattern| path::join(&self.root, &pattern.text)).collect();
            let place = match (&folders[..], self.root.as_str()) {
                ([], "") => String::new(),
                ([], root) => format!(" (in {root})"),
                (folders, _) => format!(" (in {})", folders.join(", ")),
            };
            let mut lines = rule.body.describe();
            lines[0] = format!("{}{place}: {}", rule.name, lines[0]);
            lines.extend(rule.why.clone());
            lines
        })
    }

    /// Whether this config's rules read the file.
    pub(crate) fn has_file(&self, tree: &SourceTree, file: FileId) -> bool {
        let path = tree.path(file);
        path::below(&self.root, path).is_some() && !self.exclude.covers(path) && tree.includes(file)
    }
}

type Found = Result<Vec<Arc<Config>>, Error>;

/// The configs in and below the root of a tree.
pub struct Configs {
    /// The file in the root that `--config` named.
    named: Option<String>,
    /// Text that stands in for the root's config.
    proposed: OnceLock<String>,
    by_dir: Slots<Found>,
}

impl Configs {
    pub fn new(root: &Root) -> Self {
        Self { named: root.named.clone(), proposed: OnceLock::new(), by_dir: Slots::default() }
    }

    /// Gives the root a config that was worked out from the open tree. Must come before any is asked for.
    pub fn propose(&self, text: &str) {
        self.proposed.get_or_init(|| text.to_owned());
    }

    /// The configs whose rules apply in a folder, outermost first.
    pub fn around(&self, tree: &SourceTree, dir: DirId) -> Result<&[Arc<Config>], Error> {
        let found = self.by_dir.get_or_init(dir, || {
            let folder = tree.dir_path(dir);
            let mut configs = match tree.parent(dir) {
                _ if folder == ".." || folder.starts_with("../") => return Ok(Vec::new()),
                Some(parent) => self.around(tree, parent)?.to_vec(),
                None => Vec::new(),
            };
            let may_hold_one = dir == SourceTree::ROOT || tree.has(dir, OWN_FILE) || tree.has(dir, PYPROJECT);
            if may_hold_one
                && tree.includes_dir(dir)
                && !configs.iter().any(|outer| outer.exclude.covers_all_of(folder))
            {
                configs.extend(self.read(tree, dir)?.map(Arc::new));
            }
            Ok(configs)
        });
        found.as_deref().map_err(Error::clone)
    }

    fn read(&self, tree: &SourceTree, dir: DirId) -> Result<Option<Config>, Error> {
        if let Some(text) = self.proposed.get().filter(|_| dir == SourceTree::ROOT) {
            return load::load_text(tree, dir, OWN_FILE.to_owned(), text.clone());
        }
        if let Some(name) = self.named.as_ref().filter(|_| dir == SourceTree::ROOT) {
            let own = if name.ends_with(PYPROJECT) { load::load(tree, dir, name)? } else { None };
            return match own {
                None => translated::load(tree, Some(name))?
                    .map_or_else(|| load::load(tree, dir, name), |theirs| Ok(Some(theirs)))?,
                own => own,
            }
            .ok_or_else(|| Error::new(format!("{name} has no [tool.layerlint]")))
            .map(Some);
        }
        let read = |name| if tree.has(dir, name) { load::load(tree, dir, name) } else { Ok(None) };
        match (read(OWN_FILE)?, read(PYPROJECT)?) {
            (Some(own), Some(other)) if !own.files.contains(&other.path) && !other.files.contains(&own.path) => {
                let help = "keep one, or have one extend the other";
                Err(Error::new(format!("both {} and {} hold a config", own.path, other.path)).help(help))
            }
            (Some(own), Some(other)) if other.files.contains(&own.path) => Ok(Some(other)),
            (None, None) if dir == SourceTree::ROOT => translated::load(tree, None),
            (own, other) => Ok(own.or(other)),
        }
    }
}

impl HintSource for Configs {
    fn hints(&self, tree: &SourceTree, dir: DirId) -> Option<Hints> {
        self.around(tree, dir).ok()?.last().filter(|config| config.dir == dir).map(|config| config.hints.clone())
    }
}
