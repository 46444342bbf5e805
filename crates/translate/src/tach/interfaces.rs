//! The names that a module offers to others.

use std::collections::BTreeMap;

use layerlint_graph::path;

use super::Tach;
use super::layout::{File, holds};
use super::read::Interface;
use crate::files::{inside, literal, outermost};
use crate::regex::{Piece, Shape, shapes};
use crate::rule::Rule;
use crate::{Fault, Loss};

impl Tach<'_> {
    pub fn interfaces(&mut self) -> Result<(), Fault> {
        let (layout, interfaces) = (self.layout, &self.project.interfaces);
        let compile = |interface: &Interface| {
            let refuse =
                |error| self.out.source.fault(&self.out.source.find(&interface.from[0]), format!("`from`: {error}"));
            regress::Regex::new(&format!("^(?:{})$", interface.from.join("|"))).map_err(refuse)
        };
        let owners = interfaces.iter().map(compile).collect::<Result<Vec<_>, _>>()?;
        for name in layout.modules.keys() {
            let own: Vec<_> = (0..interfaces.len()).filter(|&index| owners[index].find(name).is_some()).collect();
            // The modules that see the same interfaces share rules.
            let mut audiences: BTreeMap<Vec<usize>, Vec<&str>> = BTreeMap::new();
            for user in layout.modules.keys().filter(|user| *user != name) {
                let is_visible =
                    |&index: &usize| interfaces[index].visibility.as_ref().is_none_or(|users| users.contains(user));
                let visible: Vec<_> = own.iter().copied().filter(is_visible).collect();
                let exclusive = visible.iter().find(|&&index| interfaces[index].exclusive);
                audiences.entry(exclusive.map_or(visible.clone(), |&only| vec![only])).or_default().push(user);
            }
            for (visible, users) in audiences.into_iter().filter(|(visible, _)| !visible.is_empty()) {
                let exposed: Vec<_> = visible.iter().flat_map(|&index| &interfaces[index].expose).collect();
                match exposed.iter().find(|regex| plain_shapes(regex).is_none()) {
                    Some(regex) => self.gap(
                        Loss::Unchecked,
                        regex,
                        format!("the interface of `{name}`: no pattern says `{regex}`"),
                    ),
                    None => self.interface(
                        name,
                        &exposed.iter().flat_map(|regex| plain_shapes(regex)).flatten().collect::<Vec<_>>(),
                        &users,
                    ),
                }
            }
        }
        Ok(())
    }

    fn interface(&mut self, name: &str, exposed: &[Shape], users: &[&str]) {
        let layout = self.layout;
        let offer = |file: &File| names_offered(exposed, inside(name, &file.name).unwrap_or(&file.name));
        let offers: Vec<_> = layout.files_of(name).map(|file| (file, offer(file))).collect();
        if offers.iter().all(|(_, names)| *names == ["*"]) {
            return;
        }
        let message = "interfaces: where a whole module is imported, the names read from it are judged too; \
                       and a submodule that is exposed by its name may be imported from";
        self.gap(Loss::Differs, "interfaces", message);
        let base = Rule::named(name, &self.out.source.find(name)).part("interface").of_kind("private");
        let exempt = |with_own: bool| {
            layout.patterns(&layout.names_where(|other, _| !users.contains(&other) && (with_own || other != name)))
        };
        // The module itself may always be imported.
        let (open, closed): (Vec<_>, Vec<_>) =
            offers.iter().partition(|(file, names)| !names.is_empty() || file.name == name);
        let paths = layout.targets(&[name]);
        let is_one_unit = layout.patterns(&[name]).len() == 1 && !users.iter().any(|user| holds(name, user));
        if is_one_unit
            && let [(file, names)] = &open[..]
            && file.name == name
        {
            self.add(
                base.with("paths", paths).with("names", names.clone()).with_any("importers", exempt(false)),
                users,
            );
            return;
        }
        if is_one_unit {
            let entries: Vec<_> =
                open.iter().filter_map(|(file, _)| path::below(&paths[0], &file.path)).map(literal).collect();
            self.add(
                base.clone().with("paths", paths).with("entry", entries).with_any("importers", exempt(false)),
                users,
            );
        } else if !closed.is_empty() {
            self.gap(Loss::Listed, name, format!("the interface of `{name}` closes the files that it has now"));
            let is_closed = |file: &&File| closed.iter().any(|(other, _)| other.path == file.path);
            let (closed, others): (Vec<_>, Vec<_>) = layout.files.iter().partition(is_closed);
            let paths =
                outermost(closed.iter().map(|file| file.path.as_str()), others.iter().map(|file| file.path.as_str()));
            self.add(
                base.clone().with("paths", paths).with("entry", Vec::<String>::new()).with("importers", exempt(true)),
                users,
            );
        }
        for (file, names) in open.into_iter().filter(|(_, names)| *names != ["*"]) {
            let rule = base.part(&file.name).with("paths", literal(&file.path)).with("names", names.clone());
            self.add(rule.with("importers", exempt(true)), users);
        }
    }
}

/// `expose` is matched whole, so its anchors say nothing.
fn plain_shapes(regex: &str) -> Option<Vec<Shape>> {
    let mut shapes = shapes(regex)?;
    shapes.iter_mut().for_each(|shape| shape.retain(|piece| !matches!(piece, Piece::Start | Piece::End)));
    shapes.iter().flatten().all(|piece| !matches!(piece, Piece::Not(_))).then_some(shapes)
}

/// Patterns for the names that may be taken from a submodule; the empty one is the module itself.
fn names_offered(exposed: &[Shape], submodule: &str) -> Vec<String> {
    let mut rests: Vec<&[Piece]> = exposed.iter().map(Vec::as_slice).collect();
    if !submodule.is_empty() {
        rests = submodule.chars().fold(rests, after);
        if rests.iter().any(|rest| rest.iter().all(|piece| *piece == Piece::Anything)) {
            return vec!["*".to_owned()];
        }
        rests = after(rests, '.');
    }
    let spell = |rest: &&[Piece]| {
        rest.iter().map(|piece| if let Piece::Letter(letter) = piece { *letter } else { '*' }).collect()
    };
    let mut names: Vec<String> =
        rests.iter().map(spell).filter(|name: &String| !name.is_empty() && !name.contains('.')).collect();
    names.dedup();
    if names.iter().any(|name| name == "*") { vec!["*".to_owned()] } else { names }
}

/// What is left of each shape once it has matched one more letter.
fn after(shapes: Vec<&[Piece]>, letter: char) -> Vec<&[Piece]> {
    let mut rests = Vec::new();
    for mut shape in shapes {
        while let [first @ (Piece::Anything | Piece::Name), rest @ ..] = shape {
            rests.extend((*first == Piece::Anything || letter != '.').then_some(shape));
            shape = rest;
        }
        rests.extend(shape.strip_prefix(&[Piece::Letter(letter)]));
    }
    rests.dedup();
    rests
}
