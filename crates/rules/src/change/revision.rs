//! A commit as the past of a change.

use std::collections::BTreeMap;

use layerlint_graph::git::{Repository, Snapshot};
use layerlint_graph::{Overlay, SourceTree, path};
use layerlint_syntax::Language;

use super::{Excused, Past, Sketch, Versions, excused, fingerprint, rule_files};
use crate::check::Options;
use crate::config::is_config_name;
use crate::{Debt, Error, Root, Scope, Selection, View, Workspace, check};

pub struct Revision<'a> {
    view: View<'a>,
    rule_files: BTreeMap<String, String>,
}

impl<'a> Revision<'a> {
    /// The project where `HEAD` and the revision part.
    pub fn open(root: &Root, revision: &str) -> Result<Workspace, Error> {
        let repository = Repository::around(&root.path).map_err(Error::new)?;
        let base = repository.merge_base(revision).map_err(Error::new)?;
        Ok(Workspace::open(root, Overlay::of(Snapshot::of_commit(repository, base.as_deref()).map_err(Error::new)?)))
    }

    /// A commit that has no usable rules of its own is judged by today's.
    pub fn with_rules(then: Workspace, now: &Workspace) -> Workspace {
        if !rules_of(&then).is_empty() {
            return then;
        }
        let mut overlay = then.tree.overlay().clone();
        for config in
            Selection::new(&now.tree, &now.configs, &Scope::Whole).iter().flat_map(|selection| &selection.configs)
        {
            for (path, text) in config.files.iter().filter_map(|path| Some((path, now.tree.read_text(path).ok()?))) {
                overlay.write(path, text.into_bytes());
            }
        }
        Workspace::open(&then.root, overlay)
    }

    pub fn new(then: &'a Workspace, may_cache: bool) -> Self {
        Self { view: then.view().with_cache(may_cache), rule_files: rules_of(then) }
    }
}

/// Empty if a config is broken.
fn rules_of(then: &Workspace) -> BTreeMap<String, String> {
    let paths = then.tree.snapshot_paths().chain(then.tree.overlay().paths());
    let homes = paths
        .filter(|path| is_config_name(path))
        .chain([""])
        .filter_map(|path| then.tree.lookup_dir(SourceTree::ROOT, path::split(path).0));
    let configs: Result<Vec<_>, _> = homes.map(|dir| then.configs.around(&then.tree, dir)).collect();
    rule_files(&then.tree, &Selection { configs: configs.unwrap_or_default().concat(), ..Selection::default() })
}

impl Versions for Revision<'_> {
    fn paths(&self) -> Vec<&str> {
        self.view.tree().snapshot_paths().collect()
    }

    fn is_unchanged(&self, now: &SourceTree, path: &str) -> bool {
        let then = self.view.tree();
        (then.is_on_disk(path) && now.is_on_disk(path)) || fingerprint(then, path) == fingerprint(now, path)
    }
}

impl Past for Revision<'_> {
    fn debt(&self, scope: &Scope) -> Debt {
        // What could not be checked then has no debt, so all that is found now is reported.
        let outcome =
            check(&self.view, scope, Options { ignores_baseline: true, ..Options::default() }).unwrap_or_default();
        outcome.entries().cloned().collect()
    }

    fn rule_files(&self) -> &BTreeMap<String, String> {
        &self.rule_files
    }

    fn ignore_file(&self, path: &str) -> Option<String> {
        self.view.tree().read_text(path).ok()
    }

    fn excused(&self, path: &str) -> Excused {
        excused(&self.view, path)
    }

    fn had(&self, path: &str) -> bool {
        self.view.tree().lookup(SourceTree::ROOT, path).is_some()
    }

    fn checked(&self, folder: &str) -> bool {
        self.view.tree().lookup_dir(SourceTree::ROOT, folder).is_some_and(|dir| self.view.tree().includes_dir(dir))
    }

    fn gone(&self, now: &SourceTree) -> Vec<(String, Sketch)> {
        let tree = self.view.tree();
        let gone = tree
            .snapshot_paths()
            .filter(|path| Language::of(path).is_some() && now.lookup(SourceTree::ROOT, path).is_none());
        gone.map(|path| (path.to_owned(), Sketch::of(tree, path))).collect()
    }
}
