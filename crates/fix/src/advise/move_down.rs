//! The import is of constants, types or pure helpers: move them to where both sides may use them.

use std::collections::BTreeSet;
use std::sync::Arc;

use layerlint_check::ProposedImport;
use layerlint_check::violation::{Boundary, Direction};
use layerlint_graph::{Edge, FileId, Origin, Target, path};
use layerlint_syntax::skeleton::StatementKind;
use layerlint_syntax::{Form, ImportKind, Language};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::by_hand::literal;
use super::site::{self, Site};
use super::{Adviser, homes, move_whole, purity};
use crate::memo::Memo;
use crate::moves::{Bundle, DefinitionMove, Helpers, Need, Source, layout_with, require_portable};
use crate::trial::try_built;
use crate::workbench::{Importers, Workbench};
use crate::{Action, Literal, MoveRequest, Reason, Refusal, Remedy};

/// With more code than this it is a module that would be moving, and that is for a person to decide.
pub const MAX_BYTES: usize = 12_000;
const MAX_HELPERS: usize = 8;
/// How many homes are tried for one group of definitions.
const MAX_ATTEMPTS: usize = 4;

/// The code behind some names of a file: pure, with or without a guard on secrets, or of any kind. Many sites want the same.
type Gathered = Memo<(FileId, Vec<String>, Option<bool>), Result<Arc<Bundle>, Refusal>>;

/// What one site needs moved.
struct Wanted {
    bundle: Arc<Bundle>,
    /// The import's names that are defined in other files.
    rest: Vec<String>,
    copies: Vec<Literal>,
}

/// The sites whose definitions overlap, and which must so agree on one home.
struct Group {
    sites: Vec<usize>,
    bundle: Bundle,
    /// The best last.
    homes: Vec<String>,
    refusal: Refusal,
}

/// For each site, its remedy, or what blocks a move. That is `None` where no move was thought of.
pub fn advise<'a>(adviser: &Adviser<'a>, sites: &[&Site<'a>]) -> Vec<Result<Remedy, Option<Refusal>>> {
    let gathered = Gathered::default();
    let mut wanted: Vec<_> = sites.par_iter().map(|site| wanted(adviser, site, &gathered)).collect();
    let mut results: Vec<_> = wanted.iter().map(|wanted| Err(wanted.as_ref().err().cloned().flatten())).collect();
    let bundles: Vec<_> = wanted
        .iter()
        .map(|wanted| {
            wanted.as_ref().ok().filter(|own| own.rest.is_empty() && own.copies.is_empty()).map(|own| &*own.bundle)
        })
        .collect();
    for (site, remedy) in move_whole::advise(adviser, sites, &bundles) {
        results[site] = Ok(remedy);
        wanted[site] = Err(None);
    }
    let found: Vec<_> = overlapping(&wanted)
        .into_par_iter()
        .map(|members| (members.clone(), group(adviser, sites, &wanted, members)))
        .collect();
    let mut groups = Vec::new();
    for (members, group) in found {
        match group {
            Ok(group) => groups.push(group),
            Err(refusal) => {
                for site in members {
                    results[site] = Err(Some(refusal.clone()));
                }
            }
        }
    }
    // Two definitions of one name cannot share a file, though each would fit there alone.
    let mut claimed = FxHashMap::default();
    for _ in 0..MAX_ATTEMPTS {
        let mut attempts = Vec::new();
        for mut group in std::mem::take(&mut groups) {
            let is_free =
                |to: &String| {
                    group.bundle.names.iter().all(|name| {
                        claimed.get(&(to.clone(), name.clone())).is_none_or(|home| *home == group.bundle.home)
                    })
                };
            group.homes.retain(is_free);
            match group.homes.pop() {
                Some(to) => {
                    claimed
                        .extend(group.bundle.names.iter().map(|name| ((to.clone(), name.clone()), group.bundle.home)));
                    attempts.push((group, to));
                }
                None => group.fail(&mut results),
            }
        }
        let outcomes = attempt(adviser, sites, &attempts);
        for ((group, to), outcome) in attempts.into_iter().zip(outcomes) {
            match outcome {
                Ok(()) => {
                    for &site in &group.sites {
                        if let Ok(wanted) = &wanted[site] {
                            results[site] = Ok(remedy(adviser, sites[site], wanted, &to));
                        }
                    }
                }
                Err(refusal) => {
                    sites[group.sites[0]].pass_over(&format!("a move to {to}"), &refusal);
                    groups.push(Group { refusal, ..group });
                }
            }
        }
    }
    for group in groups {
        group.fail(&mut results);
    }
    results
}

impl Group {
    fn fail(self, results: &mut [Result<Remedy, Option<Refusal>>]) {
        for site in self.sites {
            results[site] = Err(Some(self.refusal.clone()));
        }
    }
}

fn wanted<'a>(adviser: &Adviser<'a>, site: &Site<'a>, gathered: &Gathered) -> Result<Wanted, Option<Refusal>> {
    let (bench, graph, finding) = (adviser.bench, adviser.bench.graph, site.finding());
    let target = site.target().ok_or(None)?;
    // These rules name their own way in, and a barrel's re-export is cut where the barrel is imported.
    let is_layers = match site.boundary() {
        Some(Boundary::Layers { direction: Direction::PastClosed(_), .. }) => return Err(None),
        Some(Boundary::Layers { .. }) => true,
        Some(
            Boundary::Forbid { .. } | Boundary::Allow { .. } | Boundary::Modules { .. } | Boundary::Independent { .. },
        )
        | None => false,
        Some(_) => return Err(None),
    };
    if finding.path != site.path() && graph.import(site.file, site.edge).form == Form::Reexport {
        return Err(None);
    }
    let whole = || Refusal::new(bench.path(target), Reason::WholeModule);
    let mut names = site.names(graph).ok_or_else(whole)?;
    // Before its end, a chain is cut only if the file stops importing the next one altogether.
    let is_earlier = site::cause(finding) != site.hop;
    for twin in if is_earlier { site.twins(bench) } else { Vec::new() } {
        names.extend(site.beside(site.file, twin).names(graph).ok_or_else(whole)?);
    }
    let (mut by_home, mut copies) = (Vec::<(FileId, Vec<String>)>::new(), Vec::new());
    for name in names {
        let definition = graph.definition(target, name).found().ok_or(None)?;
        let (home, own) = match definition.origin {
            Origin::Defined { file, name: Some(own), .. } => (file, own.to_owned()),
            Origin::Outside { specifier, .. } => {
                return Err(Some(Refusal::new(name, Reason::Needs(specifier.to_owned()))));
            }
            Origin::Defined { .. } | Origin::Module(_) => return Err(None),
        };
        if let Some(copy) = literal::by_convention(bench, home, &own) {
            copies.push(copy);
            continue;
        }
        match by_home.iter_mut().find(|(known, _)| *known == home) {
            Some((_, names)) => names.push(own),
            None => by_home.push((home, vec![own])),
        }
    }
    if by_home.is_empty() || (is_earlier && by_home.len() > 1) {
        return Err(None);
    }
    // A name whose real home may be imported needs only another route, which the next check advises.
    let restricted = site.restricted();
    by_home.sort_by_key(|(home, _)| *home != target && adviser.rules.all_may_import(&restricted, bench.path(*home)));
    let mut bundles = Vec::new();
    for (home, names) in &by_home {
        if !bundles.is_empty() && adviser.rules.all_may_import(&restricted, bench.path(*home)) {
            continue;
        }
        let guards_secrets = (!is_split(adviser, site, *home)).then(|| {
            site.boundary().is_some()
                && !(is_layers && adviser.rules.only_order_forbids(&restricted, bench.path(*home)))
        });
        let bundle = gathered.get((*home, names.clone(), guards_secrets), || {
            let bundle = adviser.bundle(*home, &with_plurals(bench, *home, names))?;
            // What the code is in itself says more to the reader than what it happens to need.
            match guards_secrets {
                Some(guards_secrets) => adviser.purity.require_pure(bench, &bundle, guards_secrets)?,
                None => purity::require_own(bench, &bundle)?,
            }
            Ok(bundle)
        })?;
        require_movable(adviser, &bundle, &restricted)?;
        // Where the rule has its own way across, only what is not really code goes round it.
        let skeleton = bench.skeleton(*home)?;
        let is_code = |&index: &usize| {
            matches!(skeleton.statements[index].kind, StatementKind::Function)
                || skeleton.code(index).contains("=>")
                || skeleton.code(index).contains("def ")
        };
        if !is_layers
            && finding.own_fix.is_some()
            && !bundle.is_types_only(skeleton)
            && bundle.statements.iter().any(is_code)
        {
            return Err(None);
        }
        bundles.push(bundle);
    }
    let rest = by_home.into_iter().skip(1).flat_map(|(_, names)| names).collect();
    Ok(Wanted { bundle: bundles.swap_remove(0), rest, copies })
}

/// Code of a file in no layer can leave it for another in none, whatever it does: nothing goes down.
fn is_split<'a>(adviser: &Adviser<'a>, site: &Site<'a>, home: FileId) -> bool {
    // What is only named as a type, as a route's `loader` may be, is run by something that needs it where it is.
    let is_type = adviser.bench.graph.import(site.file, site.edge).kind == ImportKind::Type;
    let is_script = adviser.bench.tree.language(home) == Language::TypeScript;
    !(is_type && is_script && !site.takes_only_types(adviser.bench))
        && site.layer_of_target(adviser).is_some()
        && adviser.rules.only_order_forbids(&site.restricted(), adviser.bench.path(home))
        && adviser.rules.layer_of(site.finding(), adviser.bench.path(home)).is_none()
}

/// `LEVELS` and `LEVEL` are one thing, and must be kept in step.
fn with_plurals(bench: &Workbench, home: FileId, names: &[String]) -> Vec<String> {
    let constants = names.iter().filter(|name| !name.contains(char::is_lowercase));
    let plurals = constants.map(|name| format!("{name}S"));
    let is_defined = |name: &String| bench.skeleton(home).is_ok_and(|skeleton| !skeleton.defining(name).is_empty());
    names.iter().cloned().chain(plurals.filter(is_defined)).collect()
}

fn require_movable(adviser: &Adviser, bundle: &Bundle, users: &[&str]) -> Result<(), Refusal> {
    let bench = adviser.bench;
    let (home, skeleton) = (bundle.home, bench.skeleton(bundle.home)?);
    let needs_forbidden = || {
        for edge in bundle.edges(bench)? {
            let is_skipped = bench.graph.import(home, edge).kind == ImportKind::Type && adviser.rules.all_skip_types();
            if is_skipped
                || users.iter().all(|user| adviser.rules.permits(user, ProposedImport::of(bench.graph, home, edge)))
            {
                continue;
            }
            let is_through = |need: &&Need| matches!(need.source, Source::Item(item) if bench.edge_of(home, &skeleton.items[item]) == Some(edge));
            return Err(forbidden_need(bench, bundle, edge, bundle.needs.iter().find(is_through)));
        }
        Ok(())
    };
    needs_forbidden()?;
    require_portable(bench, bundle)?;
    if bundle.names.len() > bundle.wanted + MAX_HELPERS {
        return Err(Refusal::new(&bundle.names[0], Reason::TooLarge).at(bundle.place(bench)));
    }
    Ok(())
}

/// Says which of the definitions needs a forbidden import. `need` is `None` for an import inside the code.
pub fn forbidden_need(bench: &Workbench, bundle: &Bundle, edge: &Edge, need: Option<&Need>) -> Refusal {
    let (home, specifier) = (bundle.home, bench.graph.specifier(bundle.home, edge));
    let user = bench.skeleton(home).ok().and_then(|skeleton| {
        let at = need.map_or(skeleton.imports[edge.import as usize].range.start, |need| need.at);
        skeleton.statements[skeleton.statement_at(at)?].defines.first()
    });
    let reason = Reason::NeedsForbidden {
        name: need.map_or(specifier, |need| &need.name).to_owned(),
        from: bench.graph.target_path(edge).unwrap_or(specifier).to_owned(),
    };
    Refusal::new(user.unwrap_or(&bundle.names[0]), reason).at(bench.place_of(home, edge))
}

/// Joins the sites that share a definition, helpers included.
fn overlapping(wanted: &[Result<Wanted, Option<Refusal>>]) -> Vec<Vec<usize>> {
    let (mut groups, mut owners) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
    for (site, wanted) in wanted.iter().enumerate() {
        let Ok(Wanted { bundle, .. }) = wanted else { continue };
        let joined: BTreeSet<usize> =
            bundle.statements.iter().filter_map(|&statement| owners.get(&(bundle.home, statement)).copied()).collect();
        let own = joined.first().copied().unwrap_or(groups.len());
        groups.resize_with(groups.len().max(own + 1), Vec::new);
        for other in joined.into_iter().skip(1) {
            let members = std::mem::take(&mut groups[other]);
            groups[own].extend(members);
            for owner in owners.values_mut().filter(|owner| **owner == other) {
                *owner = own;
            }
        }
        groups[own].push(site);
        owners.extend(bundle.statements.iter().map(|&statement| ((bundle.home, statement), own)));
    }
    groups.retain(|members| !members.is_empty());
    groups
}

fn group(
    adviser: &Adviser,
    sites: &[&Site],
    wanted: &[Result<Wanted, Option<Refusal>>],
    members: Vec<usize>,
) -> Result<Group, Refusal> {
    let bench = adviser.bench;
    let bundles: Vec<_> = members.iter().filter_map(|&site| Some(&*wanted[site].as_ref().ok()?.bundle)).collect();
    let home = bundles[0].home;
    let names: Vec<_> = bundles.iter().flat_map(|bundle| bundle.names[..bundle.wanted].iter().cloned()).collect();
    let bundle =
        match bundles.iter().find(|bundle| names.iter().all(|name| bundle.names[..bundle.wanted].contains(name))) {
            Some(&whole) => whole.clone(),
            None => Bundle::gather(bench, home, &names, Helpers::Take, usize::MAX)?,
        };
    let users: Vec<_> = BTreeSet::from_iter(members.iter().map(|&site| sites[site].path())).into_iter().collect();
    let mut importers: Vec<_> = members.iter().flat_map(|&site| sites[site].restricted()).collect();
    importers.sort_by_key(|path| path::split(path).0);
    importers.dedup_by_key(|path| path::split(path).0);
    importers.push(bench.path(home));

    let edges = bundle.edges(bench)?;
    let may_live_in = |to: &String| {
        let may_need = |edge: &&Edge| {
            bench.graph.target_path(edge) == Some(to)
                || !bench.is_eager(home, edge)
                || adviser.rules.permits(to, ProposedImport::of(bench.graph, home, edge))
        };
        adviser.rules.all_may_import(&importers, to) && edges.iter().all(may_need)
    };
    let site = sites[members[0]];
    let mut places = homes::places(adviser, site, &users, home);
    let is_split = is_split(adviser, site, home);
    let namesake = |place: &String| path::join(place, path::split(bench.path(home)).1);
    let mut below = Vec::new();
    if is_split {
        // Only a module of the same name below is a better home than one beside the old, and only for pure code.
        if !path::is_index(bench.path(home)) && adviser.purity.require_pure(bench, &bundle, true).is_ok() {
            below.extend(places.iter().map(namesake).filter(|file| bench.tree.source(file).is_some()));
        }
        places.clone_from(&below);
        places.extend(homes::beside(bench, home, &site.finding().path).map(String::from));
    }
    let stays_apart =
        |to: &String| !is_split || below.contains(to) || adviser.rules.layer_of(site.finding(), to).is_none();
    let mut homes: Vec<_> = homes::files(bench, &places, &bundle, &users)?
        .into_iter()
        .filter(stays_apart)
        .filter(may_live_in)
        .take(MAX_ATTEMPTS)
        .collect();
    homes.reverse();
    let refusal = Refusal::new(&bundle.names[0], Reason::NoHome).at(bundle.place(bench));
    Ok(Group { sites: members, bundle, homes, refusal })
}

/// Tries each move with only the sites' own imports rewritten, and the old home passing the names on to all others.
///
/// That needs no search for importers, and `layerlint move` falls back on the same change.
fn attempt(adviser: &Adviser, sites: &[&Site], attempts: &[(Group, String)]) -> Vec<Result<(), Refusal>> {
    let bench = adviser.bench;
    let layout = match layout_with(bench.project, attempts.iter().map(|(_, to)| to.as_str())) {
        Ok(layout) => layout,
        Err(error) => return vec![Err(error.into()); attempts.len()],
    };
    let change = |(group, to): &(Group, String)| {
        let bundle = &group.bundle;
        let mut followers: Importers = group.sites.iter().map(|&site| (sites[site].file, sites[site].edge)).collect();
        // The destination cannot go on importing what it defines.
        let destination = bench
            .tree
            .source(to)
            .into_iter()
            .flat_map(|file| bench.graph.edges(file).iter().map(move |edge| (file, edge)));
        followers.extend(destination.filter(|(file, edge)| {
            edge.target == Target::File(bundle.home)
                && bundle.names.iter().any(|name| bench.may_take(*file, edge, name))
        }));
        followers.sort_by_key(|(file, edge)| (*file, edge.import, edge.submodule));
        followers.dedup();
        let still_offered = bundle.names.iter().flat_map(|name| bench.offered_as(bundle.home, name)).collect();
        DefinitionMove {
            bench,
            layout: &layout.graph,
            bundle,
            to,
            followers,
            still_offered,
            may_remove_home: false,
            skips_reexports: false,
        }
        .change()
    };
    try_built(bench.project, attempts.par_iter().map(change).collect())
}

fn remedy(adviser: &Adviser, site: &Site, Wanted { bundle, rest, copies }: &Wanted, to: &str) -> Remedy {
    let bench = adviser.bench;
    let (names, helpers) = bundle.names.split_at(bundle.wanted);
    let action = Action::MoveDefinition {
        request: MoveRequest { from: bench.path(bundle.home).to_owned(), names: names.to_vec(), to: to.to_owned() },
        place: bundle.place(bench),
        helpers: helpers.to_vec(),
        is_new: bench.tree.source(to).is_none(),
        layer: adviser.rules.layer_of(site.finding(), to).map(String::from),
        rest: rest.clone(),
        copies: copies.clone(),
    };
    site.remedy(names.to_vec(), action)
}
