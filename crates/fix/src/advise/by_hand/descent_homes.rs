//! Chooses the folder and the files for code that goes down by hand.

use heck::ToSnakeCase;
use layerlint_graph::{FileId, SourceTree, path};
use layerlint_syntax::skeleton::StatementKind;

use super::side::{self, Wanted};
use crate::advise::site::Site;
use crate::advise::{Adviser, homes};
use crate::moves::{Bundle, require_free};
use crate::workbench::Workbench;

/// Data models that two layers exchange belong to neither. They get a package of their old name beside the layers.
pub fn folder_for_models(adviser: &Adviser, site: &Site, home: FileId) -> Option<String> {
    let old = adviser.bench.path(home);
    let folder = path::join(homes::common_folder(&[site.path(), old]), path::split(path::split(old).0).1);
    let file = path::join(&folder, path::split(old).1);
    let is_new = adviser.bench.tree.lookup(SourceTree::ROOT, &folder).is_none();
    let is_apart = adviser.rules.layer_of(site.finding(), &file).is_none();
    (is_new && is_apart && require_free(adviser.bench, home, &file).is_ok()).then_some(folder)
}

/// A file in no layer has no folder to offer. A function that it wants is at home beside the lower code that it calls.
pub fn folder_of_need(adviser: &Adviser, site: &Site, wanted: &Wanted) -> Option<String> {
    let (bench, start) = (adviser.bench, site.finding().path.as_str());
    if site.is_in_order(adviser) || !wanted.is(bench, StatementKind::Function) {
        return None;
    }
    let layer = adviser.rules.layer_of(site.finding(), start)?;
    let edges = adviser.lean_bundle(wanted.home, std::slice::from_ref(&wanted.name)).ok()?.edges(bench).ok()?;
    let mut needed = edges.into_iter().filter_map(|edge| bench.graph.target_path(edge));
    needed
        .find(|file| adviser.rules.layer_of(site.finding(), file) == Some(layer))
        .map(|file| path::split(file).0.to_owned())
}

/// Named after the old file or the function alone, so that every finding sends a definition to the same place.
pub fn new_home(adviser: &Adviser, site: &Site, folder: &str, bundle: &Bundle, is_type: bool) -> String {
    let bench = adviser.bench;
    let (old_folder, name) = path::split(bench.path(bundle.home));
    let stem = path::without_extension(name);
    if let Some(plug_in) = side::plug_in(adviser, site, bundle.home).filter(|_| !is_type) {
        let file = side::file_in(adviser, site, folder, plug_in);
        if file == site.path() || defined_in(bench, &file, bundle).is_none() {
            return file;
        }
    }
    // `createClient.ts` is about a client.
    let snake = stem.to_snake_case();
    let is_small_part = bench.skeleton(bundle.home).is_ok_and(|skeleton| {
        3 * bundle.statements.iter().map(|&index| skeleton.code(index).len()).sum::<usize>() < skeleton.text.len()
    });
    let context = bundle.names.iter().find(|name| !is_type && name.ends_with("Context"));
    let has_namesake = bundle.names.iter().any(|name| name.to_snake_case() == snake);
    let topic = match ["create_", "make_", "define_"].iter().find_map(|verb| snake.strip_prefix(verb)) {
        _ if let Some(context) = context => context.clone(),
        _ if !is_type && is_small_part && !has_namesake => bundle.names[0].clone(),
        _ if homes::is_role(stem) => format!("{}_{}", path::split(old_folder).1, stem.trim_matches('_')),
        topic => topic.unwrap_or(stem).to_owned(),
    };
    let has_tags = bench.skeleton(bundle.home).is_ok_and(|skeleton| {
        skeleton.jsx_tags().any(|at| skeleton.statement_at(at).is_some_and(|index| bundle.statements.contains(&index)))
    });
    let file = |stem: &str| side::file_in(adviser, site, folder, stem) + if has_tags { "x" } else { "" };
    let plain = if has_namesake && !is_type && context.is_none() { path::join(folder, name) } else { file(&topic) };
    // A module of that name that is there already is about something else, unless both hold types.
    let may_join = || is_type && adviser.rules.all_may_import(&site.restricted(), &plain);
    if require_free(bench, bundle.home, &plain).is_ok() && (bench.tree.source(&plain).is_none() || may_join()) {
        return plain;
    }
    file(&format!("base_{topic}"))
}

/// One of the names, if a file has a definition of it already.
pub fn defined_in(bench: &Workbench, file: &str, bundle: &Bundle) -> Option<String> {
    let skeleton = bench.skeleton(bench.tree.source(file)?).ok()?;
    bundle.names.iter().find(|name| !skeleton.defining(name).is_empty()).cloned()
}
