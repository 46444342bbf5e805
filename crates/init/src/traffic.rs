//! Counts the imports between would-be layers as the checker would, chains included.

use layerlint_graph::{FileId, Graph};
use rustc_hash::{FxHashMap, FxHashSet};

/// A set of layers is one machine word.
pub const MOST_LAYERS: usize = u64::BITS as usize;

/// `[from][to]` is the number of imports by which one layer reaches another.
pub type Traffic = Vec<Vec<usize>>;

/// Only the imports of the `judged` files count.
pub fn between(graph: &Graph, judged: &FxHashSet<FileId>, layers: &[&[FileId]]) -> Traffic {
    let members = || layers.iter().enumerate().flat_map(|(layer, files)| files.iter().map(move |&file| (file, layer)));
    let targets = |file| graph.edges(file).iter().filter_map(|edge| edge.target.file());
    let layer_of: FxHashMap<FileId, usize> = members().collect();

    // First each file in no layer that a layer leads to, and then the layers that it leads to in turn.
    let mut importers = FxHashMap::<FileId, Vec<FileId>>::default();
    let mut reached = FxHashMap::<FileId, u64>::default();
    let is_between = |file: &FileId| !layer_of.contains_key(file) && judged.contains(file);
    let mut pending: Vec<_> = members().flat_map(|(file, _)| targets(file)).filter(is_between).collect();
    while let Some(file) = pending.pop() {
        if reached.contains_key(&file) {
            continue;
        }
        let direct = targets(file).filter_map(|target| layer_of.get(&target));
        reached.insert(file, direct.fold(0, |set, layer| set | 1 << layer));
        for target in targets(file).filter(is_between) {
            importers.entry(target).or_default().push(file);
            pending.push(target);
        }
    }
    pending.extend(reached.iter().filter(|(_, set)| **set != 0).map(|(file, _)| file));
    while let Some(file) = pending.pop() {
        let set = reached[&file];
        for &importer in importers.get(&file).into_iter().flatten() {
            let known = reached.entry(importer).or_default();
            if *known | set != *known {
                *known |= set;
                pending.push(importer);
            }
        }
    }

    let mut traffic = vec![vec![0; layers.len()]; layers.len()];
    for (file, from) in members() {
        for target in targets(file) {
            match (layer_of.get(&target), reached.get(&target)) {
                (Some(&to), _) => traffic[from][to] += 1,
                (None, Some(set)) => (0..layers.len()).for_each(|to| traffic[from][to] += (set >> to & 1) as usize),
                (None, None) => {}
            }
        }
        traffic[from][from] = 0;
    }
    traffic
}
