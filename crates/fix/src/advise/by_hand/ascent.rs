//! The code that uses an import belongs in the higher layer, though no command can take it there.

use std::sync::Arc;

use layerlint_graph::{Edge, Origin, path};
use layerlint_syntax::skeleton::StatementKind;
use layerlint_syntax::{ImportKind, Language};

use crate::advise::dependents::{Dependents, MAX_USERS, dependents_of};
use crate::advise::site::{self, Site};
use crate::advise::{Adviser, homes};
use crate::moves::{is_scanned, publishes, require_free};
use crate::{Ascent, Instead, Named, Usage};

/// No more definitions of other files than this go along, or are left to be supplied.
const MAX_OTHERS: usize = 2;
/// A file with this many forbidden imports has a part that is in the wrong layer.
const MIN_FOR_SPLIT: usize = 4;

/// All the code of the file that needs the site's layer goes together if it can, so that its findings get one plan.
pub fn plan<'a>(adviser: &Adviser<'a>, site: &Site<'a>, usage: &Usage, found: Option<&Dependents>) -> Option<Ascent> {
    let (bench, target) = (adviser.bench, site.highest_target(adviser)?);
    let (name, layer) = *adviser.rules.layers_from(site.finding(), target).first()?;
    let is_into_layer = |edge: &&Edge| bench.graph.target_path(edge).is_some_and(|path| layer.covers(path));
    let edges: Vec<_> = bench.graph.edges(site.file).iter().filter(is_into_layer).collect();
    let is_split = edges.len() >= MIN_FOR_SPLIT;
    let runs = |edge: &&Edge| bench.graph.import(site.file, edge).kind != ImportKind::Type;
    let running: Vec<_> = edges.into_iter().filter(runs).collect();
    if running.len() > 1 && site.is_in_order(adviser) && homes::has_modules(bench.tree, layer.unit(target)?) {
        let all = adviser.splits.get((site.file, name.to_owned()), || {
            let uses = running.iter().flat_map(|edge| site.beside(site.file, edge).uses(bench).unwrap_or_default());
            dependents_of(adviser, site, &uses.collect::<Vec<_>>()).ok().map(Arc::new)
        });
        let is_covered = |all: &Arc<Dependents>| {
            usage
                .users
                .iter()
                .all(|user| all.users.contains(&user.name) || all.inside.iter().any(|own| own.name == user.name))
        };
        if let Some(ascent) = all.filter(is_covered).and_then(|all| arrange(adviser, site, usage, &all, is_split)) {
            return Some(ascent);
        }
    }
    arrange(adviser, site, usage, found?, is_split)
}

fn arrange(adviser: &Adviser, site: &Site, usage: &Usage, found: &Dependents, is_split: bool) -> Option<Ascent> {
    let (bench, target) = (adviser.bench, site.highest_target(adviser)?);
    let (_, layer) = *adviser.rules.layers_from(site.finding(), target).first()?;
    // Code in no layer has a place of its own, so it goes only if nothing else must change, or nothing else will do.
    let is_needed_at_load = !usage.at_load.is_empty() || usage.is_base;
    // What no code of the project calls is there for other projects.
    let is_public =
        found.is_exported || (found.allowed_uses.is_empty() && !usage.is_only_types && found.decorator.is_none());
    if !site.is_in_order(adviser) && (!found.outside.is_empty() || (is_public && !is_needed_at_load)) {
        return None;
    }
    let (followers, pinned) = match &found.followers {
        Some(followers)
            if followers.len() <= MAX_OTHERS
                || followers.iter().all(|one| one.place.path == followers[0].place.path) =>
        {
            (followers.clone(), Vec::new())
        }
        _ if is_split && found.outside.len() <= MAX_OTHERS => (Vec::new(), found.outside.clone()),
        _ => return None,
    };
    let callers: Vec<_> = found.allowed_uses.iter().map(|place| place.path.as_str()).collect();
    let skeleton = bench.skeleton(site.file).ok()?;
    // A class that the rest of its layer works with does not leave for the sake of one method.
    let is_class = |name: &String| {
        skeleton.defining(name).iter().any(|&index| skeleton.statements[index].kind == StatementKind::Class)
    };
    if found.users.iter().any(is_class) && !found.outside.is_empty() && !usage.is_base && !usage.is_only_types {
        return None;
    }
    // A file that nothing loads is loaded by a framework, which may take its exports by name.
    let is_loaded =
        || bench.importers(site.file).is_ok_and(|all| all.iter().any(|&(file, edge)| bench.is_eager(file, edge)));
    if skeleton.language() == Language::TypeScript && !site.is_in_order(adviser) && !is_loaded() {
        return None;
    }
    // Files that load each other work only in their present order.
    let is_in_cycle = || site.target().is_some_and(|file| bench.loaded_with(file).contains(&site.file));
    if bench.is_eager(site.file, site.edge) && !usage.is_only_types && is_in_cycle() {
        return None;
    }
    let root = layer.unit(target)?;
    // Code that only one part of the program calls goes to that part, if it is in no layer.
    let common = homes::common_folder(&callers);
    let is_apart = |folder: &str| {
        path::below(folder, site.path()).is_none()
            && adviser.rules.layer_of(site.finding(), &path::join(folder, path::split(site.path()).1)).is_none()
    };
    let is_higher_still = |folder: &str| {
        let file = path::join(folder, path::split(site.path()).1);
        adviser.rules.layer_of(site.finding(), &file).is_some()
            && !layer.covers(&file)
            && homes::has_modules(bench.tree, folder)
            && !is_scanned(&file)
    };
    let folder = if !callers.is_empty()
        && is_apart(common)
        && !is_scanned(callers[0])
        && (site.finding().chain.len() <= 2 || site.hop == site::cause(site.finding()))
    {
        common
    } else if site.hop != site::cause(site.finding()) {
        // What a chain ends in is no guide to where its start belongs.
        return None;
    } else if !callers.is_empty() && root != target && is_higher_still(common) {
        common
    } else if root == target {
        path::split(target).0
    } else if homes::has_modules(bench.tree, root) {
        root
    } else {
        // Among plug-ins, code belongs to one if it is built on that one, or if no other uses it.
        let own = path::folders_above(target).take_while(|folder| *folder != root).last()?;
        let is_built_on = usage.is_base || usage.is_decorator || usage.users.len() > MAX_USERS;
        let home = if is_built_on { root } else { own };
        (!callers.is_empty() && callers.iter().all(|caller| path::below(home, caller).is_some())).then_some(own)?
    };
    let mut names: Vec<_> = found.users.iter().chain(found.inside.iter().map(|own| &own.name)).cloned().collect();
    names.sort_by_key(|name| !found.users.contains(name));
    let is_variable = |name: &String| {
        skeleton.defining(name).iter().any(|&index| skeleton.statements[index].kind == StatementKind::Variable)
    };
    let takes_state = !site.is_in_order(adviser) && !is_needed_at_load && names.iter().any(is_variable);
    // `_` is only there to be registered with something that stays.
    if takes_state || names.iter().any(|name| name == "_") {
        return None;
    }
    let is_offered = |name: &String| !name.starts_with('_') && !bench.offered_as(site.file, name).is_empty();
    let mut rest =
        skeleton.statements.iter().filter(|own| own.kind != StatementKind::Variable).flat_map(|own| &own.defines);
    let is_whole_file = !path::is_index(site.path()) && !rest.any(|name| !names.contains(name) && is_offered(name));

    let (stem, extension) = path::split(site.path()).1.split_once('.')?;
    let own_name = homes::in_style(bench.tree, folder, skeleton.language(), &names[0]);
    let is_fitting =
        |own: &&str| if *own == stem { is_whole_file || !homes::is_role(stem) } else { found.users.len() == 1 };
    let stems = [stem, &own_name].into_iter().filter(is_fitting);
    let after_folder = format!("{}_{stem}", path::split(path::split(site.path()).0).1);
    let after_folder = homes::in_style(bench.tree, folder, skeleton.language(), &after_folder);
    let mut files = stems.chain([after_folder.as_str()]).map(|stem| path::join(folder, &format!("{stem}.{extension}")));
    // A layer that is one file has no room for another.
    let to = if root == target && !is_apart(folder) {
        target.to_owned()
    } else {
        files.find(|file| bench.tree.source(file).is_none() && require_free(bench, site.file, file).is_ok())?
    };
    let new_barrel =
        Some(path::join(folder, found.barrel.as_deref().map_or("index.ts", |barrel| path::split(barrel).1)));
    let new_barrel = new_barrel.filter(|file| {
        path::is_index(file) && bench.tree.source(file).is_some_and(|own| !bench.graph.edges(own).is_empty())
    });
    // `@app.route` and `@register` do, and `@provide_session` does not.
    let registers =
        |name: &String| name.contains('.') || ["regist", "receiver", "task"].iter().any(|word| name.contains(word));
    let (barrel, decorator) = (found.barrel.clone(), found.decorator.clone().filter(registers));
    Some(Ascent {
        names,
        is_whole_file,
        to,
        is_by_callers: is_apart(folder),
        followers,
        pinned,
        barrel,
        is_public: found.is_exported || publishes(bench, site.file) || (callers.is_empty() && found.outside.is_empty()),
        new_barrel,
        decorator,
    })
}

/// A method such as `visit_Invoice` serves one class. If that is of the higher layer, the code belongs with it.
pub fn method<'a>(adviser: &Adviser<'a>, site: &Site<'a>, usage: &Usage) -> Option<Instead> {
    let (graph, [user]) = (adviser.bench.graph, &usage.users[..]) else { return None };
    let method = user.method.as_deref()?;
    let class = &method[method.find(char::is_uppercase)?..];
    let Origin::Defined { file, at, .. } = graph.definition(site.target()?, class).found()?.origin else {
        return None;
    };
    let class = Named { name: class.to_owned(), place: adviser.bench.place(file, at as usize) };
    usage.at_load.is_empty().then(|| Instead::MoveMethod { class, other_lines: site.twin_lines(adviser.bench) })
}
