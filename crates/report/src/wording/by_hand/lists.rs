//! Puts names, places and lines into a sentence.

use layerlint_fix::{Named, Place, Usage, User};

/// A list that the reader must have whole is cut only past this length.
pub const MAX_LISTED: usize = 32;
const MAX_SHOWN: usize = 3;

pub fn line_list(lines: &[u32]) -> String {
    let s = if lines.len() > 1 { "s" } else { "" };
    format!("line{s} {}", joined(lines.iter().map(u32::to_string).collect(), MAX_LISTED))
}

pub fn pronoun(count: usize) -> &'static str {
    if count > 1 { "them" } else { "it" }
}

pub fn shown(place: &Place) -> String {
    format!("{}:{}", place.path, place.line)
}

pub fn named(Named { name, place }: &Named) -> String {
    format!("`{name}` ({})", shown(place))
}

pub fn long_list(items: &[String]) -> String {
    joined(items.iter().map(|item| format!("`{item}`")).collect(), MAX_LISTED)
}

pub fn joined(mut items: Vec<String>, max: usize) -> String {
    if items.len() > max {
        let more = items.drain(max..).count();
        items.push(format!("{more} more"));
    }
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// `` `place` (order.py:4) and `Cart.pay` (line 9) ``.
pub fn receivers(users: &[User], path: &str) -> Option<String> {
    let mut shown = Vec::new();
    for User { name, method, line } in users {
        let place = if shown.is_empty() { format!("{path}:{line}") } else { format!("line {line}") };
        let method = method.as_ref().map_or(String::new(), |method| format!(".{method}"));
        shown.push(format!("`{name}{method}` ({place})"));
    }
    (!shown.is_empty()).then(|| joined(shown, MAX_SHOWN))
}

/// The same with classes in place of their members, for what is passed to a constructor.
pub fn owners(usage: &Usage, path: &str) -> Option<String> {
    let mut users: Vec<_> = usage.users.iter().map(|user| User { method: None, ..user.clone() }).collect();
    users.dedup_by(|a, b| a.name == b.name);
    receivers(&users, path)
}
