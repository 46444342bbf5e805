//! Lists everything that counts under a folder, in parallel.

use rayon::prelude::*;

use super::{DirId, FileId, Node, SourceTree};

/// Both lists are in the order of a depth-first walk by name.
#[derive(Default)]
pub struct Walk {
    pub dirs: Vec<DirId>,
    pub files: Vec<FileId>,
    /// For each folder, the files that are in or below it.
    pub ranges: Vec<std::ops::Range<usize>>,
}

impl SourceTree {
    /// The paths of the files of any type that count in and below a folder.
    pub fn every_file(&self, dir: DirId) -> Vec<String> {
        let files_of = |&dir: &DirId| {
            let files = self
                .entries(dir)
                .filter(move |(name, node)| !matches!(node, Node::Dir(_)) && self.includes_entry(dir, name));
            files.map(move |(name, _)| crate::path::join(self.dir_path(dir), name))
        };
        self.walk(dir, &|_| true).dirs.iter().flat_map(files_of).collect()
    }
    /// Goes into the folders that count and for which `enter` holds.
    pub fn walk(&self, dir: DirId, enter: &(impl Fn(DirId) -> bool + Sync)) -> Walk {
        if !enter(dir) || !self.includes_dir(dir) {
            return Walk::default();
        }
        let mut walk = Walk { dirs: vec![dir], files: Vec::new(), ranges: vec![Default::default()] };
        let mut children = Vec::new();
        for (_, node) in self.entries(dir) {
            match node {
                Node::Dir(child) => children.push(child),
                Node::Source(file) if self.includes(file) => walk.files.push(file),
                _ => {}
            }
        }
        for below in children.par_iter().map(|&child| self.walk(child, enter)).collect::<Vec<_>>() {
            walk.dirs.extend(below.dirs);
            let before = walk.files.len();
            walk.ranges.extend(below.ranges.into_iter().map(|range| range.start + before..range.end + before));
            walk.files.extend(below.files);
        }
        walk.ranges[0].end = walk.files.len();
        walk
    }
}
