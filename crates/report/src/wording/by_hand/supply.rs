//! The text for code that stays, and is given an interface or a value in place of its import.

use layerlint_config::wording::quoted_list;
use layerlint_fix::{Hook, Interface, Place, Setter, Shape};

use super::lists::{joined, line_list, long_list, named, owners, shown};
use super::{Words, copy};

const MAX_FILES: usize = 8;

impl Words<'_> {
    pub(super) fn stay(&self, dependent: Option<&Place>) -> String {
        let Self { path, usage, what, it, users, s, interface, higher } = self;
        let owners = owners(usage, path).unwrap_or_default();
        let caller = dependent.map_or(String::new(), |place| format!(" It is used from below, at {}.", shown(place)));
        if usage.is_base {
            format!(
                "A class that extends {what} belongs above this layer, or outside the layers. Move {owners} there, and declare here the {interface} that the code below needs of it.{caller}"
            )
        } else if !usage.at_load.is_empty() {
            format!(
                "{path} needs {what} as it loads ({}), so nothing can supply {it} later. Write here the part of {it} that is used. If that is too much, and nothing below needs the code that uses {it}, move that code above this layer.{caller}",
                line_list(&usage.at_load)
            )
        } else if usage.is_in_object {
            format!(
                "{users} use{s} {what}, and must stay. If a small part of {it} will do, split that off and move it down. If not, declare here the {interface} for that work, implement it in {higher}, and pass that in or register it, without changing a signature that other projects use.{caller}"
            )
        } else {
            format!(
                "{users} use{s} {what}, and must stay. If a small part of {it} will do, split that off and move it down. If not, have {owners} take {it} as a parameter, from code that may import {it}, and keep any public signature in a wrapper above.{caller}"
            )
        }
    }

    pub(super) fn interface(&self, found: &Interface) -> String {
        let Self { users, s, interface, .. } = self;
        let Interface { shapes, home, may_be_more, values, .. } = found;
        let is_python = *interface == "Protocol";
        let replaced: Vec<_> = shapes.iter().map(|shape| shape.replaces.clone()).collect();
        let replaced = quoted_list(&replaced, "and");
        if found.size() == 0 && !found.has_members {
            return format!(
                "{users} need{s} {replaced} only as a type. Write out in {home} the part of that type that is used{}, and use it instead.",
                if found.held.is_empty() { "" } else { ", here or by any code that gets such a value from here" }
            ) + &self.values(values, home);
        }
        if found.size() == 0 && found.held.is_empty() {
            return format!(
                "{users} only take{s} {replaced} as a parameter, and read{s} no member. Write `{}` in place of that type, or the type of what the value is handed on to.",
                if is_python { "Any" } else { "unknown" }
            ) + &self.values(values, home);
        }
        let describe = |Shape { name, members, .. }: &Shape| match members[..] {
            [] => format!("the empty {interface} `{name}`"),
            _ => format!("the {interface} `{name}` with {}", long_list(members)),
        };
        let whose = match found.users.len() > 1 || *may_be_more {
            _ if found.size() == 0 => "",
            true => ", which this side uses",
            false => ", which is all that is used",
        };
        let files = match found.users[..] {
            [_] => String::new(),
            _ => format!(" in {}", joined(found.users.clone(), MAX_FILES)),
        };
        let mut text = format!(
            "{users} need{s} {replaced} only as a type. In {home}, declare {}{whose}. Use that as the type{files}.",
            shapes.iter().map(describe).collect::<Vec<_>>().join(", and ")
        );
        let nested: Vec<_> = shapes.iter().flat_map(|shape| &shape.nested).cloned().collect();
        if !nested.is_empty() {
            text += &format!(" Do the same for the type of {}, which is forbidden here too.", long_list(&nested));
        }
        if found.is_cast {
            text += " In a cast, intersect it with the value's present type.";
        }
        let classes = joined(found.held.iter().map(named).collect(), MAX_FILES);
        text += &match &found.held[..] {
            [] if *may_be_more => " The type checker will name any further member.".to_owned(),
            [] => String::new(),
            _ => format!(
                " Other code gets such values from here, so add the members of {classes} that it reads, which the type checker will name. If other projects do, list the narrower type as a breaking change."
            ),
        };
        text + &self.values(values, home)
    }

    pub(super) fn annotations(&self) -> String {
        match self.usage.has_annotations {
            true => format!(" For the annotations, declare a local {} with the members that are read.", self.interface),
            false => String::new(),
        }
    }

    fn values(&self, values: &[String], home: &str) -> String {
        match values {
            [] => String::new(),
            _ => format!(" Move {} to {home} as well, for {} to import from there.", long_list(values), self.higher),
        }
    }

    pub(super) fn hook(
        &self,
        Hook { name, names, values, copies, home, other_files, other_lines, setter }: &Hook,
    ) -> String {
        let Self { users, interface, .. } = self;
        let listed = quoted_list(names, "and");
        let shared = match other_files[..] {
            [] => String::new(),
            _ => format!(" and in {}", joined(other_files.clone(), MAX_FILES)),
        };
        let mut text = format!(
            "Invert the dependency. In {home}, declare the {interface} `{name}` with {listed}, and a function that registers one. Call through that in {users}{shared}, with a clear error if none is registered. "
        );
        text += &match setter {
            Setter::Home { file, loader } => format!("Register it at the end of {file}, which {loader} always loads."),
            Setter::App(file) => format!(
                "Register it at the top level of {file}, which Django loads before any model, with the import inside the function that needs it."
            ),
            Setter::EntryPoint(file) => format!(
                "Implement it in {file}, with each import inside the function that needs it, so that nothing loads sooner than now. Register it there before anything else is set up, and likewise in the tests' set-up and in any script that starts without that file."
            ),
        };
        if !other_lines.is_empty() {
            text += &format!(" That also replaces the import of the same module at {}.", line_list(other_lines));
        }
        text += &self.annotations();
        text + &self.values(values, home) + &copy(copies, self.path)
    }
}
