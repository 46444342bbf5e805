//! Byte searches that both skimmers use.

use std::ops::Range;

use memchr::memmem::Finder;
use wide::u8x16;

/// Any byte outside ASCII counts, so that names in other scripts stay whole.
pub fn is_word(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte < 128 {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// The byte at `at`, or 0 past the end.
pub fn peek(source: &[u8], at: usize) -> u8 {
    source.get(at).copied().unwrap_or(0)
}

pub fn skip_while(source: &[u8], mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    while at < source.len() && wanted(source[at]) {
        at += 1;
    }
    at
}

/// The start of the run of wanted bytes that ends at `at`.
pub fn skip_back_while(source: &[u8], mut at: usize, wanted: impl Fn(u8) -> bool) -> usize {
    while at > 0 && wanted(source[at - 1]) {
        at -= 1;
    }
    at
}

pub fn word_at(source: &[u8], at: usize) -> &[u8] {
    source.get(at..skip_while(source, at, is_word)).unwrap_or_default()
}

pub fn word_before(source: &[u8], end: usize) -> &[u8] {
    &source[skip_back_while(source, end, is_word)..end]
}

/// The offset of the next line feed, or the end.
pub fn line_end(source: &[u8], at: usize) -> usize {
    find_any(source, at, *b"\n")
}

/// The offset of the next byte that is in `set`, or the end.
#[inline]
pub fn find_any<const N: usize>(source: &[u8], mut at: usize, set: [u8; N]) -> usize {
    while let Some(chunk) = source.get(at..).and_then(<[u8]>::first_chunk::<16>) {
        let chunk = u8x16::from_array(*chunk);
        let hits = set.iter().fold(u8x16::splat(0), |hits, &byte| hits | chunk.simd_eq(u8x16::splat(byte)));
        let mask = hits.to_bitmask();
        if mask != 0 {
            return at + mask.trailing_zeros() as usize;
        }
        at += 16;
    }
    skip_while(source, at, |byte| !set.contains(&byte)).min(source.len())
}

/// The offsets at which the finder's needle stands as a whole word.
pub fn find_words<'a>(source: &'a [u8], finder: &'a Finder) -> impl Iterator<Item = usize> + 'a {
    finder.find_iter(source).filter(move |&at| is_whole_word(source, at..at + finder.needle().len()))
}

pub fn is_whole_word(source: &[u8], range: Range<usize>) -> bool {
    // A byte outside ASCII before a keyword is more often a no-break space than a letter, but
    // telling them apart needs decoding, so it is done only then.
    let joins_before = range.start > 0 && is_word(source[range.start - 1]) && space_before(source, range.start) == 0;
    let joins_after = is_word(peek(source, range.end)) && space_at(source, range.end) == 0;
    !joins_before && !joins_after
}

/// The length of the white space character outside ASCII that starts at `at`, or 0.
pub fn space_at(source: &[u8], at: usize) -> usize {
    match source.get(at..).unwrap_or_default() {
        [0xC2, 0xA0, ..] => 2,
        [0xE3, 0x80, 0x80, ..] | [0xEF, 0xBB, 0xBF, ..] | [0xE2, 0x80, 0x80..=0x8A | 0xA8 | 0xA9 | 0xAF, ..] => 3,
        _ => 0,
    }
}

fn space_before(source: &[u8], end: usize) -> usize {
    [2, 3].into_iter().find(|&length| end >= length && space_at(source, end - length) == length).unwrap_or(0)
}

/// The end of the one-line string that opens at `open`, or `None` if its line ends first.
pub fn quoted_end(source: &[u8], open: usize) -> Option<usize> {
    let quote = source[open];
    let mut at = open + 1;
    loop {
        at = find_any(source, at, [quote, b'\\', b'\n']);
        match source.get(at)? {
            b'\\' => at += if peek(source, at + 1) == b'\r' { 3 } else { 2 },
            b'\n' => return None,
            _ => return Some(at + 1),
        }
    }
}
