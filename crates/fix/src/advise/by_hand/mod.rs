//! No one command mends this import. Chooses the change that suits how the file uses it, the cheapest first.

pub mod ascent;
pub mod declared;
mod descent;
mod descent_homes;
mod for_types;
mod for_values;
mod hook;
mod interface;
mod landing;
pub mod literal;
mod method;
mod parameter;
mod part;
mod reading;
pub mod side;
pub mod stand_in;

use layerlint_check::Project;
use layerlint_graph::path;
use side::Wanted;

use super::dependents::MAX_USERS;
use super::site::Site;
use super::{Adviser, chain};
use crate::moves::rehearse;
use crate::workbench::Workbench;
use crate::{Action, Descent, Instead, MoveRequest, Reason, Refusal, Remedy, Usage};

/// One import, and what is known of it.
struct Case<'s, 'a> {
    adviser: &'s Adviser<'a>,
    site: &'s Site<'a>,
    usage: &'s Usage,
    /// As the file spells them.
    names: Vec<String>,
    /// Empty if their definitions are not known.
    wanted: Vec<Wanted>,
    /// That of what is imported. Only an order has layers, and so says which side is the higher.
    layer: Option<String>,
    /// What blocks a move.
    refusal: Option<Refusal>,
}

/// `refusal` says what blocks a move. `runs_too` is set if the users of a type also make a forbidden import to run.
pub fn advise<'a>(
    adviser: &Adviser<'a>,
    site: &Site<'a>,
    usage: &Usage,
    refusal: Option<Refusal>,
    runs_too: bool,
) -> Remedy {
    let wanted = side::wanted(adviser, site).unwrap_or_default();
    let names = used_names(adviser.bench, site, &wanted);
    let mut case = Case { adviser, site, usage, names, wanted, layer: site.layer_of_target(adviser), refusal };
    let action = case.choose(runs_too);
    site.remedy(case.names, action)
}

impl Case<'_, '_> {
    fn choose(&mut self, runs_too: bool) -> Action {
        if !self.site.may_be_got_round() {
            return self.blocked(None);
        }
        if self.site.path().ends_with("/__main__.py") && self.site.is_in_order(self.adviser) {
            return self.blocked(Some(Instead::MoveProgram));
        }
        if self.site.hop.is_reexport || self.usage.is_only_listed {
            return self.blocked(Some(Instead::DropReexport));
        }
        if let Some(instead) = chain::bypass(self.adviser, self.site).or_else(|| self.copy()).or_else(|| self.extract())
        {
            return self.blocked(Some(instead));
        }
        let mut descent = self.descent();
        if let Some(interface) = descent.as_ref().and_then(|descent| for_types::in_place_of(self, descent)) {
            return self.blocked(Some(interface));
        }
        match descent.as_ref().map(|descent| self.in_steps(descent)) {
            Some(Ok(Some(steps))) => return steps,
            Some(Err(refusal)) if is_of_outcome(&refusal.reason) => (self.refusal, descent) = (Some(refusal), None),
            Some(Ok(None) | Err(_)) | None => {}
        }
        match descent {
            _ if self.usage.is_only_types => self.blocked(for_types::choose(self, descent, runs_too)),
            Some(descent) if self.is_slight() => self.blocked(Some(Instead::MoveDown(descent))),
            _ => for_values::choose(self),
        }
    }

    fn blocked(&self, instead: Option<Instead>) -> Action {
        let refusal = match &instead {
            // What blocks a move is beside the point where the advice is to move, or to leave the names out of it.
            Some(
                Instead::MoveDown(_)
                | Instead::MoveComponent(_)
                | Instead::MoveContext { .. }
                | Instead::Registry { .. }
                | Instead::Bypass { .. }
                | Instead::MoveProgram
                | Instead::Extract { .. }
                | Instead::Copy(_),
            ) => None,
            // Of several names, the one that needs a hook is the one that matters.
            Some(Instead::Hook(hook)) if self.wanted.len() > 1 => {
                let first = self.wanted.iter().find(|wanted| hook.names.contains(&wanted.name));
                first.and_then(|first| descent::blocker(self.adviser, self.site, first))
            }
            _ => self.refusal.clone(),
        };
        let is_about_definition = |cause: &&Refusal| cause.place.is_some() && !self.wanted.is_empty();
        let cause = refusal.as_ref().filter(is_about_definition);
        let is_deeper = cause.is_some_and(|cause| self.wanted.iter().all(|wanted| wanted.name != cause.subject));
        Action::Blocked { refusal, is_deeper, usage: self.usage.clone(), instead, layer: self.layer.clone() }
    }

    /// What would have to go down with the names. If that cannot be, the cause replaces the one known so far.
    fn descent(&mut self) -> Option<Descent> {
        // Any other cause lies in the imported code itself, or in what moving it would do.
        let may_be_lifted = self.refusal.as_ref().is_none_or(|Refusal { subject, reason, .. }| {
            let is_need = matches!(
                reason,
                Reason::NeedsForbidden { .. } | Reason::Needs(_) | Reason::WholeModule | Reason::TooLarge
            );
            is_need || (!is_of_outcome(reason) && self.wanted.iter().all(|wanted| wanted.name != *subject))
        });
        // A chain goes on through the file's other imports of the module.
        let has_twins = !self.site.is_in_order(self.adviser) && !self.site.twins(self.adviser.bench).is_empty();
        if !may_be_lifted || has_twins || self.wanted.is_empty() || !self.is_into_layer() {
            return None;
        }
        descent::plan(self.adviser, self.site, &self.wanted).map_err(|cause| self.refusal = Some(cause)).ok()
    }

    /// Code in no layer is entitled to what it needs, so it is not taken apart.
    fn is_into_layer(&self) -> bool {
        let is_layered = |wanted: &Wanted| {
            self.adviser.rules.layer_of(self.site.finding(), self.adviser.bench.path(wanted.home)).is_some()
        };
        self.layer.is_some() && self.wanted.iter().all(is_layered)
    }

    /// Whether the definitions are helpers or data models. Longer code is the higher layer's own work, however pure it is.
    fn is_slight(&self) -> bool {
        const MAX_LINES: usize = 60;
        let mut code = self.wanted.iter().filter(|one| !declared::is_data_model(self.adviser.bench, one));
        code.all(|Wanted { home, name }| {
            self.adviser.bench.skeleton(*home).is_ok_and(|skeleton| {
                let is_slight = |index: usize| {
                    let range = &skeleton.statements[index].range;
                    let ends = skeleton.code(index).match_indices('\n');
                    ends.filter(|(at, _)| !skeleton.is_prose(range.start + at)).count() < MAX_LINES
                };
                skeleton.defining(name).into_iter().all(is_slight)
            })
        })
    }

    fn extract(&self) -> Option<Instead> {
        self.layer.as_ref().and_then(|_| part::extract(self))
    }

    fn copy(&self) -> Option<Instead> {
        let copies = self.wanted.iter().map(|one| literal::by_convention(self.adviser.bench, one.home, &one.name));
        copies.collect::<Option<Vec<_>>>().filter(|copies| !copies.is_empty()).map(Instead::Copy)
    }

    /// The same moves as commands, what is needed first, if each holds after the one before.
    fn in_steps(&self, descent: &Descent) -> Result<Option<Action>, Refusal> {
        let bench = self.adviser.bench;
        if descent.leads_on || descent.moves.is_empty() || descent.wrapper.is_some() || !descent.left_out.is_empty() {
            return Ok(None);
        }
        let steps: Vec<_> = descent.moves.iter().rev().cloned().collect();
        let needed = self.adviser.tried.get(steps.clone(), || {
            let result = steps.iter().try_fold(bench.project.clone(), |project, step| rehearse(&project, step));
            let after = result.inspect_err(|refusal| self.site.pass_over("moves in steps", refusal))?;
            Ok(imported_by_new_files(bench, &after, &steps))
        })?;
        // The rehearsal leaves the site's own import as it is, and so does not show a chain through the new files.
        let restricted = self.site.restricted();
        let holds = needed.iter().all(|file| self.adviser.rules.all_may_import(&restricted, file));
        // Nor does it show the chains of other importers, which a file in no layer is open to.
        let is_layered = |file: &str| self.adviser.rules.layer_of(self.site.finding(), file).is_some();
        let may_lead_up = steps.iter().any(|step| !is_layered(&step.to))
            && needed.iter().any(|file| self.adviser.rules.height(self.site.finding(), file) > 1);
        Ok((holds && !may_lead_up).then_some(Action::MoveInSteps { steps }))
    }
}

/// Whether a move was tried, and would do harm however it is made.
fn is_of_outcome(reason: &Reason) -> bool {
    matches!(reason, Reason::Cycle(_) | Reason::FragileLoad | Reason::Breaks(_))
}

/// The old files that the new ones of some moves import.
fn imported_by_new_files(bench: &Workbench, after: &Project, steps: &[MoveRequest]) -> Vec<String> {
    let is_new = |path: &str| bench.tree.source(path).is_none();
    let files = steps.iter().filter(|step| is_new(&step.to)).filter_map(|step| after.tree().source(&step.to));
    let targets = files.flat_map(|file| after.graph.edges(file)).filter_map(|edge| after.graph.target_path(edge));
    targets.filter(|path| !is_new(path)).map(String::from).collect()
}

/// The names as the file spells them. Of a module, those are the members that it reads.
fn used_names(bench: &Workbench, site: &Site, wanted: &[Wanted]) -> Vec<String> {
    let shown = site.shown_names(bench);
    let is_module = site.edge.submodule.is_some() || matches!(bench.graph.names(site.file, site.edge)[..], [] | ["*"]);
    match (&shown[..], site.read_names(bench)) {
        ([module], Some(members)) if is_module && members.len() <= MAX_USERS => match (&members[..], wanted) {
            ([inner], [only])
                if *inner != only.name && path::module_of(bench.path(only.home)).ends_with(inner.as_str()) =>
            {
                vec![format!("{module}.{inner}.{}", only.name)]
            }
            _ => members.iter().map(|member| format!("{module}.{member}")).collect(),
        },
        _ => shown,
    }
}
