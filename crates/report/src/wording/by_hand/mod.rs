//! The fix text for an import that no command mends: what blocks a move, and what to do instead.

use layerlint_check::Finding;
use layerlint_config::Kind;
use layerlint_config::wording::quoted_list;
use layerlint_fix::{Action, Instead, Place, Reason, Remedy, Usage};
use layerlint_syntax::Language;

use super::refusal;

/// `None` where the rule's own way across says it better.
pub fn text(finding: &Finding, remedy: &Remedy) -> Option<String> {
    let Action::Blocked { refusal: cause, usage, instead: Some(instead), layer } = &remedy.action else { return None };
    let mut text = match cause {
        Some(cause) => format!("What blocks a move: {}{}. ", refusal(cause), why(&cause.reason)),
        None => String::new(),
    };
    text += &change(remedy, usage, instead, layer.as_deref());
    // A file outside the rule may well be entitled to its import.
    if let [first, second, ..] = &finding.chain[..]
        && *first != remedy.at
        && finding.kind != Kind::Acyclic
    {
        text += &format!(" Or have {}:{} do without {}.", first.path, first.line, second.path);
    }
    Some(text)
}

/// Why a need stands in the way, which its name alone does not say.
fn why(reason: &Reason) -> &'static str {
    match reason {
        Reason::Needs(_) => ", which may do I/O or hold state",
        Reason::NeedsForbidden { .. } => ", which leads to forbidden code too",
        _ => "",
    }
}

fn change(remedy: &Remedy, usage: &Usage, instead: &Instead, layer: Option<&str>) -> String {
    let (path, names) = (&remedy.at.path, quoted_list(&remedy.names, "and"));
    let it = if remedy.names.len() > 1 { "them" } else { "it" };
    let what = if names.is_empty() { "what it imports".to_owned() } else { names };
    let users = receivers(usage, path).unwrap_or_default();
    let (s, they) = if usage.users.len() == 1 { ("s", "it") } else { ("", "they") };
    let interface = match Language::of(path) {
        Some(Language::Python) => "a Protocol",
        Some(Language::TypeScript) | None => "an interface",
    };
    let higher = layer.map_or(format!("where {what} may be imported"), |layer| format!("in `{layer}`"));
    match instead {
        Instead::DropReexport => format!(
            "{path} only passes {it} on. Remove the re-export, and have the files that may use {it} import {it} directly."
        ),
        Instead::Interface { members } => format!(
            "Of {what}, {users} read{s} only {}. Declare {interface} with just that in {path}, and use it as the type.",
            quoted_list(members, "and")
        ),
        Instead::SharedInterface => format!(
            "{users} need{s} {what} only as a type. Declare {interface} for what this side needs of {it}, once, in a module that both sides may import, and use that as the type, or as the bound of a type parameter where the value is handed back."
        ),
        Instead::MoveFirst { files } => format!(
            "That code does no I/O either. Use `layerlint move` to put {} where {path} may import it, and the next check gives the command for {what}.",
            files.join(" and ")
        ),
        Instead::DropArgument { of } => format!(
            "{what} only fills a type argument of `{of}`, which is forbidden here too. Replace `{of}` with one shared interface, in a module that both sides may import, that has no such parameter. This import is then unused."
        ),
        Instead::MoveSubclass => format!(
            "{users} extend{s} {what}, so {they} belong{s} {higher}. Keep only {interface} here, if other code needs one."
        ),
        Instead::Marker => format!(
            "{users} only test{s} for {what}. Test for a base class or a marker that is declared here instead, and give {what} that base or marker."
        ),
        Instead::HandDown => format!(
            "Read {what} in a component that may import {it}, and hand the result down to {users} as a prop, or through a context that is declared here."
        ),
        Instead::Parameter => format!("Have {users} take {what} as a parameter, from a caller that may import {it}."),
        Instead::MoveUp { users, followers, barrel, decorator, caller } => {
            let (uses, them) = if users.len() == 1 { ("uses", "it") } else { ("use", "them") };
            let followers: Vec<_> =
                followers.iter().map(|(name, place)| format!("`{name}` ({}:{})", place.path, place.line)).collect();
            let (but, along) = match followers.join(", ") {
                listed if listed.is_empty() => (String::new(), them),
                listed => (format!(" but {listed}"), "all of these"),
            };
            let export = barrel.as_ref().map_or(String::new(), |barrel| format!(", and the re-export in {barrel} too"));
            let load = decorator.as_ref().map_or(String::new(), |decorator| {
                format!(" See that the new file is still loaded at start-up, if `@{decorator}` registers it.")
            });
            let near = caller
                .as_ref()
                .map_or(String::new(), |place| format!(" or above, near the use at {}:{}", place.path, place.line));
            format!(
                "In {path}, only {} {uses} {what}, and no product code below needs {them}{but}. Put {along} {higher}{near}{export}.{load}",
                quoted_list(users, "and")
            )
        }
        Instead::Stay { dependent } => {
            let cause = |place: &Place| format!(", and must stay for the code at {}:{}", place.path, place.line);
            let fact = match usage.at_load {
                Some(line) if usage.users.is_empty() => format!("{path}:{line} uses {what}"),
                _ => format!("{users} use{s} {what}{}", dependent.as_ref().map(cause).unwrap_or_default()),
            };
            // What a file needs as it loads cannot be supplied later.
            let whole = match usage.at_load {
                Some(_) => format!("put the definitions that use {it} {higher}"),
                None => format!(
                    "declare {interface} here for the operation, implement it {higher}, and pass that in or register it"
                ),
            };
            format!("{fact}. If a small part of {it} will do, split that off or write it out here. If not, {whole}.")
        }
        Instead::Defer { line } => format!(
            "{path}:{line} uses {what} as the file loads. Put that code in a function that takes {it} as a parameter, and call it from a file that may import {it}."
        ),
    }
}

/// `` `place` (order.py:4) and `Cart` (line 9) ``.
pub fn receivers(usage: &Usage, path: &str) -> Option<String> {
    const MAX_SHOWN: usize = 3;
    let mut shown = Vec::new();
    for user in usage.users.iter().take(MAX_SHOWN) {
        let line = user.in_method.unwrap_or(user.line);
        let place = if shown.is_empty() { format!("{path}:{line}") } else { format!("line {line}") };
        shown.push(format!("`{}` ({place})", user.name));
    }
    if usage.users.len() > MAX_SHOWN {
        shown.push(format!("{} more", usage.users.len() - MAX_SHOWN));
    }
    let last = shown.pop()?;
    Some(if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) })
}
