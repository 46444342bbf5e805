//! Moves definitions to another file.
//!
//! Three kinds of file change: the *destination* gets the code and the imports that it needs, the *home* loses them,
//! and each *follower* imports from the destination instead. An importer that does not follow is served by a
//! re-export in the home.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use layerlint_check::{Options, Scope, check};
use layerlint_graph::{Edge, FileId, Graph, Origin, SourceChange, Taken, path};
use layerlint_syntax::names::AllList;
use layerlint_syntax::{FileType, ImportKind, Language};

use super::loading::NewLoads;
use super::strings::ModuleString;
use super::{
    Bundle, Helpers, Source, add_packages, destination, home, layout_with, manifests, patches, require_free, strings,
    traps,
};
use crate::rewrite::{ImportEditor, Route, Speller, redirect};
use crate::trial::try_change;
use crate::workbench::{Importers, Workbench};
use crate::{MoveRequest, Reason, Refusal};

/// With more importers than this, only those that break a rule are rewritten.
const MAX_FOLLOWERS: usize = 10;
/// If more files than this cannot follow, the destination is the wrong one.
const MAX_LEFT_BEHIND: usize = 3;

pub struct DefinitionMove<'a> {
    pub bench: &'a Workbench<'a>,
    /// A graph that has the destination.
    pub layout: &'a Graph,
    pub bundle: &'a Bundle,
    pub to: &'a str,
    pub followers: Importers<'a>,
    /// The names that the home must go on offering, as importers know them.
    pub still_offered: BTreeSet<&'a str>,
    /// Whether the home is deleted if nothing is left in it.
    pub may_remove_home: bool,
    /// Whether a name that the code has by way of a re-export is imported from where it is defined.
    pub skips_reexports: bool,
}

impl DefinitionMove<'_> {
    pub fn change(&self) -> Result<SourceChange, Refusal> {
        let (bench, home) = (self.bench, self.bundle.home);
        let skeleton = bench.skeleton(home)?;
        let destination = bench.tree.source(self.to);
        traps::require_portable(bench, self.bundle)?;

        let mut change = SourceChange::default();
        let mut editors = BTreeMap::new();
        let mut exported = BTreeSet::new();
        let (mut gainers, mut redirected) = (Vec::new(), Vec::new());
        for &(file, edge) in &self.followers {
            let editor = match editors.entry(file) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(slot) => slot.insert(ImportEditor::new(bench.skeleton(file)?)),
            };
            let specifier = match Some(file) == destination {
                true => None,
                false => Some(Speller::new(bench, self.layout, file, Some(edge)).spell(bench.path(file), self.to)?),
            };
            let route = |offered: &str| {
                let name = self.moved_name(edge, offered)?.to_owned();
                let is_type = home::is_type(skeleton, &name);
                Some(specifier.clone().map_or(Route::Here(name.clone()), |specifier| Route::Module {
                    specifier,
                    name,
                    is_type,
                }))
            };
            redirect(bench, editor, (file, edge), &route)?;
            if specifier.is_some() && bench.is_eager(file, edge) {
                gainers.push(file);
            }
            if bench.items_of(file, edge)?.into_iter().all(|item| editor.is_leaving(item)) {
                redirected.push(edge);
            }
        }
        for name in &self.bundle.names {
            let is_used = self.bundle.is_used_by_rest(bench, name)?;
            if is_used
                || !bench.offered_as(self.bundle.home, name).is_empty()
                || self.bundle.names[..self.bundle.wanted].contains(name)
            {
                exported.insert(name.as_str());
            }
        }
        if home::rewrite(self, &mut change)? {
            gainers.push(home);
        }
        let needed =
            destination::write(self, &exported, destination.and_then(|file| editors.remove(&file)), &mut change)?;
        if !self.bundle.is_types_only(skeleton) {
            NewLoads { to: self.to, needed: &needed, importers: &gainers, redirected: &redirected }
                .require_safe(bench)?;
        }
        for (file, editor) in editors {
            editor.finish(bench.path(file), &mut change)?;
        }
        add_packages(bench.tree, self.to, &mut change);
        Ok(change)
    }

    /// The moved definition that a name of the edge's target stands for, if it does.
    fn moved_name<'n>(&'n self, edge: &Edge, offered: &'n str) -> Option<&'n str> {
        moved_name(self.bench, self.bundle, edge, offered)
    }
}

fn moved_name<'n>(bench: &Workbench<'n>, bundle: &Bundle, edge: &Edge, offered: &'n str) -> Option<&'n str> {
    defined_name(bench, bundle.home, edge, offered).filter(|name| bundle.has(name))
}

/// The definition of `home` that a name of the edge's target stands for.
fn defined_name<'n>(bench: &Workbench<'n>, home: FileId, edge: &Edge, offered: &'n str) -> Option<&'n str> {
    match bench.graph.definition(edge.target.file()?, offered).found()?.origin {
        Origin::Defined { file, name, .. } if file == home => name,
        Origin::Defined { .. } | Origin::Module(_) | Origin::Outside { .. } => None,
    }
}

pub fn plan(bench: &Workbench, request: &MoveRequest) -> Result<SourceChange, Refusal> {
    let home = bench.tree.source(&request.from).ok_or_else(|| Refusal::new(&request.from, Reason::Missing))?;
    let to = request.to.as_str();
    let is_typed = |path: &str| matches!(FileType::of(path), Some(FileType::TypeScript | FileType::Tsx));
    if !traps::is_module(to)
        || Language::of(to) != Language::of(&request.from)
        || is_typed(to) != is_typed(&request.from)
    {
        return Err(Refusal::new(to, Reason::WrongFileType));
    }
    if bench.tree.source(to) == Some(home) {
        return Err(Refusal::new(to, Reason::Exists));
    }
    require_free(bench, home, to)?;
    let names = own_names(bench, home, request)?;
    if names.is_empty() {
        return Ok(SourceChange::default());
    }
    let layout = layout_with(bench.project, std::iter::once(to))?;
    let strings = strings::of_file(bench, home)?;
    let mut offenders = offenders(bench)?;
    let takes_named = |&(file, edge): &(FileId, &Edge)| {
        let is_named = |offered: &&str| {
            defined_name(bench, home, edge, offered).is_some_and(|own| names.iter().any(|name| name == own))
        };
        matches!(bench.graph.taken(file, edge), Taken::Names(taken) if taken.iter().any(is_named))
    };
    let mut result = try_ways(bench, &layout.graph, (home, &names), to, &offenders, &strings);
    // One offender may be unable to import the destination either. It keeps its finding, and the others follow.
    for _ in 0..MAX_LEFT_BEHIND {
        let Err(Refusal { reason: Reason::Breaks(finding), .. }) = &result else { break };
        let count = offenders.len();
        offenders.retain(|&(file, _)| finding.chain.iter().all(|hop| hop.path != bench.path(file)));
        if offenders.len() == count || !offenders.iter().any(takes_named) {
            break;
        }
        result = try_ways(bench, &layout.graph, (home, &names), to, &offenders, &strings);
    }
    result
}

/// Tries the tidiest way first, and then those that disturb less.
fn try_ways<'a>(
    bench: &'a Workbench<'a>,
    layout: &Graph,
    (home, names): (FileId, &[String]),
    to: &str,
    offenders: &Importers<'a>,
    strings: &[ModuleString],
) -> Result<SourceChange, Refusal> {
    let mut refusals = Vec::new();
    for helpers in [Helpers::Leave, Helpers::Take] {
        let bundle = Bundle::gather(bench, home, names, helpers, usize::MAX)?;
        let has_reexports = bundle.needs.iter().any(|need| destination::real_home(bench, home, need).is_some());
        let ways = [(true, false), (true, true), (false, true), (false, false)];
        for (is_thorough, skips_reexports) in ways.into_iter().filter(|(_, skips)| has_reexports || !skips) {
            let attempt = arrange(bench, layout, &bundle, to, offenders, strings, is_thorough).and_then(|arranged| {
                let arranged = DefinitionMove { skips_reexports, ..arranged };
                let mut change = arranged.change()?;
                patches::follow(&arranged, strings, &mut change)?;
                try_change(bench.project, &change).map(|_| change)
            });
            match attempt {
                Ok(change) => return Ok(change),
                Err(refusal) => refusals.push(refusal),
            }
        }
        if bundle.needs.iter().all(|need| need.source != Source::Home) {
            break;
        }
    }
    // The last attempt asked least, so what stopped it is the real obstacle.
    Err(refusals.pop().unwrap_or_else(|| Refusal::new(to, Reason::NoHome)))
}

/// The names as the home calls them, without those that an earlier command has moved to the destination.
fn own_names(bench: &Workbench, home: FileId, request: &MoveRequest) -> Result<Vec<String>, Refusal> {
    let mut names = Vec::new();
    for name in &request.names {
        let defines = |file: FileId| bench.skeleton(file).map(|skeleton| !skeleton.defining(name).is_empty());
        if defines(home)? {
            names.push(name.clone());
            continue;
        }
        match bench.graph.definition(home, name).found().map(|definition| definition.origin) {
            Some(Origin::Defined { file, name: Some(own), .. }) if file == home => names.push(own.to_owned()),
            Some(Origin::Defined { file, at, .. }) if file != home && bench.path(file) != request.to => {
                return Err(Refusal::new(name, Reason::DefinedElsewhere).at(bench.place(file, at as usize)));
            }
            _ if bench.tree.source(&request.to).map(defines).transpose()? == Some(true) => {}
            _ => return Err(Refusal::new(name, Reason::Undefined)),
        }
    }
    Ok(names)
}

/// The imports that some finding runs through, baselined or not.
fn offenders<'a>(bench: &Workbench<'a>) -> Result<Importers<'a>, Refusal> {
    let findings =
        check(bench.project, &Scope::Whole, Options { ignores_baseline: true, ..Options::default() })?.findings;
    let hops: BTreeSet<_> = findings.iter().flat_map(|finding| &finding.chain).collect();
    Ok(hops.into_iter().filter_map(|hop| hop.edge(bench.graph)).collect())
}

/// Decides who follows. `is_thorough` lets every importer do so where they are few, and removes what is left idle.
fn arrange<'a>(
    bench: &'a Workbench<'a>,
    layout: &'a Graph,
    bundle: &'a Bundle,
    to: &'a str,
    offenders: &Importers<'a>,
    strings: &[ModuleString],
    is_thorough: bool,
) -> Result<DefinitionMove<'a>, Refusal> {
    let (graph, home) = (bench.graph, bundle.home);
    let offered: Vec<&str> = bundle.names.iter().flat_map(|name| bench.offered_as(bundle.home, name)).collect();
    let mut users = bench.importers(home)?;
    // If only types are taken from a file that has values, something else loads it.
    let is_only_named = users.iter().all(|&(file, edge)| graph.import(file, edge).kind == ImportKind::Type);
    users.retain(|&(file, edge)| offered.iter().any(|name| bench.may_take(file, edge, name)));
    let all_follow = is_thorough && users.len() <= MAX_FOLLOWERS;

    let takes_moved = |&(file, edge): &(FileId, &Edge)| match graph.taken(file, edge) {
        Taken::Names(names) => names.iter().any(|name| moved_name(bench, bundle, edge, name).is_some()),
        Taken::Everything => false,
    };
    // An offender may come by way of a barrel, and must follow too. The barrel's own import is among the users.
    let mut followers: Importers =
        offenders.iter().copied().filter(|offender| offender.0 != home && takes_moved(offender)).collect();
    // One whose import cannot be rewritten keeps its finding, and does not hold up the others.
    if followers.iter().any(|&offender| can_follow(bench, bundle, offender)) {
        followers.retain(|&offender| can_follow(bench, bundle, offender));
    }
    let mut still_offered = BTreeSet::new();
    for user in users {
        let (file, edge) = user;
        if followers.contains(&user) {
            continue;
        }
        if bench.path(file) == to || (all_follow && takes_by_name(bench, user)) {
            followers.push(user);
        } else if !bench.is_bare(file, edge) {
            still_offered.extend(offered.iter().filter(|name| bench.may_take(file, edge, name)));
        }
    }
    // A framework reads a route's exports by name.
    let is_route = bench.tree.language(home) == Language::TypeScript && traps::is_scanned(bench.path(home));
    let is_published = path::is_index(bench.path(home)) || manifests::publishes(bench, home) || is_route;
    let table = graph.name_table(home);
    for name in offered {
        // A framework imports a page's default export without our seeing it.
        let is_value = !home::is_type(bench.skeleton(home)?, name) && bench.tree.language(home) == Language::TypeScript;
        let is_unseen =
            (name == "default" && followers.is_empty()) || (is_value && is_only_named && !followers.is_empty());
        let is_public = !name.starts_with('_') && (is_published || table.all == AllList::Computed);
        if is_public || is_unseen || table.lists(name) || patches::names_it(strings, name) {
            still_offered.insert(name);
        }
    }
    Ok(DefinitionMove {
        bench,
        layout,
        bundle,
        to,
        followers,
        still_offered,
        may_remove_home: is_thorough && strings.is_empty() && !is_published,
        skips_reexports: false,
    })
}

fn can_follow(bench: &Workbench, bundle: &Bundle, (file, edge): (FileId, &Edge)) -> bool {
    let route = |offered: &str| {
        let name = moved_name(bench, bundle, edge, offered)?.to_owned();
        Some(Route::Module { specifier: String::new(), name, is_type: false })
    };
    bench.skeleton(file).is_ok_and(|own| redirect(bench, &mut ImportEditor::new(own), (file, edge), &route).is_ok())
}

/// Whether a statement lists what it takes. Uses of a module's members are left as they are where possible.
fn takes_by_name(bench: &Workbench, (file, edge): (FileId, &Edge)) -> bool {
    let (Ok(skeleton), Ok(items)) = (bench.skeleton(file), bench.items_of(file, edge)) else { return false };
    let is_named = |&item: &usize| skeleton.items[item].name.is_some() && !skeleton.items[item].is_star();
    edge.submodule.is_none() && !items.is_empty() && items.iter().all(is_named)
}
