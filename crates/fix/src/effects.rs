//! What code changes as its file loads, as far as its text shows.
//!
//! A repair changes which files are loaded. That is harmless only where loading them does nothing but define names.

use layerlint_graph::FileId;
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::{Skeleton, StatementKind};

use crate::workbench::{Workbench, is_top_level};

/// Methods that change their value in place.
const CHANGERS: &str = "append insert pop push setdefault shift sort splice unshift";
/// Other libraries use these names for methods that return a new value, so they count only as a statement.
const LIKELY_CHANGERS: &str = "add clear delete extend fill remove reverse set update";
/// Functions that change their first argument.
const CHANGING_CALLS: [&str; 7] =
    [".assign(", ".defineProperty(", ".defineProperties(", ".setPrototypeOf(", "setattr(", "shuffle(", "del "];

/// How many calls or base classes deep a change is looked for.
const MAX_DEPTH: usize = 2;

pub fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|own| own == word)
}

/// Whether a file warns, as it loads, that it is deprecated. It is then only there to keep an old path working.
pub fn is_deprecated(skeleton: &Skeleton) -> bool {
    let warns =
        |code: &str| (code.starts_with("warnings.warn(") || code.starts_with("warn(")) && code.contains("eprecat");
    (0..skeleton.statements.len()).any(|index| warns(skeleton.code(index)))
}

/// Whether the mention of a name at `at` changes its value in place.
pub fn is_write(skeleton: &Skeleton, at: usize, name: &str) -> bool {
    let text = &skeleton.text;
    let (mut end, mut member) = (at + name.len(), "");
    loop {
        if let Some(next) = skeleton.members(end).next() {
            (end, member) = (end + 1 + next.len(), next);
        } else if let Some(key) = text[end..].strip_prefix('[').and_then(|rest| rest.find([']', '\n'])) {
            (end, member) = (end + key + 2, "");
        } else {
            break;
        }
    }
    let (before, after) = (text[..at].trim_end_matches(' '), text[end..].trim_start_matches(' '));
    if CHANGING_CALLS.iter().any(|call| text[..at].ends_with(call))
        || after.starts_with("++")
        || after.starts_with("--")
    {
        return true;
    }
    if after.starts_with('(') {
        let is_statement = before.is_empty() || before.ends_with(['\n', '{', ';']) || before.ends_with("):");
        return lists(CHANGERS, member) || (is_statement && lists(LIKELY_CHANGERS, member));
    }
    let operator = after.trim_start_matches(['+', '-', '*', '|', '?']);
    let assigns = operator.starts_with('=') && !operator.starts_with("==") && !operator.starts_with("=>");
    // In `rows: Row[] = …` the name is a type.
    assigns && end > at + name.len() && !before.ends_with([':', '|'])
}

/// The statement that changes a definition's value as the file loads: itself, by another name, or through functions.
pub fn changer_of(skeleton: &Skeleton, name: &str) -> Option<usize> {
    // Each name, and whether it stands for the value or for a function that changes it.
    let mut names = vec![(name, true)];
    let mut next = 0;
    while let Some(&(name, is_value)) = names.get(next) {
        next += 1;
        for at in skeleton.mentions(name) {
            let Some(index) = skeleton.statement_at(at) else { continue };
            let statement = &skeleton.statements[index];
            let moves_along = matches!(&statement.kind, StatementKind::Attachment(owner) if owner == names[0].0);
            if moves_along || statement.defines.iter().any(|own| own == name) {
                continue;
            }
            let (before, after) = (&skeleton.text[..at], &skeleton.text[at + name.len()..statement.range.end]);
            let is_alias = before.trim_end().ends_with('=') && after.trim_end_matches(';').is_empty();
            let changes = match is_value {
                true => is_write(skeleton, at, name),
                false => after.starts_with(['(', '.']) || before.ends_with('@') || !statement.actions.is_empty(),
            };
            if !is_alias && !changes {
                continue;
            }
            match timing(skeleton, index, at) {
                Timing::Never => continue,
                Timing::AtLoad if changes => return Some(index),
                Timing::AtLoad | Timing::Later => {}
            }
            for own in &statement.defines {
                if names.iter().all(|(known, _)| known != own) {
                    names.push((own, is_value && is_alias));
                }
            }
        }
    }
    None
}

/// When a mention reads the top-level name.
enum Timing {
    /// It is a local variable, or in a string.
    Never,
    AtLoad,
    Later,
}

fn timing(skeleton: &Skeleton, index: usize, at: usize) -> Timing {
    let statement = &skeleton.statements[index];
    let Some(outline) = skeleton.outline(index) else { return Timing::AtLoad };
    let at = at - statement.range.start;
    let Some(used) = outline.uses_in(&(at..at + 1)).first() else { return Timing::Never };
    if used.binding.is_some_and(|binding| !outline.bindings[binding].is_top_level) {
        return Timing::Never;
    }
    // A function that is called on the spot, or handed to a call that is a statement, may run at once.
    let may_run_at_once = match statement.kind {
        StatementKind::Function | StatementKind::Class => false,
        _ => !statement.actions.is_empty() || skeleton.code(index).contains(")()"),
    };
    if outline.is_deferred(used) && !may_run_at_once { Timing::Later } else { Timing::AtLoad }
}

/// Whether making a definition also changes state elsewhere, as `plugin = register("a")` does.
pub fn registers(bench: &Workbench, file: FileId, index: usize) -> bool {
    let Ok(skeleton) = bench.skeleton(file) else { return true };
    let (statement, code) = (&skeleton.statements[index], skeleton.code(index));
    match (&statement.kind, skeleton.language()) {
        (StatementKind::Class, Language::Python) => is_listed_by_base(bench, file, index, MAX_DEPTH),
        (StatementKind::Class, Language::TypeScript) => code.contains("static {") || code.contains("static{"),
        (StatementKind::Variable | StatementKind::Mutable | StatementKind::Other, _) if code.contains('(') => {
            let function = ["=>", "function", "lambda", "def "].iter().filter_map(|start| code.find(start)).min();
            let start = statement.range.start;
            changes_state(bench, file, start..start + function.unwrap_or(code.len()), MAX_DEPTH)
        }
        _ => false,
    }
}

/// Whether running the code in a range changes a top-level value of the project.
fn changes_state(bench: &Workbench, file: FileId, range: std::ops::Range<usize>, depth: usize) -> bool {
    let Ok(skeleton) = bench.skeleton(file) else { return true };
    let mut called = Vec::new();
    for (at, word) in skeleton.words(range) {
        if is_write(skeleton, at, word) && is_top_level(skeleton, word, at) {
            return true;
        }
        let length = word.len() + skeleton.members(at + word.len()).map(|member| 1 + member.len()).sum::<usize>();
        let callee = &skeleton.text[at..at + length];
        if depth == 0 || !skeleton.text[at + length..].starts_with('(') || called.contains(&callee) {
            continue;
        }
        called.push(callee);
        if callee.contains("register") {
            return true;
        }
        let Some((home, name)) = bench.origin_of_use(file, word, at) else { continue };
        if bench.changers.get((home, name.to_owned(), depth), || may_change_state(bench, home, name, depth - 1)) {
            return true;
        }
    }
    false
}

/// Whether calling a function or a class may.
fn may_change_state(bench: &Workbench, file: FileId, name: &str, depth: usize) -> bool {
    let Ok(skeleton) = bench.skeleton(file) else { return true };
    skeleton.defining(name).into_iter().any(|index| {
        let range = skeleton.statements[index].range.clone();
        let code = skeleton.code(index);
        if skeleton.statements[index].kind != StatementKind::Class {
            return changes_state(bench, file, range, depth);
        }
        // Of a class only the constructor runs, and the first blank line is taken for its end.
        let Some(start) = code.find("constructor(").or(code.find("def __init__(")) else { return false };
        let length = code[start..].find("\n\n").unwrap_or(code.len() - start);
        changes_state(bench, file, range.start + start..range.start + start + length, depth)
    })
}

/// Whether one of the project's base classes or metaclasses keeps a list of the classes that are made from it.
fn is_listed_by_base(bench: &Workbench, file: FileId, class: usize, depth: usize) -> bool {
    let Ok(skeleton) = bench.skeleton(file) else { return true };
    let statement = &skeleton.statements[class];
    let bases = statement.signature.iter().filter(|word| *word != "class" && !statement.defines.contains(word));
    for (home, name) in bases.filter_map(|base| bench.origin(file, base, statement.range.start)) {
        let Ok(other) = bench.skeleton(home) else { return true };
        for index in other.defining(name) {
            let is_metaclass = other.statements[index].signature.iter().any(|word| word == "type");
            let keeps_list = |method: &str| {
                let is_hook = method.starts_with("__init_subclass__")
                    || (is_metaclass && (method.starts_with("__new__") || method.starts_with("__init__")));
                is_hook && ["] = cls", "]=cls", ".append(", ".add(", "regist"].iter().any(|sign| method.contains(sign))
            };
            if other.code(index).split("def ").any(keeps_list)
                || (depth > 0 && is_listed_by_base(bench, home, index, depth - 1))
            {
                return true;
            }
        }
    }
    false
}
