//! Chooses the change by hand for an import that is only of types.

use layerlint_syntax::FileType;
use layerlint_syntax::skeleton::StatementKind;

use super::{Case, ascent, interface, side};
use crate::advise::dependents::{MAX_CALLERS, dependents};
use crate::{Descent, Instead, LeftOut};

/// An interface with more members than this is worth sharing.
const MAX_OWN_MEMBERS: usize = 8;
const FEW_MEMBERS: usize = 4;
/// More files than this will hardly read so few between them.
const MAX_FILES: usize = 50;

pub fn choose(case: &Case, descent: Option<Descent>, runs_too: bool) -> Option<Instead> {
    let (adviser, site, usage) = (case.adviser, case.site, case.usage);
    if usage.users.is_empty() || case.names.is_empty() || (usage.is_base && !usage.has_annotations) {
        return None;
    }
    // With no code to read, there is no telling which members are needed.
    if adviser.bench.tree.file_type(site.file) == FileType::Declarations || site.path().ends_with(".pyi") {
        return descent.map(Instead::MoveDown);
    }
    // Only the signature of a function is wanted, by `typeof`, and that can be written out.
    if !case.wanted.is_empty() && case.wanted.iter().all(|one| one.is(adviser.bench, StatementKind::Function)) {
        return Some(Instead::Interface(interface::shared(adviser, site, &case.wanted, &case.names)));
    }
    // Where many files have the same need, a change in each would be one too many.
    let is_common = case.wanted.iter().any(|wanted| side::side(adviser, site, wanted).len() > MAX_CALLERS);
    let move_up = || {
        let found = dependents(adviser, site).ok();
        ascent::plan(adviser, site, usage, found.as_ref()).map(Instead::MoveUp)
    };
    // A function that makes such a value, or has other business above, is in the wrong place itself.
    let is_higher = runs_too || usage.has_guard || usage.is_only_returned;
    if !is_common
        && is_higher
        && let Some(ascent) = move_up()
    {
        return Some(ascent);
    }
    let own = (!is_common).then(|| interface::own(adviser, site, &case.wanted, &case.names)).flatten();
    if let Some(own) = own.filter(|own| own.size() <= MAX_OWN_MEMBERS) {
        return Some(Instead::Interface(own));
    }
    if let Some(descent) = descent {
        return Some(Instead::MoveDown(descent));
    }
    if interface::is_only_handed_back(adviser, site) {
        return Some(Instead::Generic);
    }
    if let Some(of) = interface::filled_type(adviser, site) {
        return Some(Instead::DropArgument { of });
    }
    let shared = interface::shared(adviser, site, &case.wanted, &case.names);
    // What only holds such a value for the higher layer is that layer's, but is not worth a change of public names.
    let ascent = (shared.size() == 0 && !is_common && site.is_in_order(adviser)).then(move_up).flatten();
    let is_private = |ascent: &Instead| matches!(ascent, Instead::MoveUp(ascent) if ascent.barrel.is_none());
    ascent.filter(is_private).or(Some(Instead::Interface(shared)))
}

/// A few members are less to keep than types that must be taken apart, or a class that takes its bases along.
pub fn in_place_of(case: &Case, descent: &Descent) -> Option<Instead> {
    let (adviser, site) = (case.adviser, case.site);
    if !case.usage.is_only_types || case.usage.users.is_empty() || case.names.is_empty() {
        return None;
    }
    if !descent.left_out.is_empty() && interface::is_only_handed_back(adviser, site) {
        return Some(Instead::Generic);
    }
    let is_split = descent.left_out.iter().any(|out| matches!(out, LeftOut::Part { .. }));
    let takes_more =
        descent.moves.len() > 1 && case.wanted.iter().all(|one| one.is(adviser.bench, StatementKind::Class));
    let is_narrow = (is_split || takes_more) && side::side(adviser, site, &case.wanted[0]).len() <= MAX_FILES;
    let small = is_narrow.then(|| interface::shared(adviser, site, &case.wanted, &case.names));
    small.filter(|small| (1..=FEW_MEMBERS).contains(&small.size())).map(Instead::Interface)
}
