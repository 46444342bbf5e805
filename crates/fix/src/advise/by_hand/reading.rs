//! Follows the values of a type through the text of a file, to see which of their members are used.

use std::ops::Range;

use layerlint_syntax::Language;
use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};

use crate::advise::members::{end_of_member, member_around};
use crate::advise::usage::{MAX_USES, annotated, is_in_name, last_word};

/// What some code does with the values of a type.
#[derive(Default)]
pub struct Reading {
    pub members: Vec<String>,
    /// The fields and functions that give such a value, which other files can read too.
    pub fields: Vec<String>,
    /// Set if a value goes somewhere that was not followed.
    pub escapes: bool,
    /// Set unless each use is as the type of a parameter that is only handed on. Other code may get it back, for one.
    pub is_kept: bool,
    /// Set if some other value is cast to the type.
    pub is_cast: bool,
}

impl Reading {
    /// `uses` are the offsets at which a file names the type.
    pub fn read(&mut self, skeleton: &Skeleton, uses: &[usize]) {
        self.escapes |= uses.len() > MAX_USES;
        for &at in uses.iter().take(MAX_USES) {
            let after = skeleton.text[at..].trim_start_matches(is_in_name);
            let Some(statement) = skeleton.statement_at(at).map(|index| &skeleton.statements[index]) else { continue };
            // `Type['member']`, and `(value as Type).member`.
            let direct = after
                .strip_prefix("['")
                .or(after.strip_prefix("[\""))
                .or(after.strip_prefix(")."))
                .or(after.strip_prefix(")?."));
            if let Some(rest) = direct {
                self.is_cast |= skeleton.text[..at].ends_with(" as ");
                self.add(rest);
                continue;
            }
            // `type Own = Type & { … }`. An alias of that in turn is not followed.
            if statement.kind == StatementKind::Type
                && skeleton.text[..at].trim_end().ends_with('=')
                && let Some(alias) = statement.defines.first()
            {
                let is_plain = |&used: &usize| {
                    skeleton
                        .statement_at(used)
                        .is_some_and(|index| skeleton.statements[index].kind != StatementKind::Type)
                };
                self.read(skeleton, &skeleton.mentions(alias).into_iter().filter(is_plain).collect::<Vec<_>>());
                self.escapes = true;
                self.is_kept |= !statement.export.is_empty();
                continue;
            }
            let before = skeleton.text[..at].trim_end_matches(['"', '\'']);
            if (before.ends_with("-> ") || before.ends_with("): "))
                && let Some(function) =
                    member_around(skeleton, statement, at).or(statement.defines.first().map(String::as_str))
            {
                self.follow_result(skeleton, function);
                continue;
            }
            let Some(variable) = annotated(skeleton, at) else {
                (self.escapes, self.is_kept) = (true, true);
                continue;
            };
            let line = &skeleton.text[skeleton.line_start(at)..at];
            let is_field = statement.kind == StatementKind::Type
                || member_around(skeleton, statement, at) == Some(variable)
                || ["public", "readonly", "protected"].iter().any(|word| line.contains(&format!("{word} {variable}")))
                || ["this", "self"].iter().any(|owner| skeleton.text.contains(&format!("{owner}.{variable}")));
            self.is_kept |= is_field || statement.defines.iter().any(|name| name == variable);
            if is_field && !self.fields.iter().any(|known| known == variable) {
                self.fields.push(variable.to_owned());
            }
            let range = at..end_of_function(skeleton, statement, at);
            let is_wrapped = ["type[", "Type[", "Optional["].iter().any(|wrapper| before.ends_with(wrapper));
            let is_collection = after.starts_with("[]") || (before.ends_with(['[', '<']) && !is_wrapped);
            if is_collection {
                self.escapes = true;
                for item in items_of(skeleton, variable, range.clone()) {
                    self.follow(skeleton, item, range.clone());
                }
            } else {
                self.follow_kept(skeleton, variable, range, statement.range.clone());
            }
        }
    }

    /// Notes the members that are read of a variable or a field.
    fn follow(&mut self, skeleton: &Skeleton, variable: &str, range: Range<usize>) {
        for (offset, _) in skeleton.text[range.clone()].match_indices(variable).filter(|_| !variable.is_empty()) {
            let (start, end) = (range.start + offset, range.start + offset + variable.len());
            let (before, after) = (&skeleton.text[..start], &skeleton.text[end..]);
            if before.ends_with(is_in_name) || after.starts_with(is_in_name) || skeleton.is_prose(start) {
                continue;
            }
            let access = after.trim_start_matches(['?', '!']).trim_start();
            let key = after.strip_prefix("['").or(after.strip_prefix("[\""));
            let pattern = before.strip_suffix("} = ").and_then(|rest| rest.rsplit_once('{'));
            if let Some(rest) = access.strip_prefix('.').filter(|_| !before.ends_with(['/', '\'', '"'])) {
                self.add(rest);
            } else if let Some(key) = key.filter(|_| skeleton.language() == Language::TypeScript) {
                self.add(key);
            } else if let Some((_, names)) = pattern.filter(|(_, names)| !names.contains("...")) {
                names.split(',').for_each(|name| self.add(name.trim_start()));
            } else {
                self.is_kept |= after.starts_with(['[', '(']) || before.ends_with(" in ") || before.ends_with(" of ");
                self.escapes |= before.ends_with(" in ") || !after.trim_start_matches('?').starts_with(':');
            }
        }
    }

    /// The same for a field of any object in a file, and for a variable that is given its value.
    pub fn follow_field(&mut self, skeleton: &Skeleton, field: &str) {
        for (at, access) in skeleton.text.match_indices(&format!(".{field}")).take(MAX_USES) {
            let (line, after) = (&skeleton.text[skeleton.line_start(at)..at], &skeleton.text[at + access.len()..]);
            self.follow(skeleton, field, at..at + access.len());
            if let (Some((left, _)), Some(index)) = (line.split_once(" = "), skeleton.statement_at(at))
                && after.trim_start_matches('!').starts_with([';', ',', '\n', '\r'])
            {
                self.follow(skeleton, last_word(left), at..end_of_function(skeleton, &skeleton.statements[index], at));
            }
        }
    }

    /// The same for a variable, and for the field that it is kept in: `self._pool = pool`.
    fn follow_kept(&mut self, skeleton: &Skeleton, variable: &str, range: Range<usize>, class: Range<usize>) {
        self.follow(skeleton, variable, range.clone());
        for line in skeleton.text[range].lines() {
            let Some((left, right)) = line.trim().trim_end_matches(';').split_once(" = ") else { continue };
            if right == variable && (left.starts_with("self.") || left.starts_with("this.")) {
                self.is_kept = true;
                self.follow(skeleton, left, class.clone());
            }
        }
    }

    /// The same for what a function returns: `pool().size`, `kept = pool()`, and `job.pool.size` if it is a property.
    fn follow_result(&mut self, skeleton: &Skeleton, function: &str) {
        (self.escapes, self.is_kept) = (true, true);
        self.follow(skeleton, function, 0..skeleton.text.len());
        if !self.fields.iter().any(|known| known == function) {
            self.fields.push(function.to_owned());
        }
        for (at, call) in skeleton.text.match_indices(&format!("{function}(")).take(MAX_USES) {
            let line = &skeleton.text[skeleton.line_start(at)..at];
            let arguments = skeleton.text[at + call.len()..].split_once(['(', ')', '\n']);
            match (arguments.and_then(|(_, rest)| rest.strip_prefix('.')), line.split_once(" = ")) {
                (Some(rest), _) => self.add(rest),
                (None, Some((left, "" | "self." | "this."))) => {
                    let end = skeleton.statement_at(at).map_or(at, |index| skeleton.statements[index].range.end);
                    self.follow(skeleton, last_word(left), at..end);
                }
                (None, _) => {}
            }
        }
    }

    fn add(&mut self, text: &str) {
        let member = &text[..text.len() - text.trim_start_matches(is_in_name).len()];
        if !member.is_empty() && self.members.iter().all(|known| known != member) {
            self.members.push(member.to_owned());
        }
    }
}

fn end_of_function(skeleton: &Skeleton, statement: &Statement, at: usize) -> usize {
    if statement.kind == StatementKind::Class { end_of_member(skeleton, statement, at) } else { statement.range.end }
}

/// The `x` of `for x in all`, `for (const x of all)` and `all.map((x) => …)`.
fn items_of<'s>(skeleton: &'s Skeleton, variable: &str, range: Range<usize>) -> Vec<&'s str> {
    let text = &skeleton.text[range];
    let item = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + variable.len()..]);
        if let Some(before) = before.strip_suffix(" in ").or(before.strip_suffix(" of ")) {
            return Some(last_word(before));
        }
        let argument = after.strip_prefix('.')?.trim_start_matches(is_in_name).strip_prefix("((")?;
        argument.split(|letter| !is_in_name(letter)).next()
    };
    text.match_indices(variable).filter_map(item).filter(|item| !item.is_empty()).collect()
}

/// The members that are read of the variable whose type stands at an offset.
pub fn members_at(skeleton: &Skeleton, at: usize) -> Vec<String> {
    let mut reading = Reading::default();
    reading.read(skeleton, &[at]);
    reading.members
}
