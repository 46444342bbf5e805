//! Works out from the command line which tree is meant, and which part of it.

use std::path::{Path, PathBuf};

use layerlint_graph::{Graph, Overlay, SourceTree, path};
use layerlint_rules::{Configs, Error, Root, Scope, find_root};

use crate::progress;

pub struct Project {
    pub root: Root,
    /// The root-relative places asked about.
    paths: Vec<String>,
    /// The way from the user's folder to the root.
    way_to_root: String,
    /// The user's folder, if it is below the root.
    current: Option<String>,
}

/// A tree with its configs and graph.
pub struct View {
    pub graph: &'static Graph<'static>,
    pub configs: &'static Configs,
}

impl Project {
    /// `unsaved` is a file that need not exist.
    pub fn find(paths: &[PathBuf], unsaved: Option<&Path>, config: Option<&Path>) -> Result<Self, Error> {
        let current =
            dunce::canonicalize(".").map_err(|error| Error::new(format!("cannot find the current folder: {error}")))?;
        if let Some(missing) = paths.iter().find(|path| path.symlink_metadata().is_err()) {
            return Err(Error::new(format!("there is no file or folder {}", missing.display())));
        }
        let given = unsaved.into_iter().chain(paths.iter().map(PathBuf::as_path));
        let mut places: Vec<_> = given.map(|path| real_path(&current.join(path))).collect();
        let root = match config {
            Some(config) => Root::named(config)?,
            None if places.is_empty() => find_root(std::slice::from_ref(&current), &current),
            None => find_root(&places, &current),
        };
        if places.is_empty() {
            places.push(root.nearest.clone());
        }
        let relative = |place: &PathBuf| {
            let outside =
                || Error::new(format!("{} is outside the config's root, {}", place.display(), root.path.display()));
            root.relative(place).or_else(|| root.path.starts_with(place).then(String::new)).ok_or_else(outside)
        };
        let paths = places.iter().map(relative).collect::<Result<_, _>>()?;
        let way_to_root = pathdiff::diff_paths(&root.path, &current)
            .map_or_else(|| root.path.display().to_string(), |way| path::from_os(&way));
        Ok(Self { current: root.relative(&current), root, paths, way_to_root })
    }

    /// The first place asked about.
    pub fn first_path(&self) -> &str {
        &self.paths[0]
    }

    pub fn scope(&self, tree: &SourceTree) -> Scope {
        let real: Vec<_> = self.paths.iter().filter_map(|path| tree.place(SourceTree::ROOT, path)).collect();
        if real.iter().any(String::is_empty) { Scope::Whole } else { Scope::Paths(real) }
    }

    /// The view is never freed: the process ends sooner without doing so.
    pub fn view(&self, overlay: Overlay, may_cache: bool) -> View {
        let tree = Box::leak(Box::new(SourceTree::open(&self.root.path, overlay)));
        let configs = &*Box::leak(Box::new(Configs::new(&self.root)));
        let graph = Graph::new(tree, configs).with_cache(may_cache).with_progress(&progress::FILES_READ);
        View { graph: Box::leak(Box::new(graph)), configs }
    }

    /// A root-relative path as seen from the user's folder.
    pub fn locate(&self, path: &str) -> String {
        match self.current.as_ref().and_then(|current| path::below(current, path)) {
            Some(below) if !below.is_empty() => below.to_owned(),
            _ => path::join(&self.way_to_root, path),
        }
    }
}

/// Follows links in the part of the path that exists. A last link to a file is left to the tree,
/// since it may lead out of the project that it belongs to.
fn real_path(path: &Path) -> PathBuf {
    let is_file_link = path.is_symlink() && !path.is_dir();
    let resolved = path.ancestors().skip(usize::from(is_file_link)).find_map(|known| {
        let (real, rest) =
            (dunce::canonicalize(known).ok()?, path::normalize(&path::from_os(path.strip_prefix(known).ok()?)));
        Some(rest.split_terminator('/').fold(real, |mut real, name| {
            if name == ".." {
                _ = real.pop()
            } else {
                real.push(name)
            }
            real
        }))
    });
    resolved.unwrap_or_else(|| path.to_owned())
}
