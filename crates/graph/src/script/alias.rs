//! Patterns with one `*`, as in a tsconfig's `paths` and a package's `exports` and `imports`.

use std::cmp::Reverse;

/// The entry whose key fits best, and what its star stands for: an exact key, else the longest prefix.
pub fn best_match<'a, 's, V>(
    entries: impl IntoIterator<Item = (&'a str, V)>,
    specifier: &'s str,
) -> Option<(&'a str, V, &'s str)> {
    let fits = entries.into_iter().filter_map(|(key, value)| match key.split_once('*') {
        Some((prefix, suffix)) => {
            Some((prefix.len(), key, value, specifier.strip_prefix(prefix)?.strip_suffix(suffix)?))
        }
        None => (key == specifier).then_some((usize::MAX, key, value, "")),
    });
    let (_, key, value, star) = fits.min_by_key(|(prefix, key, ..)| Reverse((*prefix, key.len())))?;
    Some((key, value, star))
}
