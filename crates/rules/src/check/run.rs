//! What one check shares between its rules: the scope, and the results so far.

use std::sync::{Mutex, MutexGuard};

use layerlint_graph::{FileId, Graph, path};
use rustc_hash::FxHashSet;

use super::{Options, Outcome, Scope, Selection};
use crate::{Configs, Entry, Finding, View};

pub struct Run<'a> {
    pub graph: &'a Graph<'a>,
    pub configs: &'a Configs,
    baseline: FxHashSet<&'a Entry>,
    pub options: Options<'a>,
    pub selection: &'a Selection,
    /// `None` for a whole run.
    paths: Option<FxHashSet<&'a str>>,
    /// The folders that hold those paths.
    above: FxHashSet<&'a str>,
    includes_above: bool,
    /// The rules are only being asked questions.
    pub is_only_asking: bool,
    results: Mutex<Results>,
}

#[derive(Default)]
pub struct Results {
    pub outcome: Outcome,
    /// The file and index of each ignore comment that did something, with the rule that it named.
    pub used_excuses: FxHashSet<(FileId, usize, String)>,
}

impl<'a> Run<'a> {
    pub fn new(
        view: &'a View<'a>,
        scope: &'a Scope,
        selection: &'a Selection,
        baseline: &'a [Entry],
        options: Options<'a>,
    ) -> Self {
        let (graph, configs, baseline) = (&view.graph, view.configs(), baseline.iter().collect());
        let paths = match scope {
            Scope::Whole => None,
            Scope::Paths(paths) | Scope::Edited(paths) => {
                Some(paths.iter().map(String::as_str).collect::<FxHashSet<_>>())
            }
        };
        let above = paths.iter().flatten().flat_map(|path| path::folders_above(path)).collect();
        let includes_above = matches!(scope, Scope::Edited(_));
        Self {
            graph,
            configs,
            baseline,
            options,
            selection,
            paths,
            above,
            includes_above,
            is_only_asking: false,
            results: Mutex::default(),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.paths.is_none()
    }

    pub fn has_in_scope(&self, file: &str) -> bool {
        self.paths
            .as_ref()
            .is_none_or(|paths| paths.contains(file) || path::folders_above(file).any(|folder| paths.contains(folder)))
    }

    /// Whether a finding about this folder itself is wanted.
    pub fn has_folder_in_scope(&self, folder: &str) -> bool {
        self.has_in_scope(folder) || (self.includes_above && self.above.contains(folder))
    }

    pub fn leads_to_scope(&self, folder: &str) -> bool {
        self.has_in_scope(folder) || self.above.contains(folder)
    }

    pub fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().expect("no holder panics")
    }

    pub fn has_debt(&self) -> bool {
        !self.baseline.is_empty() || self.options.past.is_some()
    }

    /// Whether the baseline or the past has this entry.
    pub fn knows(&self, entry: &Entry) -> bool {
        self.baseline.contains(entry) || self.options.past.is_some_and(|past| past.contains(entry))
    }

    pub fn report(&self, finding: Finding) {
        let is_known = self.knows(&finding.identity);
        self.report_as(finding, is_known);
    }

    pub fn report_as(&self, finding: Finding, is_known: bool) {
        let is_baselined = self.baseline.contains(&finding.identity);
        let outcome = &mut self.results().outcome;
        match (is_known, is_baselined) {
            (false, _) => outcome.findings.push(finding),
            (true, true) => outcome.baselined.push(finding),
            (true, false) => outcome.inherited.push(finding),
        }
    }

    /// The index of the ignore comment that excuses these lines from the rule.
    pub fn excuse(&self, file: FileId, lines: layerlint_syntax::Span, specifier: &str, rule: &str) -> Option<usize> {
        let excuses = &self.graph.facts(file).excuses;
        let first = excuses.partition_point(|excuse| excuse.line < lines.start.line);
        let mut near = excuses.iter().enumerate().skip(first).take_while(|(_, excuse)| excuse.line <= lines.end.line);
        let (index, excuse) =
            near.find(|(_, excuse)| excuse.has_reason && excuse.rules.iter().any(|named| named == rule))?;
        let subject = || {
            if specifier.is_empty() {
                crate::change::unplaced_excuse(self.graph.facts(file), excuse)
            } else {
                specifier.to_owned()
            }
        };
        self.options
            .trusts_excuse
            .is_none_or(|trusts| trusts(self.graph.tree.path(file), rule, &subject()))
            .then_some(index)
    }

    pub fn use_excuse(&self, file: FileId, index: usize, rule: &str) {
        self.results().used_excuses.insert((file, index, rule.to_owned()));
    }

    pub fn finish(&self) -> Outcome {
        let mut outcome = std::mem::take(&mut self.results().outcome);
        // Instances of a rule can meet the same import through patterns that start at the root.
        for findings in [&mut outcome.findings, &mut outcome.baselined, &mut outcome.inherited] {
            findings.sort_by(|a, b| a.sort_key().cmp(&b.sort_key()));
            findings.dedup_by(|a, b| a.span == b.span && a.identity == b.identity && a.target == b.target);
        }
        outcome.notes.sort();
        outcome.notes.dedup();
        outcome.files = self.selection.files.len();
        outcome
    }
}
