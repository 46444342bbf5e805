//! Tells which members a class may have, from its text and that of its bases.

use layerlint_graph::FileId;
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::StatementKind;

use super::side::Wanted;
use crate::advise::members::words_of_head;
use crate::advise::usage::is_in_name;
use crate::workbench::Workbench;

const MAX_BASES: usize = 24;

/// The code of a class or type, and of the project's own that it is built on.
fn with_bases<'b>(bench: &'b Workbench, wanted: &Wanted) -> Vec<&'b str> {
    let (mut definitions, mut code, mut next) = (vec![(wanted.home, wanted.name.clone())], Vec::new(), 0);
    while let Some((file, name)) = definitions.get(next).filter(|_| next < MAX_BASES).cloned() {
        next += 1;
        let Ok(skeleton) = bench.skeleton(file) else { continue };
        for index in skeleton.defining(&name) {
            code.push(skeleton.code(index));
            let statement = &skeleton.statements[index];
            for word in &statement.signature {
                let base = bench.origin(file, word, statement.range.start).map(|(file, name)| (file, name.to_owned()));
                definitions.extend(base.filter(|base| !definitions.contains(base)));
            }
        }
    }
    code
}

/// The files that define what a class is built on directly.
pub fn homes_of_bases(bench: &Workbench, wanted: &Wanted) -> Vec<FileId> {
    let Ok(skeleton) = bench.skeleton(wanted.home) else { return Vec::new() };
    let mut homes = Vec::new();
    for statement in skeleton.defining(&wanted.name).into_iter().map(|index| &skeleton.statements[index]) {
        let bases = statement.signature.iter().filter(|word| **word != wanted.name);
        homes.extend(bases.filter_map(|word| Some(bench.origin(wanted.home, word, statement.range.start)?.0)));
    }
    homes
}

/// The code of a class and its bases. A member that it does not spell is some other value's.
pub struct Class<'b>(Vec<&'b str>);

impl<'b> Class<'b> {
    /// `None` for what is not a class, or may inherit any member from outside the project.
    pub fn of(bench: &'b Workbench, wanted: &Wanted) -> Option<Self> {
        let code = wanted.is(bench, StatementKind::Class).then(|| with_bases(bench, wanted))?;
        let first_line = code.first()?.lines().find(|line| line.contains("class "))?;
        let has_base = first_line.contains('(') || first_line.contains(" extends ");
        (!has_base || code.len() > 1).then_some(Self(code))
    }

    /// The lines that declare a member or assign to it.
    fn declarations<'s>(&'s self, member: &'s str) -> impl Iterator<Item = &'b str> + 's {
        self.0.iter().flat_map(move |&code| {
            memchr::memmem::find_iter(code.as_bytes(), member).filter_map(move |at| {
                let start = code[..at].rfind('\n').map_or(0, |newline| newline + 1);
                let (before, after) = (&code[start..at], &code[at + member.len()..]);
                let starts_line = before.chars().all(|letter| is_in_name(letter) || letter.is_whitespace());
                let is_own = ["self.", "this.", "public ", "readonly "].iter().any(|owner| before.ends_with(owner));
                let is_whole = !before.ends_with(is_in_name) && !after.starts_with(is_in_name);
                (is_whole && (starts_line || is_own)).then(|| code[start..].lines().next())?
            })
        })
    }

    pub fn spells(&self, member: &str) -> bool {
        self.declarations(member).next().is_some()
    }

    /// The name that a member's type, or that of its result, starts with.
    pub fn type_of<'s>(&'s self, member: &'s str) -> Option<&'b str> {
        self.declarations(member).find_map(|line| {
            let after = line.split_once(member)?.1.trim_start_matches(['?', '!']);
            let marks = [": ", "(): ", "(self) -> "];
            let text = marks.iter().find_map(|mark| after.strip_prefix(mark))?;
            text.split(|letter| !is_in_name(letter)).next()
        })
    }
}

/// Whether a class is declared as a record of fields, in one of the usual libraries' ways.
pub fn is_data_model(bench: &Workbench, wanted: &Wanted) -> bool {
    is_marked(bench, wanted, &["BaseModel", "dataclass", "Struct"])
}

/// Whether a Python class or one of its bases has such a base or decorator.
pub fn is_marked(bench: &Workbench, wanted: &Wanted, marks: &[&str]) -> bool {
    let has_mark = |code: &&str| words_of_head(code).iter().any(|word| marks.contains(word));
    bench.tree.language(wanted.home) == Language::Python
        && wanted.is(bench, StatementKind::Class)
        && with_bases(bench, wanted).iter().any(has_mark)
}
