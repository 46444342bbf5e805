//! Moves definitions, files and folders, with everything that refers to them.

mod bundle;
mod clashes;
mod definition;
mod destination;
mod file;
mod home;
mod loading;
mod manifests;
mod new_path;
mod patches;
mod references;
mod strings;
mod traps;

use std::collections::BTreeSet;

use layerlint_check::Project;
use layerlint_config::Error;
use layerlint_graph::{SourceChange, SourceTree, path};
use layerlint_syntax::Language;

use crate::trial::try_change;
use crate::workbench::{Precision, Workbench};
use crate::{Reason, Refusal};
pub(crate) use bundle::{Bundle, Helpers, Need, Source};
pub(crate) use definition::DefinitionMove;
pub(crate) use file::{move_file, tied_to_folder};
pub(crate) use manifests::publishes;
pub(crate) use new_path::require_free;
pub(crate) use strings::{ModuleString, among as strings_among};
pub(crate) use traps::{guards, is_module, is_scanned, require_portable, twins};

/// What `layerlint move` is asked. Paths are relative to the root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveRequest {
    pub from: String,
    /// Empty to move the whole file or folder.
    pub names: Vec<String>,
    pub to: String,
}

impl MoveRequest {
    /// The program and its arguments. `way_to_root` leads from where they will be run.
    pub fn command(&self, way_to_root: &str) -> Vec<String> {
        let [mut from, to] = [&self.from, &self.to].map(|file| match path::join(way_to_root, file) {
            file if file.starts_with('-') => format!("./{file}"),
            file => file,
        });
        if !self.names.is_empty() {
            from = format!("{from}:{}", self.names.join(","));
        }
        vec!["layerlint".to_owned(), "move".to_owned(), from, to]
    }
}

/// The change that carries out a request. It has been tried, and adds no finding.
pub fn plan_move(project: &Project, request: &MoveRequest) -> Result<SourceChange, Refusal> {
    let bench = Workbench::new(project, Precision::Parsed);
    if request.names.is_empty() { file::plan(&bench, request) } else { definition::plan(&bench, request) }
}

/// One change for several moves, each made after the one before. Of more than one, it writes each file whole.
pub fn plan_moves(project: &Project, requests: &[MoveRequest]) -> Result<SourceChange, Refusal> {
    if let [only] = requests {
        return plan_move(project, only);
    }
    let (mut last, mut paths) = (project.clone(), BTreeSet::new());
    for request in requests {
        let change = plan_move(&last, request)?;
        paths.extend(change.paths().map(String::from));
        last = last.fork(&change)?;
    }
    let has = |project: &Project, path: &str| project.tree().lookup(SourceTree::ROOT, path).is_some();
    let mut change = SourceChange::default();
    for path in &paths {
        if has(&last, path) {
            change.write(path, last.read_text(path)?);
        } else if has(project, path) {
            change.remove(path);
        }
    }
    Ok(change)
}

/// The project after the least change that [`plan_move`] falls back on, which needs no search for importers.
pub(crate) fn rehearse(project: &Project, request: &MoveRequest) -> Result<Project, Refusal> {
    let bench = &Workbench::new(project, Precision::Skimmed);
    if request.names.is_empty() {
        return Ok(project.fork(&file::plan(bench, request)?)?);
    }
    let home = bench.tree.source(&request.from).ok_or_else(|| Refusal::new(&request.from, Reason::Missing))?;
    let bundle = &Bundle::gather(bench, home, &request.names, Helpers::Take, usize::MAX)?;
    let layout = layout_with(project, std::iter::once(request.to.as_str()))?;
    let arranged = DefinitionMove {
        bench,
        layout: &layout.graph,
        bundle,
        to: &request.to,
        followers: Vec::new(),
        still_offered: bundle.names.iter().flat_map(|name| bench.offered_as(home, name)).collect(),
        may_remove_home: false,
        skips_reexports: true,
    };
    try_change(project, &arranged.change()?)
}

/// The project with empty files at these paths, where they are not there yet, so that specifiers can be tried.
pub(crate) fn layout_with<'p>(project: &Project, paths: impl Iterator<Item = &'p str>) -> Result<Project, Error> {
    let mut change = SourceChange::default();
    for path in paths.filter(|path| project.tree().source(path).is_none()) {
        change.write(path, String::new());
        add_packages(project.tree(), path, &mut change);
    }
    project.fork(&change)
}

/// Gives the new folders above a Python file an `__init__.py`, if they are in a regular package.
fn add_packages(tree: &SourceTree, file: &str, change: &mut SourceChange) {
    let is_new = |folder: &&str| tree.lookup_dir(SourceTree::ROOT, folder).is_none();
    let init = |folder: &str| path::join(folder, "__init__.py");
    let is_in_package = path::folders_above(file)
        .find(|folder| !is_new(folder))
        .is_some_and(|folder| tree.source(&init(folder)).is_some());
    if Language::of(file) == Some(Language::Python) && is_in_package {
        for init in path::folders_above(file).take_while(is_new).map(init) {
            if init != file && change.paths().all(|path| path != init) {
                change.write(&init, String::new());
            }
        }
    }
}
