//! The text for code that stays, and is given an interface or a value in place of its import.

use layerlint_config::count;
use layerlint_config::wording::quoted_list;
use layerlint_fix::{Hook, Interface, Place};

use super::lists::{MAX_SHOWN, joined, line_list, long_list, owners, pronoun, shown};
use super::{Words, copy};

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
        let opaque = if *interface == "Protocol" { "Any" } else { "unknown" };
        let Interface { name, home, members, may_be_more, values, .. } = found;
        let (replaces, read) = (quoted_list(&found.replaces, "and"), long_list(members));
        let declare = format!("Declare the {interface} `{name}` in {home} with that, and use it as the type");
        let text = if read.is_empty() && !found.has_members {
            format!(
                "{users} need{s} {replaces} only as a type. Write out in {home} the part of that type that is used, and use it instead."
            )
        } else if read.is_empty() {
            format!(
                "{users} seem{s} only to hold or hand on values of {replaces}. Use a type parameter where the value is handed back and `{opaque}` elsewhere, and narrow it in the code above that reads it."
            )
        } else if found.users.len() > 1 {
            let files = joined(found.users.clone(), MAX_SHOWN);
            format!("Of {replaces}, {files} read {read}. {declare} in all of them.")
        } else if *may_be_more {
            format!("Of {replaces}, {users} read{s} {read}. {declare}.")
        } else {
            format!("Of {replaces}, {users} read{s} only {read}. {declare}.")
        };
        let more = match *may_be_more && !members.is_empty() {
            true => {
                " Where the value is handed back, make that the bound of a type parameter. The type checker will name any further member."
            }
            false => "",
        };
        text + more + &self.values(values, home)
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
        Hook { names, values, copies, home, files, other_lines, set_in, loader }: &Hook,
    ) -> String {
        let users = &self.users;
        let (listed, it) = (quoted_list(names, "and"), pronoun(names.len()));
        let listed = if listed.is_empty() { &self.what } else { &listed };
        let each = if names.len() > 1 { "each of " } else { "" };
        let shared = if *files > 1 {
            format!(" and in the {}", count(files - 1, "other file")) + " on this side"
        } else {
            String::new()
        };
        let mut text = format!(
            "Have {it} supplied from above: in {home}, add a module-level variable and a setter for {each}{listed}, and use the variable in {users}{shared}. "
        );
        text += &format!("Call the setter at the end of {set_in}, which {loader} always loads.");
        if !other_lines.is_empty() {
            text += &format!(" Treat the import of the same module at {} alike.", line_list(other_lines));
        }
        text += &self.annotations();
        text + &self.values(values, home) + &copy(copies, self.path)
    }
}
