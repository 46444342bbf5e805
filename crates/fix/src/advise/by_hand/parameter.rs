//! The code that uses an import can take it as a parameter, from callers that may make the import.

use layerlint_syntax::skeleton::StatementKind;

use super::Case;
use super::side::Wanted;
use crate::advise::dependents::{Dependents, MAX_CALLERS, MAX_USERS};
use crate::{Action, Named, Place};

/// No more functions than this hand a parameter on, where there is another way and where there is none.
const MAX_BETWEEN: usize = 2;
const MAX_BETWEEN_AT_LAST: usize = 6;

/// Where that is a slight change.
pub fn if_slight(case: &Case, found: &Dependents) -> Option<Action> {
    // Within an order, anything more is a sign that the code belongs higher.
    let is_in_order = case.site.is_in_order(case.adviser);
    let is_slight = !is_in_order || (found.allowed_uses.len() <= MAX_USERS && case.names.len() == 1);
    let max_between = if is_in_order { 0 } else { MAX_BETWEEN };
    (is_slight && !found.has_tangled_use && is_free(case, found)).then(|| invert(case, found, max_between))?
}

/// Where nothing else will do, even if it must go a long way.
pub fn at_last(case: &Case, found: &Dependents) -> Option<Action> {
    let is_known = found.allowed_uses.len() <= MAX_USERS && found.decorator.is_none() && !case.wanted.is_empty();
    let is_known = is_known && (!found.has_large_class || case.names.len() == 1);
    (is_known && !found.is_exported && !found.is_handed_out).then(|| invert(case, found, MAX_BETWEEN_AT_LAST))?
}

fn invert(case: &Case, found: &Dependents, max_between: usize) -> Option<Action> {
    let between: Vec<_> = found.inside.iter().chain(found.followers.as_ref()?).map(|own| own.name.clone()).collect();
    let (call, more) = found.allowed_uses.split_first()?;
    // Other projects call what a file in no layer offers, and that file has done nothing wrong.
    let is_offered =
        case.layer.is_some() && !case.site.is_in_order(case.adviser) && (found.is_exported || !between.is_empty());
    let is_plain =
        !is_offered && case.site.boundary().is_some() && !case.usage.is_only_tested && case.usage.at_load.is_empty();
    // A class of another file is often made by a framework, which would pass nothing in.
    let is_class = |one: &Named| {
        let bench = case.adviser.bench;
        let wanted = |home| Wanted { home, name: one.name.clone() };
        bench.tree.source(&one.place.path).is_some_and(|home| wanted(home).is(bench, StatementKind::Class))
    };
    if !is_plain || between.len() > max_between || found.outside.iter().any(is_class) {
        return None;
    }
    // A caller that the target loads cannot import it in turn.
    let loaded = case.site.target().map(|target| case.adviser.bench.loaded_with(target)).unwrap_or_default();
    let is_loaded =
        |place: &Place| case.adviser.bench.tree.source(&place.path).is_some_and(|file| loaded.contains(&file));
    if found.allowed_uses.iter().any(is_loaded) {
        return None;
    }
    Some(Action::Invert { usage: case.usage.clone(), between, call: call.clone(), more_calls: more.len() })
}

/// Whether the users are few, and their signatures free to change.
pub fn is_free(case: &Case, found: &Dependents) -> bool {
    let usage = case.usage;
    // A whole module that is passed in only hides the dependency.
    let has_names = case.site.names(case.adviser.bench.graph).is_some() || case.site.target().is_none();
    let is_small = (1..=MAX_USERS).contains(&found.users.len()) && found.allowed_uses.len() <= MAX_CALLERS;
    let is_called = usage.at_load.is_empty() && !usage.is_base && !found.is_passed_on && found.decorator.is_none();
    has_names && is_small && is_called && !(found.has_large_class && found.is_exported)
}

/// Whether the one user is a function that has the import and a `return` of one call, and nothing else.
pub fn is_wrapper(case: &Case) -> bool {
    let (Ok(skeleton), [user], [name]) =
        (case.adviser.bench.skeleton(case.site.file), &case.usage.users[..], &case.names[..])
    else {
        return false;
    };
    let Some(range) = skeleton.defining(&user.name).first().map(|&index| skeleton.statements[index].range.clone())
    else {
        return false;
    };
    let is_body = |&(at, word): &(usize, &str)| {
        skeleton.text[skeleton.line_start(at)..at].trim().is_empty()
            && !matches!(word, "def" | "async" | "export" | "function" | "from" | "import")
    };
    let body: Vec<_> = skeleton.words(range).into_iter().filter(is_body).collect();
    user.method.is_none()
        && matches!(body[..], [(at, "return")] if skeleton.text[at..].starts_with(&format!("return {name}(")))
}
