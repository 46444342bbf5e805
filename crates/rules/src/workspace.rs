//! A tree together with its configs.

use layerlint_graph::{Graph, Overlay, SourceTree};

use crate::{Configs, Root};

pub struct Workspace {
    pub root: Root,
    pub tree: SourceTree,
    pub configs: Configs,
}

impl Workspace {
    pub fn open(root: &Root, overlay: Overlay) -> Self {
        Self { root: root.clone(), tree: SourceTree::open(&root.path, overlay), configs: Configs::new(root) }
    }

    pub fn view(&self) -> View<'_> {
        View { workspace: self, graph: Graph::new(&self.tree, &self.configs) }
    }
}

/// A workspace, and what has been read of it.
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub graph: Graph<'a>,
}

impl<'a> View<'a> {
    pub fn with_cache(self, may_cache: bool) -> Self {
        Self { graph: self.graph.with_cache(may_cache), ..self }
    }

    pub fn tree(&self) -> &'a SourceTree {
        &self.workspace.tree
    }

    pub fn select(&self, scope: &crate::Scope) -> Result<crate::Selection, crate::Error> {
        let select = || crate::Selection::new(self.tree(), self.configs(), scope);
        if matches!(scope, crate::Scope::Whole) { self.graph.while_opening_cache(select) } else { select() }
    }

    pub fn configs(&self) -> &'a Configs {
        &self.workspace.configs
    }
}
