//! Proves that each rule can fail, by planting violations in an overlay and checking as usual.

mod plant;

use layerlint_graph::{SourceTree, path};
use rayon::prelude::*;
use serde::Serialize;

use crate::change::Versions;
use crate::check::{Instance, with_judges};
use crate::{Debt, Error, Finding, Kind, Options, Scope, Selection, View, Workspace, check, check_selection};
pub(crate) use plant::{PROBE, Plant, Trial, outsiders, samples, samples_of_each_unit};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Proof {
    Reported,
    Missed,
    /// No fault could be made up.
    Untried,
}

/// What became of one planted fault.
#[derive(Serialize)]
pub struct Verification {
    pub rule: String,
    pub fault: String,
    pub result: Proof,
    pub cause: Option<String>,
}

pub fn verify(view: &View) -> Result<Vec<Verification>, Error> {
    let selection = Selection::new(view.tree(), view.configs(), &Scope::Whole)?;
    let today =
        check_selection(view, &Scope::Whole, &selection, Options { ignores_baseline: true, ..Options::default() })?;
    today.lack_of_rules.clone().map_or(Ok(()), Err)?;
    // A made-up file would make a misspelt pattern match.
    let unmatched =
        today.findings.iter().filter(|finding| finding.kind == Kind::UnmatchedPattern).map(|finding| Verification {
            rule: finding.identity.detail.split(": ").next().unwrap_or_default().to_owned(),
            fault: "its patterns".into(),
            result: Proof::Missed,
            cause: Some(format!("{}. {}", finding.message, finding.fix)),
        });
    let known: Debt = today.entries().cloned().collect();
    let tried: Vec<_> = with_judges(view, &selection, |judges| {
        let trials: Vec<_> = judges
            .iter()
            .flat_map(|(instance, judge)| judge.trials(instance).into_iter().map(move |trial| (instance, trial)))
            .collect();
        trials.par_iter().map(|(instance, trial)| run(view, instance, trial, &known)).collect()
    });
    Ok(unmatched.chain(tried).collect())
}

fn run(view: &View, instance: &Instance, trial: &Trial, known: &Debt) -> Verification {
    let (result, cause) = match (trial.obstacle, trial.plants.first()) {
        (Some(obstacle), _) => (Proof::Untried, Some(obstacle.to_owned())),
        (None, None) => (
            Proof::Missed,
            Some("no file can be on both sides of it: the patterns overlap, or subtract everything".to_owned()),
        ),
        _ if trial.plants.iter().any(|plant| is_reported(view, instance, plant, known)) => (Proof::Reported, None),
        (None, Some(plant)) => (Proof::Missed, Some(diagnose(instance, plant))),
    };
    let place = if instance.rule.within.is_empty() { String::new() } else { format!(" in {}", instance.folder) };
    Verification { rule: instance.rule.name.clone(), fault: format!("{}{place}", trial.label), result, cause }
}

fn is_reported(view: &View, instance: &Instance, plant: &Plant, known: &Debt) -> bool {
    let tree = view.tree();
    let mut overlay = tree.overlay().clone();
    plant.removals.iter().for_each(|path| overlay.remove(path.clone()));
    let saved = |path: &str| tree.read_text(path).unwrap_or_default();
    for (path, _) in &plant.additions {
        let added: String =
            plant.additions.iter().filter(|(other, _)| other == path).map(|(_, text)| text.as_str()).collect();
        overlay.write(path.clone(), (saved(path) + &added).into_bytes());
    }
    let workspace = Workspace::open(&view.workspace.root, overlay);
    let before = Unplanted {
        paths: if instance.rule.kind == Kind::Together { tree.every_file(SourceTree::ROOT) } else { Vec::new() },
        plant,
    };
    let options = Options {
        ignores_baseline: true,
        before: Some(&before),
        only_rule: Some(&instance.rule.name),
        ..Options::default()
    };
    let Ok(outcome) = check(&workspace.view(), &Scope::Edited(vec![plant.path.clone()]), options) else { return false };

    let last_saved_line = saved(&plant.path).lines().count() as u32;
    let is_planted = |finding: &Finding| match &plant.key {
        Some(key) => {
            finding.identity.detail == *key
                && (finding.path == "." || path::below(&finding.path, &plant.path).is_some())
        }
        None if finding.kind == Kind::Acyclic => outcome.supporting.iter().any(|edge| !known.contains(edge)),
        None => {
            finding.path == plant.path && (finding.kind == Kind::Together || finding.span.start.line > last_saved_line)
        }
    };
    outcome.findings.iter().any(|finding| {
        (&finding.rule, &finding.identity.root) == (&instance.rule.name, &instance.config.root) && is_planted(finding)
    })
}

fn diagnose(instance: &Instance, plant: &Plant) -> String {
    let path = &plant.path;
    let planted = match &plant.target {
        Some(target) => format!("an import of {target} in {path}"),
        None => format!("a fault in {path}"),
    };
    let cause = match () {
        () if instance.config.exclude.covers(path) => "`exclude` leaves that file out",
        () if instance.tree().would_leave_out(path) => {
            ".gitignore leaves that file out, or it is in a virtual environment"
        }
        () if instance.skips_file(path) => "`skip` leaves that file out as a test",
        () if instance.may_except(path, plant.target.as_deref()) => "`except` allows it",
        () => "the rule's own patterns overlap so as to allow it",
    };
    format!("{planted} was not reported: {cause}")
}

/// The tree before a fault was planted.
struct Unplanted<'a> {
    paths: Vec<String>,
    plant: &'a Plant,
}

impl Versions for Unplanted<'_> {
    fn paths(&self) -> Vec<&str> {
        self.paths.iter().map(String::as_str).collect()
    }

    fn is_unchanged(&self, _: &SourceTree, path: &str) -> bool {
        path != self.plant.path
    }
}
