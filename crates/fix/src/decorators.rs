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
/// All that a decorator needs to wrap a function, and to declare its types.
const WRAPPING_MODULES: &str = "collections.abc functools inspect typing typing_extensions";

/// The first decorator of a statement that may register it, or depend on its module's name.
pub fn registering<'s>(bench: &Workbench, file: FileId, statement: &'s Statement) -> Option<&'s String> {
    statement.decorators.iter().find(|decorator| {
        let is_known = lists(HARMLESS, decorator.rsplit('.').next().unwrap_or_default());
        !is_known && !only_wraps(bench, file, decorator, statement.range.start)
    })
}

/// A function of the project that reaches nothing outside itself has nowhere to register anything.
fn only_wraps(bench: &Workbench, file: FileId, decorator: &str, at: usize) -> bool {
    let Some((home, name)) = bench.origin(file, decorator, at) else { return false };
    let Some(skeleton) = bench.skeleton(home).ok().filter(|own| own.language() == Language::Python) else {
        return false;
    };
    let [index] = skeleton.defining(name)[..] else { return false };
    let statement = &skeleton.statements[index];
    // It could keep a list in a default argument, or as an attribute of itself.
    let keeps_list = ["=[]", "={}", "= []", "= {}", "__module__", &format!("{name}.")];
    statement.kind == StatementKind::Function
        && bench.graph.name_table(home).stars.is_empty()
        && !keeps_list.iter().any(|sign| skeleton.code(index).contains(sign))
        && skeleton
            .words(statement.range.clone())
            .into_iter()
            .all(|(at, word)| word == name || is_inert(skeleton, word, at))
}

fn is_inert(skeleton: &Skeleton, word: &str, at: usize) -> bool {
    let is_for_wrapping = |item: usize| lists(WRAPPING_MODULES, skeleton.specifier(&skeleton.items[item]));
    let is_type_variable =
        |index: usize| ["TypeVar(", "ParamSpec("].iter().any(|call| skeleton.code(index).contains(call));
    !lists("import __import__ global globals open", word)
        && importing_items(skeleton, word, at).into_iter().all(is_for_wrapping)
        && skeleton.defining(word).into_iter().all(is_type_variable)
}
