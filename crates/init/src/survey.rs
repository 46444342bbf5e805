//! Which files are the product's own code.

/// Folders that are no part of an architecture, wherever they stand.
const ASIDE: [&str; 8] = ["tests", "test", "__tests__", "__mocks__", "e2e", "examples", "fixtures", "__fixtures__"];

pub fn is_aside(name: &str) -> bool {
    name.starts_with('.') || ASIDE.contains(&name)
}

/// Whether a name means itself in a pattern, and in a TOML string or comment.
pub fn is_spellable(name: &str) -> bool {
    !name.starts_with('!') && !name.contains(|letter: char| letter.is_control() || "*{},\\\"".contains(letter))
}
