//! The text for code that is to be moved by hand.

use layerlint_fix::{Ascent, Descent, LeftOut, MoveRequest, Named};

use super::Words;
use super::lists::{MAX_LISTED, joined, long_list, named, pronoun};

impl Words<'_> {
    pub(super) fn descent(&self, descent: &Descent) -> String {
        let Self { what, it, .. } = self;
        let shared = match descent.files {
            0 | 1 => String::new(),
            files => format!(", once for the {files} files on this side"),
        };
        let lead = format!("Nothing in {what} does I/O or holds state, so take {it} down by hand{shared}.");
        format!("{lead} Move {}.{}", moves(descent), self.remainder(descent))
    }

    /// What is left to do after the moves.
    pub(super) fn remainder(&self, Descent { left_out, through, repointed, other_cause, .. }: &Descent) -> String {
        let mut text = String::new();
        for out in left_out {
            text += &match out {
                LeftOut::Picked(needed) => {
                    format!(" Write out the members that are picked from {}, which stays.", named(needed))
                }
                LeftOut::Part { needed, helper } => format!(
                    " {} cannot go. So give the moved type a new name and the same type parameters, without the part that uses `{}`, and use that below. {} keeps the old name, for the new type with that part added.",
                    named(needed),
                    helper.as_ref().unwrap_or(&needed.name),
                    needed.place.path
                ),
            };
        }
        let also = if repointed.is_empty() {
            String::new()
        } else {
            format!(" and in {}", joined(repointed.clone(), MAX_LISTED))
        };
        text += &format!(" Import from the new files on this side{also}, and re-export the public names from the old.");
        if let Some(place) = other_cause {
            text += &format!(
                " The moved code needs {}, so a chain remains until the import at line {} is mended too, by its own fix.",
                place.path, place.line
            );
        } else if let Some(first) = through.iter().find(|file| !repointed.contains(file)) {
            text += &format!(" Any chain that is left, as through {first}, has another cause.");
        }
        text
    }

    pub(super) fn ascent(&self, ascent: &Ascent) -> String {
        let Self { path, higher, .. } = self;
        let Ascent {
            names,
            is_whole_file,
            to,
            is_by_callers,
            followers,
            pinned,
            barrel,
            is_public,
            new_barrel,
            decorator,
        } = ascent;
        let code = if *is_whole_file { format!("all of {path}") } else { format!("{} from {path}", long_list(names)) };
        let place = if *is_by_callers { "with its callers, outside the layers" } else { "there or above" };
        let list = |all: &[Named]| all.iter().map(named).collect::<Vec<_>>().join(" and ");
        let mut text = format!("The code that needs {higher} belongs {place}. Move {code} to {to}");
        text += &match (&followers[..], &pinned[..]) {
            ([], []) => format!(
                ": no other product code below calls {}.",
                pronoun(if *is_whole_file { 1 } else { names.len() })
            ),
            (_, []) => format!(
                ". The only other code below that needs it must go up too, there or beside its own callers: {}.",
                list(followers)
            ),
            (_, _) => format!(
                ". Below, only {} calls that code: give it a parameter for the function or its result, and have its callers above pass that in.",
                list(pinned)
            ),
        };
        text += &match (barrel, new_barrel) {
            (Some(old), Some(new)) => format!(" Move its re-export from {old} to {new}."),
            (Some(old), None) => format!(
                " Take its re-export out of {old}, and point that file's importers at {to}. If the name is public, have the package's entry export it under its old name."
            ),
            (None, new) if *is_public => format!(
                " {path} cannot pass the names on. If other projects import them, or any string or generator names them, export them from {} and announce the new path, with a deprecation period.",
                new.as_ref().unwrap_or(to)
            ),
            (None, _) => String::new(),
        };
        if *is_whole_file && (barrel.is_some() || !*is_public) {
            text += " Update any string that names the old module.";
        }
        if let Some(decorator) = decorator {
            text += &format!(" If `@{decorator}` registers it, load the new file at start-up, from {higher} or above.");
        }
        text
    }
}

pub(super) fn moves(descent: &Descent) -> String {
    let describe = |one: &MoveRequest| match &one.names[..] {
        [] => format!("all of {} to {}", one.from, one.to),
        names => format!("{} from {} to {}", long_list(names), one.from, one.to),
    };
    descent.moves.iter().map(describe).collect::<Vec<_>>().join("; ")
}
