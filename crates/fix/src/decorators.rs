//! Tells the decorators that only wrap or describe a definition from those that may register it.

use layerlint_graph::FileId;
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};

use crate::effects::lists;
use crate::workbench::{Workbench, importing_items};

/// Those of well-known libraries.
const HARMLESS: &str = "dataclass define frozen mutable s attrs overload final runtime_checkable unique verify \
    total_ordering cache lru_cache wraps contextmanager asynccontextmanager no_type_check deprecated \
    dataclass_transform cacheit keep_lazy keep_lazy_text";
const TYPING_MODULES: &str = "collections.abc typing typing_extensions";

/// The first decorator of a statement that may register it, or depend on its module's name.
pub fn registering<'s>(bench: &Workbench, file: FileId, statement: &'s Statement) -> Option<&'s String> {
    statement.decorators.iter().find(|decorator| {
        let is_known = lists(HARMLESS, decorator.rsplit('.').next().unwrap_or_default());
        !is_known && !only_marks(bench, file, decorator, statement.range.start)
    })
}

/// A function of the project that only sets attributes on what it is given has nowhere to register it.
fn only_marks(bench: &Workbench, file: FileId, decorator: &str, at: usize) -> bool {
    let Some((home, name)) = bench.origin(file, decorator, at) else { return false };
    let Some(skeleton) = bench.skeleton(home).ok().filter(|own| own.language() == Language::Python) else {
        return false;
    };
    let [index] = skeleton.defining(name)[..] else { return false };
    let (statement, code) = (&skeleton.statements[index], skeleton.code(index));
    let is_code = |&(at, _): &(usize, &str)| !skeleton.is_prose(statement.range.start + at);
    // The first opens its own parameters.
    let mut calls = code.match_indices('(').filter(is_code).skip(1);
    statement.kind == StatementKind::Function
        && bench.graph.name_table(home).stars.is_empty()
        && calls.all(|(at, _)| code[..at].ends_with("setattr") || code[..at].ends_with("cast"))
        && !["] =", "]=", "__module__"].iter().any(|sign| code.contains(sign))
        && skeleton.mentions(name).iter().filter(|at| statement.range.contains(at)).count() == 1
        && skeleton
            .words(statement.range.clone())
            .into_iter()
            .all(|(at, word)| word == name || is_inert(skeleton, word, at))
}

fn is_inert(skeleton: &Skeleton, word: &str, at: usize) -> bool {
    let is_for_typing = |item: usize| lists(TYPING_MODULES, skeleton.specifier(&skeleton.items[item]));
    let is_type_variable =
        |index: usize| ["TypeVar(", "ParamSpec("].iter().any(|call| skeleton.code(index).contains(call));
    !lists("import global lambda", word)
        && importing_items(skeleton, word, at).into_iter().all(is_for_typing)
        && skeleton.defining(word).into_iter().all(is_type_variable)
}
