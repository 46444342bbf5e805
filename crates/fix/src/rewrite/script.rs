//! The import statements of TypeScript and JavaScript.

use std::ops::Range;

use layerlint_graph::TextEdit;
use layerlint_syntax::ImportItem;
use layerlint_syntax::skeleton::Skeleton;

use super::NewImport;

fn item(import: &NewImport, marks_types: bool) -> String {
    let name = import.name.as_deref().unwrap_or("*");
    let marker = if marks_types && import.is_type { "type " } else { "" };
    import.alias.as_ref().map_or(format!("{marker}{name}"), |alias| format!("{marker}{name} as {alias}"))
}

/// All the items are of one module. Quotes and semicolons are as in `model`.
pub fn statement(model: &Skeleton, imports: &[&NewImport]) -> String {
    let (quote, semicolon) = match model.items.first().map(|item| model.syntax(item)) {
        Some(syntax) => (
            &model.text[syntax.specifier.start - 1..syntax.specifier.start],
            model.text[syntax.range.clone()].ends_with(';'),
        ),
        None => {
            let prefers_double = model.text.matches('"').count() > model.text.matches('\'').count();
            (if prefers_double { "\"" } else { "'" }, model.text.contains(";\n") || model.text.contains(";\r"))
        }
    };
    let first = imports[0];
    let is_type = imports.iter().all(|import| import.is_type);
    let is_default = |import: &NewImport| import.name.as_deref() == Some("default") && !import.is_reexport;
    let in_braces = |imports: &[&NewImport]| {
        format!("{{ {} }}", imports.iter().map(|import| item(import, !is_type)).collect::<Vec<_>>().join(", "))
    };
    let clause = match imports {
        [only] if only.name.is_none() => item(only, false),
        [only] if is_default(only) => only.local().to_owned(),
        // `import type A, { B }` is not allowed.
        [first, rest @ ..] if is_default(first) && !first.is_type => format!("{}, {}", first.local(), in_braces(rest)),
        _ => in_braces(imports),
    };
    let (keyword, marker) = (if first.is_reexport { "export" } else { "import" }, if is_type { " type" } else { "" });
    let specifier = first.specifier.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    format!(
        "{keyword}{marker} {clause} from {quote}{specifier}{quote}{}{}",
        first.attributes,
        if semicolon { ";" } else { "" }
    )
}

pub fn attributes(skeleton: &Skeleton, item: &ImportItem) -> String {
    let syntax = skeleton.syntax(item);
    let rest = skeleton.text.get(syntax.specifier.end + 1..syntax.range.end).unwrap_or_default();
    if rest.contains('{') { rest.trim_end_matches(';').to_owned() } else { String::new() }
}

pub fn is_in_braces(skeleton: &Skeleton, item: &ImportItem) -> bool {
    skeleton.text[skeleton.syntax(item).range.start..item.range.start].contains('{')
}

/// How the item is written after `last`, if that statement can take it.
pub fn addition(skeleton: &Skeleton, last: &ImportItem, import: &NewImport) -> Option<String> {
    let statement = &skeleton.text[skeleton.syntax(last).range.clone()];
    let is_for_types = statement.split_whitespace().nth(1) == Some("type");
    (is_in_braces(skeleton, last) && is_for_types == import.is_type).then(|| item(import, false))
}

pub fn delete(skeleton: &Skeleton, statements: &[Range<usize>]) -> Vec<TextEdit> {
    let delete = |statement: &Range<usize>| TextEdit {
        range: skeleton.own_lines(statement).unwrap_or(statement.clone()),
        text: String::new(),
    };
    statements.iter().map(delete).collect()
}
