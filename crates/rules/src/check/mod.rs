//! The one checker.

mod breach;
mod built_in;
mod chains;
mod instance;
mod reach;
mod run;
mod selection;
mod unused;

use rayon::prelude::*;

use crate::{Debt, Entry, Error, Finding, Hidden, Kind, Severity, View, baseline};
pub(crate) use breach::{Breach, Wording};
pub(crate) use built_in::folders;
pub(crate) use instance::{Exemption, Instance};
pub(crate) use reach::{Boundaries, Zone, permits, reach};
use run::Run;
pub use selection::Selection;

pub enum Scope {
    Whole,
    /// The findings that lie in these root-relative files or folders, or have a chain through them.
    Paths(Vec<String>),
    /// The same, with those about the folders above, which writing these files may have made.
    Edited(Vec<String>),
}

/// Whether to honour an ignore comment, given its file, its rule and the specifier that it is on.
pub type Trust<'a> = &'a (dyn Fn(&str, &str, &str) -> bool + Sync);

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The findings that were there before a change.
    pub past: Option<&'a Debt>,
    /// The files before a change, for the rules that judge changes.
    pub before: Option<&'a dyn crate::change::Versions>,
    pub only_rule: Option<&'a str>,
    /// The imports in scope are as they were when last judged, so only the rest of the code is.
    pub trusts_imports: bool,
    pub ignores_baseline: bool,
    pub trusts_excuse: Option<Trust<'a>>,
}

#[derive(Default)]
pub struct Outcome {
    /// Sorted by place.
    pub findings: Vec<Finding>,
    pub baselined: Vec<Finding>,
    /// The findings that were there before the change.
    pub inherited: Vec<Finding>,
    /// New findings that the change keeps from being reported.
    pub hidden: Vec<Hidden>,
    /// The last imports of chains, which are recorded beside the findings themselves. In no order, and with repeats.
    pub supporting: Vec<Entry>,
    /// The baseline's entries that are fixed.
    pub stale: Vec<Entry>,
    /// Where former rules were used, why today's could not be.
    pub broken_config: Option<Error>,
    /// Set if the configs have work for hooks only.
    pub lack_of_rules: Option<Error>,
    /// False if no rule is about code.
    pub needs_sources: bool,
    /// The source files in scope.
    pub files: usize,
    /// What the reader should know besides the findings.
    pub notes: Vec<String>,
}

impl Outcome {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().chain(&self.baselined).chain(&self.inherited)
    }
}

pub fn check(view: &View, scope: &Scope, options: Options) -> Result<Outcome, Error> {
    check_selection(view, scope, &view.select(scope)?, options)
}

/// `selection` must be that of the scope.
pub fn check_selection(view: &View, scope: &Scope, selection: &Selection, options: Options) -> Result<Outcome, Error> {
    let (graph, tree) = (&view.graph, view.tree());
    let lack_of_rules = require_rules(view, selection)?;
    let with_baseline = selection.configs.iter().filter(|_| !options.ignores_baseline);
    let baseline = with_baseline.map(|config| config.baseline(tree)).collect::<Result<Vec<_>, _>>()?.concat();
    let is_whole = matches!(scope, Scope::Whole);
    if is_whole {
        graph.open_cache();
    }
    graph.load(&selection.files);

    let run = Run::new(view, scope, selection, &baseline, options);
    let instances: Vec<_> = selection.configs.iter().flat_map(|config| built_in::instantiate(&run, config)).collect();
    let judges: Vec<_> = instances.iter().map(|instance| (instance, instance.rule.body.bind(instance))).collect();
    if selection.files.len() > 200 {
        judges.par_iter().for_each(|(instance, judge)| judge.judge(instance));
    } else {
        judges.iter().for_each(|(instance, judge)| judge.judge(instance));
    }
    let is_covered = |file| judges.iter().any(|(instance, judge)| instance.reads(file) && judge.covers(instance, file));
    if !options.trusts_imports {
        built_in::report_files(&run, &is_covered)?;
    }
    if is_whole {
        unused::report(&run, &instances)?;
    }
    built_in::report_manifests(&run);

    let mut outcome = Outcome { lack_of_rules, ..run.finish() };
    outcome.needs_sources = selection
        .configs
        .iter()
        .flat_map(|config| &config.rules)
        .any(|rule| !matches!(rule.kind, Kind::Layout | Kind::Together));
    if is_whole {
        let is_incomplete = !tree.unreadable().is_empty()
            || outcome.all_findings().any(|finding| finding.kind == Kind::UnmatchedPattern);
        outcome.stale = baseline::stale(&baseline, &outcome, is_incomplete);
    }
    Ok(outcome)
}

/// A rule in one of its folders, ready to be asked questions.
pub(crate) type Bound<'a> = (&'a Instance<'a>, Box<dyn crate::rule::Judge + 'a>);

/// Lends the rules of a selection's configs without judging anything.
pub(crate) fn with_judges<T>(view: &View, selection: &Selection, work: impl FnOnce(&[Bound]) -> T) -> T {
    let mut run = Run::new(view, &Scope::Whole, selection, &[], Options::default());
    run.is_only_asking = true;
    let instances: Vec<_> = selection.configs.iter().flat_map(|config| built_in::instantiate(&run, config)).collect();
    work(&instances.iter().map(|instance| (instance, instance.rule.body.bind(instance))).collect::<Vec<_>>())
}

/// A config that only guards files or runs commands is of use to hooks, so that is given as a flaw
/// rather than as a failure.
pub(crate) fn require_rules(view: &View, selection: &Selection) -> Result<Option<Error>, Error> {
    let Some(first) = selection.configs.first() else {
        let help = "write a layerlint.toml at the root of the project, or name one with --config";
        return Err(Error::new(format!("no config found in or above {}", view.tree().root_path().display())).help(help));
    };
    let has_rules = |selection: &Selection| selection.configs.iter().any(|config| !config.rules.is_empty());
    if !has_rules(selection) && !has_rules(&Selection::new(view.tree(), view.configs(), &Scope::Whole)?) {
        let error = Error::new(format!("{} has no rules, so there is nothing to check", first.path));
        return if selection.configs.iter().any(|config| config.hook_settings.has_work()) {
            Ok(Some(error))
        } else {
            Err(error)
        };
    }
    Ok(None)
}
