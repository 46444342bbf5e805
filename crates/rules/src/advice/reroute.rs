//! The same definition is reachable by an allowed route: import it from there.

use layerlint_graph::FileId;
use layerlint_syntax::outline::{ExportSource, Value};
use layerlint_syntax::{Form, Scope};

use super::trace::{Trail, trace};
use super::{Advice, Adviser, Edit, Remedy, RemedyKind, Site, specifier};
use crate::rule::Wanted;
use crate::usage::Taken;
use crate::wording::quoted_list;

/// Where one name can be had instead.
struct Route<'a> {
    taken: &'a Taken<'a>,
    /// The name in the forbidden file, and in the allowed one.
    old_name: &'a str,
    name: String,
    file: FileId,
    specifier: String,
    trail: Trail,
}

pub fn advise<'a>(adviser: &Adviser<'a>, site: &Site<'a>) -> Option<Advice> {
    let mut routes: Vec<Route> = Vec::new();
    for taken in &site.taken {
        for name in taken.names(site.outline).filter(|names| !names.is_empty())? {
            if !taken.is_module || routes.iter().all(|route| route.old_name != name) {
                routes.push(find_route(adviser, site, taken, name)?);
            }
        }
    }
    let statements = statements(adviser, site, &routes);
    let edits = Vec::from_iter(edit(adviser, site, &routes, &statements));
    if !adviser.edits_help(site, &edits) && (!edits.is_empty() || site.finding.kind == crate::Kind::Acyclic) {
        return None;
    }

    let names: Vec<_> = routes
        .iter()
        .map(|route| if route.old_name == "default" { route.taken.local } else { route.old_name })
        .collect();
    let (first, is_plural) = (&routes[0], routes.len() > 1);
    let home = first.trail.home();
    let place = if routes.iter().any(|route| route.file != first.file) {
        format!("can be had from files that {} may import", site.path)
    } else if first.file == home {
        let line = adviser.view.graph.outline(home)?.line(first.trail.at);
        format!(
            "{} really defined in {}{}",
            if is_plural { "are" } else { "is" },
            adviser.path(home),
            if is_plural { String::new() } else { format!(":{line}") }
        )
    } else {
        format!("{} also exported by {}", if is_plural { "are" } else { "is" }, adviser.path(first.file))
    };
    let written: Vec<_> = statements.iter().map(|statement| format!("`{statement}`")).collect();
    let usage =
        if routes.iter().any(|route| route.taken.is_module) { ", and use the names without their module" } else { "" };
    let text = format!("{} {place}. Write {} instead{usage}.", quoted_list(&names, "and"), written.join(" and "));
    let is_safe = !edits.is_empty() && routes.iter().all(|route| route.trail.is_certain);
    let (names, to) = (names.into_iter().map(String::from).collect(), Some(adviser.path(first.file).to_owned()));
    Some((Remedy { names, to, edits, is_safe, ..site.remedy(RemedyKind::RerouteImport) }, text))
}

fn find_route<'a>(adviser: &Adviser, site: &Site, taken: &'a Taken<'a>, old_name: &'a str) -> Option<Route<'a>> {
    let (graph, target) = (&adviser.view.graph, site.target()?);
    let mut trail = trace(graph, target, old_name)?;
    let is_allowed = |file: FileId| {
        file != site.file && file != target && adviser.permits_at(site, Wanted::path(adviser.path(file)))
    };
    let needs_value = !crate::usage::is_type_only(graph, site.file, site.edge, site.outline, taken.imported);
    // The real home comes first, and then the files that pass the name on.
    let on_the_way = trail.offers.iter().rev().find(|(file, _)| is_allowed(*file)).cloned();
    let (file, name) = on_the_way.or_else(|| {
        let gateways = adviser.judges.iter().flat_map(|(instance, judge)| {
            [target, trail.home()].map(|file| judge.gateways(instance, adviser.path(file)))
        });
        // A gateway that loads this file would make a cycle.
        let mut gateways =
            gateways.flatten().filter(|&gateway| is_allowed(gateway) && !adviser.reaches(gateway, site.file)).take(20);
        let (file, name, is_certain) = gateways.find_map(|gateway| {
            offered_by(adviser, gateway, &trail, needs_value).map(|(name, is_certain)| (gateway, name, is_certain))
        })?;
        trail.is_certain &= is_certain;
        Some((file, name))
    })?;
    let specifier = specifier::spell(graph, site.file, &taken.imported.specifier, file)?;
    Some(Route { taken, old_name, name, file, specifier, trail })
}

/// The name under which a file offers the definition, and whether that is certain.
fn offered_by(adviser: &Adviser, file: FileId, wanted: &Trail, needs_value: bool) -> Option<(String, bool)> {
    let (graph, known) = (&adviser.view.graph, || wanted.offers.iter().map(|(_, name)| name));
    let outline = graph.outline(file)?;
    let is_known = |imported: &layerlint_syntax::outline::Imported| {
        imported.name.as_ref().is_some_and(|name| known().any(|known| known == name))
    };
    let exported = outline
        .exports
        .iter()
        .filter(|export| matches!(&export.source, ExportSource::Module(imported) if is_known(imported)))
        .map(|export| &export.name);
    let bound = outline
        .bindings
        .iter()
        .filter(|binding| matches!(&binding.value, Value::Imported(imported) if is_known(imported)))
        .map(|binding| &binding.name);
    let mut trails = known().chain(exported).chain(bound).filter_map(|name| Some((name, trace(graph, file, name)?)));
    let (name, trail) = trails.find(|(name, trail)| {
        trail.ends_as(wanted) && !name.starts_with('_') && !(needs_value && trail.is_type_only)
    })?;
    Some((name.clone(), trail.is_certain))
}

/// One import statement for each file that names now come from.
fn statements(adviser: &Adviser, site: &Site, routes: &[Route]) -> Vec<String> {
    let (text, old) = (&site.outline.text, site.taken[0].imported);
    let statement = &text[old.statement.clone()];
    let mut specifiers: Vec<&str> = Vec::new();
    routes.iter().for_each(|route| {
        specifiers.extend((!specifiers.contains(&route.specifier.as_str())).then_some(route.specifier.as_str()))
    });
    let is_require = adviser.view.graph.import(site.file, site.edge).scope == Scope::Unknown;
    let item = |route: &Route| {
        let local = if route.taken.is_module { route.old_name } else { route.taken.local };
        let marker = if text[route.taken.imported.item.clone()].starts_with("type ") { "type " } else { "" };
        if route.name == local {
            format!("{marker}{local}")
        } else {
            format!("{marker}{}{}{local}", route.name, if is_require { ": " } else { " as " })
        }
    };
    let write = |specifier: &str| {
        let items = routes.iter().filter(|route| route.specifier == specifier).map(item).collect::<Vec<_>>().join(", ");
        if adviser.is_python(site.file) {
            return format!("from {specifier} import {items}");
        }
        let quote = &text[old.specifier_range.start - 1..old.specifier_range.start];
        let (source, end) =
            (format!("{quote}{specifier}{quote}"), &text[old.specifier_range.end + 1..old.statement.end]);
        let mut words = statement.split_whitespace();
        let keyword = if site.taken[0].is_reexport { "export" } else { "import" };
        let marker = if words.nth(1) == Some("type") && site.taken[0].local != "type" { " type" } else { "" };
        match items.strip_prefix("default as ").filter(|rest| keyword == "import" && !rest.contains(',')) {
            _ if is_require => format!(
                "const {{ {items} }} = {}({source})",
                if statement.starts_with("require") { "require" } else { "await import" }
            ),
            Some(local) => format!("import{marker} {local} from {source}{end}"),
            None => format!("{keyword}{marker} {{ {items} }} from {source}{end}"),
        }
    };
    specifiers.into_iter().map(write).collect()
}

fn edit(adviser: &Adviser, site: &Site, routes: &[Route], statements: &[String]) -> Option<Edit> {
    let (text, old) = (&site.outline.text, site.taken[0].imported);
    let import = adviser.view.graph.import(site.file, site.edge);
    let all_names = adviser.view.graph.facts(site.file).names(import).count();
    if routes.iter().any(|route| route.taken.is_module) || all_names != routes.len() {
        return None;
    }
    if statements.len() == 1 && routes.iter().all(|route| route.name == route.old_name) {
        return Some(site.edit(old.specifier_range.clone(), routes[0].specifier.clone()));
    }
    // Writing the statement anew would lose its comments, or what shares its line.
    let inner =
        [&text[old.statement.start..old.specifier_range.start], &text[old.specifier_range.end..old.statement.end]]
            .concat();
    let indent = &text[text[..old.statement.start].rfind('\n').map_or(0, |newline| newline + 1)..old.statement.start];
    if import.form == Form::Require
        || import.scope == Scope::Unknown
        || inner.contains(['#', '/'])
        || !indent.trim().is_empty()
    {
        return None;
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Some(site.edit(old.statement.clone(), statements.join(&format!("{newline}{indent}"))))
}
