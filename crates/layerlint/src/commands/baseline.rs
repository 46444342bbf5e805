//! `layerlint baseline`.

use clap::Args;
use layerlint_graph::{Overlay, state};
use layerlint_report::{concise, plain};
use layerlint_rules::{
    Entry, Error, Options, Outcome, Scope, Selection, Severity, View, baseline, check_selection, count,
};
use std::collections::HashSet;

use crate::project::Project;
use crate::{Verdict, progress, terminal};

#[derive(Args)]
pub struct Arguments {
    /// Only remove the entries that are fixed; never add any
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    config: super::ConfigFile,
}

impl Arguments {
    pub fn project(&self) -> Result<Project, Error> {
        Project::find(&[], None, self.config.path())
    }
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Verdict, Error> {
    let view = project.view(Overlay::default(), true);
    let selection = view.select(&Scope::Whole)?;
    let outcome = progress::during(|| check_selection(view, &Scope::Whole, &selection, Options::default()))?;
    if outcome.needs_sources {
        project.require_sources(outcome.files)?;
    }
    view.graph.save_cache(true);
    terminal::print(&write(project, view, &selection, &outcome, arguments.prune)?)?;

    let mut remaining = outcome.findings;
    remaining.retain(|finding| !finding.kind.can_be_baselined() && finding.severity == Severity::Error);
    if remaining.is_empty() {
        return Ok(Verdict::Passed);
    }
    terminal::print(&concise::render(&remaining, &|path| project.locate(path)))?;
    terminal::tell(&format!(
        "{} cannot be baselined, since the check is incomplete until that is mended",
        count(remaining.len(), "error")
    ));
    Ok(Verdict::Failed)
}

/// Brings each config's baseline up to date with a whole run, and says what changed.
pub fn write(
    project: &Project,
    view: &View,
    selection: &Selection,
    outcome: &Outcome,
    only_prune: bool,
) -> Result<String, Error> {
    let stale: HashSet<_> = outcome.stale.iter().collect();
    let recordable =
        outcome.findings.iter().filter(|finding| finding.kind.can_be_baselined()).map(|finding| &finding.identity);
    let found: Vec<&Entry> = recordable.chain(&outcome.supporting).filter(|_| !only_prune).collect();
    let mut report = String::new();
    for config in &selection.configs {
        let old = config.baseline(view.tree())?;
        let old: HashSet<_> = old.iter().collect();
        let new: HashSet<_> =
            old.difference(&stale).chain(found.iter().filter(|entry| entry.root == config.root)).copied().collect();
        let (path, shown) = (project.root.path.join(config.baseline_path()), project.locate(&config.baseline_path()));
        if new != old || (!only_prune && !path.exists() && selection.configs.len() == 1) {
            let real = dunce::canonicalize(&path).unwrap_or(path);
            state::write_atomically(&real, baseline::render(new.iter().copied()).as_bytes())
                .map_err(|error| Error::new(format!("cannot write {shown}: {error}")))?;
        }
        let (added, removed) = (new.difference(&old).count(), old.difference(&new).count());
        report += &format!("{}: {} ({added} added, {removed} removed)\n", plain(&shown), count(new.len(), "entry"));
    }
    Ok(report)
}
