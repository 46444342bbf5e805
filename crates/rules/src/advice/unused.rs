//! The import is unused: delete it.

use layerlint_graph::path;
use layerlint_syntax::outline::Value;

use super::{Advice, Adviser, Remedy, RemedyKind, Site};
use crate::wording::quoted_list;

/// Compiled JSX calls these without naming them.
const JSX_FACTORIES: [&str; 3] = ["React", "h", "jsx"];
/// These say that an import is there for what loading it does.
const DELIBERATE: [&str; 4] = ["noqa", "unused", "side effect", "side-effect"];

pub fn advise(adviser: &Adviser, site: &Site) -> Option<Advice> {
    let (outline, statement) = (site.outline, &site.taken[0].imported.statement);
    let is_python = adviser.is_python(site.file);
    let line_start = outline.text[..statement.start].rfind('\n').map_or(0, |newline| newline + 1);
    let line_end =
        outline.text[statement.end..].find('\n').map_or(outline.text.len(), |newline| statement.end + newline + 1);
    let lines = &outline.text[line_start..line_end];
    // A `require` is only part of its statement.
    let written = if adviser.view.graph.import(site.file, site.edge).scope == layerlint_syntax::Scope::Unknown {
        line_start..line_end
    } else {
        statement.clone()
    };

    let is_unused = |taken: &crate::usage::Taken| {
        let module = &taken.imported.specifier;
        let word = if is_python && taken.imported.item == taken.imported.specifier_range {
            module.rsplit('.').next().unwrap_or(module)
        } else {
            taken.local
        };
        let is_offered = is_python && outline.text[taken.imported.item.clone()] == format!("{word} as {word}");
        // A Vue template may spell `UserCard` as `user-card`.
        let in_markup = outline.language == layerlint_syntax::Language::Component
            && outline.mentions_outside(&heck::ToKebabCase::to_kebab_case(word), &written);
        !taken.is_reexport
            && !is_offered
            && !in_markup
            && taken.uses.is_empty()
            && !JSX_FACTORIES.contains(&word)
            && !outline.mentions_outside(word, &written)
    };
    let is_deliberate = DELIBERATE
        .iter()
        .any(|marker| lines[statement.end - line_start..].to_lowercase().contains(marker) || lines.contains("# noqa"))
        || lines.trim_start().starts_with("export")
        || (is_python
            && (path::split(site.path).1.starts_with("__init__")
                || adviser.view.graph.import(site.file, site.edge).attempted));
    // pytest finds a fixture by its being imported.
    let has_fixtures =
        |target| adviser.view.tree().read_text(adviser.path(target)).is_ok_and(|text| text.contains("fixture"));
    let is_test = is_python && path::split(site.path).1.contains("test");
    if is_deliberate || (is_test && site.target().is_none_or(has_fixtures)) || !site.taken.iter().all(is_unused) {
        return None;
    }
    // In Python, what a module imports can be imported from it.
    if is_python
        && site.taken.iter().any(|taken| {
            outline.top_level(taken.local).next().is_some() && !adviser.users(site.file, taken.local).is_empty()
        })
    {
        return None;
    }

    let items = outline
        .bindings
        .iter()
        .filter(|binding| matches!(&binding.value, Value::Imported(imported) if imported.statement == *statement));
    let stands_alone = items.count() == site.taken.len() && lines.trim_end() == &outline.text[statement.clone()];
    let names: Vec<_> = site
        .taken
        .iter()
        .map(|taken| {
            if taken.imported.item == taken.imported.specifier_range { &taken.imported.specifier } else { taken.local }
        })
        .collect();
    let caveat = if site.taken.iter().any(|taken| taken.is_module) {
        ", unless it is there for what loading the module does"
    } else {
        ""
    };
    let text = format!(
        "{} {} never used in {}: delete the import{caveat}.",
        quoted_list(&names, "and"),
        if names.len() == 1 { "is" } else { "are" },
        site.path
    );
    let edits = Vec::from_iter(stands_alone.then(|| site.edit(line_start..line_end, String::new())));
    Some((
        Remedy { names: names.into_iter().map(String::from).collect(), edits, ..site.remedy(RemedyKind::DeleteImport) },
        text,
    ))
}
