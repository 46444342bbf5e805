//! A class must stay, but the method that uses the import may belong to the higher layer.

use layerlint_graph::{FileId, Origin};
use layerlint_syntax::skeleton::StatementKind;

use super::Case;
use super::side::Wanted;
use crate::advise::Adviser;
use crate::advise::members::{member_around, range_of};
use crate::advise::site::Site;
use crate::advise::usage::annotated;
use crate::{Instead, Named, Place, Usage};

/// A method such as `visit_Invoice` serves one class. If that is of the higher layer, the code belongs with it.
pub fn to_its_class<'a>(adviser: &Adviser<'a>, site: &Site<'a>, usage: &Usage) -> Option<Instead> {
    let (graph, [user]) = (adviser.bench.graph, &usage.users[..]) else { return None };
    let method = user.method.as_deref()?;
    let (verb, class) = method.split_at(method.find(char::is_uppercase)?);
    // `getInvoice` makes one, and nothing dispatches to it.
    if !verb.ends_with('_') && verb != "visit" {
        return None;
    }
    let Origin::Defined { file, at, .. } = graph.definition(site.target()?, class).found()?.origin else {
        return None;
    };
    let class = Named { name: class.to_owned(), place: adviser.bench.place(file, at as usize) };
    usage.at_load.is_empty().then(|| Instead::MoveMethod { class, other_lines: site.twin_lines(adviser.bench) })
}

/// Work that is done for one higher object can be asked of that object.
pub fn delegate(case: &Case) -> Option<Instead> {
    let (bench, site) = (case.adviser.bench, case.site);
    let [only] = site.uses(bench).ok()?[..] else { return None };
    carrier(case.adviser, site, site.file, only).map(|class| Instead::Delegate { class })
}

pub fn carrier_at(adviser: &Adviser, site: &Site, place: &Place) -> Option<Named> {
    let file = adviser.bench.tree.source(&place.path)?;
    let lines = adviser.bench.skeleton(file).ok()?.text.split_inclusive('\n');
    carrier(adviser, site, file, lines.take(place.line as usize - 1).map(str::len).sum())
}

/// The class of a parameter that the call at an offset is given, if that class is of the site's target's layer.
fn carrier(adviser: &Adviser, site: &Site, file: FileId, at: usize) -> Option<Named> {
    let (bench, skeleton) = (adviser.bench, adviser.bench.skeleton(file).ok()?);
    let statement = &skeleton.statements[skeleton.statement_at(at)?];
    let function = member_around(skeleton, statement, at).and_then(|name| range_of(skeleton, statement, name));
    let line = skeleton.line_start(at);
    let rest = skeleton.text[at..].lines().next()?;
    let open = rest.find('(')?;
    let arguments = skeleton.words(at + open..at + open + rest[open..].find(')')?);
    let layer = site.layer_of_target(adviser)?;
    skeleton.words(function.unwrap_or(statement.range.clone()).start..line).into_iter().find_map(|(at, word)| {
        let parameter = annotated(skeleton, at).filter(|_| skeleton.text[..at].ends_with(": "))?;
        // One that may be `None` has no methods.
        skeleton.text[at + word.len()..].starts_with([',', ')']).then_some(())?;
        let (home, name) =
            bench.origin(file, word, at).filter(|_| arguments.iter().any(|(_, own)| *own == parameter))?;
        let class = Wanted { home, name: name.to_owned() };
        let is_of_layer = adviser.rules.layer_of(site.finding(), bench.path(home)) == Some(&layer);
        (is_of_layer && class.is(bench, StatementKind::Class)).then(|| class.named(bench))
    })
}
