//! Turns an import or chain that breaks a rule into a finding.

use std::sync::Arc;

use layerlint_graph::{Edge, FileId, Graph, path};
use layerlint_syntax::Language;

use super::{Boundaries, Instance, Zone};
use crate::rule::Fill;
use crate::wording::quoted_list;
use crate::{Entry, EntryKind, Finding, Hop, Order};

pub struct Breach<'a> {
    instance: &'a Instance<'a>,
    pub from: Zone,
    pub to: Zone,
    /// Each import on the way; one if it is direct.
    pub hops: Vec<(FileId, &'a Edge)>,
    /// The file that is restricted.
    pub path: &'a str,
    /// The path or package that the last import names.
    pub target: &'a str,
    pub is_package: bool,
    /// Tells it from other findings of the same import.
    detail: String,
    /// What the last import takes by name.
    names: Vec<&'a str>,
}

/// What a rule says about a breach.
pub struct Wording {
    pub message: String,
    /// Used where the rule has no `fix` of its own.
    pub repair: String,
    pub from_layer: String,
    pub to_layer: String,
    pub order: Option<Arc<Order>>,
}

pub fn target<'a>(graph: &'a Graph, file: FileId, edge: &'a Edge, is_package: bool) -> &'a str {
    graph.target_path(edge).filter(|_| !is_package).unwrap_or_else(|| graph.specifier(file, edge))
}

impl<'a> Breach<'a> {
    pub fn new(
        instance: &'a Instance<'a>,
        from: Zone,
        to: Zone,
        is_package: bool,
        hops: Vec<(FileId, &'a Edge)>,
    ) -> Self {
        let graph = instance.graph();
        let (file, edge) = *hops.last().expect("a breach has an import");
        // A submodule is the target itself, not something taken from it.
        let mut names = if edge.submodule.is_some() && !is_package { Vec::new() } else { graph.names(file, edge) };
        names.retain(|name| *name != "*" && (*name != "default" || graph.tree.language(file) == Language::Python));
        let (path, target) = (graph.tree.path(hops[0].0), target(graph, file, edge, is_package));
        Self { instance, from, to, hops, path, target, is_package, detail: String::new(), names }
    }

    /// For a rule that has no zones.
    pub fn direct(instance: &'a Instance<'a>, file: FileId, edge: &'a Edge, is_package: bool) -> Self {
        Self::new(instance, 0, 0, is_package, vec![(file, edge)])
    }

    pub fn about(self, detail: String) -> Self {
        Self { detail, ..self }
    }

    pub fn report(&self, wording: Wording) {
        self.instance.run.report(self.worded(self.direct_identity(), wording));
    }

    fn direct_identity(&self) -> Entry {
        let (target, detail) = if self.is_package { ("", self.target) } else { (self.target, self.detail.as_str()) };
        self.instance.entry(EntryKind::Import, self.path, target, detail)
    }

    /// The value of `{names}`: the module's own name if nothing is taken by name.
    pub fn names_for_template(&self) -> String {
        if self.names.is_empty() {
            crate::debt::stem_of(path::split(self.target).1).to_owned()
        } else {
            self.names.join(", ")
        }
    }

    pub fn verb(&self) -> &'static str {
        if self.hops.len() == 1 { "imports" } else { "reaches" }
    }

    /// `` `a` and `b` (x.py) ``, or `the part of x.py that is used`.
    pub fn names_or_part(&self) -> String {
        let target = if self.is_package { format!("`{}`", self.target) } else { self.target.to_owned() };
        match self.names[..] {
            [] if self.is_package => target,
            [] => format!("the part of {target} that is used"),
            _ => format!("{} from {target}", quoted_list(&self.names, "and")),
        }
    }

    pub fn pronoun(&self) -> &'static str {
        if self.names.len() > 1 { "them" } else { "it" }
    }

    pub fn identity(&self, rule: &dyn Boundaries) -> Entry {
        match self.hops[..] {
            [_, (imported, _), ..] => self.instance.entry(
                EntryKind::Chain,
                self.path,
                self.instance.tree().path(imported),
                rule.label(self.to),
            ),
            _ => self.direct_identity(),
        }
    }

    pub fn finding(&self, rule: &dyn Boundaries) -> Finding {
        self.worded(self.identity(rule), rule.word(self))
    }

    fn worded(&self, identity: Entry, wording: Wording) -> Finding {
        let (instance, graph) = (self.instance, self.instance.graph());
        let hop = |&(file, edge): &(FileId, &Edge)| Hop {
            path: graph.tree.path(file).to_owned(),
            line: graph.import(file, edge).span.start.line,
        };
        let chain: Vec<Hop> = self.hops.iter().map(hop).collect();
        let Wording { mut message, repair, from_layer, to_layer, order } = wording;

        let has_own_fix = instance.rule.fix.is_some();
        let taken = if self.names.is_empty() { self.target.to_owned() } else { self.names_or_part() };
        let advice = match &chain[..] {
            [first, second, ..] => {
                message = format!("{message}, through {}", second.path);
                let last = chain.last().unwrap_or(second);
                let cut = format!(
                    "Cut the chain: drop the import of {} at {}:{}, or that of {taken} at {}:{}.",
                    second.path, first.path, first.line, last.path, last.line
                );
                if has_own_fix { cut } else { format!("{cut} {repair}") }
            }
            _ if has_own_fix => format!("Then drop the import of {taken}."),
            _ => repair,
        };
        let names = self.names_for_template();
        let fill =
            Fill { file: self.path, target: self.target, names: &names, from_layer: &from_layer, to_layer: &to_layer };
        let span = graph.import(self.hops[0].0, self.hops[0].1).span;
        let finding = instance.finding(identity, span, message, &fill, &advice);
        Finding { target: Some(self.target.to_owned()), order, chain, ..finding }
    }
}
