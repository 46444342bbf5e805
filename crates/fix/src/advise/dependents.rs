//! Finds the code that depends on an import, as far as files that could make the import themselves.

use layerlint_check::ProposedImport;
use layerlint_graph::{Edge, FileId, Origin, path};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};
use layerlint_syntax::{Form, Language};

use super::Adviser;
use super::site::Site;
use crate::rewrite::module_members;
use crate::workbench::{Importers, Workbench};
use crate::{Named, Place, decorators};

/// With more functions or calls to change than these, neither a parameter nor a move is the answer.
pub const MAX_USERS: usize = 3;
pub const MAX_CALLERS: usize = 12;
/// A file with more importers than this is at the heart of its layer.
const MAX_IMPORTERS: usize = 150;
const MAX_IMPORTERS_SEARCHED: usize = 600;
const MAX_INSIDE: usize = 24;
const MAX_FOLLOWERS: usize = 4;
const MAX_BARRELS: usize = 8;
/// A class larger than this has other jobs than the one that needs the import.
const MAX_BYTES: usize = 12_000;

#[derive(Clone, Default)]
pub struct Dependents {
    /// The definitions that use the import.
    pub users: Vec<String>,
    /// Those of the same file that use these in turn, each with the place where it does.
    pub inside: Vec<Named>,
    /// Those of other files that use any of these, and that may not make the import either.
    pub outside: Vec<Named>,
    /// The same, with all that use them in turn. `None` if there are too many.
    pub followers: Option<Vec<Named>>,
    /// The uses of any of them in files that may.
    pub allowed_uses: Vec<Place>,
    /// A file that passes one of them on, and may not make the import.
    pub barrel: Option<String>,
    /// One of those is in a file that could not make the import without adding to the chains through it.
    pub has_tangled_use: bool,
    /// One of those is no call, so that nothing can be passed in there.
    pub is_handed_out: bool,
    pub is_exported: bool,
    /// One of the users is a class with other jobs, and so does not move.
    pub has_large_class: bool,
    /// A decorator that may register one of them.
    pub decorator: Option<String>,
    /// One of them is used other than by a call, so that its signature is not free to change.
    pub is_passed_on: bool,
}

impl Dependents {
    /// The definitions of the site's file that would have to move.
    pub fn names(&self) -> Vec<String> {
        self.users.iter().chain(self.inside.iter().map(|own| &own.name)).cloned().collect()
    }
}

/// The error means that there is too much of it in the file itself. It holds a use that must stay below.
pub fn dependents(adviser: &Adviser, site: &Site) -> Result<Dependents, Option<Place>> {
    dependents_of(adviser, site, &site.uses(adviser.bench).map_err(|_| None)?)
}

/// The same for the code at these offsets of the site's file.
pub fn dependents_of(adviser: &Adviser, site: &Site, uses: &[usize]) -> Result<Dependents, Option<Place>> {
    let bench = adviser.bench;
    let own = bench.skeleton(site.file).map_err(|_| None)?;
    let mut search = Search { adviser, site, found: Dependents::default(), definitions: Vec::new() };
    for &at in uses {
        let user = definition_around(own, at).ok_or(None)?;
        if !search.found.users.iter().any(|known| known == user) {
            search.found.users.push(user.to_owned());
            search.definitions.push((site.file, user.to_owned()));
        }
    }
    let mut next = 0;
    while let Some((file, name)) = search.definitions.get(next).cloned() {
        next += 1;
        if file == site.file && (search.found.inside.len() > MAX_INSIDE || search.look_at(file, &name).is_none()) {
            let Dependents { inside, outside, .. } = search.found;
            return Err(outside.into_iter().chain(inside).next().map(|user| user.place));
        }
    }
    let near = search.found.clone();
    for next in 0.. {
        let Some((file, name)) = search.definitions.get(next).cloned() else { break };
        if file != site.file && (search.found.outside.len() > MAX_FOLLOWERS || search.look_at(file, &name).is_none()) {
            return Ok(near);
        }
    }
    Ok(Dependents { followers: Some(search.found.outside.clone()), outside: near.outside, ..search.found })
}

struct Search<'s, 'a> {
    adviser: &'s Adviser<'a>,
    site: &'s Site<'s>,
    found: Dependents,
    definitions: Vec<(FileId, String)>,
}

impl Search<'_, '_> {
    /// Notes the uses of one definition. `None` if it is large, or they are too many or not in definitions.
    fn look_at(&mut self, home: FileId, name: &str) -> Option<()> {
        let (adviser, site, bench, found) = (self.adviser, self.site, self.adviser.bench, &mut self.found);
        let skeleton = bench.skeleton(home).ok()?;
        let statement = &skeleton.statements[*skeleton.defining(name).first()?];
        if statement.kind == StatementKind::Class && statement.range.len() > MAX_BYTES {
            // Such a class takes a parameter for its own use, and not to hand it on.
            found.users.iter().any(|user| home == site.file && user == name).then_some(())?;
            found.has_large_class = true;
        }
        if let Some(decorator) = decorators::registering(bench, home, statement) {
            found.decorator.get_or_insert_with(|| decorator.clone());
        }
        let is_unbound = |file: FileId| is_unbound(adviser, site, file);
        let (uses, barrels) = uses_of(bench, home, name, &is_unbound)?;
        found.is_exported |= !barrels.is_empty();
        if let Some(&barrel) = barrels.iter().find(|&&barrel| !is_unbound(barrel)) {
            found.barrel.get_or_insert_with(|| bench.path(barrel).to_owned());
        }
        for (file, range) in uses {
            let skeleton = bench.skeleton(file).ok()?;
            let (before, after) = (&skeleton.text[..range.start], &skeleton.text[range.end..]);
            let is_call = after.starts_with('(') || before.ends_with('<');
            let is_mention = before.ends_with("</") || before.trim_end().ends_with([':', '>']);
            found.is_passed_on |= !is_call && !is_mention;
            let place = bench.place(file, range.start);
            if is_unbound(file) {
                found.is_handed_out |= !is_call && !is_mention;
                found.has_tangled_use |= !may_gain(adviser, site, file);
                found.allowed_uses.extend((is_call || !is_mention).then_some(place));
                continue;
            }
            // A file that can be run as a program goes on doing so where it is put.
            if file == site.file && skeleton.is_in_main_block(range.start) {
                found.is_passed_on = true;
                continue;
            }
            let user = definition_around(skeleton, range.start);
            let definition = (file, user.unwrap_or_default().to_owned());
            if self.definitions.contains(&definition) {
                continue;
            }
            let list = if file == site.file { &mut found.inside } else { &mut found.outside };
            list.push(Named { name: definition.1.clone(), place });
            user?;
            self.definitions.push(definition);
        }
        Some(())
    }
}

fn definition_around(skeleton: &Skeleton, at: usize) -> Option<&str> {
    let statement = &skeleton.statements[skeleton.statement_at(at)?];
    match &statement.kind {
        StatementKind::Attachment(owner) => Some(owner),
        _ => statement.defines.first().map(String::as_str),
    }
}

/// `None` if they are unknown, or too many to look at each.
pub fn product_importers<'a>(bench: &Workbench<'a>, file: FileId) -> Option<Importers<'a>> {
    let importers = bench.importers(file).ok()?.into_iter().filter(|&(importer, _)| !bench.is_test_file(importer));
    Some(importers.take(MAX_IMPORTERS + 1).collect::<Vec<_>>()).filter(|found| found.len() <= MAX_IMPORTERS)
}

type Use = (FileId, std::ops::Range<usize>);

/// Where product code uses a definition, and the barrels that pass it on. `None` if that is unknown, or too much.
///
/// Of the files that are `unbound` by the rule, only enough are read to show that there are many.
fn uses_of(
    bench: &Workbench,
    home: FileId,
    name: &str,
    is_unbound: &dyn Fn(FileId) -> bool,
) -> Option<(Vec<Use>, Vec<FileId>)> {
    let skeleton = bench.skeleton(home).ok()?;
    if skeleton.file_type.has_markup() {
        return None;
    }
    let own = skeleton.defining(name);
    let is_elsewhere = |at: &usize| skeleton.statement_at(*at).is_some_and(|index| !own.contains(&index));
    let mentions = mentions(skeleton, name).into_iter().filter(is_elsewhere);
    let mut uses: Vec<Use> = mentions.map(|at| (home, at..at + name.len())).collect();

    let mut offers: Vec<_> = bench.offered_as(home, name).into_iter().map(|offered| (home, offered)).collect();
    let (mut next, mut bound, mut unbound) = (0, 0, 0);
    while let Some(&(source, offered)) = offers.get(next) {
        next += 1;
        let importers = bench.importers(source).ok().filter(|all| all.len() <= MAX_IMPORTERS_SEARCHED)?;
        for (file, edge) in importers {
            if bench.is_test_file(file)
                || !may_spell(bench, file, edge, offered)
                || !bench.may_take(file, edge, offered)
            {
                continue;
            }
            if unbound > MAX_CALLERS && !path::is_index(bench.path(file)) && is_unbound(file) {
                continue;
            }
            let found = uses_through(bench, file, edge, offered)?;
            let may_be_barrel = found.is_empty() || path::is_index(bench.path(file));
            let passes_it_on = may_be_barrel
                && bench.graph.definition(file, offered).found().is_some_and(
                    |definition| matches!(definition.origin, Origin::Defined { file, .. } if file == home),
                );
            if passes_it_on && !offers.contains(&(file, offered)) {
                offers.push((file, offered));
            }
            *if is_unbound(file) { &mut unbound } else { &mut bound } += usize::from(!found.is_empty());
            if bound > MAX_FOLLOWERS || offers.len() > MAX_BARRELS {
                return None;
            }
            uses.extend(found);
        }
    }
    Some((uses, offers.into_iter().map(|(file, _)| file).filter(|&file| file != home).collect()))
}

/// A search of the text spares the skimming of each file that imports a large module whole.
fn may_spell(bench: &Workbench, file: FileId, edge: &Edge, name: &str) -> bool {
    let import = bench.graph.import(file, edge);
    let is_module = import.form == Form::Import
        && bench.tree.language(file) == Language::TypeScript
        && matches!(bench.graph.names(file, edge)[..], [] | ["*"]);
    !is_module
        || bench
            .tree
            .with_source(file, |text| memchr::memmem::find(text, format!(".{name}").as_bytes()).is_some())
            .unwrap_or(true)
}

/// The mentions of a name, without those that only export or describe it.
fn mentions(skeleton: &Skeleton, name: &str) -> Vec<usize> {
    let is_export = |index: usize| {
        matches!(skeleton.statements[index].kind, StatementKind::Exports(_))
            || ["__all__", "declare "].iter().any(|start| skeleton.code(index).starts_with(start))
    };
    let mut found = skeleton.mentions(name);
    found.retain(|&at| !skeleton.statement_at(at).is_some_and(is_export));
    found
}

/// The uses of a name that one import brings.
fn uses_through(bench: &Workbench, file: FileId, edge: &Edge, name: &str) -> Option<Vec<Use>> {
    let skeleton = bench.skeleton(file).ok()?;
    let mut uses = Vec::new();
    for item in bench.items_of(file, edge).ok()?.into_iter().map(|item| &skeleton.items[item]) {
        let local = if item.is_star() {
            name
        } else if item.name.is_none() || edge.submodule.is_some() {
            let members = module_members(bench, file, item).ok()?.into_iter();
            uses.extend(members.filter(|(_, member)| *member == Some(name)).map(|(range, _)| (file, range)));
            continue;
        } else if item.name.as_deref() == Some(name) {
            skeleton.local(item)
        } else {
            continue;
        };
        uses.extend(mentions(skeleton, local).into_iter().map(|at| (file, at..at + local.len())));
    }
    Some(uses)
}

/// Whether nothing would be worse if a file made the site's import.
fn is_unbound(adviser: &Adviser, site: &Site, file: FileId) -> bool {
    may_gain(adviser, site, file) || is_tangled(adviser, site, file)
}

/// Whether a file in no layer leads to forbidden code already, so that the site's layer loses nothing if it needs more.
fn is_tangled(adviser: &Adviser, site: &Site, file: FileId) -> bool {
    let path = adviser.bench.path(file);
    site.is_in_order(adviser)
        && adviser.rules.layer_of(site.finding(), path).is_none()
        && !adviser.rules.all_may_import(&[site.path()], path)
}

/// Whether a file could make the site's import, without so making a chain for the files that import it.
fn may_gain(adviser: &Adviser, site: &Site, file: FileId) -> bool {
    const MAX_FOLLOWED: usize = 20;
    let (bench, import) = (adviser.bench, ProposedImport::of(adviser.bench.graph, site.file, site.edge));
    let mut affected = vec![file];
    for next in 0..MAX_FOLLOWED {
        let Some(&file) = affected.get(next) else { return true };
        if site.restricted().contains(&bench.path(file)) || !adviser.rules.permits(bench.path(file), import) {
            return false;
        }
        if adviser.rules.layer_of(site.finding(), bench.path(file)).is_some() {
            continue;
        }
        let Ok(importers) = bench.importers(file) else { return false };
        for (importer, _) in importers {
            if !affected.contains(&importer) {
                affected.push(importer);
            }
            if affected.len() > MAX_FOLLOWED {
                return false;
            }
        }
    }
    false
}
