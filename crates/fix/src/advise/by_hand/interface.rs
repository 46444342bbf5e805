//! A type must stay where it is. Works out the interface that the lower side needs in its place.

use std::ops::Range;
use std::sync::Arc;

use heck::ToSnakeCase;
use layerlint_graph::{FileId, SourceTree};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};

use super::declared::Class;
use super::descent;
use super::side::{self, Side, Wanted};
use crate::Interface;
use crate::advise::Adviser;
use crate::advise::dependents::MAX_CALLERS;
use crate::advise::site::Site;
use crate::advise::usage::{MAX_USES, annotated, is_in_name, last_word};
use crate::workbench::importing_items;

/// The members that more files than this read are not worth listing.
const MAX_FILES_READ: usize = 400;

/// What some code does with the values of a type.
#[derive(Default)]
struct Reading {
    members: Vec<String>,
    /// The fields that hold such a value, which other files can read too.
    fields: Vec<String>,
    /// Set if a value goes somewhere that was not followed.
    escapes: bool,
}

/// An interface for the site's file alone. `None` unless every use of its values is known.
pub fn own(adviser: &Adviser, site: &Site, wanted: &[Wanted], names: &[String]) -> Option<Interface> {
    let (mut reading, [name]) = (Reading::default(), names) else { return None };
    reading.read(adviser.bench.skeleton(site.file).ok()?, &site.uses(adviser.bench).ok()?);
    let is_known = !reading.escapes && reading.fields.is_empty() && !reading.members.is_empty();
    // A variable of the same name may hold something else.
    let class = || Class::of(adviser.bench, wanted.first()?);
    let is_sure = || class().is_none_or(|class| reading.members.iter().all(|member| class.spells(member)));
    (is_known && is_sure()).then(|| Interface {
        name: name_for(name),
        replaces: names.to_vec(),
        home: site.path().to_owned(),
        members: reading.members,
        may_be_more: false,
        has_members: true,
        values: Vec::new(),
        users: vec![site.path().to_owned()],
    })
}

/// One interface for the files of this side that a value may reach.
pub fn shared<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &[Wanted], names: &[String]) -> Interface {
    let (plain, others): (Vec<_>, Vec<_>) =
        wanted.iter().partition(|one| wanted.len() > 1 && descent::is_plain_value(adviser, site, one));
    let replaces = match others.len() == names.len() || others.is_empty() {
        true => names.to_vec(),
        false => others.iter().map(|one| one.name.clone()).collect(),
    };
    let name = name_for(others.first().map_or(&replaces[0], |first| &first.name));
    let mut own = Reading::default();
    if let (Ok(skeleton), Ok(uses)) = (adviser.bench.skeleton(site.file), site.uses(adviser.bench)) {
        own.read(skeleton, &uses);
    }
    let is_held = !own.fields.is_empty() && site.is_in_order(adviser);
    let (mut members, mut may_be_more, mut users) = (Vec::new(), false, vec![site.path()]);
    for &one in &others {
        let mut side = side::side(adviser, site, one);
        let layer_of = |file: FileId| adviser.rules.layer_of(site.finding(), adviser.bench.path(file));
        Arc::make_mut(&mut side).retain(|&(file, _)| layer_of(file) == layer_of(site.file));
        if !is_held && side.len() <= MAX_CALLERS {
            side = side::downstream(adviser, site, &side);
        }
        let (read, escapes) =
            adviser.members.get((one.clone(), side.clone()), || members_read(adviser, site, one, &side));
        let new: Vec<_> = read.into_iter().filter(|member| !members.contains(member)).collect();
        members.extend(new);
        may_be_more |= escapes;
        users.extend(side::paths(adviser, &side));
    }
    users.sort_unstable();
    users.dedup();
    let home = match users[..] {
        [only] => only.to_owned(),
        _ => side::file_in(adviser, site, &side::shared_folder(adviser, site, &users, true), &name),
    };
    let values = plain.into_iter().filter(|_| !others.is_empty()).map(|one| one.name.clone()).collect();
    Interface {
        name,
        replaces,
        home,
        members,
        may_be_more,
        has_members: !others.is_empty() && others.iter().all(|one| one.is(adviser.bench, StatementKind::Class)),
        values,
        users: users.into_iter().map(String::from).collect(),
    }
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
                reading.follow(skeleton, field, 0..skeleton.text.len());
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

impl Reading {
    /// `uses` are the offsets at which a file names the type.
    fn read(&mut self, skeleton: &Skeleton, uses: &[usize]) {
        self.escapes |= uses.len() > MAX_USES;
        for &at in uses.iter().take(MAX_USES) {
            let after = skeleton.text[at..].trim_start_matches(is_in_name);
            let Some(statement) = skeleton.statement_at(at).map(|index| &skeleton.statements[index]) else { continue };
            // `Type['member']`, and `(value as Type).member`.
            let direct = after
                .strip_prefix("['")
                .or(after.strip_prefix("[\""))
                .or(after.strip_prefix(")."))
                .or(after.strip_prefix(")?."));
            if let Some(rest) = direct {
                self.add(rest);
                continue;
            }
            // `type Own = Type & { … }`. An alias of that in turn is not followed.
            if statement.kind == StatementKind::Type
                && skeleton.text[..at].trim_end().ends_with('=')
                && let Some(alias) = statement.defines.first()
            {
                let is_plain = |&used: &usize| {
                    skeleton
                        .statement_at(used)
                        .is_some_and(|index| skeleton.statements[index].kind != StatementKind::Type)
                };
                self.read(skeleton, &skeleton.mentions(alias).into_iter().filter(is_plain).collect::<Vec<_>>());
                self.escapes = true;
                continue;
            }
            let Some(variable) = annotated(skeleton, at) else {
                self.escapes = true;
                continue;
            };
            let is_field = statement.kind == StatementKind::Type
                || ["this", "self"].iter().any(|owner| skeleton.text.contains(&format!("{owner}.{variable}")));
            if is_field && !self.fields.iter().any(|known| known == variable) {
                self.fields.push(variable.to_owned());
            }
            let range = at..end_of_function(skeleton, at, statement.range.end);
            let is_collection = after.starts_with("[]") || skeleton.text[..at].ends_with(['[', '<']);
            if is_collection {
                self.escapes = true;
                for item in items_of(skeleton, variable, range.clone()) {
                    self.follow(skeleton, item, range.clone());
                }
            } else {
                self.follow(skeleton, variable, range);
            }
        }
    }

    /// Notes the members that are read of a variable or a field.
    fn follow(&mut self, skeleton: &Skeleton, variable: &str, range: Range<usize>) {
        for (offset, _) in skeleton.text[range.clone()].match_indices(variable) {
            let (start, end) = (range.start + offset, range.start + offset + variable.len());
            let (before, after) = (&skeleton.text[..start], &skeleton.text[end..]);
            if before.ends_with(is_in_name) || after.starts_with(is_in_name) || skeleton.is_prose(start) {
                continue;
            }
            match after.trim_start_matches(['?', '!']).strip_prefix('.') {
                Some(rest) if !before.ends_with(['/', '\'', '"']) => self.add(rest),
                _ => self.escapes |= !after.trim_start_matches('?').starts_with(':'),
            }
        }
    }

    fn add(&mut self, text: &str) {
        let member = &text[..text.len() - text.trim_start_matches(is_in_name).len()];
        if !member.is_empty() && self.members.iter().all(|known| known != member) {
            self.members.push(member.to_owned());
        }
    }
}

/// The `x` of `for x in all`, `for (const x of all)` and `all.map((x) => …)`.
fn items_of<'s>(skeleton: &'s Skeleton, variable: &str, range: Range<usize>) -> Vec<&'s str> {
    let text = &skeleton.text[range];
    let item = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + variable.len()..]);
        if let Some(before) = before.strip_suffix(" in ").or(before.strip_suffix(" of ")) {
            return Some(last_word(before));
        }
        let argument = after.strip_prefix('.')?.trim_start_matches(is_in_name).strip_prefix("((")?;
        argument.split(|letter| !is_in_name(letter)).next()
    };
    text.match_indices(variable).filter_map(item).filter(|item| !item.is_empty()).collect()
}

/// Where the function around an offset ends, going by its indentation: at the next member of its class, or at `end`.
fn end_of_function(skeleton: &Skeleton, at: usize, end: usize) -> usize {
    let Some(index) =
        skeleton.statement_at(at).filter(|&index| skeleton.statements[index].kind == StatementKind::Class)
    else {
        return end;
    };
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let is_code = |line: &&str| line.trim_start().starts_with(is_in_name);
    let least = skeleton.code(index).lines().filter(is_code).map(indent_of).filter(|&indent| indent > 0).min();
    let mut start = at;
    for line in skeleton.text[at..end].split_inclusive('\n') {
        if start > at && is_code(&line) && Some(indent_of(line)) == least && !skeleton.is_prose(start + indent_of(line))
        {
            return start;
        }
        start += line.len();
    }
    end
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
