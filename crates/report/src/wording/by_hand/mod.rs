//! The fix text for an import that no command mends: what blocks a move, and what to do instead.

mod lists;
mod moves;
mod supply;

use layerlint_check::Finding;
use layerlint_config::wording::quoted_list;
use layerlint_fix::{Action, Instead, Literal, Reason, Remedy, Usage};
use layerlint_syntax::Language;
pub use lists::owners;
use lists::{MAX_LISTED, joined, line_list, long_list, named, pronoun, receivers, shown};
use moves::moves;

use super::refusal;

/// `None` where the rule's own way across says it better.
pub fn text(remedy: &Remedy) -> Option<String> {
    let Action::Blocked { refusal: cause, is_deeper, usage, instead: Some(instead), layer } = &remedy.action else {
        return None;
    };
    let blocker = match cause {
        Some(cause) if *is_deeper => format!(
            "What blocks a move: `{}` would have to go along, and {}{}. ",
            cause.subject,
            refusal(cause),
            why(&cause.reason)
        ),
        Some(cause) => format!("What blocks a move: {}{}. ", refusal(cause), why(&cause.reason)),
        None => String::new(),
    };
    Some(blocker + &Words::new(remedy, usage, layer.as_deref()).change(instead))
}

/// Why a need stands in the way, which its name alone does not say.
fn why(reason: &Reason) -> &'static str {
    match reason {
        Reason::Needs(_) => ", which may do I/O or hold state",
        Reason::NeedsForbidden { .. } => ", which is forbidden here too",
        _ => "",
    }
}

/// The parts that the sentences about one import share.
struct Words<'a> {
    path: &'a str,
    usage: &'a Usage,
    /// The imported names, and their pronoun.
    what: String,
    it: &'static str,
    /// The code that uses them, and the ending of its verbs.
    users: String,
    s: &'static str,
    interface: &'static str,
    higher: String,
}

impl<'a> Words<'a> {
    fn new(remedy: &'a Remedy, usage: &'a Usage, layer: Option<&str>) -> Self {
        let (path, names) = (remedy.at.path.as_str(), quoted_list(&remedy.names, "and"));
        let what = if names.is_empty() { "what it imports".to_owned() } else { names };
        Self {
            path,
            usage,
            it: pronoun(remedy.names.len()),
            users: receivers(&usage.users, path).unwrap_or_else(|| path.to_owned()),
            s: if usage.users.len() > 1 { "" } else { "s" },
            interface: if Language::of(path) == Some(Language::Python) { "Protocol" } else { "interface" },
            higher: layer.map_or(format!("a file that may import {what}"), |layer| format!("`{layer}`")),
            what,
        }
    }

    fn change(&self, instead: &Instead) -> String {
        let Self { path, what, it, users, s, higher, .. } = self;
        let each = if *it == "it" { "" } else { ", and each of the others," };
        match instead {
            Instead::DropReexport => format!(
                "{path} only passes {it} on. Remove the re-export, and have the files that may use {it} import {it} directly. If other projects get {it} this way, export {it} from a higher layer or the package's entry instead."
            ),
            Instead::MoveDemo => format!(
                "Only the `if __name__` block of {path} makes this import. Move that block to a script of its own, outside the layers."
            ),
            Instead::MoveProgram => format!(
                "{path} starts a program, which belongs in {higher} or above. Move it there, and change the `python -m` command that runs it. If users run that, list it as a breaking change."
            ),
            Instead::Copy(copies) => format!("{} Then delete the import.", copy(copies, path).trim_start()),
            Instead::Bypass { homes } => format!(
                "The imported file also passes on names that {path} does not use. Import {what} from where {} defined ({}), and do the same in any other import of that file.",
                if *it == "it" { "it is" } else { "they are" },
                joined(homes.clone(), MAX_LISTED)
            ),
            Instead::Extract { members, home } => format!(
                "Of {what}, only {} {} needed. Define {2} in {home} instead, import {2} here from there, and leave an alias in {what}.",
                joined(members.iter().map(named).collect(), MAX_LISTED),
                if members.len() > 1 { "are" } else { "is" },
                pronoun(members.len())
            ),
            Instead::Delegate { class } => format!(
                "{users} use{s} {what} only for the instance of {} that it is handed. Give that class a method that does this part, and call the method here.",
                named(class)
            ),
            Instead::MoveContext { descent, provider } => {
                format!(
                    "A context holds nothing until it is provided, so it can go down: move {}. {} stays in {higher}, and imports it from there.",
                    moves(descent),
                    provider.as_ref().map_or("Its provider".to_owned(), named)
                ) + &self.remainder(descent)
            }
            Instead::Interface(found) => self.interface(found),
            Instead::Generic => format!(
                "{users} takes a value of {what} and returns one, and names none of its members. Give it a type parameter in place of that type, bound to no more than its body needs."
            ),
            Instead::DropArgument { of } => format!(
                "{what} only fills a type argument of `{of}`, which is forbidden here too. Follow the fix for `{of}`, and leave that parameter out of the type that replaces it. This import is then unused."
            ),
            Instead::MoveDown(descent) => self.descent(descent),
            Instead::MoveComponent(descent) => format!(
                "{} files on this side show {what}, so {it} should be shared from below. Move {}.{}",
                descent.files,
                moves(descent),
                self.remainder(descent)
            ),
            Instead::MoveUp(ascent) => self.ascent(ascent),
            Instead::MoveMethod { class, other_lines } => {
                let more = match other_lines[..] {
                    [] => String::new(),
                    _ => format!(" Do the same for the import at {}.", line_list(other_lines)),
                };
                format!(
                    "Only {users} uses {what}, and it serves only {}. Make its body a method of that class, for the dispatching code to call on the object.{more}",
                    named(class)
                )
            }
            Instead::Marker { class, home, other_line } => {
                let marker = match home {
                    None => format!(
                        "{users} test{s} whether a value is an instance of {what}. Give {}{each} a constant member that marks it, and test for that member instead.",
                        named(class)
                    ),
                    Some(home) => format!(
                        "{users} test{s} for {what}. In {home}, declare a marker class with the same base as {}. Derive that class from it, and test for it instead.",
                        named(class)
                    ),
                };
                let rest = |line| {
                    format!(
                        " For the import at line {line}, give `{}` a method that does that work, and call it on the instance that was found.",
                        class.name
                    )
                };
                marker + &other_line.map(rest).unwrap_or_default()
            }
            Instead::Context { is_component, home, provider } => {
                let (value, default) = match is_component {
                    true => (
                        format!("a component with the props of {what}"),
                        ", by default one that only renders its children",
                    ),
                    false => (format!("the value of {what}"), ""),
                };
                let provider = provider.as_ref().map_or(format!("the topmost component of {higher}"), named);
                format!(
                    "Declare a context in {home} for {value}{default}, and read that in {users}. Have {provider} provide it."
                )
            }
            Instead::Parameter => {
                format!(
                    "Have {} take {what} as a parameter, from a caller that may import {it}.",
                    owners(self.usage, path).unwrap_or_default()
                )
            }
            Instead::Inline { calls } => format!(
                "{users} only wraps {what}. Call {what} directly at {}, where the import is allowed, and delete the wrapper.",
                joined(calls.iter().map(shown).collect(), MAX_LISTED)
            ),
            Instead::Hook(hook) => self.hook(hook),
            Instead::Registry { modules, entry_point } => format!(
                "{users} only put{s} the {modules} modules of this import in a table. Move that function, with the import, to a new module of {higher}. In {path}, add a variable for it and a setter, and call the variable where the table is needed, with a clear error while it is unset. Call the setter in {}, in the tests' set-up and in each tool that needs the table. The modules then still load on first use.",
                entry_point.as_deref().unwrap_or("the program's entry point")
            ),
            Instead::Stay { dependent } => self.stay(dependent.as_ref()),
            Instead::Defer => format!(
                "{path} uses {what} in code that is set going as the file loads ({}). Put that code in a function that takes {it} as a parameter, and call it at start-up from a file that may import {it}.",
                line_list(&self.usage.at_load)
            ),
        }
    }
}

/// A sentence for each, with a space before it.
pub fn copy(copies: &[Literal], path: &str) -> String {
    let sentence = |Literal { name, value }: &Literal| {
        format!(
            " `{name}` is only its package's name, and stays there: give {path} a constant of its own with the value `{value}`."
        )
    };
    copies.iter().map(sentence).collect()
}

pub fn for_test(finding: &Finding, remedy: &Remedy) -> String {
    let Action::MoveTest { to, is_outside, lines, along, has_snapshots, tied_at } = &remedy.action else {
        return String::new();
    };
    let needed = finding.chain.get(1).map(|second| &second.path).or(finding.target.as_ref());
    let test = if finding.path.contains(".stories.") { "story" } else { "test" };
    let lead = format!(
        "It is a {test} that imports {} here, so leave the product's code as it is.",
        needed.map_or("this", String::as_str)
    );
    let Some(to) = to else {
        return format!("{lead} Give the {test} a stand-in, or put it where that may be imported.");
    };
    let snapshots = if *has_snapshots { ", with the snapshots," } else { "" };
    let code = match lines[..] {
        [] => format!("the file{snapshots} to"),
        _ => format!(
            "only the cases or assertions that use that module ({}), and the set-up that they need{snapshots} to a new {test} in",
            line_list(lines)
        ),
    };
    let outside = if *is_outside { ", outside the layers" } else { "" };
    let along = match along.len() {
        0 => String::new(),
        _ => format!(" The tests that import it must go too: {}.", long_list(along).replace('`', "")),
    };
    let paths = tied_at.map_or(String::new(), |line| {
        format!(" It finds files from its own folder (line {line}): take those along, or correct the paths.")
    });
    format!("{lead} Move {code} {to}/{outside}.{along}{paths}")
}
