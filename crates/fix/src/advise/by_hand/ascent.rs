//! The code that uses an import belongs in the higher layer, though no command can take it there.

use std::sync::Arc;

use layerlint_graph::{Edge, path};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};
use layerlint_syntax::{ImportKind, Language};

use super::side::Wanted;
use super::{landing, method};
use crate::advise::dependents::{Dependents, MAX_USERS, dependents_of};
use crate::advise::site::Site;
use crate::advise::{Adviser, homes};
use crate::effects::is_deprecated;
use crate::moves::{publishes, twins};
use crate::workbench::Workbench;
use crate::{Ascent, Named, Usage};

/// No more definitions of other files than this go along, or are left to be supplied.
const MAX_OTHERS: usize = 2;
/// A file with this many forbidden imports has a part that is in the wrong layer.
const MIN_FOR_SPLIT: usize = 4;
/// Each definition costs a pass over its file, and nobody sorts out a longer one by hand.
const MAX_STATEMENTS: usize = 1000;
/// A move of more definitions than this is a change of its own.
pub const MAX_TOGETHER: usize = 12;

/// All the code of the file that needs the site's layer goes together if it can, so that its findings get one plan.
pub fn plan<'a>(
    adviser: &Adviser<'a>,
    site: &Site<'a>,
    usage: &Usage,
    found: Option<&Dependents>,
) -> Option<Box<Ascent>> {
    let (bench, target) = (adviser.bench, site.highest_target(adviser)?);
    let (name, layer) = *adviser.rules.layers_from(site.finding(), target).first()?;
    if bench.skeleton(site.file).ok()?.statements.len() > MAX_STATEMENTS {
        return None;
    }
    let is_into_layer = |edge: &&Edge| bench.graph.target_path(edge).is_some_and(|path| layer.covers(path));
    let edges: Vec<_> = bench.graph.edges(site.file).iter().filter(is_into_layer).collect();
    let is_split = edges.len() >= MIN_FOR_SPLIT;
    let runs = |edge: &&Edge| bench.graph.import(site.file, edge).kind != ImportKind::Type;
    let running: Vec<_> = edges.iter().copied().filter(runs).collect();
    // A file that only names the layer's types goes as one too.
    let shared = if running.is_empty() { edges } else { running };
    if shared.len() > 1 && site.is_in_order(adviser) && homes::has_modules(bench.tree, layer.unit(target)?) {
        let all = adviser.splits.get((site.file, name.to_owned()), || {
            let uses = shared.iter().flat_map(|edge| site.beside(site.file, edge).uses(bench).unwrap_or_default());
            let uses: Vec<_> = uses.collect();
            let found = dependents_of(adviser, site, &uses).ok()?;
            Some(Arc::new(with_kin(adviser, site, &uses, &found).unwrap_or(found)))
        });
        let is_covered = |all: &Arc<Dependents>| usage.users.iter().all(|user| all.names().contains(&user.name));
        // A few definitions that can leave alone do not wait for a large move that others must follow.
        let is_alone = found.is_some_and(|own| own.outside.is_empty() && own.names().len() <= MAX_USERS);
        let is_worth_it =
            |all: &Arc<Dependents>| !is_alone || all.outside.is_empty() || all.names().len() <= MAX_TOGETHER;
        if let Some(ascent) =
            all.filter(is_covered).filter(is_worth_it).and_then(|all| arrange(adviser, site, usage, &all, is_split))
        {
            return Some(ascent);
        }
    }
    arrange(adviser, site, usage, found?, is_split)
}

/// The same move, with the definitions that share a private function with it, if no more code below must follow.
fn with_kin(adviser: &Adviser, site: &Site, uses: &[usize], found: &Dependents) -> Option<Dependents> {
    let (skeleton, names) = (adviser.bench.skeleton(site.file).ok()?, found.names());
    let moves = |index: usize| skeleton.statements[index].defines.iter().any(|name| names.contains(name));
    let mut uses = uses.to_vec();
    for statement in skeleton.statements.iter().filter(|own| own.kind == StatementKind::Function) {
        for name in statement.defines.iter().filter(|name| is_private(adviser.bench, site, name)) {
            let mentions = skeleton.mentions(name);
            if mentions.iter().filter_map(|&at| skeleton.statement_at(at)).any(moves) {
                uses.extend(mentions.into_iter().filter(|at| !statement.range.contains(at)));
            }
        }
    }
    dependents_of(adviser, site, &uses)
        .ok()
        .filter(|more| more.outside.len() <= found.outside.len() && more.followers.is_some())
}

fn arrange<'a>(
    adviser: &Adviser<'a>,
    site: &Site<'a>,
    usage: &Usage,
    found: &Dependents,
    is_split: bool,
) -> Option<Box<Ascent>> {
    let (bench, skeleton) = (adviser.bench, adviser.bench.skeleton(site.file).ok()?);
    let is_one_file = |all: &[Named]| all.iter().all(|one| one.place.path == all[0].place.path);
    let (followers, pinned) = match &found.followers {
        Some(followers) if followers.len() <= MAX_OTHERS || is_one_file(followers) => (followers.clone(), Vec::new()),
        _ if is_split && found.outside.len() <= MAX_OTHERS => (Vec::new(), found.outside.clone()),
        _ => return None,
    };
    if must_stay(adviser, site, usage, found) {
        return None;
    }
    let names = found.names();
    let is_deprecated = is_deprecated(skeleton);
    let is_whole_file = !is_deprecated && leaves_nothing(bench, site, skeleton, &names);
    let landing = landing::find(adviser, site, usage, found, is_whole_file)?;
    let index = found.barrel.as_deref().map_or("index.ts", |barrel| path::split(barrel).1);
    let new_barrel = Some(path::join(path::split(&landing.file).0, index)).filter(|file| {
        path::is_index(file) && bench.tree.source(file).is_some_and(|own| !bench.graph.edges(own).is_empty())
    });
    // `@app.route` and `@register` do, and `@provide_session` does not.
    let registers =
        |name: &String| name.contains('.') || ["regist", "receiver", "task"].iter().any(|word| name.contains(word));
    let with_file = |follower: Named| {
        let file = landing::of_follower(adviser, site, &follower);
        (follower, file)
    };
    let is_uncalled = found.allowed_uses.is_empty() && found.outside.is_empty();
    Some(Box::new(Ascent {
        names,
        is_whole_file,
        is_deprecated,
        to: landing.file,
        is_by_callers: landing.is_by_callers,
        followers: followers.into_iter().map(with_file).collect(),
        carrier: match &pinned[..] {
            [only] => method::carrier_at(adviser, site, &only.place),
            _ => None,
        },
        pinned,
        barrel: found.barrel.clone(),
        is_public: skeleton.language() == Language::Python
            || found.is_exported
            || is_uncalled
            || publishes(bench, site.file),
        new_barrel,
        decorator: found.decorator.clone().filter(registers),
    }))
}

fn must_stay(adviser: &Adviser, site: &Site, usage: &Usage, found: &Dependents) -> bool {
    let bench = adviser.bench;
    let is = |kind, name: &String| Wanted { home: site.file, name: name.clone() }.is(bench, kind);
    // A declaration and its code cannot part.
    if !twins(bench.tree, site.path()).is_empty() {
        return true;
    }
    // Code in no layer has a place of its own, so it goes only if nothing else must change, or nothing else will do.
    if !site.is_in_order(adviser) {
        let is_needed_at_load = !usage.at_load.is_empty() || usage.is_base;
        // What no code of the project calls is there for other projects.
        let is_public =
            found.is_exported || (found.allowed_uses.is_empty() && !usage.is_only_types && found.decorator.is_none());
        let takes_state = found.names().iter().any(|name| is(StatementKind::Variable, name));
        // A script that nothing loads is loaded by a framework, which may take its exports by name.
        let is_loaded =
            || bench.importers(site.file).is_ok_and(|all| all.iter().any(|&(file, edge)| bench.is_eager(file, edge)));
        if !found.outside.is_empty()
            || ((is_public || takes_state) && !is_needed_at_load)
            || (bench.tree.language(site.file) == Language::TypeScript && !is_loaded())
        {
            return true;
        }
    }
    // A class that the rest of its layer works with does not leave for the sake of one method.
    let is_shared_class = found.users.iter().any(|name| is(StatementKind::Class, name)) && !found.outside.is_empty();
    // Lower code reaches such callers, and so would come to load the higher layer for the sake of a type.
    let is_type = bench.graph.import(site.file, site.edge).kind == ImportKind::Type;
    if is_type && found.has_tangled_use && found.allowed_uses.len() > MAX_USERS && !usage.has_guard {
        return true;
    }
    // Files that load each other work only in their present order.
    let is_in_cycle = || site.target().is_some_and(|file| bench.loaded_with(file).contains(&site.file));
    // `_` is only there to be registered with something that stays.
    found.names().iter().any(|name| name == "_")
        || found.has_large_class
        || (is_shared_class && !usage.is_base && !usage.is_only_types)
        || (bench.is_eager(site.file, site.edge) && !usage.is_only_types && is_in_cycle())
}

/// Whether the file would have nothing left to offer. A Python file's variables are mostly its logger and the like.
fn leaves_nothing(bench: &Workbench, site: &Site, skeleton: &Skeleton, names: &[String]) -> bool {
    let is_script = skeleton.language() == Language::TypeScript;
    let statements = skeleton.statements.iter().filter(|own| is_script || own.kind != StatementKind::Variable);
    let mut rest = statements.flat_map(|own| &own.defines).filter(|name| !names.contains(name));
    !path::is_index(site.path()) && rest.all(|name| is_private(bench, site, name))
}

fn is_private(bench: &Workbench, site: &Site, name: &str) -> bool {
    name.starts_with('_') || bench.offered_as(site.file, name).is_empty()
}
