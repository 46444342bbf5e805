//! Finds the members of a class or a namespace. They are the least indented lines of its body.

use std::ops::Range;

use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};

use super::usage::is_in_name;

/// Each member's name, with the offset of its line.
pub fn members<'s>(skeleton: &'s Skeleton, owner: &Statement) -> impl Iterator<Item = (usize, &'s str)> + use<'s> {
    let (mut next, mut least) = (owner.range.start, usize::MAX);
    skeleton.text[owner.range.clone()].split_inclusive('\n').filter_map(move |line| {
        let (start, code) = (next, line.trim_start());
        next += line.len();
        let indent = line.len() - code.len();
        if indent == 0 || indent > least || !code.starts_with(is_in_name) || skeleton.is_prose(start + indent) {
            return None;
        }
        least = indent;
        let head = code.split(['(', '<', ':', '=', '?', '!', ';', '[', '{']).next()?;
        Some((start, head.split_whitespace().take_while(|word| *word != "extends").last().unwrap_or_default()))
    })
}

/// The method or field of a class that holds an offset.
pub fn member_around<'s>(skeleton: &'s Skeleton, class: &Statement, at: usize) -> Option<&'s str> {
    if class.kind != StatementKind::Class {
        return None;
    }
    let (_, name) = members(skeleton, class).take_while(|&(start, _)| start <= at).last()?;
    (!name.is_empty() && name.chars().all(is_in_name)).then_some(name)
}

/// Where the member that holds an offset ends.
pub fn end_of_member(skeleton: &Skeleton, owner: &Statement, at: usize) -> usize {
    members(skeleton, owner).map(|(start, _)| start).find(|&start| start > at).unwrap_or(owner.range.end)
}

/// The code of the first member of this name, up to the next one.
pub fn range_of(skeleton: &Skeleton, owner: &Statement, name: &str) -> Option<Range<usize>> {
    let (start, _) = members(skeleton, owner).find(|&(_, own)| own == name)?;
    Some(start..end_of_member(skeleton, owner, start))
}

/// The words of a class before its body, without those of type arguments.
pub fn words_of_head(class: &str) -> Vec<&str> {
    let (mut words, mut parentheses, mut brackets) = (Vec::new(), 0, 0);
    for part in class.split_inclusive(|letter| !is_in_name(letter)) {
        let word = part.trim_end_matches(|letter| !is_in_name(letter));
        words.extend((brackets == 0 && !word.is_empty()).then_some(word));
        match &part[word.len()..] {
            "(" => parentheses += 1,
            ")" => parentheses -= 1,
            "<" | "[" => brackets += 1,
            ">" | "]" if brackets > 0 => brackets -= 1,
            "{" | ":" if parentheses == 0 && brackets == 0 => break,
            _ => {}
        }
    }
    words
}

/// The statement that holds an offset, and the member if that is a class.
pub fn function_around(skeleton: &Skeleton, at: usize) -> Option<(usize, Option<&str>)> {
    skeleton.statement_at(at).map(|index| (index, member_around(skeleton, &skeleton.statements[index], at)))
}
