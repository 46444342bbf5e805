//! The one checker.

mod breach;
mod built_in;
mod chains;
mod instance;
mod reach;
mod run;
mod selection;
mod unused;

use layerlint_graph::Graph;
use rayon::prelude::*;

use crate::{Configs, Debt, Entry, Error, Finding, Severity};
pub(crate) use breach::{Breach, Wording};
pub(crate) use instance::Instance;
pub(crate) use reach::{Boundaries, Zone, reach};
use run::Run;
pub use selection::Selection;

pub enum Scope {
    Whole,
    /// The findings that lie in these root-relative files or folders, or have a chain through them.
    Paths(Vec<String>),
}

#[derive(Default)]
pub struct Outcome {
    /// Sorted by place.
    pub findings: Vec<Finding>,
    /// The findings that were known already.
    pub known: Vec<Finding>,
    /// The last imports of the chains of both.
    pub last_hops: Vec<Entry>,
    /// The source files in scope.
    pub files: usize,
    /// What the reader should know besides the findings.
    pub notes: Vec<String>,
}

impl Outcome {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

pub fn check(graph: &Graph, configs: &Configs, scope: &Scope, known: &Debt) -> Result<Outcome, Error> {
    let mut selection = Selection::new(graph.tree, configs, scope)?;
    selection
        .files
        .retain(|&file| configs.around(graph.tree, graph.tree.dir_of(file)).is_ok_and(|around| !around.is_empty()));
    if selection.configs.is_empty() {
        let help = "write a layerlint.toml at the root of the project, or name one with --config";
        return Err(Error::new(format!("no config found in or above {}", graph.tree.root_path().display())).help(help));
    }
    let is_whole = matches!(scope, Scope::Whole);
    let has_rules = |selection: &Selection| selection.configs.iter().any(|config| !config.rules.is_empty());
    if !has_rules(&selection) && !has_rules(&Selection::new(graph.tree, configs, &Scope::Whole)?) {
        return Err(Error::new(format!("{} has no rules, so there is nothing to check", selection.configs[0].path)));
    }
    if is_whole {
        graph.open_cache();
    }
    graph.load(&selection.files);

    let run = Run::new(graph, configs, scope, known, &selection);
    let instances: Vec<_> = selection.configs.iter().flat_map(|config| built_in::instantiate(&run, config)).collect();
    let judges: Vec<_> = instances.iter().map(|instance| (instance, instance.rule.body.bind(instance))).collect();
    if selection.files.len() > 200 {
        judges.par_iter().for_each(|(instance, judge)| judge.judge(instance));
    } else {
        judges.iter().for_each(|(instance, judge)| judge.judge(instance));
    }
    let is_covered = |file| judges.iter().any(|(instance, judge)| instance.reads(file) && judge.covers(instance, file));
    built_in::report_files(&run, &is_covered)?;
    if is_whole {
        unused::report(&run, &instances)?;
    }
    built_in::report_manifests(&run);
    Ok(run.finish())
}
