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
            Scope::Paths(paths) => Some(paths.iter().map(String::as_str).collect()),
        };
        Self { graph, configs, baseline, options, selection, paths, results: Mutex::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.paths.is_none()
    }

    pub fn has_in_scope(&self, file: &str) -> bool {
        let mut above = std::iter::successors(Some(file), |path| (!path.is_empty()).then(|| path::split(path).0));
        self.paths.as_ref().is_none_or(|paths| above.any(|path| paths.contains(path)))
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
        let (index, _) =
            near.find(|(_, excuse)| excuse.has_reason && excuse.rules.iter().any(|named| named == rule))?;
        self.options
            .trusts_excuse
            .is_none_or(|trusts| trusts(self.graph.tree.path(file), rule, specifier))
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
        outcome.supporting.sort();
        outcome.supporting.dedup();
        outcome.notes.sort();
        outcome.files = self.selection.files.len();
        outcome
    }
}
