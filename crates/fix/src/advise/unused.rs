//! The import is unused: delete it.

use heck::ToKebabCase;
use layerlint_graph::path;
use layerlint_syntax::{ImportItem, Language};

use super::Adviser;
use super::site::Site;
use crate::effects::is_deprecated;
use crate::rewrite::ImportEditor;
use crate::{Action, Remedy};

/// Compiled JSX calls these without naming them.
const JSX_FACTORIES: [&str; 3] = ["React", "h", "jsx"];
/// A comment with one of these says that the import is there for what loading it does.
const DELIBERATE: [&str; 4] = ["noqa", "unused", "side effect", "side-effect"];

pub fn advise(adviser: &Adviser, site: &Site) -> Option<Remedy> {
    let (bench, file) = (adviser.bench, site.file);
    // Most imports are used, which a look at the bytes shows sooner than the skeleton does.
    let names = bench.graph.names(file, site.edge);
    let is_used = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        names.iter().any(|name| *name != "default" && is_used_plainly(&text, name))
    };
    if bench.tree.with_source(file, is_used).unwrap_or(true) {
        return None;
    }
    let (skeleton, items) = (bench.skeleton(file).ok()?, bench.items_of(file, site.edge).ok()?);
    let statement = &skeleton.syntax(&skeleton.items[*items.first()?]).range;
    let mut editor = ImportEditor::new(skeleton);
    for &index in &items {
        let item = &skeleton.items[index];
        let word =
            if item.is_dotted_module() { skeleton.specifier(item).rsplit('.').next()? } else { skeleton.local(item) };
        // Even a string or a comment may hold a use, as a doctest or a JSDoc type does.
        let is_mentioned = |word: &str| {
            mentions(&skeleton.text[..statement.start], word) || mentions(&skeleton.text[statement.end..], word)
        };
        // A Vue template may spell `UserCard` as `user-card`.
        let is_in_markup = skeleton.file_type.has_markup() && is_mentioned(&word.to_kebab_case());
        if item.is_star() || is_mentioned(word) || is_in_markup {
            return None;
        }
        let is_needed = match skeleton.language() {
            Language::Python => is_needed_in_python(adviser, site, item),
            Language::TypeScript => {
                JSX_FACTORIES.contains(&word) || skeleton.text[statement.clone()].starts_with("export")
            }
        };
        if is_needed {
            return None;
        }
        editor.remove(index);
    }
    let lines = skeleton.own_lines(statement).unwrap_or(statement.clone());
    let comments = skeleton.text[lines].split_once(['#', '/']).map_or(String::new(), |(_, rest)| rest.to_lowercase());
    if DELIBERATE.iter().any(|marker| comments.contains(marker)) {
        return None;
    }
    let is_module = site.edge.submodule.is_some() || items.iter().any(|&item| skeleton.items[item].name.is_none());
    site.edited(editor, site.remedy(site.shown_names(bench), Action::Delete { is_module })).ok()
}

fn is_needed_in_python(adviser: &Adviser, site: &Site, item: &ImportItem) -> bool {
    let (bench, name) = (adviser.bench, path::split(site.path()).1);
    let is_offered = (item.alias.is_some() && item.alias == item.name) || name.starts_with("__init__");
    // pytest finds a fixture by its being imported.
    let has_fixtures = |target| bench.skeleton(target).is_ok_and(|target| target.text.contains("fixture"));
    let may_be_fixture = name.contains("test") && site.target().is_none_or(has_fixtures);
    let is_taken = || {
        let Ok(skeleton) = bench.skeleton(site.file) else { return true };
        !bench.users(site.file, skeleton.local(item)).is_ok_and(|users| users.is_empty())
    };
    is_offered
        || bench.skeleton(site.file).is_ok_and(is_deprecated)
        || may_be_fixture
        || bench.graph.import(site.file, site.edge).attempted
        || is_taken()
}

fn places<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    let joins = |letter: char| letter.is_alphanumeric() || letter == '_';
    let found = text.match_indices(word).map(|(at, _)| at);
    found.filter(move |&at| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}

fn mentions(text: &str, word: &str) -> bool {
    places(text, word).next().is_some()
}

/// Whether the name stands somewhere that cannot be an import statement.
fn is_used_plainly(text: &str, name: &str) -> bool {
    places(text, name).any(|at| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        !before.ends_with(['/', '.']) && (after.starts_with(['(', '[', '<', '>']) || before.ends_with(['<', '=']))
    })
}
