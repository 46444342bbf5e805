//! The skimmer's steps through JSX.

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::skim::{Frame, Skimmer};
use super::token::{Kind, Token};
use crate::bytes::{find_any, is_word, peek, word_at};

/// Tells elements from type parameters.
#[derive(Default)]
pub struct Elements<'a> {
    /// The offset of the last closing tag of each name.
    closings: Option<FxHashMap<&'a [u8], usize>>,
}

impl<'a> Elements<'a> {
    /// Whether the `<` at `at`, where a value may start, opens an element.
    pub fn starts_at(&mut self, source: &'a [u8], at: usize) -> bool {
        let name = Token::at(source, at + 1);
        if name.kind != Kind::Word {
            return name.is(">");
        }
        let second = name.next(source);
        let third = second.next(source);
        match second.text {
            b"," | b"=" => false,
            // A Flow bound, `<T: Base>`, has a space that `<svg:path>` lacks.
            b":" => is_word(peek(source, second.end())),
            b"extends" => matches!(third.text, b"=" | b">" | b"/"),
            // Either `<T>(value: T) => T` or `<b>(optional)</b>`.
            b">" if third.is("(") => {
                let closings = self.closings.get_or_insert_with(|| {
                    memmem::find_iter(source, "</").map(|at| (word_at(source, at + 2), at)).collect()
                });
                closings.get(name.text).is_some_and(|&closing| closing > at)
            }
            _ => !name.is("const") && !name.text[0].is_ascii_digit(),
        }
    }
}

impl Skimmer<'_> {
    /// One step between a tag's name and its `>`.
    pub fn tag(&mut self, at: usize) -> usize {
        let source = self.source;
        let stop = find_any(source, at, *b"'\"{/<>");
        self.pass_text(stop);
        match peek(source, stop) {
            // Attribute strings have no escapes, and may span lines.
            quote @ (b'\'' | b'"') => return find_any(source, stop + 1, [quote]) + 1,
            b'{' => self.stack.push(Frame::Code(0)),
            b'/' if peek(source, stop + 1) == b'>' => return self.close_element(stop + 2),
            b'/' => return self.comment(stop).unwrap_or(stop + 1),
            b'<' if source[stop - 1] == b'=' => self.stack.push(Frame::Tag),
            b'<' => return type_arguments_end(source, stop),
            b'>' => {
                self.stack.pop();
                self.stack.push(Frame::Children);
            }
            _ => {}
        }
        stop + 1
    }

    /// One step between an element's tags.
    pub fn children(&mut self, at: usize) -> usize {
        let source = self.source;
        let stop = find_any(source, at, *b"{}<>");
        self.pass_text(stop);
        match (peek(source, stop), peek(source, stop + 1)) {
            (b'{', _) => self.stack.push(Frame::Code(0)),
            (b'<', b'/') => return self.close_element(find_any(source, stop, *b">") + 1),
            (b'<', _) => self.stack.push(Frame::Tag),
            // JSX text cannot hold these, so this is probably code.
            _ => self.skim.unsure = true,
        }
        stop + 1
    }

    fn close_element(&mut self, end: usize) -> usize {
        self.stack.pop();
        self.operand_end = end;
        end
    }
}

/// The end of the `<…>` in `<List<Item> />`.
fn type_arguments_end(source: &[u8], open: usize) -> usize {
    let (mut at, mut depth) = (open + 1, 1);
    while depth > 0 && at < source.len() {
        at = find_any(source, at, *b"<>");
        match peek(source, at) {
            b'<' => depth += 1,
            b'>' if source[at - 1] != b'=' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    at
}
