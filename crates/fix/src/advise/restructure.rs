//! Advises the changes that go beyond editing an import, in the order in which they are preferred.

use std::collections::BTreeSet;

use layerlint_check::{Finding, Hop};
use layerlint_graph::SourceChange;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::chain::{self, Cost};
use super::one_plan::{self, Plan};
use super::site::{self, Site};
use super::{Adviser, MAX_SITES, by_hand, move_down, move_up, port, test_code, usage};
use crate::trial::try_built;
use crate::{Action, Advice, Instead, Refusal, Remedy, Usage};

type Hops<'a> = Vec<(&'a Finding, &'a Hop)>;

/// A site that no command mends, with what blocks a move.
struct Blocked<'s, 'a> {
    site: &'s Site<'a>,
    refusal: Option<Refusal>,
}

/// A finding keeps the first remedy that it is given.
pub fn advise<'a>(adviser: &Adviser<'a>, findings: &[&'a Finding], advice: &mut Advice) {
    let group = |hops| Site::group(adviser.bench.graph, hops, MAX_SITES);
    let needs_importers = |finding: &&&Finding| finding.is_in_test || finding.is_indirect();
    if findings.iter().filter(needs_importers).count() > 1
        && advice.edited.is_empty()
        && adviser.bench.index_importers().is_err()
    {
        return;
    }
    let in_demos = findings.iter().filter(|finding| finding.own_fix.is_none() && advice.blamed(finding).is_none());
    for site in
        group(in_demos.filter_map(|&finding| Some((finding, chain::in_demo(adviser.bench, finding)?))).collect())
    {
        site.advise(site.remedy(Vec::new(), Action::plain(Instead::MoveDemo)), advice);
    }
    let (of_product, of_tests) = causes(adviser, findings, advice);
    let (sites, of_tests) = (group(of_product), group(of_tests));
    let sites: Vec<_> = sites.iter().collect();
    let sites = without_port(adviser, &sites, advice);
    let of_tests = without_port(adviser, &of_tests.iter().collect::<Vec<_>>(), advice);
    let for_test = |site: &&Site<'a>| site.remedy(site.shown_names(adviser.bench), test_code::advise(adviser, site));
    for (site, remedy) in of_tests.iter().zip(of_tests.par_iter().map(for_test).collect::<Vec<_>>()) {
        site.advise(remedy, advice);
    }

    // One import less does nothing for the chains through a file that has many more of the kind.
    let is_one_of_many = |site: &&Site<'a>| advice.edited.is_empty() && chain::is_one_of_many(adviser, site);
    let (of_many, sites): (Vec<_>, Vec<_>) = sites.into_iter().partition(is_one_of_many);
    let mut ends = moved_down(adviser, &sites, advice);
    ends.extend(of_many.into_iter().map(|site| Blocked { site, refusal: None }));
    let is_entitled = |end: &Blocked<'_, 'a>| advice.edited.is_empty() && chain::is_entitled(adviser, end.site);
    let (entitled, others): (Vec<_>, Vec<_>) = ends.into_par_iter().partition(is_entitled);
    let others = moved_up(adviser, others, advice);
    let mut by_hand = weighed(adviser, &entitled, true);
    by_hand.extend(weighed(adviser, &others, false));

    // A chain can be cut earlier too, where a file may want only a helper of the one that leads on.
    let (mut earlier, mut worth_weighing) = (Vec::new(), FxHashSet::default());
    let going_up: FxHashSet<_> =
        by_hand.iter().filter(|plan| plan.ascent().is_some()).map(|plan| plan.site.path()).collect();
    for (index, end) in by_hand.iter().enumerate().filter(|(_, end)| end.cost > Cost::Slight) {
        for finding in chain::chains(end.site).filter(|finding| advice.blamed(finding).is_none()) {
            let length = if index < entitled.len() { finding.chain.len() - 1 } else { 1 };
            earlier.extend(finding.chain[..length].iter().map(|hop| (finding, hop)));
            if end.cost >= Cost::Redesign
                || (end.is_port() && chain::enters_barrel(finding))
                || going_up.contains(finding.path.as_str())
            {
                worth_weighing.insert(&finding.chain[0]);
            }
        }
    }
    let earlier = group(earlier);
    let mut starts = moved_down(adviser, &earlier.iter().collect::<Vec<_>>(), advice);
    starts.retain(|start| worth_weighing.contains(start.site.hop));
    let starts = moved_up(adviser, starts, advice);
    by_hand.extend(weighed(adviser, &starts, false));

    one_plan::share_moves_up(adviser, &mut by_hand);
    by_hand.sort_by_key(|plan| plan.cost);
    for Plan { site, remedy, .. } in by_hand {
        site.advise(remedy, advice);
    }
}

/// The import to change for each finding: those of product code, and those that only a test is to blame for.
fn causes<'a>(adviser: &Adviser<'a>, findings: &[&'a Finding], advice: &Advice) -> (Hops<'a>, Hops<'a>) {
    let shipped = test_code::shipped(adviser, findings);
    let (mut of_product, mut of_tests) = (Vec::new(), Vec::new());
    for &finding in findings.iter().filter(|finding| advice.of(finding).is_none()) {
        let hop = advice.blamed(finding).unwrap_or(site::cause(finding));
        let is_test = finding.is_in_test && !shipped.contains(finding.path.as_str());
        if !is_test || test_code::shares_chain_with_product(adviser, finding) {
            of_product.push((finding, hop));
        } else {
            // A file outside the order is entitled to its import, so the test's own is at fault.
            let is_own = adviser.rules.layer_of(finding, &hop.path).is_none();
            of_tests.push((finding, if is_own { &finding.chain[0] } else { hop }));
        }
    }
    (of_product, of_tests)
}

/// Advises the ports that there are, and returns the other sites.
fn without_port<'s, 'a>(adviser: &Adviser<'a>, sites: &[&'s Site<'a>], advice: &mut Advice) -> Vec<&'s Site<'a>> {
    let ports: Vec<_> = sites.par_iter().map(|site| port::advise(adviser, site)).collect();
    let mut open = Vec::new();
    for (&site, port) in sites.iter().zip(ports) {
        match port {
            Some(remedy) => site.advise(remedy, advice),
            None => open.push(site),
        }
    }
    open
}

/// Advises the moves down that hold, and returns the other sites.
fn moved_down<'s, 'a>(adviser: &Adviser<'a>, sites: &[&'s Site<'a>], advice: &mut Advice) -> Vec<Blocked<'s, 'a>> {
    let mut blocked = Vec::new();
    for (&site, result) in sites.iter().zip(move_down::advise(adviser, sites)) {
        match result {
            Ok(remedy) => site.advise(remedy, advice),
            Err(refusal) => {
                if let Some(refusal) = &refusal {
                    site.pass_over("moving the definition", refusal);
                }
                blocked.push(Blocked { site, refusal });
            }
        }
    }
    blocked
}

/// The same for moves up.
fn moved_up<'s, 'a>(adviser: &Adviser<'a>, blocked: Vec<Blocked<'s, 'a>>, advice: &mut Advice) -> Vec<Blocked<'s, 'a>> {
    let sites: Vec<_> = blocked.iter().map(|blocked| blocked.site).collect();
    let mut rest = Vec::new();
    for (blocked, remedy) in blocked.into_iter().zip(move_up::advise(adviser, &sites)) {
        match remedy {
            Some(remedy) => blocked.site.advise(remedy, advice),
            None => rest.push(blocked),
        }
    }
    rest
}

/// The change by hand for each site, with its cost.
fn weighed<'s, 'a>(adviser: &Adviser<'a>, blocked: &[Blocked<'s, 'a>], is_entitled: bool) -> Vec<Plan<'s, 'a>> {
    let usages: Vec<_> = blocked.par_iter().map(|blocked| usage::usage(adviser.bench, blocked.site)).collect();
    let mut running = FxHashSet::default();
    for (blocked, usage) in blocked.iter().zip(&usages).filter(|(_, usage)| !usage.is_only_types) {
        running.extend(usage.users.iter().map(|user| (blocked.site.file, &user.name)));
    }
    let plan = |(Blocked { site, refusal }, usage): (&Blocked<'s, 'a>, &Usage)| {
        let runs_too = usage.users.iter().all(|user| running.contains(&(site.file, &user.name)));
        by_hand::advise(adviser, site, usage, refusal.clone(), runs_too)
    };
    let mut remedies: Vec<_> = blocked.par_iter().zip(&usages).map(plan).collect();
    drop_forbidden_homes(adviser, &mut remedies);
    let weigh = |(blocked, remedy): (&Blocked<'s, 'a>, Remedy)| {
        let cost = chain::cost(adviser, blocked.site, &remedy, is_entitled);
        Plan { site: blocked.site, remedy, cost }
    };
    blocked.iter().zip(remedies).map(weigh).collect()
}

/// A change by hand cannot be tried, but the files that it would add can: a layout rule may not allow them.
fn drop_forbidden_homes(adviser: &Adviser, remedies: &mut [Remedy]) {
    let bench = adviser.bench;
    let mut homes = BTreeSet::new();
    for remedy in remedies.iter() {
        if let Action::Blocked { instead: Some(instead), .. } = &remedy.action {
            homes
                .extend(instead.homes().into_iter().filter(|home| bench.tree.source(home).is_none()).map(String::from));
        }
    }
    let add = |home: &String| {
        let mut change = SourceChange::default();
        change.write(home, String::new());
        Ok(change)
    };
    let mut results = try_built(bench.project, homes.iter().map(add).collect()).into_iter();
    homes.retain(|_| results.next().is_some_and(|result| result.is_err()));
    for remedy in remedies {
        if let Action::Blocked { instead, usage, .. } = &mut remedy.action
            && instead.as_ref().is_some_and(|instead| instead.homes().into_iter().any(|home| homes.contains(home)))
        {
            *instead = (!usage.is_only_types).then_some(Instead::Stay { dependent: None });
        }
    }
}
