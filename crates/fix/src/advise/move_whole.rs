//! A file of like definitions, such as icons, is not taken apart. If all of it is pure, all of it moves down.

use std::collections::BTreeMap;

use layerlint_check::ProposedImport;
use layerlint_graph::{FileId, path};

use super::Adviser;
use super::by_hand::side;
use super::site::Site;
use crate::moves::{Bundle, Helpers, move_file, require_free};
use crate::trial::try_built;
use crate::{Action, MoveRequest, Remedy};

/// So many definitions that share a helper make a family.
const MIN_SHARERS: usize = 5;
const MAX_BYTES: usize = 300_000;

/// `bundles` holds what each site wants. Gives the remedies that hold, each with the index of its site.
pub fn advise(adviser: &Adviser, sites: &[&Site], bundles: &[Option<&Bundle>]) -> Vec<(usize, Remedy)> {
    let bench = adviser.bench;
    let mut by_home = BTreeMap::<FileId, Vec<(usize, &Bundle)>>::new();
    for (site, bundle) in bundles.iter().enumerate() {
        if let Some(bundle) =
            bundle.filter(|bundle| sites[site].target() == Some(bundle.home) && sites[site].is_in_order(adviser))
        {
            by_home.entry(bundle.home).or_default().push((site, bundle));
        }
    }
    let mut moves = Vec::new();
    for (home, wanted) in by_home {
        let users: Vec<_> = wanted.iter().map(|&(site, _)| sites[site].path()).collect();
        if !wanted.iter().any(|(_, bundle)| splits_family(adviser, bundle)) || !may_go_whole(adviser, home, &users) {
            continue;
        }
        let (from, folder) = (bench.path(home), side::shared_folder(adviser, sites[wanted[0].0], &users, false));
        let to = path::join(&folder, path::split(from).1);
        if bench.tree.source(&to).is_none() && require_free(bench, home, &to).is_ok() {
            moves.push((MoveRequest { from: from.to_owned(), names: Vec::new(), to }, wanted));
        }
    }
    let build = |(request, _): &(MoveRequest, _)| move_file(bench, &request.from, &request.to);
    let mut remedies = Vec::new();
    for ((request, wanted), result) in moves.iter().zip(try_built(bench.project, moves.iter().map(build).collect())) {
        for &(index, _) in wanted {
            let site = sites[index];
            match &result {
                Ok(()) => remedies.push((
                    index,
                    site.remedy(site.shown_names(bench), Action::MoveFileDown { request: request.clone() }),
                )),
                Err(refusal) => site.pass_over("moving the whole file", refusal),
            }
        }
    }
    remedies
}

/// Whether the definitions would take along a helper that many others need.
fn splits_family(adviser: &Adviser, bundle: &Bundle) -> bool {
    let Ok(skeleton) = adviser.bench.skeleton(bundle.home) else { return false };
    bundle.names[bundle.wanted..].iter().any(|helper| {
        let mut users: Vec<_> =
            skeleton.mentions(helper).into_iter().filter_map(|at| skeleton.statement_at(at)).collect();
        users.dedup();
        users.iter().filter(|index| !bundle.statements.contains(index)).count() >= MIN_SHARERS
    })
}

fn may_go_whole(adviser: &Adviser, home: FileId, users: &[&str]) -> bool {
    let (bench, Ok(skeleton)) = (adviser.bench, adviser.bench.skeleton(home)) else { return false };
    let is_allowed =
        |edge| users.iter().all(|user| adviser.rules.permits(user, ProposedImport::of(bench.graph, home, edge)));
    let names: Vec<_> = skeleton.statements.iter().flat_map(|statement| &statement.defines).cloned().collect();
    // Nobody asked for the rest of the file, so a secret in it stays.
    !path::is_index(bench.path(home))
        && adviser.rules.only_order_forbids(users, bench.path(home))
        && bench.graph.edges(home).iter().all(is_allowed)
        && skeleton.statements.iter().all(|statement| statement.actions.is_empty())
        && Bundle::gather(bench, home, &names, Helpers::Take, MAX_BYTES)
            .is_ok_and(|all| adviser.purity.require_pure(bench, &all, true).is_ok())
}
