//! A class must stay, but the method that uses the import may belong to the higher layer.

use layerlint_graph::{FileId, Origin};
use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};

use super::side::Wanted;
use super::{Case, declared, interface};
use crate::advise::Adviser;
use crate::advise::dependents::{MAX_USERS, is_unbound, product_importers};
use crate::advise::members::{member_around, range_of};
use crate::advise::site::Site;
use crate::advise::usage::{annotated, is_in_name};
use crate::{Instead, Named, Place, Usage};

/// A method such as `visit_Invoice` serves one class. If that is of the higher layer, the code belongs with it.
pub fn to_its_class<'a>(adviser: &Adviser<'a>, site: &Site<'a>, usage: &Usage) -> Option<Instead> {
    let (graph, [user]) = (adviser.bench.graph, &usage.users[..]) else { return None };
    let method = user.method.as_deref()?;
    let class = &method[method.find(char::is_uppercase)?..];
    let Origin::Defined { file, at, .. } = graph.definition(site.target()?, class).found()?.origin else {
        return None;
    };
    let class = Named { name: class.to_owned(), place: adviser.bench.place(file, at as usize) };
    usage.at_load.is_empty().then(|| Instead::MoveMethod { class, other_lines: site.twin_lines(adviser.bench) })
}

/// Methods that only higher code calls become functions of that code. Calls are found by the method's name.
pub fn to_callers(case: &Case) -> Option<Instead> {
    let (adviser, site, bench) = (case.adviser, case.site, case.adviser.bench);
    let (skeleton, name) = (bench.skeleton(site.file).ok()?, &case.usage.users.first()?.name);
    let class = &skeleton.statements[*skeleton.defining(name).first()?];
    let methods = case.usage.users.iter().map(|user| user.method.as_deref().filter(|_| user.name == *name));
    let mut methods = methods.collect::<Option<Vec<_>>>()?;
    let mut next = 0;
    while let Some(&method) = methods.get(next) {
        next += 1;
        for at in calls_of(&skeleton.text, method).filter(|&at| !skeleton.is_prose(at)) {
            let caller = member_around(skeleton, class, at).filter(|_| class.range.contains(&at))?;
            methods.extend((!methods.contains(&caller)).then_some(caller));
        }
        // A second public method is a sign that this is part of what the class is for.
        let public = methods.iter().filter(|own| !own.starts_with('_')).count();
        if public > 1 || methods.len() > MAX_USERS || !is_free_standing(skeleton, class, method) {
            return None;
        }
    }
    let own = Wanted { home: site.file, name: name.clone() };
    if methods.iter().any(|method| declared::is_inherited(bench, &own, method)) {
        return None;
    }
    let first_call = |file: FileId| {
        let find = |text: &[u8]| {
            let text = std::str::from_utf8(text).ok()?;
            methods.iter().find_map(|method| calls_of(text, method).next())
        };
        bench.tree.with_source(file, find).ok().flatten().filter(|_| file != site.file)
    };
    let mut files: Vec<_> = product_importers(bench, site.file)?.into_iter().map(|(file, _)| file).collect();
    files.extend(interface::files_of_layers(adviser, site, &[site.path()]));
    files.sort_unstable_by_key(|&file| bench.path(file));
    files.dedup();
    let mut calls = Vec::new();
    for (file, at) in files.into_iter().filter_map(|file| Some((file, first_call(file)?))) {
        is_unbound(adviser, site, file).then_some(())?;
        calls.push(bench.place(file, at));
    }
    // A method that nothing seems to call is called by a framework.
    let [only] = &calls[..] else { return None };
    let methods = methods.iter().map(|method| format!("{name}.{method}")).collect();
    Some(Instead::LiftMethods { methods, call: only.clone() })
}

/// Work that is done for one higher object can be asked of that object.
pub fn delegate(case: &Case) -> Option<Instead> {
    let (bench, site) = (case.adviser.bench, case.site);
    let [only] = site.uses(bench).ok()?[..] else { return None };
    carrier(case.adviser, site, site.file, only).map(|class| Instead::Delegate { class })
}

pub fn carrier_at(adviser: &Adviser, site: &Site, place: &Place) -> Option<Named> {
    let file = adviser.bench.tree.source(&place.path)?;
    let lines = adviser.bench.skeleton(file).ok()?.text.split_inclusive('\n');
    carrier(adviser, site, file, lines.take(place.line as usize - 1).map(str::len).sum())
}

/// The class of a parameter that the call at an offset is given, if that class is of the site's target's layer.
fn carrier(adviser: &Adviser, site: &Site, file: FileId, at: usize) -> Option<Named> {
    let (bench, skeleton) = (adviser.bench, adviser.bench.skeleton(file).ok()?);
    let statement = &skeleton.statements[skeleton.statement_at(at)?];
    let function = member_around(skeleton, statement, at).and_then(|name| range_of(skeleton, statement, name));
    let line = skeleton.line_start(at);
    let rest = skeleton.text[at..].lines().next()?;
    let open = rest.find('(')?;
    let arguments = skeleton.words(at + open..at + open + rest[open..].find(')')?);
    let layer = site.layer_of_target(adviser)?;
    skeleton.words(function.unwrap_or(statement.range.clone()).start..line).into_iter().find_map(|(at, word)| {
        let parameter = annotated(skeleton, at).filter(|_| skeleton.text[..at].ends_with(": "))?;
        // One that may be `None` has no methods.
        skeleton.text[at + word.len()..].starts_with([',', ')']).then_some(())?;
        let (home, name) =
            bench.origin(file, word, at).filter(|_| arguments.iter().any(|(_, own)| *own == parameter))?;
        let is_class = Wanted { home, name: name.to_owned() }.is(bench, StatementKind::Class);
        (is_class && adviser.rules.layer_of(site.finding(), bench.path(home)) == Some(&layer))
            .then(|| Named { name: name.to_owned(), place: bench.place_of_definition(home, name) })
    })
}

/// Where `.name` stands as a whole word.
fn calls_of<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_member = move |&at: &usize| text[..at].ends_with('.') && !text[at + name.len()..].starts_with(is_in_name);
    memchr::memmem::find_iter(text.as_bytes(), name.as_bytes()).filter(is_member)
}

/// Whether a function could do the same: it is an ordinary method, and reads nothing private.
fn is_free_standing(skeleton: &Skeleton, class: &Statement, method: &str) -> bool {
    let Some(range) = range_of(skeleton, class, method) else { return false };
    let (before, code) = (skeleton.text[..range.start].trim_end(), &skeleton.text[range]);
    let is_decorated = before.lines().last().is_some_and(|line| line.contains("property") || line.contains("override"));
    let is_private = |rest: &str| {
        let member = rest.split(|letter| !is_in_name(letter)).next().unwrap_or_default();
        let declares = |line: &str| (line.contains("private ") || line.contains("protected ")) && line.contains(member);
        skeleton.text[class.range.clone()].lines().any(declares)
    };
    !method.starts_with("__")
        && method != "constructor"
        && code.lines().next().is_some_and(|head| head.contains(&format!("{method}(")))
        && !is_decorated
        && !["self.__", "this.#", "super"].iter().any(|private| code.contains(private))
        && !code.match_indices("this.").any(|(at, this)| is_private(&code[at + this.len()..]))
}
