//! Moves a file or a folder.
//!
//! Each import is rewritten by the rules of its language. The result is then resolved again, and the move is refused
//! unless every import leads where it did, which catches the ways of naming a file that are not known here.

use std::collections::BTreeMap;

use layerlint_check::Project;
use layerlint_graph::{FileId, Node, SourceChange, SourceTree, path};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};
use layerlint_syntax::{FileType, Language};

use super::references::Rewriter;
use super::{add_packages, manifests, require_free, traps};
use crate::trial::try_change;
use crate::workbench::Workbench;
use crate::{MoveRequest, Reason, Refusal};

/// A moved file that uses one of these may look for things beside itself.
const TIED_TO_FOLDER: [&str; 6] =
    ["__file__", "__package__", "__dirname", "import.meta.url", "import.meta.dirname", "__path__"];
/// Frameworks look for files of these names.
const FOUND_BY_NAME: [&str; 11] =
    ["models", "admin", "apps", "conftest", "__main__", "page", "layout", "route", "middleware", "tasks", "settings"];

pub struct Moves {
    /// The file or folder that was named.
    pub from: String,
    pub to: String,
    /// Every file that moves, with its new path.
    pub files: BTreeMap<String, String>,
}

impl Moves {
    pub fn after(&self, old: &str) -> String {
        match (self.files.get(old), path::below(&self.from, old)) {
            (Some(new), _) => new.clone(),
            (None, Some(inner)) => path::join(&self.to, inner),
            (None, None) => old.to_owned(),
        }
    }

    fn is_folder(&self) -> bool {
        !self.files.contains_key(&self.from)
    }

    /// The moves alone, with no import rewritten.
    fn bare(&self, tree: &SourceTree) -> SourceChange {
        let mut change = SourceChange::default();
        for (old, new) in &self.files {
            change.move_file(old, new);
        }
        for new in self.files.values().filter(|new| !self.is_folder() || path::split(new).0 == self.to) {
            add_packages(tree, new, &mut change);
        }
        change
    }
}

pub fn plan(bench: &Workbench, request: &MoveRequest) -> Result<SourceChange, Refusal> {
    let (tree, from) = (bench.tree, request.from.as_str());
    let is_into_folder = tree.lookup_dir(SourceTree::ROOT, &request.to).is_some();
    let to = if is_into_folder { path::join(&request.to, path::split(from).1) } else { request.to.clone() };
    let moves = match tree.lookup(SourceTree::ROOT, from) {
        None => return Err(Refusal::new(from, Reason::Missing)),
        Some(Node::Dir(_)) if path::below(from, &to).is_some() => return Err(Refusal::new(&to, Reason::Exists)),
        Some(Node::Dir(dir)) => {
            let after = |old: String| (old.clone(), path::join(&to, path::below(from, &old).unwrap_or_default()));
            let files =
                tree.every_file(dir).into_iter().filter(|file| !file.contains("__pycache__/")).map(after).collect();
            Moves { from: from.to_owned(), to, files }
        }
        Some(_) => with_twins(tree, from, &to)?,
    };
    require_unbound(bench, &moves)?;
    let change = move_files(bench, &moves)?;
    let fork = try_change(bench.project, &change)?;
    require_same_edges(bench, &moves, &fork)?;
    Ok(change)
}

/// The change that moves one file. It has yet to be tried.
pub fn move_file(bench: &Workbench, from: &str, to: &str) -> Result<SourceChange, Refusal> {
    let moves = with_twins(bench.tree, from, to)?;
    require_unbound(bench, &moves)?;
    move_files(bench, &moves)
}

/// One file, with its stub, its variants for other platforms and its manual mock.
fn with_twins(tree: &SourceTree, from: &str, to: &str) -> Result<Moves, Refusal> {
    if Language::of(from) != Language::of(to) {
        return Err(Refusal::new(to, Reason::WrongFileType));
    }
    let (old_stem, new_stem) = (path::without_extension(from), path::without_extension(to));
    let mut files = BTreeMap::from([(from.to_owned(), to.to_owned())]);
    for twin in traps::twins(tree, from) {
        files.insert(twin.clone(), format!("{new_stem}{}", &twin[old_stem.len()..]));
    }
    let mock = |file: &str| format!("{}/{}", path::join(path::split(file).0, "__mocks__"), path::split(file).1);
    if tree.source(&mock(from)).is_some() {
        files.insert(mock(from), mock(to));
    }
    Ok(Moves { from: from.to_owned(), to: to.to_owned(), files })
}

/// A word by which a file may look for things beside itself, with its offset.
pub fn tied_to_folder(skeleton: &Skeleton) -> Option<(usize, &str)> {
    // What builds an import's path from these is rewritten as that import.
    let is_loose = |&(at, _): &(usize, &str)| {
        !skeleton.is_prose(at) && skeleton.imports.iter().all(|import| !import.range.contains(&at))
    };
    TIED_TO_FOLDER.iter().flat_map(|word| skeleton.text.match_indices(word)).find(is_loose)
}

/// Refuses to overwrite anything, or to move what is found by its path.
fn require_unbound(bench: &Workbench, moves: &Moves) -> Result<(), Refusal> {
    let tree = bench.tree;
    let depth = |path: &str| path.matches('/').count();
    if tree.lookup(SourceTree::ROOT, &moves.to).is_some() {
        return Err(Refusal::new(&moves.to, Reason::Exists));
    }
    for (old, new) in &moves.files {
        if tree.lookup(SourceTree::ROOT, new).is_some() {
            return Err(Refusal::new(new, Reason::Exists));
        }
        let Some(file) = tree.source(old) else { continue };
        // `a.py` may become `a/__init__.py`, and `a.js` may become `a.ts`.
        if path::module_of(old) != path::module_of(new) {
            require_free(bench, file, new)?;
        }
        let keeps_neighbours =
            path::split(old).0 == path::split(new).0 || (moves.is_folder() && depth(old) == depth(new));
        let skeleton = bench.skeleton(file)?;
        if !keeps_neighbours && let Some((at, word)) = tied_to_folder(skeleton) {
            return Err(Refusal::new(old, Reason::TiedToPlace(word.to_owned())).at(bench.place(file, at)));
        }
        let name = path::split(old).1;
        let uses_django = skeleton.items.iter().any(|item| skeleton.specifier(item).starts_with("django."));
        let may_be_found =
            FOUND_BY_NAME.contains(&path::without_extension(name)) || name.starts_with('+') || traps::is_scanned(old);
        let leaves_scanned = traps::is_scanned(old) && !traps::is_scanned(new);
        let is_found = uses_django && (leaves_scanned || matches!(name, "admin.py" | "apps.py"))
            || (may_be_found && bench.importers(file)?.is_empty());
        if *old == moves.from && (is_found || name == "__init__.py") {
            return Err(Refusal::new(old, Reason::Scanned));
        }
        if uses_django
            && let Some(model) = skeleton
                .statements
                .iter()
                .find(|statement| statement.kind == StatementKind::Class && traps::is_model(skeleton, statement))
            && app_of(old) != app_of(new)
        {
            return Err(Refusal::new(&model.defines.join(""), Reason::Model).at(bench.place(file, model.range.start)));
        }
    }
    Ok(())
}

/// The name of the Django app that a file of models is in.
fn app_of(file: &str) -> Option<&str> {
    path::folders_above(file).map(|folder| path::split(folder).1).find(|name| *name != "models")
}

fn move_files<'a>(bench: &'a Workbench<'a>, moves: &Moves) -> Result<SourceChange, Refusal> {
    let mut change = moves.bare(bench.tree);
    let layout = bench.project.fork(&change)?;
    let moved: Vec<FileId> = moves.files.keys().filter_map(|path| bench.tree.source(path)).collect();
    let mut rewriter = Rewriter { bench, layout: &layout.graph, moves, editors: BTreeMap::new() };
    for file in affected(bench, moves)? {
        rewriter.rewrite_imports(file)?;
    }
    if bench.is_precise() {
        let mut renamed = Vec::new();
        for &file in &moved {
            match bench.tree.language(file) {
                Language::Python => renamed.extend(rewriter.python_names(file)?),
                Language::TypeScript => {}
            }
        }
        rewriter.rewrite_strings(&moved)?;
        manifests::follow_in_manifests(bench, moves, &renamed, &mut change)?;
        manifests::follow_in_rules(bench, moves, &mut change)?;
    }
    for (file, editor) in rewriter.editors {
        editor.finish(bench.path(file), &mut change)?;
    }
    Ok(change)
}

/// The files that move, and those that import anything that does.
fn affected(bench: &Workbench, moves: &Moves) -> Result<Vec<FileId>, Refusal> {
    bench.graph.load(bench.files()?);
    let is_moved = |path: &str| moves.files.contains_key(path) || path::below(&moves.from, path).is_some();
    let is_affected = |&file: &FileId| {
        is_moved(bench.path(file))
            || bench.graph.edges(file).iter().any(|edge| bench.graph.target_path(edge).is_some_and(is_moved))
    };
    Ok(bench.files()?.iter().copied().filter(is_affected).collect())
}

/// Python's `from . import a` has an edge to the package only while that is another file, so packages do not count.
fn require_same_edges(bench: &Workbench, moves: &Moves, fork: &Project) -> Result<(), Refusal> {
    let counts = |path: &&str| !path.ends_with("__init__.py") && FileType::of(path).is_some();
    let files: Vec<_> = bench
        .files()?
        .iter()
        .filter_map(|&file| Some((file, fork.tree().source(&moves.after(bench.path(file)))?)))
        .collect();
    fork.graph.load(&files.iter().map(|&(_, now)| now).collect::<Vec<_>>());
    for (file, now) in files {
        let targets: Vec<_> = fork.graph.edges(now).iter().filter_map(|edge| fork.graph.target_path(edge)).collect();
        let old_targets =
            bench.graph.edges(file).iter().filter_map(|edge| Some((edge, bench.graph.target_path(edge)?)));
        let mut expected = Vec::new();
        for (edge, old) in old_targets.filter(|(_, old)| counts(old)) {
            expected.push(moves.after(old));
            if !targets.iter().any(|target| expected.last().is_some_and(|new| new == target)) {
                return Err(Refusal::new(old, Reason::CannotRewrite).at(bench.place_of(file, edge)));
            }
        }
        // The moved file may now hide a module, or fit a glob.
        if let Some(new) = targets.into_iter().filter(counts).find(|target| {
            expected.iter().all(|known| known != target) && moves.files.values().any(|moved| moved == target)
        }) {
            return Err(Refusal::new(new, Reason::NameTaken).at(bench.place(file, 0)));
        }
    }
    Ok(())
}
