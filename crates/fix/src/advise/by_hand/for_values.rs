//! Chooses the change by hand for an import of code that runs, and that cannot go down.

use layerlint_graph::{Edge, FileId, Target};
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::StatementKind;

use super::{Case, ascent, declared, descent, hook, method, parameter, side};
use crate::advise::dependents::{Dependents, MAX_USERS, dependents};
use crate::advise::members::function_around;
use crate::{Action, Ascent, Instead, User};

/// A statement that imports this many whole modules lists them.
const MIN_FOR_TABLE: usize = 4;

pub fn choose(case: &Case) -> Action {
    let (site, usage) = (case.site, case.usage);
    if usage.users.is_empty() && usage.at_load.is_empty() {
        return case.blocked(None);
    }
    if site.boundary().is_none() {
        // In a cycle, no caller is known to be a safe place for the import.
        let plain = match usage.at_load.is_empty() {
            _ if usage.is_base => return case.blocked(None),
            true => Instead::Parameter,
            false => Instead::Defer,
        };
        return case.blocked(marker(case).or(Some(plain)));
    }
    let result = dependents(case.adviser, site);
    let found = result.as_ref().ok();
    if let Some(found) = found
        && let Some(invert) = parameter::if_slight(case, found)
    {
        let inline = || case.blocked(Some(Instead::Inline { calls: found.allowed_uses.clone() }));
        return if parameter::is_wrapper(case) { inline() } else { invert };
    }
    let instead = registry(case)
        .or_else(|| for_view(case))
        .or_else(|| for_users(case, found))
        .or_else(|| marker(case))
        .or_else(|| supplied(case));
    if instead.is_some() {
        return case.blocked(instead);
    }
    if let Some(invert) = found.filter(|_| case.layer.is_some()).and_then(|found| parameter::at_last(case, found)) {
        return invert;
    }
    let dependent = match result {
        Ok(found) => found.outside.into_iter().chain(found.inside).next().map(|own| own.place),
        Err(dependent) => dependent,
    };
    case.blocked(Some(if usage.is_defined_with { Instead::Stay { dependent } } else { Instead::Defer }))
}

fn registry(case: &Case) -> Option<Instead> {
    let (bench, site) = (case.adviser.bench, case.site);
    let is_listed = |edge: &&Edge| edge.import == site.edge.import && edge.submodule.is_some();
    let modules = bench.graph.edges(site.file).iter().filter(is_listed).count();
    (case.layer.is_some()
        && case.usage.at_load.is_empty()
        && case.usage.users.len() == 1
        && modules >= MIN_FOR_TABLE
        && site.read_names(bench).is_none())
    .then(|| Instead::Registry { modules, entry_point: hook::entry_point(case.adviser, site) })
}

/// For React's hooks and contexts, and for a component that several files show.
fn for_view(case: &Case) -> Option<Instead> {
    let (adviser, site) = (case.adviser, case.site);
    let is_hook = |name: &String| name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_from_context = adviser.bench.tree.language(site.file) == Language::TypeScript
        && !case.names.is_empty()
        && case.names.iter().all(|name| is_hook(name) || name.ends_with("Context"));
    if is_from_context && case.usage.at_load.is_empty() {
        return Some(hook::context(adviser, site, case.wanted.first(), false));
    }
    if case.usage.is_only_tags && is_shared(case) && case.is_into_layer() {
        return descent::of_component(adviser, site, &case.wanted).map(Instead::MoveComponent);
    }
    None
}

fn is_shared(case: &Case) -> bool {
    case.wanted.first().is_some_and(|first| side::running(case.adviser, case.site, first).len() >= MAX_USERS)
}

/// The code that uses the import goes up, or takes a parameter if nothing calls it yet.
fn for_users(case: &Case, found: Option<&Dependents>) -> Option<Instead> {
    let (adviser, site, usage) = (case.adviser, case.site, case.usage);
    // Code that merely shows a component is not of the component's layer for that, unless it is one itself.
    let is_view = usage.users.iter().all(|user| user.name.starts_with(char::is_uppercase));
    let may_ascend = !usage.is_only_tags || (is_view && !is_shared(case));
    let ascent = if may_ascend { ascent::plan(adviser, site, usage, found) } else { None };
    if let Some(found) = found {
        let is_only_these = |ascent: &Ascent| ascent.names.len() == found.users.len() && !usage.is_in_object;
        let is_unused = found.inside.is_empty() && found.outside.is_empty() && !found.is_exported;
        let is_new = is_unused && (found.allowed_uses.is_empty() || case.layer.is_none());
        if is_new
            && !usage.is_only_tested
            && ascent.as_deref().is_none_or(is_only_these)
            && parameter::is_free(case, found)
        {
            return Some(Instead::Parameter);
        }
    }
    // A public name is not taken from its package for the sake of an import that is already put off.
    ascent.filter(|ascent| ascent.barrel.is_none() || adviser.bench.is_eager(site.file, site.edge)).map(Instead::MoveUp)
}

/// A class that is only an argument, as in `has(Unit)`, is tested for too, unless a library such as an ORM is behind it.
fn marker(case: &Case) -> Option<Instead> {
    let (adviser, bench, site, usage) = (case.adviser, case.adviser.bench, case.site, case.usage);
    let are_classes = case.wanted.iter().all(|one| one.is(bench, StatementKind::Class));
    let wanted = case.wanted.first().filter(|_| are_classes && usage.at_load.is_empty() && !usage.has_annotations)?;
    let class = wanted.named(bench);
    let other_line = import_after(case).map(|edge| bench.place_of(site.file, edge).line);
    if usage.is_only_tested {
        return Some(Instead::Marker { class, home: None, other_line });
    }
    let is_plain = bench.graph.edges(wanted.home).iter().all(|edge| edge.target != Target::Package);
    let is_layered = |base: FileId| adviser.rules.layer_of(site.finding(), bench.path(base)).is_some();
    if !usage.is_only_passed || !is_plain || case.wanted.len() > 1 || !case.is_into_layer() {
        return None;
    }
    // The marker takes the class's own base, which must so be open to this side.
    if declared::homes_of_bases(bench, wanted).into_iter().any(is_layered) {
        return None;
    }
    let folder = side::shared_folder(adviser, site, &side::running(adviser, site, wanted), false);
    Some(Instead::Marker { class, home: Some(side::file_in(adviser, site, &folder, "markers")), other_line })
}

/// The next import of the file, if it is in the same function and of the same layer.
fn import_after<'a>(case: &Case<'_, 'a>) -> Option<&'a Edge> {
    let (bench, site) = (case.adviser.bench, case.site);
    let skeleton = bench.skeleton(site.file).ok()?;
    let next = bench.graph.edges(site.file).iter().find(|edge| edge.import == site.edge.import + 1)?;
    let function = |edge: &Edge| function_around(skeleton, skeleton.imports[edge.import as usize].range.start);
    let layer = case.adviser.rules.layer_of(site.finding(), bench.graph.target_path(next)?);
    (function(next) == function(site.edge) && layer == case.layer.as_deref()).then_some(next)
}

/// Both sides stay, and the higher one takes over the work or supplies what does it.
fn supplied(case: &Case) -> Option<Instead> {
    let (adviser, site, usage) = (case.adviser, case.site, case.usage);
    if case.layer.is_none() || !usage.at_load.is_empty() || usage.is_base {
        return None;
    }
    // Only a component can read a context.
    let is_component = |user: &User| user.method.as_deref().is_none_or(|method| method == "render");
    if usage.is_only_tags && usage.users.iter().all(is_component) {
        return Some(hook::context(adviser, site, case.wanted.first(), true));
    }
    method::to_its_class(adviser, site, usage)
        .or_else(|| method::delegate(case))
        .or_else(|| hook::plan(case).map(Box::new).map(Instead::Hook))
}
