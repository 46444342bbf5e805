//! Some needs do not hold code back, because the new file can have something of its own in their place.

use layerlint_graph::FileId;
use layerlint_syntax::skeleton::{Skeleton, StatementKind};

use super::declared::Class;
use super::side::Wanted;
use super::{literal, reading};
use crate::advise::purity;
use crate::advise::usage::annotated;
use crate::moves::{Need, Source};
use crate::workbench::Workbench;
use crate::{LeftOut, Literal};

/// What takes the place of a name that the code of `file` uses. `None` if only the name itself will do.
pub fn stand_in(bench: &Workbench, file: FileId, need: &Need) -> Option<LeftOut> {
    let skeleton = bench.skeleton(file).ok()?;
    let is_variable_type = need.is_in_type && types_a_variable(skeleton, need.at);
    if need.source == Source::Home && need.is_in_type && !is_variable_type {
        return None;
    }
    let (home, name) = bench.origin_of_use(file, &need.name, need.at)?;
    let own = bench.skeleton(home).ok()?;
    let wanted = Wanted { home, name: name.to_owned() };
    let value = own.code(*own.defining(name).first()?).split_once('=').map_or("", |(_, value)| value.trim());
    if value.starts_with("logging.getLogger(") && home == file && wanted.is(bench, StatementKind::Variable) {
        return Some(LeftOut::Copied(Literal { name: name.to_owned(), value: value.to_owned() }));
    }
    if !need.is_in_type {
        return literal::by_convention(bench, home, name).map(LeftOut::Copied);
    }
    if home != file && own.items.is_empty() && wanted.is_type(bench) && purity::is_generated(own) {
        return Some(LeftOut::Generated(wanted.named(bench)));
    }
    if !wanted.is(bench, StatementKind::Class) || !is_variable_type {
        return None;
    }
    let (mut members, class) = (reading::members_at(skeleton, need.at), Class::of(bench, &wanted));
    members.retain(|member| class.as_ref().is_none_or(|class| class.spells(member)));
    Some(LeftOut::Annotation { needed: wanted.named(bench), members })
}

/// A parameter does not count: code that is handed a service does that service's work.
fn types_a_variable(skeleton: &Skeleton, at: usize) -> bool {
    let line = skeleton.text[skeleton.line_start(at)..].lines().next().unwrap_or_default().trim();
    let is_in_class =
        skeleton.statement_at(at).is_some_and(|index| skeleton.statements[index].kind == StatementKind::Class);
    let starts_line = |variable| {
        line.trim_start_matches("const ").strip_prefix(variable).is_some_and(|rest: &str| rest.starts_with(':'))
    };
    !is_in_class && annotated(skeleton, at).is_some_and(starts_line) && line.contains(" = ") && !line.ends_with(',')
}
