//! A type must stay where it is. Works out the interface that the lower side needs in its place.

use std::sync::Arc;

use heck::ToSnakeCase;
use layerlint_graph::{FileId, SourceTree};
use layerlint_syntax::ImportKind;
use layerlint_syntax::skeleton::StatementKind;

use super::declared::Class;
use super::descent;
use super::reading::Reading;
use super::side::{self, Side, Wanted};
use crate::advise::Adviser;
use crate::advise::dependents::MAX_CALLERS;
use crate::advise::site::Site;
use crate::workbench::importing_items;
use crate::{Interface, Shape};

/// The members that more files than this read are not worth listing.
const MAX_FILES_READ: usize = 400;

/// An interface for the site's file alone. `None` unless every use of its values is known.
pub fn own(adviser: &Adviser, site: &Site, wanted: &[Wanted], names: &[String]) -> Option<Interface> {
    let (mut reading, [name]) = (Reading::default(), names) else { return None };
    reading.read(adviser.bench.skeleton(site.file).ok()?, &site.uses(adviser.bench).ok()?);
    let is_known = !reading.escapes && reading.fields.is_empty() && !reading.members.is_empty();
    // A variable of the same name may hold something else.
    let class = || Class::of(adviser.bench, wanted.first()?);
    let is_sure = || class().is_none_or(|class| reading.members.iter().all(|member| class.spells(member)));
    (is_known && is_sure()).then(|| Interface {
        shapes: vec![Shape {
            name: name_for(name),
            replaces: name.clone(),
            nested: nested(adviser, site, wanted.first(), &reading.members),
            members: reading.members,
        }],
        home: site.path().to_owned(),
        is_cast: reading.is_cast,
        may_be_more: false,
        has_members: true,
        held: Vec::new(),
        values: Vec::new(),
        users: vec![site.path().to_owned()],
    })
}

/// One interface for the files of this side that a value may reach.
pub fn shared<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &[Wanted], names: &[String]) -> Interface {
    let bench = adviser.bench;
    let (plain, others): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|one| wanted.len() > 1 && descent::is_plain_value(adviser, site, one));
    let mut own = Reading::default();
    if let (Ok(skeleton), Ok(uses)) = (bench.skeleton(site.file), site.uses(bench)) {
        own.read(skeleton, &uses);
    }
    let is_held = !own.fields.is_empty() && site.is_in_order(adviser);
    let is_type = |file: FileId, edge| bench.graph.import(file, edge).kind == ImportKind::Type;
    let (mut shapes, mut may_be_more, mut users) = (Vec::new(), false, vec![site.path()]);
    for (index, &one) in others.iter().enumerate() {
        let mut side = side::side(adviser, site, one);
        let layer_of = |file: FileId| adviser.rules.layer_of(site.finding(), bench.path(file));
        // A file that also runs the class has another cause.
        Arc::make_mut(&mut side).retain(|&(file, edge)| {
            layer_of(file) == layer_of(site.file)
                && (is_type(file, &bench.graph.edges(file)[edge]) || !is_type(site.file, site.edge))
        });
        if !is_held && side.len() <= MAX_CALLERS {
            side = side::downstream(adviser, site, &side);
        }
        let (members, escapes) =
            adviser.members.get((one.clone(), side.clone()), || members_read(adviser, site, one, &side));
        let replaces = if others.len() == names.len() { &names[index] } else { &one.name };
        shapes.push(Shape {
            name: name_for(replaces),
            replaces: replaces.clone(),
            nested: nested(adviser, site, Some(one), &members),
            members,
        });
        may_be_more |= escapes;
        users.extend(side::paths(adviser, &side));
    }
    if others.is_empty() {
        shapes.extend(names.iter().map(|name| Shape {
            name: name_for(name),
            replaces: name.clone(),
            members: Vec::new(),
            nested: Vec::new(),
        }));
    }
    users.sort_unstable();
    users.dedup();
    let home = match users[..] {
        [only] => only.to_owned(),
        _ => side::file_in(adviser, site, &side::shared_folder(adviser, site, &users, true), &shapes[0].name),
    };
    let values = plain.into_iter().filter(|_| !others.is_empty()).map(|one| one.name.clone()).collect();
    let has_members = !others.is_empty() && others.iter().all(|one| one.is(bench, StatementKind::Class));
    // A member that the class does not spell may still be one that it has.
    let is_in_doubt = !own.members.is_empty() && shapes.iter().all(|shape| shape.members.is_empty());
    // What is named by `typeof` is no value's type.
    let types = others.iter().filter(|one| !one.is(bench, StatementKind::Function));
    let held = if own.is_kept || is_in_doubt { types.map(|one| one.named(bench)).collect() } else { Vec::new() };
    let users = users.into_iter().map(String::from).collect();
    Interface { shapes, held, home, may_be_more, has_members, is_cast: own.is_cast, values, users }
}

/// The members whose own types the site may not import either.
fn nested(adviser: &Adviser, site: &Site, wanted: Option<&Wanted>, members: &[String]) -> Vec<String> {
    let bench = adviser.bench;
    let Some((wanted, class)) = wanted.and_then(|wanted| Some((wanted, Class::of(bench, wanted)?))) else {
        return Vec::new();
    };
    let is_forbidden = |member: &&String| {
        let origin = class.type_of(member).and_then(|name| bench.origin(wanted.home, name, 0));
        origin.is_some_and(|(home, name)| {
            let is_above = adviser.rules.layer_of(site.finding(), bench.path(home)).is_some()
                && !adviser.rules.all_may_import(&site.restricted(), bench.path(home));
            name != wanted.name && is_above
        })
    };
    members.iter().filter(is_forbidden).cloned().collect()
}

/// Whether one function takes such a value and returns one, without naming any member of it.
pub fn is_only_handed_back(adviser: &Adviser, site: &Site) -> bool {
    let (Ok(skeleton), Ok(uses)) = (adviser.bench.skeleton(site.file), site.uses(adviser.bench)) else { return false };
    let is_result = |&at: &usize| skeleton.text[..at].ends_with("): ") || skeleton.text[..at].ends_with("-> ");
    let [first, second, ..] = uses[..] else { return false };
    let statement =
        skeleton.statement_at(first).filter(|&index| skeleton.statements[index].kind != StatementKind::Class);
    let mut reading = Reading::default();
    reading.read(skeleton, &uses);
    statement.is_some()
        && uses.iter().all(|&at| skeleton.statement_at(at) == statement)
        && !is_result(&first)
        && is_result(&second)
        && reading.members.is_empty()
}

/// The members that a side reads, and whether a value was lost track of.
fn members_read<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &Wanted, side: &Side) -> (Vec<String>, bool) {
    let (bench, mut reading) = (adviser.bench, Reading::default());
    for &(file, edge) in side.iter().take(MAX_FILES_READ) {
        let uses = site.beside(file, &bench.graph.edges(file)[edge]).uses_of(bench, Some(&wanted.name));
        let (Ok(skeleton), Ok(uses)) = (bench.skeleton(file), uses) else { continue };
        reading.read(skeleton, &uses);
    }
    // A field that is not named after the type, such as `target`, is too likely to be another object's.
    let mut fields = std::mem::take(&mut reading.fields);
    let class = Class::of(bench, wanted);
    fields.retain(|field| class.is_some() && wanted.name.to_snake_case().contains(&field.to_snake_case()));
    let accesses: Vec<_> = fields.iter().map(|field| format!(".{field}")).collect();
    for file in if fields.is_empty() { Vec::new() } else { neighbours(adviser, site, side) } {
        let mentions_one = |text: &[u8]| accesses.iter().any(|access| contains(text, access));
        if bench.tree.with_source(file, mentions_one).unwrap_or(false)
            && let Ok(skeleton) = bench.skeleton(file)
        {
            for field in &fields {
                reading.follow_field(skeleton, field);
            }
        }
    }
    if let Some(class) = class {
        reading.members.retain(|member| class.spells(member));
    }
    (reading.members, reading.escapes)
}

fn contains(text: &[u8], part: &str) -> bool {
    memchr::memmem::find(text, part.as_bytes()).is_some()
}

fn name_for(original: &str) -> String {
    let last = original.rsplit('.').next().unwrap_or(original);
    format!("{}Like", last.strip_prefix("use").unwrap_or(last))
}

/// The product files of the layers that the side is in. For a side in none, those where its chains start.
fn neighbours(adviser: &Adviser, site: &Site, side: &Side) -> Vec<FileId> {
    let (bench, mut units) = (adviser.bench, Vec::new());
    for user in side::paths(adviser, side).into_iter().chain([site.finding().path.as_str()]) {
        let layers = adviser.rules.layers_from(site.finding(), user);
        units.extend(layers.first().and_then(|(_, matcher)| matcher.unit(user)).filter(|unit| !units.contains(unit)));
    }
    let dirs = units.into_iter().filter_map(|unit| bench.tree.lookup_dir(SourceTree::ROOT, unit));
    let mut files: Vec<_> = dirs.flat_map(|dir| bench.tree.walk(dir, &|_| true).files).collect();
    files.retain(|&file| !bench.is_test_file(file));
    files.sort_by_key(|&file| bench.path(file));
    files.truncate(MAX_FILES_READ);
    files.extend(side.iter().map(|&(file, _)| file));
    files
}

/// The `Client` of `Client<Transport>`, if each use is such a first argument and `Client` is forbidden too.
pub fn filled_type(adviser: &Adviser, site: &Site) -> Option<String> {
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
