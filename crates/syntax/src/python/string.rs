//! Finds the end of a Python string.

use std::ops::Range;

use super::skim::starts_statement;
use crate::bytes::{find_any, line_end, peek, quoted_end, word_before};

/// CPython's own limit on nested f-strings.
const MAX_NESTING: usize = 150;
/// How far an unclosed `{` in an f-string is followed before it is taken for a typing slip.
const MAX_FIELD: usize = 16 * 1024;

pub fn is_triple(source: &[u8], open: usize) -> bool {
    source[open..].starts_with(&[source[open]; 3])
}

/// The end of the string whose quote is at `open`, or `None` if it has none. The stretches of code
/// in the fields of an f-string or t-string are added to `code`.
pub fn end(source: &[u8], open: usize, code: &mut Vec<Range<usize>>) -> Option<usize> {
    let known = code.len();
    Lexer { source, code }.string(open, 0).or_else(|| {
        code.truncate(known);
        is_formatted(source, open).then(|| plain_end(source, open)).flatten()
    })
}

fn is_formatted(source: &[u8], open: usize) -> bool {
    let is = |byte: &u8, letters: &[u8]| letters.contains(&byte.to_ascii_lowercase());
    match word_before(source, open) {
        [only] => is(only, b"ft"),
        [first, second] => (is(first, b"ft") && is(second, b"r")) || (is(first, b"r") && is(second, b"ft")),
        _ => false,
    }
}

fn plain_end(source: &[u8], open: usize) -> Option<usize> {
    if !is_triple(source, open) {
        return quoted_end(source, open);
    }
    let mut at = open + 3;
    loop {
        at = find_any(source, at, [source[open], b'\\']);
        match source.get(at)? {
            b'\\' => at += 2,
            _ if is_triple(source, at) => return Some(at + 3),
            _ => at += 1,
        }
    }
}

struct Lexer<'a> {
    source: &'a [u8],
    code: &'a mut Vec<Range<usize>>,
}

impl Lexer<'_> {
    fn string(&mut self, open: usize, nesting: usize) -> Option<usize> {
        let source = self.source;
        if !is_formatted(source, open) {
            return plain_end(source, open);
        }
        let width = if is_triple(source, open) { 3 } else { 1 };
        let mut at = open + width;
        loop {
            at = find_any(source, at, [source[open], b'\\', b'{', b'\n']);
            at = match (*source.get(at)?, peek(source, at + 1)) {
                (b'\\', b'{') => at + 1,
                (b'\\', b'\r') => at + 3,
                (b'\\', _) | (b'{', b'{') => at + 2,
                (b'{', _) => self.field(at + 1, nesting + 1)?,
                (b'\n', _) if width == 1 => return None,
                (b'\n', _) => at + 1,
                _ if width == 1 || is_triple(source, at) => return Some(at + width),
                _ => at + 1,
            };
        }
    }

    /// The end of the replacement field whose expression starts at `start`.
    fn field(&mut self, start: usize, nesting: usize) -> Option<usize> {
        if nesting > MAX_NESTING {
            return None;
        }
        let source = &self.source[..self.source.len().min(start + MAX_FIELD)];
        let (mut at, mut depth) = (start, 0usize);
        loop {
            let stop = find_any(source, at, *b"\"'#:\n()[]{}");
            self.code.push(at..stop);
            at = stop + 1;
            match source.get(stop)? {
                b'"' | b'\'' => at = self.string(stop, nesting)?,
                b'#' => at = line_end(source, stop),
                b'\n' if starts_statement(source, at) => return None,
                b'(' | b'[' | b'{' => depth += 1,
                b'}' if depth == 0 => return Some(at),
                b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
                b':' if depth == 0 => break,
                _ => {}
            }
        }
        // The format specification is text, apart from its own fields.
        loop {
            at = find_any(source, at, *b"{}\n");
            at = match source.get(at)? {
                b'{' => self.field(at + 1, nesting + 1)?,
                b'}' => return Some(at + 1),
                _ if starts_statement(source, at + 1) => return None,
                _ => at + 1,
            };
        }
    }
}
