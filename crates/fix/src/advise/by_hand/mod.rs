//! No command mends this import. Chooses the change by hand that suits how the file uses it.

use layerlint_graph::{Edge, FileId};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};
use layerlint_syntax::{ImportKind, Language};

use super::Adviser;
use super::dependents::{Dependents, MAX_CALLERS, MAX_USERS, dependents, product_importers};
use super::move_down::MAX_BYTES;
use super::site::Site;
use crate::moves::{Bundle, Helpers};
use crate::workbench::{Workbench, importing_items};
use crate::{Action, Instead, Reason, Refusal, Remedy, Usage};

/// An interface with more members than this is the whole type again.
const MAX_MEMBERS: usize = 8;
/// No more functions than this hand a parameter on, or follow a move.
const MAX_BETWEEN: usize = 2;

/// `refusal` says what blocks a move. `runs_too` is set if the users of a type also make a forbidden import to run.
pub fn advise(adviser: &Adviser, site: &Site, usage: &Usage, refusal: Option<Refusal>, runs_too: bool) -> Remedy {
    let (names, layer) = (used_names(adviser.bench, site), site.layer_of_target(adviser));
    // Only an order says what "higher" means. Code outside the order goes there only if nothing must follow it.
    let is_in_order = layer.is_some() && adviser.rules.layer_of(site.finding(), site.path()).is_some();
    let may_move_up =
        |found: &Dependents| layer.is_some() && found.followers.len() <= if is_in_order { MAX_BETWEEN } else { 0 };
    let is_hook = |name: &String| name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase));
    // A whole module that is passed in only hides the dependency.
    let has_names = site.names(adviser.bench.graph).is_some() || site.target().is_none();
    let takes_parameter = |found: &Dependents| has_names && takes_parameter(usage, found);
    let instead = if !site.may_be_got_round() {
        None
    } else if site.hop.is_reexport {
        Some(Instead::DropReexport)
    } else if let Some(files) =
        refusal.as_ref().filter(|_| !usage.is_only_types).and_then(|refusal| files_in_the_way(adviser, site, refusal))
    {
        Some(Instead::MoveFirst { files })
    } else if usage.is_only_types {
        let found = (runs_too || usage.is_only_tested || usage.is_only_returned)
            .then(|| dependents(adviser, site).ok())
            .flatten();
        found.filter(may_move_up).map(move_up).or_else(|| for_type(adviser, site, usage))
    } else if usage.users.is_empty() && usage.at_load.is_none() {
        None
    } else if usage.is_only_tested && usage.at_load.is_none() {
        Some(Instead::Marker)
    } else if site.boundary().is_none() {
        // In a cycle, no caller is known to be a safe place for the import.
        Some(usage.at_load.map_or(Instead::Parameter, |line| Instead::Defer { line }))
    } else {
        let found = dependents(adviser, site);
        if let Ok(found) = &found
            && takes_parameter(found)
            && (found.followers.is_empty() || !is_in_order)
            && let Some((call, more)) = found.allowed_uses.split_first()
        {
            let between = found.followers.iter().map(|(name, _)| name.clone()).collect();
            let action = Action::Invert { usage: usage.clone(), between, call: call.clone(), more_calls: more.len() };
            return site.remedy(names, action);
        }
        let is_from_context = adviser.bench.tree.language(site.file) == Language::TypeScript
            && !names.is_empty()
            && names.iter().all(|name| is_hook(name) || name.ends_with("Context"));
        Some(match (found, usage.at_load) {
            (_, None) if is_from_context => Instead::HandDown,
            (Ok(found), _) if takes_parameter(&found) && found.followers.is_empty() && !found.is_exported => {
                Instead::Parameter
            }
            (Ok(found), _) if may_move_up(&found) => move_up(found),
            _ if usage.is_base => Instead::MoveSubclass,
            (Err(None), Some(line)) if usage.users.is_empty() && !usage.is_decorator => Instead::Defer { line },
            (Ok(found), _) => Instead::Stay { dependent: found.followers.into_iter().next().map(|(_, place)| place) },
            (Err(dependent), _) => Instead::Stay { dependent },
        })
    };
    site.remedy(names, Action::Blocked { refusal, usage: usage.clone(), instead, layer })
}

/// The forbidden files that pure code needs, if they are few and need nothing that may do I/O.
fn files_in_the_way(adviser: &Adviser, site: &Site, refusal: &Refusal) -> Option<Vec<String>> {
    let (bench, graph) = (adviser.bench, adviser.bench.graph);
    let Reason::NeedsForbidden { from, .. } = &refusal.reason else { return None };
    // Under any other rule, to move a file out of the forbidden place is to defeat the rule.
    adviser.rules.layer_of(site.finding(), site.path())?;
    let mut files = vec![bench.tree.source(from)?];
    let mut next = 0;
    while let Some(&file) = files.get(next) {
        next += 1;
        let skeleton = bench.skeleton(file).ok()?;
        let mut names =
            skeleton.statements.iter().flat_map(|statement| &statement.defines).cloned().collect::<Vec<_>>();
        names.dedup();
        if files.len() > MAX_BETWEEN || names.is_empty() {
            return None;
        }
        let bundle = Bundle::gather(bench, file, &names, Helpers::Take, MAX_BYTES).ok()?;
        adviser.purity.require_pure(bench, &bundle, false).ok()?;
        for target in graph.edges(file).iter().filter_map(|edge| edge.target.file()) {
            if !adviser.rules.all_may_import(&[site.path()], bench.path(target)) && !files.contains(&target) {
                files.push(target);
            }
        }
    }
    Some(files.into_iter().map(|file| bench.path(file).to_owned()).collect())
}

/// The names as the file spells them. Of a module, those are the members that it reads.
fn used_names(bench: &Workbench, site: &Site) -> Vec<String> {
    let shown = site.shown_names(bench);
    let is_module = site.edge.submodule.is_some() || matches!(bench.graph.names(site.file, site.edge)[..], [] | ["*"]);
    match (&shown[..], site.names(bench.graph)) {
        ([module], Some(members)) if is_module && members.len() <= MAX_USERS => {
            members.iter().map(|member| format!("{module}.{member}")).collect()
        }
        _ => shown,
    }
}

fn takes_parameter(usage: &Usage, found: &Dependents) -> bool {
    let is_small = found.users.len() <= MAX_USERS
        && found.followers.len() <= MAX_BETWEEN
        && found.allowed_uses.len() <= MAX_CALLERS;
    is_small && usage.at_load.is_none() && !usage.is_base && !found.is_passed_on && found.decorator.is_none()
}

fn move_up(Dependents { users, followers, barrel, allowed_uses, decorator, .. }: Dependents) -> Instead {
    Instead::MoveUp { users, followers, barrel, decorator, caller: allowed_uses.into_iter().next() }
}

fn for_type(adviser: &Adviser, site: &Site, usage: &Usage) -> Option<Instead> {
    if usage.users.is_empty() {
        return None;
    }
    let (bench, target) = (adviser.bench, site.target()?);
    let names = bench.graph.names(site.file, site.edge);
    let runs_it = |edge: &Edge| {
        edge.target == site.edge.target
            && edge != site.edge
            && bench.graph.import(site.file, edge).kind != ImportKind::Type
            && bench.graph.names(site.file, edge).iter().any(|name| names.contains(name))
    };
    if bench.graph.edges(site.file).iter().any(runs_it) {
        return Some(Instead::Stay { dependent: None });
    }
    if let Some(of) = filled_type(adviser, site) {
        return Some(Instead::DropArgument { of });
    }
    // Where many files have the same need, an interface in each would be one too many.
    let is_forbidden =
        |(file, _): &(FileId, &Edge)| !adviser.rules.all_may_import(&[bench.path(*file)], bench.path(target));
    let is_common =
        product_importers(bench, target).is_none_or(|all| all.into_iter().filter(is_forbidden).count() > MAX_CALLERS);
    Some(
        members_read(bench, site)
            .filter(|_| !is_common)
            .map_or(Instead::SharedInterface, |members| Instead::Interface { members }),
    )
}

/// The `Client` of `Client<Transport>`, if each use is such a first argument and `Client` is forbidden too.
fn filled_type(adviser: &Adviser, site: &Site) -> Option<String> {
    let bench = adviser.bench;
    let skeleton = bench.skeleton(site.file).ok()?;
    let mut filled = None;
    for at in site.uses(bench).ok()? {
        let before = skeleton.text[..at].trim_end().strip_suffix(['<', '['])?;
        filled = before.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
        let item = *importing_items(skeleton, filled?, at).first()?;
        let edge = bench.edge_of(site.file, &skeleton.items[item]).filter(|edge| *edge != site.edge)?;
        if adviser.rules.all_may_import(&[site.path()], bench.path(edge.target.file()?)) {
            return None;
        }
    }
    filled.map(String::from)
}

/// What the file reads of the values that it annotates with the type. `None` if it does more with one of them.
fn members_read(bench: &Workbench, site: &Site) -> Option<Vec<String>> {
    let skeleton = bench.skeleton(site.file).ok()?;
    let mut members = Vec::new();
    if site.shown_names(bench).len() != 1 {
        return None;
    }
    for at in site.uses(bench).ok()? {
        let statement = &skeleton.statements[skeleton.statement_at(at)?];
        let variable = annotated(skeleton, at).filter(|_| statement.kind != StatementKind::Type)?;
        // A field is also read by way of its owner, which is not followed.
        if skeleton.text.contains(&format!(".{variable}")) {
            return None;
        }
        for (start, _) in skeleton.words(statement.range.clone()).into_iter().filter(|(_, word)| *word == variable) {
            let mut end = start + variable.len();
            end += usize::from(skeleton.text[end..].starts_with(['?', '!']));
            match skeleton.members(end).next() {
                Some(member) if !members.iter().any(|known| known == member) => members.push(member.to_owned()),
                Some(_) => {}
                None if skeleton.text[end..].starts_with(':') => {}
                None => return None,
            }
        }
    }
    (1..=MAX_MEMBERS).contains(&members.len()).then_some(members)
}

/// The `x` of `x: Type` or `x?: "Type"`, where the type starts at `at`.
fn annotated(skeleton: &Skeleton, at: usize) -> Option<&str> {
    let before = skeleton.text[..at].trim_end_matches(['"', '\'']).trim_end().strip_suffix(':')?.trim_end_matches('?');
    let variable = before.rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
    (!variable.is_empty()).then_some(variable)
}
