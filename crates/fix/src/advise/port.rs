//! An allowed place already has the interface that the import implements, or a function that wraps it.

use layerlint_check::violation::Boundary;
use layerlint_graph::{FileId, Origin};
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};

use super::Adviser;
use super::members::words_of_head;
use super::site::Site;
use super::usage::usage;
use crate::workbench::Workbench;
use crate::{Action, Remedy};

const MAX_GATEWAYS: usize = 50;

pub fn advise<'a>(adviser: &Adviser<'a>, site: &Site<'a>) -> Option<Remedy> {
    let (graph, target) = (adviser.bench.graph, site.target()?);
    let restricted = site.restricted();
    for name in site.names(graph)? {
        let Origin::Defined { file, name: Some(own), .. } = graph.definition(target, name).found()?.origin else {
            continue;
        };
        let is_open = |&(place, _): &(FileId, &str)| {
            place != file && adviser.rules.all_may_import(&restricted, adviser.bench.path(place))
        };
        let action = if let Some((place, wrapper)) = wrapper(adviser, site, file, own) {
            Action::UseWrapper { place: adviser.bench.place_of_definition(place, &wrapper), wrapper }
        } else if let Some((place, interface)) = interfaces(adviser.bench, file, own, 1).into_iter().find(is_open) {
            let usage = usage(adviser.bench, site);
            Action::UseInterface {
                interface: interface.to_owned(),
                place: adviser.bench.place_of_definition(place, interface),
                usage,
            }
        } else {
            continue;
        };
        return Some(site.remedy(vec![own.to_owned()], action));
    }
    None
}

/// The project's interfaces that a class implements, or that a value or factory is an instance of.
pub fn interfaces<'a>(bench: &Workbench<'a>, file: FileId, name: &str, depth: usize) -> Vec<(FileId, &'a str)> {
    let Ok(skeleton) = bench.skeleton(file) else { return Vec::new() };
    let mut found = Vec::new();
    for statement in skeleton.defining(name).into_iter().map(|index| &skeleton.statements[index]) {
        let is_code =
            matches!(statement.kind, StatementKind::Class | StatementKind::Function | StatementKind::Variable);
        if !is_code || is_interface(skeleton, statement) {
            continue;
        }
        // `extends Emitter<Events>` does not implement `Events`.
        let head =
            (statement.kind == StatementKind::Class).then(|| words_of_head(&skeleton.text[statement.range.clone()]));
        for word in statement.signature.iter().filter(|word| *word != name && word.starts_with(char::is_uppercase)) {
            if head.as_ref().is_some_and(|head| !head.contains(&word.as_str())) {
                continue;
            }
            let Some((home, own)) = bench.origin(file, word, statement.range.start) else { continue };
            let Ok(other) = bench.skeleton(home) else { continue };
            if other.defining(own).iter().any(|&index| is_interface(other, &other.statements[index])) {
                found.push((home, own));
            } else if depth > 0 && statement.kind == StatementKind::Variable {
                found.extend(interfaces(bench, home, own, depth - 1));
            }
        }
    }
    found
}

/// Whether it declares behaviour for others to implement. A type that only holds data does not.
fn is_interface(skeleton: &Skeleton, statement: &Statement) -> bool {
    let has = |word: &str| statement.signature.iter().any(|own| own == word);
    let code = &skeleton.text[statement.range.clone()];
    match skeleton.language() {
        Language::Python => {
            statement.kind == StatementKind::Class
                && (has("Protocol") || has("ABC") || has("ABCMeta"))
                && code.contains("def ")
        }
        Language::TypeScript => {
            let is_call = |line: &str| !line.trim_start().starts_with(['*', '/']) && line.contains('(');
            let members =
                || code.lines().filter(|line| line.contains(':') && !line.trim_start().starts_with(['*', '/'])).count();
            (statement.kind == StatementKind::Type && 2 * code.lines().filter(|line| is_call(line)).count() > members())
                || has("abstract")
        }
    }
}

/// A function that a gateway offers and that uses the definition.
fn wrapper(adviser: &Adviser, site: &Site, home: FileId, name: &str) -> Option<(FileId, String)> {
    let (bench, graph) = (adviser.bench, adviser.bench.graph);
    // An entry file's functions use much that they are no stand-in for.
    if !matches!(site.boundary(), Some(Boundary::Forbid { .. })) {
        return None;
    }
    let mut wrappers = Vec::new();
    for gateway in
        adviser.rules.gateways(bench.path(home)).into_iter().filter(|&gateway| gateway != site.file).take(MAX_GATEWAYS)
    {
        if !graph.facts(gateway).mentions(name) {
            continue;
        }
        let skeleton = bench.skeleton(gateway).ok()?;
        for at in skeleton.mentions(name) {
            let Some(statement) = skeleton.statement_at(at).map(|index| &skeleton.statements[index]) else { continue };
            let offered = statement
                .defines
                .first()
                .filter(|own| !own.starts_with('_') && graph.name_table(gateway).exports(own).next().is_some());
            if let Some(own) = offered
                && bench.origin(gateway, name, at) == Some((home, name))
                && !wrappers.contains(&(gateway, own.clone()))
            {
                wrappers.push((gateway, own.clone()));
            }
        }
    }
    // Where many use it, as with a database's pool, none of them is *the* wrapper.
    if wrappers.len() == 1 { wrappers.pop() } else { None }
}
