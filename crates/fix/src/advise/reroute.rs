//! The same definition can be had by an allowed route: import it from there.

use layerlint_check::ProposedImport;
use layerlint_graph::{Definition, FileId, Origin, Target, path};
use layerlint_syntax::{Form, Import, ImportKind, Language};

use super::Adviser;
use super::certainty::Doubt;
use super::site::Site;
use crate::rewrite::{ImportEditor, Route, Speller, redirect};
use crate::workbench::Workbench;
use crate::{Action, Remedy};

const MAX_GATEWAYS: usize = 20;

/// Where one name can be had instead.
struct Source<'a> {
    old_name: &'a str,
    /// A file's path, or a package.
    place: &'a str,
    name: &'a str,
    specifier: String,
    /// Where it is defined, if that is in the file.
    defined_at: Option<(FileId, u32)>,
    is_certain: bool,
}

/// Most imports are of a name that the target defines, which its cached imports show without reading it again.
pub fn may_apply(adviser: &Adviser, site: &Site) -> bool {
    let graph = adviser.bench.graph;
    let Some(target) = site.target() else { return false };
    let (facts, listed) = (graph.facts(target), graph.names(site.file, site.edge));
    let passes_on = |import: &Import| {
        let has_star = import.form == Form::Reexport || graph.tree.language(target) == Language::Python;
        facts.names(import).any(|name| listed.contains(&name) || name == "default" || (name == "*" && has_star))
    };
    let is_module = site.edge.submodule.is_some() || listed.is_empty() || listed == ["*"];
    is_module
        || path::is_index(graph.tree.path(target))
        || facts.imports.iter().any(passes_on)
        || !adviser.rules.gateways(graph.tree.path(target)).is_empty()
}

/// With `only_safe`, gives up as soon as it is clear that `--fix` would not make the change.
pub fn advise(adviser: &Adviser, site: &Site, only_safe: bool) -> Option<Remedy> {
    let bench = adviser.bench;
    // `?worker` and the like make the import something other than the module's names.
    if bench.graph.specifier(site.file, site.edge).contains(['?', '!']) {
        return None;
    }
    let mut sources = Vec::new();
    for name in site.names(bench.graph)? {
        sources.push(find(adviser, site, name).filter(|source| source.is_certain || !only_safe)?);
    }
    let skeleton = bench.skeleton(site.file).ok()?;
    let mut editor = ImportEditor::new(skeleton);
    let route = |name: &str| {
        let source = sources.iter().find(|source| source.old_name == name)?;
        Some(Route::Module { specifier: source.specifier.clone(), name: source.name.to_owned(), is_type: false })
    };
    if let Err(refusal) = redirect(bench, &mut editor, (site.file, site.edge), &route) {
        site.pass_over("another route", &refusal);
        return None;
    }
    let items = bench.items_of(site.file, site.edge).ok()?;
    if !items.iter().all(|&item| editor.is_leaving(item)) {
        return None;
    }
    let drops_module = site.edge.submodule.is_some() || items.iter().any(|&item| skeleton.items[item].name.is_none());
    let mut to: Vec<_> = sources.iter().map(|source| source.place.to_owned()).collect();
    to.dedup();
    let names = if drops_module {
        sources.iter().map(|source| source.old_name.to_owned()).collect()
    } else {
        site.shown_names(bench)
    };
    let defined_at = sources[0].defined_at.filter(|_| sources.iter().all(|source| source.defined_at.is_some()));
    let line = defined_at.filter(|_| !only_safe).map(|(file, at)| bench.place(file, at as usize).line);
    let remedy = site.remedy(names, Action::Reroute { to, line, statements: editor.preview(), drops_module });
    // A member is looked up anew each time, so a test may replace it.
    let is_safe = !drops_module && sources.iter().all(|source| source.is_certain);
    site.edited(editor, Remedy { is_safe, ..remedy }).ok()
}

fn find<'a>(adviser: &Adviser<'a>, site: &Site<'a>, old_name: &'a str) -> Option<Source<'a>> {
    let (bench, graph, target) = (adviser.bench, adviser.bench.graph, site.target()?);
    let definition = graph.definition(target, old_name).found()?;
    let Origin::Defined { file: home, at, .. } = definition.origin else {
        return from_package(adviser, site, old_name, &definition);
    };
    let is_type = graph.import(site.file, site.edge).kind == ImportKind::Type;
    let restricted = site.restricted();
    let speller = Speller::new(bench, graph, site.file, Some(site.edge));
    let source = |file: FileId, name: &'a str, offered: &Definition| {
        if file == site.file || file == target || !adviser.rules.all_may_import(&restricted, bench.path(file)) {
            return None;
        }
        let specifier = speller.spell(site.path(), bench.path(file)).ok()?;
        let doubt = adviser.certainty.doubt(bench, site, (&definition, offered), file, &specifier);
        match doubt {
            Some(Doubt::Changes(cause)) => {
                tracing::debug!("{}:{}: passed over {}: {cause}", site.path(), site.hop.line, bench.path(file));
                return None;
            }
            Some(Doubt::May(cause)) => {
                tracing::debug!("{}:{}: --fix leaves it alone: {cause}", site.path(), site.hop.line)
            }
            None => {}
        }
        Some(Source {
            old_name,
            place: bench.path(file),
            name,
            specifier,
            defined_at: (file == home).then_some((file, at)),
            is_certain: doubt.is_none(),
        })
    };
    // The names under which each file on the way offers it, the real home's first.
    let mut offers: Vec<_> = definition.hops.iter().map(|hop| (hop.file, hop.name)).collect();
    let is_it = |file: FileId, name: &'a str| {
        graph.definition(file, name).found().filter(|found| found.origin.is_same(definition.origin))
    };
    let at_home = graph
        .name_table(home)
        .bindings()
        .filter(|binding| binding.is_exported && binding.at == at)
        .map(|binding| binding.name);
    let mut at_home: Vec<_> = at_home.collect();
    at_home.sort_by_key(|name| *name == old_name);
    offers.extend(at_home.into_iter().map(|name| (home, name)));
    let on_the_way = offers.iter().rev().find_map(|&(file, name)| source(file, name, &is_it(file, name)?));
    on_the_way.or_else(|| {
        let mut gateways = [target, home].map(|file| adviser.rules.gateways(bench.path(file))).concat();
        gateways.truncate(MAX_GATEWAYS);
        gateways.extend(package_entry(bench, site, home));
        gateways.into_iter().find_map(|gateway| {
            let renamed = graph.name_table(gateway).bindings().filter_map(|binding| match binding.source {
                layerlint_syntax::names::Source::Imported { name, .. }
                    if offers.iter().any(|(_, known)| *known == name) =>
                {
                    Some(binding.name)
                }
                _ => None,
            });
            let mut names = offers.iter().map(|(_, name)| *name).chain(renamed).filter(|name| !name.starts_with('_'));
            let (name, offered) = names
                .find_map(|name| Some((name, is_it(gateway, name).filter(|found| is_type || !found.is_type_only)?)))?;
            // A gateway that loads this file would make a cycle.
            if !is_type && bench.loaded_with(gateway).contains(&site.file) {
                None
            } else {
                source(gateway, name, &offered)
            }
        })
    })
}

/// A type that the target only passes on from a package. A value is left alone, as the rule may be there to keep it out.
fn from_package<'a>(adviser: &Adviser, site: &Site, old_name: &'a str, found: &Definition<'a>) -> Option<Source<'a>> {
    let graph = adviser.bench.graph;
    let (Origin::Outside { specifier, name: Some(name) }, Some(last)) = (found.origin, found.hops.last()) else {
        return None;
    };
    let is_open = graph.import(site.file, site.edge).kind == ImportKind::Type
        && site.layer_of_target(adviser).is_some()
        && last.edge.target == Target::Package
        && adviser.rules.permits(site.path(), ProposedImport::of(graph, last.file, last.edge));
    is_open.then(|| Source {
        old_name,
        place: specifier,
        name,
        specifier: specifier.to_owned(),
        defined_at: None,
        is_certain: false,
    })
}

/// The file that the name of the definition's package leads to, if that is another package.
fn package_entry(bench: &Workbench, site: &Site, home: FileId) -> Option<FileId> {
    let package =
        bench.package_around(bench.path(home)).filter(|package| Some(*package) != bench.package_around(site.path()))?;
    bench.graph.would_import(site.file, package.name?)
}
