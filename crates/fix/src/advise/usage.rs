//! Tells how a file uses what one of its imports brings.

use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};
use layerlint_syntax::{ImportKind, Language};

use super::by_hand::declared;
use super::by_hand::side::Wanted;
use super::members::member_around;
use super::site::Site;
use crate::effects::is_deprecated;
use crate::workbench::Workbench;
use crate::{Usage, User};

/// So many show where to look.
const MAX_LINES: usize = 6;
/// A file with more uses of one import than this is not changed by hand, and each use costs a pass over its class.
pub const MAX_USES: usize = 300;

pub fn usage<'a>(bench: &Workbench<'a>, site: &Site<'a>) -> Usage {
    let never_runs = bench.graph.import(site.file, site.edge).kind == ImportKind::Type;
    let is_type = never_runs && !is_also_run(bench, site);
    let takes_types = site.takes_only_types(bench);
    let mut usage = Usage { is_only_types: is_type || takes_types, ..Usage::default() };
    let (Ok(skeleton), Ok(uses)) = (bench.skeleton(site.file), site.uses(bench)) else { return usage };
    if uses.len() > MAX_USES {
        return usage;
    }
    let before = |at: usize| &skeleton.text[skeleton.line_start(at)..at];
    let after = |at: usize| skeleton.text[at..].trim_start_matches(is_in_name);
    let all = |uses: &[usize], holds: &dyn Fn(usize) -> bool| !uses.is_empty() && uses.iter().copied().all(holds);
    let is_script = skeleton.language() == Language::TypeScript;
    let running: Vec<_> = uses.iter().copied().filter(|&at| !is_annotation(skeleton, at)).collect();

    // Python may bind the same name another way when it runs.
    let is_called =
        |&at: &usize| after(at).trim_start_matches(|letter| is_in_name(letter) || letter == '.').starts_with('(');
    usage.is_only_types &= is_script || takes_types || !running.iter().any(is_called);
    usage.has_annotations = running.len() < uses.len();
    usage.is_only_types |= all(&uses, &|at| before(at).ends_with("<typeof ") || before(at).ends_with(": typeof "));
    let may_be_type = |at: usize| !after(at).starts_with('(') && !before(at).ends_with("new ");
    usage.is_only_types = usage.is_only_types || (all(&uses, &may_be_type) && are_in_types(skeleton, &uses));
    // Pydantic reads the annotations of a model's fields as the class is made.
    let is_in_model = |&at: &usize| {
        let Some(statement) = skeleton.statement_at(at).map(|index| &skeleton.statements[index]) else { return false };
        let is_field =
            member_around(skeleton, statement, at).is_some_and(|member| annotated(skeleton, at) == Some(member));
        let is_model =
            |name: &String| declared::is_marked(bench, &Wanted { home: site.file, name: name.clone() }, &["BaseModel"]);
        is_field && statement.defines.first().is_some_and(is_model)
    };
    usage.is_only_types &= is_script || never_runs || !uses.iter().any(is_in_model);
    usage.is_only_returned = all(&uses, &|at| before(at).ends_with("-> ") || before(at).ends_with("): "));
    usage.is_only_tags = is_script && all(&uses, &|at| before(at).ends_with('<') || before(at).ends_with("</"));
    usage.is_only_tested = all(&running, &|at| {
        ["isinstance(", "issubclass(", " instanceof "].iter().any(|test| before(at).contains(test))
    });
    usage.is_only_passed = all(&running, &|at| {
        let is_argument =
            before(at).ends_with(['(', ' ']) && before(at).contains('(') && after(at).starts_with([')', ',']);
        is_argument || before(at).trim_start().starts_with("except ")
    });
    let is_listed = |at: usize| {
        let code = skeleton.statement_at(at).map_or("", |index| skeleton.code(index));
        code.starts_with("__all__")
    };
    let is_quoted = |at: usize| before(at).ends_with(['"', '\'']) && !is_annotation(skeleton, at);
    usage.is_only_listed = uses.iter().any(|&at| is_listed(at)) && all(&uses, &|at| is_listed(at) || is_quoted(at));
    usage.is_only_listed |= uses.is_empty() && is_deprecated(skeleton);
    usage.has_guard = is_script && uses.iter().any(|&at| before(at).ends_with(" is "));
    usage.is_decorator = uses.iter().any(|&at| before(at).trim() == "@");
    usage.is_base = uses.iter().any(|&at| match is_script {
        true => before(at).trim_end().ends_with(" extends") && before(at).contains("class "),
        false => before(at).trim_start().starts_with("class "),
    });
    for &at in &uses {
        let Some(statement) = skeleton.statement_at(at).map(|index| &skeleton.statements[index]) else { continue };
        usage.is_in_object |= statement.kind == StatementKind::Class;
        usage.is_defined_with |= !statement.defines.is_empty();
        match statement.defines.first() {
            Some(name)
                if usage.is_only_types
                    || usage.is_base
                    || is_deferred(skeleton, statement, at)
                    || is_parsed_as_later(skeleton, at) =>
            {
                let method = member_around(skeleton, statement, at);
                if usage.users.iter().all(|user| user.name != *name || user.method.as_deref() != method) {
                    let line = skeleton.line(if method.is_some() { at } else { statement.range.start });
                    usage.users.push(User { name: name.clone(), method: method.map(String::from), line });
                }
                let is_object = statement.kind == StatementKind::Variable
                    && skeleton.text[statement.range.clone()]
                        .split_once('=')
                        .is_some_and(|(_, value)| value.trim_start().starts_with('{'));
                usage.is_in_object |= is_object;
            }
            _ if never_runs || skeleton.is_for_checker(at) || are_in_types(skeleton, &[at]) => {}
            _ if usage.at_load.len() < MAX_LINES => usage.at_load.push(skeleton.line(at)),
            _ => {}
        }
    }
    usage.at_load.dedup();
    usage
}

/// Whether the parser finds each use in a type.
fn are_in_types(skeleton: &Skeleton, uses: &[usize]) -> bool {
    uses.chunk_by(|&a, &b| skeleton.statement_at(a) == skeleton.statement_at(b)).all(|uses| {
        let Some(index) = skeleton.statement_at(uses[0]) else { return false };
        let statement = &skeleton.statements[index];
        // `import Point = Shapes.Point` is how a namespace's types are named.
        let is_alias = skeleton.code(index).starts_with("import ") && skeleton.language() == Language::TypeScript;
        if statement.kind == StatementKind::Type || is_alias {
            return true;
        }
        // Parsing is slow, so it only confirms what the text suggests.
        let start = statement.range.start;
        let is_likely = |&at: &usize| {
            is_annotation(skeleton, at)
                || skeleton.text[..at].trim_end().ends_with(['|', '<', '&', '[', '=', ':'])
                || skeleton.text[..at].ends_with(" as ")
        };
        uses.iter().any(is_likely)
            && skeleton.outline(index).is_some_and(|outline| {
                uses.iter().all(|&at| {
                    outline.uses_in(&(at - start..at - start + 1)).first().is_none_or(|used| used.is_in_type)
                })
            })
    })
}

/// A closer look at a use that seems to run as the file loads: it may be in a type, or in the body of a function.
fn is_parsed_as_later(skeleton: &Skeleton, at: usize) -> bool {
    let Some(index) = skeleton.statement_at(at).filter(|_| skeleton.language() == Language::TypeScript) else {
        return false;
    };
    let at = at - skeleton.statements[index].range.start;
    skeleton.outline(index).is_some_and(|outline| {
        outline.uses_in(&(at..at + 1)).first().is_none_or(|used| used.is_in_type || outline.is_deferred(used))
    })
}

/// A guess from the text. In TypeScript, a value in an object literal looks the same.
fn is_annotation(skeleton: &Skeleton, at: usize) -> bool {
    let before = &skeleton.text[skeleton.line_start(at)..at];
    let is_called =
        skeleton.text[at..].trim_start_matches(|letter| is_in_name(letter) || letter == '.').starts_with('(');
    let is_declared = annotated(skeleton, at).is_some()
        && !before.contains("lambda")
        && !before.contains(" = ")
        && !before.contains(") {");
    let is_returned = before.rsplit_once("->").is_some_and(|(_, rest)| !rest.contains(':'));
    skeleton.is_for_checker(at) || (!is_called && (is_declared || is_returned || before.ends_with("typeof ")))
}

/// Whether a function imports again, to run it, what the site imports as a type.
fn is_also_run(bench: &Workbench, site: &Site) -> bool {
    let (graph, names) = (bench.graph, bench.graph.names(site.file, site.edge));
    let Some(target) = site.target() else { return false };
    for edge in graph.edges(site.file).iter().filter(|edge| graph.import(site.file, edge).kind != ImportKind::Type) {
        for name in graph.names(site.file, edge).into_iter().filter(|name| names.contains(name)) {
            let other = edge.target.file().and_then(|file| graph.definition(file, name).found());
            if other.zip(graph.definition(target, name).found()).is_some_and(|(a, b)| a.origin.is_same(b.origin)) {
                return true;
            }
        }
    }
    false
}

/// Whether the code at an offset runs only when it is called. A base class, a decorator and a class's own constants
/// are needed before anything can be passed in.
fn is_deferred(skeleton: &Skeleton, statement: &Statement, at: usize) -> bool {
    let before = &skeleton.text[statement.range.start..at];
    match statement.kind {
        _ if skeleton.text[skeleton.line_start(at)..].trim_start().starts_with('@') => false,
        StatementKind::Function => true,
        StatementKind::Class => {
            before.contains("def ") || (skeleton.language() == Language::TypeScript && before.contains('{'))
        }
        StatementKind::Variable => before.contains("=>") || before.contains("function"),
        StatementKind::Type => true,
        _ => false,
    }
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

pub fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_name).len()..]
}

/// The `x` of `x: Type`, `x?: Other | Type`, `x: list["Type"]` or `x is Type`, where the type starts at `at`.
pub fn annotated(skeleton: &Skeleton, at: usize) -> Option<&str> {
    let line = &skeleton.text[skeleton.line_start(at)..at];
    let cast =
        || line.split_once(" = ").filter(|_| line.ends_with(" as ") || line.ends_with("cast(")).map(|(left, _)| left);
    let before = match line.strip_suffix(" is ").or_else(cast) {
        Some(before) => before,
        None => {
            let is_in_type = |letter: char| is_in_name(letter) || " |&[<.?'\"".contains(letter);
            line.trim_end_matches(is_in_type).strip_suffix(':')?.trim_end_matches(['?', '!'])
        }
    };
    Some(last_word(before)).filter(|variable| !variable.is_empty())
}
