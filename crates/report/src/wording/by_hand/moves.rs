//! The text for code that is to be moved by hand.

use layerlint_fix::{Ascent, Descent, LeftOut, Literal, MoveRequest, Named};

use super::Words;
use super::lists::{MAX_LISTED, joined, long_list, named, pronoun};

impl Words<'_> {
    pub(super) fn descent(&self, descent: &Descent) -> String {
        let what = &self.what;
        let shared = match descent.files {
            0 | 1 => String::new(),
            files => format!(", once for the {files} files on this side"),
        };
        let lead = format!("Take {what} down by hand{shared}.");
        let place = descent
            .wrapper
            .as_ref()
            .map_or(String::new(), |name| format!(", in place of the `{name}` that wraps it there"));
        format!("{lead} Move {}{place}.{}", moves(descent), self.remainder(descent))
    }

    /// What is left to do after the moves.
    pub(super) fn remainder(&self, Descent { left_out, other_cause, .. }: &Descent) -> String {
        let mut text = String::new();
        for out in left_out {
            text += &match out {
                LeftOut::Picked(needed) => {
                    format!(" Write out the members that are picked from {}, which stays.", named(needed))
                }
                LeftOut::Copied(Literal { name, value }) => {
                    format!(" `{name}` stays: on this side, write its value, `{value}`, again.")
                }
                LeftOut::Annotation { needed, members } => format!(
                    " {} stays: in the annotations, put a small {} with {} in its place.",
                    named(needed),
                    self.interface,
                    long_list(members)
                ),
                LeftOut::Generated(needed) => format!(
                    " {} is generated: have its generator write that file beside the moved code.",
                    named(needed)
                ),
                LeftOut::Part { needed, helper, is_object: true } => format!(
                    " {} cannot go. So in the new file, make `{}` an empty interface with the same type parameters, and fill that in from {} with a `declare module` block, in which it extends what it stands for today. The moved types then keep their names and all their members.",
                    named(needed),
                    helper.clone().unwrap_or_else(|| format!("{}Like", needed.name)),
                    needed.place.path
                ),
                LeftOut::Part { needed, helper, .. } => format!(
                    " {} cannot go. So give the moved type a new name and the same type parameters, without the part that uses `{}`, and use that below. {} keeps the old name, for the new type with that part added.",
                    named(needed),
                    helper.as_ref().unwrap_or(&needed.name),
                    needed.place.path
                ),
            };
        }
        text += " Point every import of these names at the new place, also in files outside the layers, and keep the old exports for other projects.";
        if let Some(place) = other_cause {
            text += &format!(
                " The moved code needs {}, so a chain remains until the import at line {} is mended too, by its own fix.",
                place.path, place.line
            );
        }
        text
    }

    pub(super) fn ascent(&self, ascent: &Ascent) -> String {
        let Self { path, higher, .. } = self;
        let Ascent { names, is_whole_file, to, followers, pinned, barrel, is_public, .. } = ascent;
        let code = if *is_whole_file { format!("all of {path}") } else { format!("{} from {path}", long_list(names)) };
        let place = if ascent.is_by_callers { "with its callers, outside the layers" } else { "there or above" };
        let helpers = if *is_whole_file { "" } else { ", with any private helpers" };
        let mut text = format!("The code that needs {higher} belongs {place}. Move {code} to {to}{helpers}");
        let follower = |(follower, file): &(Named, Option<String>)| match file {
            Some(file) => format!("{}, to {file}", named(follower)),
            None => named(follower),
        };
        text += &match (&followers[..], &pinned[..]) {
            ([], []) => format!(
                ": no other product code below calls {}.",
                pronoun(if *is_whole_file { 1 } else { names.len() })
            ),
            (_, []) => format!(
                ". The only other code below that needs it goes up likewise: {}.",
                joined(followers.iter().map(follower).collect(), MAX_LISTED)
            ),
            (_, _) if let Some(class) = &ascent.carrier => format!(
                ". Below, only {} calls that code, and it is handed an instance of {}. Give that class a method that makes the call, and use the method there.",
                joined(pinned.iter().map(named).collect(), MAX_LISTED),
                named(class)
            ),
            (_, _) => format!(
                ". Below, only {} calls that code: give it a parameter for the function or its result, and have its callers above pass that in.",
                joined(pinned.iter().map(named).collect(), MAX_LISTED)
            ),
        };
        text += &match (barrel, &ascent.new_barrel) {
            _ if ascent.is_deprecated => format!(
                " {path} is there to keep an old path working, so it stays: have it look the moved names up on first use, as deprecated, until it is deleted."
            ),
            (Some(old), new) => format!(
                " {}, and update the importers and any string that has the old path. If other projects see {old} as an entry or a namespace, keep that whole: give them in its place a new file outside the layers that re-exports both.",
                new.as_ref().map_or(format!("Take the re-exports out of {old}"), |new| format!(
                    "Move the re-exports from {old} to {new}"
                ))
            ),
            (None, _) if *is_public => " Update the importers, and any string or generator that has the old names. If other projects import any of it, list the move as a breaking change.".to_owned(),
            (None, _) => " Update the importers, and any string that has the old path.".to_owned(),
        };
        if let Some(decorator) = &ascent.decorator {
            text += &format!(" If `@{decorator}` registers it, load the new file at start-up, from {higher} or above.");
        }
        text
    }
}

/// Moves to one file are said together.
pub(super) fn moves(descent: &Descent) -> String {
    let what = |one: &MoveRequest| match &one.names[..] {
        [] => format!("all of {}", one.from),
        names => format!("{} from {}", long_list(names), one.from),
    };
    let describe = |moves: &[MoveRequest]| {
        format!("{} to {}", moves.iter().map(what).collect::<Vec<_>>().join(", and "), moves[0].to)
    };
    descent.moves.chunk_by(|a, b| a.to == b.to).map(describe).collect::<Vec<_>>().join("; ")
}
