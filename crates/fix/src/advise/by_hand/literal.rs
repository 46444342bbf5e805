//! Some constants say which package they are in, as the `DOMAIN` of each plug-in does. They are copied, not moved.

use layerlint_graph::{FileId, Node, path};
use layerlint_syntax::skeleton::StatementKind;

use crate::Literal;
use crate::workbench::Workbench;

/// So many packages beside it show whether there is a convention.
const MAX_LOOKED_AT: usize = 8;
const MIN_ALIKE: usize = 2;

/// A constant that holds its folder's name, and that the same file of the folders beside it defines too.
pub fn by_convention(bench: &Workbench, home: FileId, name: &str) -> Option<Literal> {
    let (tree, skeleton) = (bench.tree, bench.skeleton(home).ok()?);
    let [index] = skeleton.defining(name)[..] else { return None };
    let value = skeleton.code(index).split_once('=')?.1.trim().trim_end_matches(';');
    if skeleton.statements[index].kind != StatementKind::Variable || !is_string(value) {
        return None;
    }
    let own = tree.dir_of(home);
    if value[1..value.len() - 1] != *tree.dir_name(own) {
        return None;
    }
    let file_name = path::split(bench.path(home)).1;
    let twins = tree.entries(tree.parent(own)?).filter_map(|(_, node)| match node {
        Node::Dir(dir) if dir != own => tree.source(&path::join(tree.dir_path(dir), file_name)),
        _ => None,
    });
    let alike = twins.take(MAX_LOOKED_AT).filter(|&twin| bench.graph.name_table(twin).exports(name).next().is_some());
    (alike.count() >= MIN_ALIKE).then(|| Literal { name: name.to_owned(), value: value.to_owned() })
}

pub fn is_string(value: &str) -> bool {
    ['"', '\'']
        .iter()
        .any(|&quote| value.starts_with(quote) && value.ends_with(quote) && value.matches(quote).count() == 2)
}
