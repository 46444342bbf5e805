//! What is imported has to stay, so the code that uses it moves up.
//!
//! That depends on who uses that code, which takes a look at the whole project.

use std::collections::BTreeSet;

use layerlint_graph::{Edge, FileId, Graph, SourceChange, path};
use rayon::prelude::*;

use super::by_hand::side::Wanted;
use super::dependents::{MAX_CALLERS, MAX_USERS, product_importers};
use super::move_down::MAX_BYTES;
use super::site::Site;
use super::usage::usage;
use super::{Adviser, chain, homes};
use crate::moves::{Bundle, DefinitionMove, Helpers, is_scanned, layout_with, move_file, publishes, require_free};
use crate::trial::try_built;
use crate::workbench::{Importers, Workbench};
use crate::{Action, MoveRequest, Reason, Refusal, Remedy};

/// A move that has yet to be built and tried.
enum Candidate {
    Definitions(Bundle),
    File,
}

/// The functions and classes that use a site's import, and the imports of those.
struct Callers<'a> {
    names: Vec<String>,
    /// With tests.
    all: Importers<'a>,
    product: Importers<'a>,
}

pub fn advise<'a>(adviser: &Adviser<'a>, sites: &[&Site<'a>]) -> Vec<Option<Remedy>> {
    let bench = adviser.bench;
    // Only a rule that names two sides says where the user may go.
    let is_open = |site: &Site<'a>| {
        site.may_be_got_round() && site.boundary().is_some() && chain::needs_higher_layer(adviser, site)
    };
    let open: Vec<usize> = (0..sites.len()).filter(|&index| is_open(sites[index])).collect();
    let mut remedies = vec![None; sites.len()];
    if open.is_empty() || (open.len() > 1 && bench.index_importers().is_err()) {
        return remedies;
    }
    let moves: Vec<_> = open.par_iter().filter_map(|&index| Some((index, propose(adviser, sites[index])?))).collect();
    let definitions = moves.iter().filter(|(_, (candidate, _))| matches!(candidate, Candidate::Definitions(_)));
    if let Ok(layout) = layout_with(bench.project, definitions.map(|(_, (_, to))| to.as_str())) {
        let built = moves
            .par_iter()
            .map(|(index, (candidate, to))| build(bench, &layout.graph, sites[*index], candidate, to))
            .collect();
        for ((index, (candidate, to)), result) in moves.iter().zip(try_built(bench.project, built)) {
            match result {
                Ok(()) => remedies[*index] = Some(remedy(adviser, sites[*index], candidate, to)),
                Err(refusal) => sites[*index].pass_over(&format!("moving its user to {to}"), &refusal),
            }
        }
    }
    remedies
}

/// `None` if there are too many.
fn callers<'a>(bench: &Workbench<'a>, file: FileId, names: Vec<String>) -> Option<Callers<'a>> {
    let offered: Vec<_> = names.iter().flat_map(|name| bench.offered_as(file, name)).collect();
    let mut all = Vec::new();
    for (importer, edge) in bench.importers(file).ok()? {
        if offered.iter().any(|name| bench.may_take(importer, edge, name)) {
            all.push((importer, edge));
        }
        if all.len() > MAX_CALLERS {
            return None;
        }
    }
    let product = all.iter().copied().filter(|&(importer, _)| !bench.is_test_file(importer)).collect();
    Some(Callers { names, all, product })
}

/// Only an order says what "higher" means. Moving a user out of a forbidden place would take the import along.
fn propose<'a>(adviser: &Adviser<'a>, site: &Site<'a>) -> Option<(Candidate, String)> {
    let (bench, finding) = (adviser.bench, site.finding());
    let target = bench.path(site.target()?);
    let (layer, matcher) = *adviser.rules.layers_from(finding, target).first()?;
    let sits_above = |&(file, _): &(FileId, &Edge)| {
        adviser.rules.layer_of(finding, bench.path(file)).is_some()
            && adviser.rules.all_may_import(&[bench.path(file)], target)
    };
    // It goes to the folder that the target and its callers in that layer have in common.
    let folder = |importers: &Importers| {
        let mut neighbours: Vec<_> =
            importers.iter().map(|&(file, _)| bench.path(file)).filter(|path| matcher.covers(path)).collect();
        neighbours.push(target);
        let common = homes::common_folder(&neighbours);
        // Code that several packages share does not belong in one of them.
        let is_shared = neighbours.iter().any(|path| path::below(path::split(target).0, path).is_none());
        match homes::has_modules(bench.tree, common) {
            true => Some(common.to_owned()),
            false => (!is_shared || neighbours.len() <= MAX_USERS).then(|| path::split(target).0.to_owned()),
        }
    };
    let is_in_layer = |to: &String| adviser.rules.layer_of(finding, to) == Some(layer);

    let importers = product_importers(bench, site.file)?;
    // A file that nothing imports is loaded some other way.
    if !importers.iter().any(sits_above) || is_scanned(site.path()) || publishes(bench, site.file) {
        return None;
    }
    let (skeleton, usage) = (bench.skeleton(site.file).ok()?, usage(bench, site));
    let own = adviser.rules.layers_from(finding, site.path());
    let is_whole_layer = own.first().is_some_and(|(_, own)| own.unit(site.path()) == Some(site.path()));
    let may_move_whole = !path::is_index(site.path()) && !is_whole_layer && importers.iter().all(sits_above);
    let to = path::join(&folder(&importers)?, path::split(site.path()).1);
    let is_free = is_in_layer(&to)
        && bench.tree.source(&to).is_none()
        && require_free(bench, site.file, &to).is_ok()
        && !is_scanned(&to);
    let offers_others = || {
        let defined = skeleton.statements.iter().flat_map(|statement| &statement.defines);
        let mut others = defined.filter(|name| usage.users.iter().all(|user| user.name != **name));
        others.any(|name| importers.iter().any(|&(file, edge)| bench.may_take(file, edge, name)))
    };
    let mut names: Vec<_> = usage.users.iter().map(|user| user.name.clone()).collect();
    names.dedup();
    // Code does not change layers for the sake of one annotation.
    let is_type = |name: &String| Wanted { home: site.file, name: name.clone() }.is_type(bench);
    if usage.is_only_types
        && usage.users.len() == 1
        && !usage.has_guard
        && !usage.is_only_returned
        && !names.iter().all(is_type)
    {
        return None;
    }
    if may_move_whole && is_free && (!usage.at_load.is_empty() || names.len() > MAX_USERS || !offers_others()) {
        return Some((Candidate::File, to));
    }

    if !usage.at_load.is_empty() || names.is_empty() || names.len() > MAX_USERS {
        return None;
    }
    let callers = callers(bench, site.file, names)?;
    if callers.product.is_empty() || !callers.product.iter().all(sits_above) {
        return None;
    }
    let bundle = Bundle::gather(bench, site.file, &callers.names, Helpers::Leave, MAX_BYTES).ok()?;
    let is_public = |name: &String| bench.graph.name_table(site.file).lists(name) || path::is_index(site.path());
    if bundle.names.iter().any(|name| is_public(name) || bundle.is_used_by_rest(bench, name).unwrap_or(true)) {
        return None;
    }
    let users: Vec<_> =
        BTreeSet::from_iter(callers.product.iter().map(|&(file, _)| bench.path(file))).into_iter().collect();
    let files = homes::files(bench, &[folder(&callers.product)?], &bundle, &users).ok()?;
    let to = files.into_iter().find(|to| is_in_layer(to) && adviser.rules.all_may_import(&users, to))?;
    Some((Candidate::Definitions(bundle), to))
}

fn build(
    bench: &Workbench,
    layout: &Graph,
    site: &Site,
    candidate: &Candidate,
    to: &str,
) -> Result<SourceChange, Refusal> {
    match candidate {
        Candidate::File => move_file(bench, site.path(), to),
        Candidate::Definitions(bundle) => {
            let followers = callers(bench, site.file, bundle.names.clone())
                .ok_or_else(|| Refusal::new(site.path(), Reason::Unreadable))?
                .all;
            DefinitionMove {
                bench,
                layout,
                bundle,
                to,
                followers,
                still_offered: BTreeSet::new(),
                may_remove_home: false,
                skips_reexports: false,
            }
            .change()
        }
    }
}

fn remedy(adviser: &Adviser, site: &Site, candidate: &Candidate, to: &str) -> Remedy {
    let layer = adviser.rules.layer_of(site.finding(), to).unwrap_or_default().to_owned();
    let request =
        |names: &[String]| MoveRequest { from: site.path().to_owned(), names: names.to_vec(), to: to.to_owned() };
    let action = match candidate {
        Candidate::File => Action::MoveFile { request: request(&[]), layer },
        Candidate::Definitions(bundle) => Action::MoveUser { request: request(&bundle.names[..bundle.wanted]), layer },
    };
    site.remedy(site.shown_names(adviser.bench), action)
}
