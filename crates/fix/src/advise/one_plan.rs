//! Code that goes up takes all its imports along. So the other imports that it makes need no plan of their own.

use std::cmp::Reverse;

use layerlint_check::ProposedImport;
use rustc_hash::FxHashMap;

use super::Adviser;
use super::by_hand::ascent::MAX_TOGETHER;
use super::chain::Cost;
use super::dependents::MAX_USERS;
use super::site::{self, Site};
use crate::{Action, Ascent, Instead, Remedy, Usage};

/// A site, and the change by hand that was chosen for it alone.
pub struct Plan<'s, 'a> {
    pub site: &'s Site<'a>,
    pub remedy: Remedy,
    pub cost: Cost,
}

impl Plan<'_, '_> {
    pub fn is_port(&self) -> bool {
        matches!(self.remedy.action, Action::Blocked { instead: Some(Instead::Hook(_)), .. })
    }

    pub fn ascent(&self) -> Option<&Ascent> {
        match &self.remedy.action {
            Action::Blocked { instead: Some(Instead::MoveUp(ascent)), .. } if self.cost < Cost::Unfair => Some(ascent),
            _ => None,
        }
    }
}

/// Gives each site the largest move up that takes along all the code which uses its import.
pub fn share_moves_up(adviser: &Adviser, plans: &mut [Plan]) {
    let mut by_file = FxHashMap::<_, Vec<_>>::default();
    for plan in plans.iter() {
        if let Some(ascent) = plan.ascent() {
            let layer = plan.site.layer_of_target(adviser);
            by_file.entry((plan.site.file, &plan.site.finding().rule)).or_default().push((
                ascent.clone(),
                layer,
                plan.cost,
            ));
        }
    }
    for moves in by_file.values_mut() {
        moves.sort_by_key(|(ascent, ..)| Reverse((ascent.is_whole_file, ascent.names.len())));
    }
    for plan in plans {
        let (usage, refusal, is_deeper) = match &plan.remedy.action {
            Action::Blocked { usage, refusal, is_deeper, .. } => (usage, refusal.clone(), *is_deeper),
            Action::Invert { usage, .. } => (usage, None, false),
            _ => continue,
        };
        let import = ProposedImport::of(adviser.bench.graph, plan.site.file, plan.site.edge);
        let mut moves = by_file.get(&(plan.site.file, &plan.site.finding().rule)).into_iter().flatten();
        // A chain may lead higher still from there, but that is then another finding.
        let is_chain = site::cause(plan.site.finding()) != plan.site.hop;
        let is_small = matches!(plan.remedy.action, Action::Invert { .. })
            || plan.ascent().is_some_and(|own| own.names.len() <= MAX_USERS && own.followers.is_empty());
        let fitting = moves.find(|(ascent, ..)| {
            !(is_small && ascent.names.len() > MAX_TOGETHER && !ascent.is_whole_file)
                && takes_along(ascent, usage)
                && ((is_chain && ascent.is_whole_file) || adviser.rules.permits(&ascent.to, import))
        });
        if let Some((ascent, layer, cost)) = fitting.cloned() {
            let instead = Some(Instead::MoveUp(Box::new(ascent)));
            plan.remedy.action = Action::Blocked { refusal, is_deeper, usage: usage.clone(), instead, layer };
            plan.cost = plan.cost.min(cost);
        }
    }
}

fn takes_along(ascent: &Ascent, usage: &Usage) -> bool {
    ascent.is_whole_file
        || (usage.at_load.is_empty()
            && !usage.users.is_empty()
            && usage.users.iter().all(|user| ascent.names.contains(&user.name)))
}
