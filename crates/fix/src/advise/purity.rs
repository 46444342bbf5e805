//! Tells constants, types and pure helpers from code that does I/O or holds state.
//!
//! Moving the second kind down would pass the check and defeat the rule: the database pool would still be in the
//! browser. So what is not known to be pure counts as impure.

use heck::ToSnakeCase;
use layerlint_graph::FileId;
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::{Skeleton, StatementKind};

use super::libraries::{impure_package, is_impure_global, is_pure_module, is_quiet};
use super::members::member_around;
use super::port;
use crate::effects::{is_write, lists};
use crate::memo::Memo;
use crate::moves::{Bundle, Source, guards};
use crate::workbench::{Workbench, importing_items};
use crate::{Reason, Refusal};

/// The last word of a name that stands for something which talks to the world, or holds what others share.
const SERVICE_WORDS: &str = "adapter api app bus cache client connection container context controller dao database db engine \
    gateway manager pool provider queue registry repo repository router server service session storage store";
const SECRET_WORDS: &str = "secret password passwd token credential credentials dsn";
/// A value that one of these makes has an identity, or is there to be filled.
const STATE_MAKERS: &str =
    "createContext ContextVar defaultdict deque Counter count WeakMap WeakSet WeakKeyDictionary WeakValueDictionary";

/// How many definitions deep the code that a helper calls is looked at.
const MAX_DEPTH: usize = 2;

fn is_named_as_service(name: &str) -> bool {
    let name = name.to_snake_case();
    // A `NullCache` is there to stand in for one.
    lists(SERVICE_WORDS, name.rsplit('_').next().unwrap_or_default()) && !name.starts_with("null_")
}

pub fn is_named_as_secret(name: &str) -> bool {
    let words = name.to_snake_case();
    words.split('_').any(|word| lists(SECRET_WORDS, word))
        || ["api_key", "private_key", "signing_key"].iter().any(|key| words.contains(key))
}

#[derive(Default)]
pub struct Purity {
    /// For a definition that was looked at, what it does I/O through.
    outlets: Memo<(FileId, String, usize), Option<String>>,
}

impl Purity {
    /// `guards_secrets` is set where the rule may be what keeps a value from being shipped.
    pub fn require_pure(&self, bench: &Workbench, bundle: &Bundle, guards_secrets: bool) -> Result<(), Refusal> {
        self.require_pure_beside(bench, bundle, guards_secrets, None)
    }

    /// The same, but a name that the file `beside` imports too is not doubted for what its class is called.
    pub fn require_pure_beside(
        &self,
        bench: &Workbench,
        bundle: &Bundle,
        guards_secrets: bool,
        beside: Option<FileId>,
    ) -> Result<(), Refusal> {
        let (home, skeleton) = (bundle.home, bench.skeleton(bundle.home)?);
        let refuse = |reason, at: usize| {
            let subject = skeleton.statement_at(at).and_then(|index| skeleton.statements[index].defines.first());
            Err(Refusal::new(subject.unwrap_or(&bundle.names[0]), reason).at(bench.place(home, at)))
        };
        require_own(bench, bundle)?;
        if bundle.is_types_only(skeleton) {
            return Ok(());
        }
        for need in bundle.needs.iter().filter(|need| !need.is_in_type) {
            if let Source::Item(item) = need.source
                && !is_table(skeleton, need.at)
                && let Some(package) = impure_package(bench, home, item, need.at)
            {
                let place = bench.place(home, skeleton.syntax(&skeleton.items[item]).range.start);
                return refuse(Reason::Needs(package), need.at).map_err(|refusal: Refusal| refusal.at(place));
            }
        }
        for edge in bundle.inner_edges(bench)?.into_iter().filter(|edge| edge.target.file().is_none()) {
            let (specifier, at) =
                (bench.graph.specifier(home, edge), skeleton.imports[edge.import as usize].range.start);
            if !is_pure_module(skeleton.language(), specifier) {
                return refuse(Reason::Needs(specifier.to_owned()), at);
            }
        }
        if let Some((name, at)) = bundle.globals.iter().find(|(name, _)| is_impure_global(skeleton.language(), name)) {
            return refuse(Reason::Needs(name.clone()), *at);
        }
        if let Some(guard) = guards(bench, home).into_iter().find(|guard| guard.contains("server")) {
            return Err(Refusal::new(&bundle.names[0], Reason::Directive(guard.to_owned())).at(bundle.place(bench)));
        }
        for &index in &bundle.statements {
            if let Some(reason) = own_fault(bench, bundle, index, guards_secrets)? {
                return refuse(reason, skeleton.statements[index].range.start);
            }
        }
        for need in bundle.needs.iter().filter(|need| !need.is_in_type) {
            let is_there = |file| bench.origin(file, &need.name, 0) == bench.origin_of_use(home, &need.name, need.at);
            if let Some(outlet) = self.outlet_of_use(bench, home, &need.name, need.at, MAX_DEPTH)
                && !(is_named_as_service(&outlet) && outlet != need.name && beside.is_some_and(is_there))
            {
                return refuse(Reason::Needs(outlet), need.at);
            }
        }
        Ok(())
    }

    /// What a name of the project's own, used at `at`, does I/O through.
    fn outlet_of_use(&self, bench: &Workbench, file: FileId, name: &str, at: usize, depth: usize) -> Option<String> {
        let (home, own) = bench.origin_of_use(file, name, at)?;
        self.outlets.get((home, own.to_owned(), depth), || self.outlet(bench, home, own, depth))
    }

    fn outlet(&self, bench: &Workbench, file: FileId, name: &str, depth: usize) -> Option<String> {
        let Ok(skeleton) = bench.skeleton(file) else { return Some(name.to_owned()) };
        for statement in skeleton.defining(name).into_iter().map(|index| &skeleton.statements[index]) {
            let is_instance =
                statement.kind != StatementKind::Function && skeleton.text[statement.range.clone()].contains('(');
            match statement.kind {
                StatementKind::Type => continue,
                _ if is_instance && is_named_as_service(name) => return Some(name.to_owned()),
                // A class has many methods, and the helper may call none of those that matter.
                StatementKind::Class => continue,
                _ => {}
            }
            let mut seen = rustc_hash::FxHashSet::default();
            for (at, word) in skeleton.words(statement.range.clone()) {
                let is_read = skeleton.text[at + word.len()..].starts_with(['(', '.']) && word != name;
                if !is_read || !seen.insert(word) {
                    continue;
                }
                let item = importing_items(skeleton, word, at).pop();
                let is_unbound = item.is_none() && skeleton.defining(word).is_empty();
                let outlet = match item.and_then(|item| impure_package(bench, file, item, at)) {
                    Some(package) => Some(package).filter(|package| !is_quiet(package)),
                    None if is_unbound => {
                        (is_impure_global(skeleton.language(), word) && word != "print").then(|| word.to_owned())
                    }
                    None if depth > 1 => self.outlet_of_use(bench, file, word, at, depth - 1),
                    None => None,
                };
                if outlet.is_some() {
                    return outlet;
                }
            }
        }
        None
    }
}

/// The least that is asked of a view: that it talks to no server and no store, and keeps nothing in its module.
pub fn require_no_traffic(bench: &Workbench, bundle: &Bundle) -> Result<(), Refusal> {
    let skeleton = bench.skeleton(bundle.home)?;
    if let Some(name) = bundle.names.iter().find(|name| is_written_to(skeleton, name)) {
        return Err(Refusal::new(name, Reason::HoldsState).at(bench.place_of_definition(bundle.home, name)));
    }
    let is_outlet = |name: &str| lists("fetch XMLHttpRequest WebSocket EventSource localStorage indexedDB", name);
    let mut used = bundle.globals.iter().filter(|(name, _)| is_outlet(name)).map(|(name, at)| (name, *at));
    let is_cache_maker = |name: &str| name.starts_with("create") && name.ends_with("Cache");
    let is_service = |name: &str| is_named_as_service(name) && !name.ends_with("Context") && !is_cache_maker(name);
    let mut services = bundle.needs.iter().filter(|need| !need.is_in_type && is_service(&need.name));
    match used.next().or(services.next().map(|need| (&need.name, need.at))) {
        Some((name, at)) => {
            Err(Refusal::new(&bundle.names[0], Reason::Needs(name.clone())).at(bench.place(bundle.home, at)))
        }
        None => Ok(()),
    }
}

/// What is cut out of a generated file comes back, and an empty interface is there for other files to add to.
pub fn require_own(bench: &Workbench, bundle: &Bundle) -> Result<(), Refusal> {
    let skeleton = bench.skeleton(bundle.home)?;
    if is_generated(skeleton) {
        return Err(Refusal::new(&bundle.names[0], Reason::Generated).at(bundle.place(bench)));
    }
    for name in &bundle.names {
        let is_open = |code: &str| code.contains("interface ") && code.ends_with("{}") && !code.contains(" extends ");
        if skeleton.defining(name).into_iter().any(|index| is_open(skeleton.code(index))) {
            return Err(Refusal::new(name, Reason::Open).at(bench.place_of_definition(bundle.home, name)));
        }
    }
    Ok(())
}

pub fn is_generated(skeleton: &Skeleton) -> bool {
    let first = skeleton.statements.iter().find(|statement| statement.kind != StatementKind::Text);
    let header = skeleton.text[..first.map_or(0, |first| first.range.start)].to_lowercase();
    ["@generated", "do not edit", "automatically generated", "auto-generated"].iter().any(|mark| header.contains(mark))
}

/// A class whose methods change its fields may wrap a resource that it was handed.
pub fn require_no_state(bench: &Workbench, bundle: &Bundle) -> Result<(), Refusal> {
    let skeleton = bench.skeleton(bundle.home)?;
    for statement in bundle.statements.iter().map(|&index| &skeleton.statements[index]) {
        for (at, word) in skeleton.words(statement.range.clone()) {
            let is_made = || {
                matches!(
                    member_around(skeleton, statement, at),
                    None | Some("__init__" | "__post_init__" | "constructor")
                )
            };
            if matches!(word, "self" | "this") && is_write(skeleton, at, word) && !is_made() {
                let subject = statement.defines.first().unwrap_or(&bundle.names[0]);
                return Err(Refusal::new(subject, Reason::HoldsState).at(bench.place(bundle.home, at)));
            }
        }
    }
    Ok(())
}

/// Code that reaches a service through its argument, as `app.bus.listen()` does, belongs with that service.
pub fn require_no_service_member(bench: &Workbench, bundle: &Bundle) -> Result<(), Refusal> {
    let skeleton = bench.skeleton(bundle.home)?;
    for statement in bundle.statements.iter().map(|&index| &skeleton.statements[index]) {
        for (at, word) in skeleton.words(statement.range.clone()) {
            let mut members = skeleton.members(at + word.len());
            if let (Some(service), Some(_)) = (members.next().filter(|own| is_named_as_service(own)), members.next()) {
                let subject = statement.defines.first().unwrap_or(&bundle.names[0]);
                let reason = Reason::Needs(format!("{word}.{service}"));
                return Err(Refusal::new(subject, reason).at(bench.place(bundle.home, at)));
            }
        }
    }
    Ok(())
}

/// Whether a name such as `defineMessages` is only called on a long table of literals. That just gives it a type.
fn is_table(skeleton: &Skeleton, at: usize) -> bool {
    const MIN_LINES: usize = 20;
    let Some(index) = skeleton.statement_at(at) else { return false };
    let Some((callee, table)) = skeleton.text[at..skeleton.statements[index].range.end].split_once('(') else {
        return false;
    };
    let is_only_name = || skeleton.outline(index).is_some_and(|outline| outline.uses.len() == 1);
    skeleton.text[..at].trim_end().ends_with('=')
        && table.starts_with(['{', '['])
        && table.lines().count() >= MIN_LINES
        && !table.contains("=>")
        && callee.starts_with("define")
        && !is_named_as_service(callee)
        && is_only_name()
}

/// What one statement is in itself.
fn own_fault(
    bench: &Workbench,
    bundle: &Bundle,
    index: usize,
    guards_secrets: bool,
) -> Result<Option<Reason>, Refusal> {
    let skeleton = bench.skeleton(bundle.home)?;
    let (statement, code) = (&skeleton.statements[index], skeleton.code(index));
    let Some(name) = statement.defines.first().filter(|_| statement.kind != StatementKind::Type) else {
        return Ok(None);
    };
    let has = |word: &str| statement.signature.iter().any(|own| own == word);
    let is_declaration =
        ["Protocol", "TypedDict", "NamedTuple", "TypeAlias", "TypeVar", "Enum", "StrEnum", "IntEnum", "enum"]
            .into_iter()
            .any(has);
    if is_declaration {
        return Ok(None);
    }
    // The platform supplies it, and it may be anything.
    if has("declare") && !has("namespace") {
        return Ok(Some(Reason::Needs(name.clone())));
    }
    if skeleton.words(statement.range.clone()).iter().any(|(_, word)| matches!(*word, "await" | "async")) {
        return Ok(Some(Reason::Awaits));
    }
    if code.contains("import.meta.env") {
        return Ok(Some(Reason::Needs("import.meta.env".to_owned())));
    }
    let has_methods = statement.kind == StatementKind::Class
        && match skeleton.language() {
            Language::Python => code.contains("def "),
            Language::TypeScript => code.split_once('{').is_some_and(|(_, body)| body.contains('(')),
        };
    let is_object_of_functions = statement.kind == StatementKind::Variable
        && code.contains("=>")
        && code.split_once('=').is_some_and(|(_, value)| value.trim_start().starts_with('{'));
    if (has_methods || is_object_of_functions)
        && let Some((_, interface)) = port::interfaces(bench, bundle.home, name, 0).first()
    {
        return Ok(Some(Reason::Implements((*interface).to_owned())));
    }
    let calls: Vec<_> = bundle.load_calls.iter().filter(|at| statement.range.contains(at)).collect();
    let is_function = statement.kind == StatementKind::Function || code.contains("=>");
    let makes_one = is_function
        && ["create_", "connect_", "make_", "get_", "use_"].iter().any(|verb| name.to_snake_case().starts_with(verb))
        && !has("boolean")
        && code.contains("()");
    let is_value = matches!(statement.kind, StatementKind::Variable | StatementKind::Mutable);
    if is_named_as_service(name)
        && !STATE_MAKERS.split_ascii_whitespace().any(|maker| is_value && code.contains(maker))
        && (has_methods
            || makes_one
            || (is_value
                && name.contains(char::is_lowercase)
                && (!calls.is_empty() || code.contains('('))
                && !is_function))
    {
        return Ok(Some(Reason::Service));
    }
    if !is_value {
        return Ok(is_written_to(skeleton, name).then_some(Reason::HoldsState));
    }
    if guards_secrets && is_named_as_secret(name) && !is_function {
        return Ok(Some(Reason::Secret));
    }
    let holds_state = |at: &&usize| {
        let callee = skeleton.text[**at..].split(['(', '<', '[']).next().unwrap_or_default();
        let last = callee.rsplit('.').next().unwrap_or_default();
        let arguments =
            skeleton.text[**at..statement.range.end].split_once('(').map_or("", |(_, rest)| rest.trim_start());
        // What is made from nothing is a singleton, or an empty container.
        let is_outermost = skeleton.text[..**at].trim_end().trim_end_matches("new").trim_end().ends_with('=');
        lists(STATE_MAKERS, last)
            || is_named_as_service(last)
            || (is_outermost
                && arguments.starts_with(')')
                && !callee.contains('.')
                && !matches!(last, "object" | "Symbol" | "frozenset" | "tuple"))
    };
    let is_empty_container = ["{}", "[]"]
        .iter()
        .any(|empty| code.trim_end_matches(';').strip_suffix(empty).is_some_and(|rest| rest.trim_end().ends_with('=')));
    // `current = None` is there for other code to set.
    let value = code.rsplit_once('=').map_or("", |(_, value)| value.trim().trim_end_matches(';'));
    let is_placeholder = name.contains(char::is_lowercase)
        && (value == "None" || (value.contains("cast(") && value.ends_with(" None)")));
    let closes_over_variable = code.contains(")()") && code.contains("let ");
    let is_state = statement.kind == StatementKind::Mutable
        || closes_over_variable
        || is_placeholder
        || is_empty_container
        || calls.iter().any(holds_state)
        || is_written_to(skeleton, name);
    Ok(is_state.then_some(Reason::HoldsState))
}

/// Whether any code in the file changes the value in place, other than to give it a fixed member.
fn is_written_to(skeleton: &Skeleton, name: &str) -> bool {
    let is_attachment = |at: usize| {
        skeleton
            .statement_at(at)
            .is_some_and(|index| matches!(skeleton.statements[index].kind, StatementKind::Attachment(_)))
    };
    skeleton.mentions(name).into_iter().any(|at| is_write(skeleton, at, name) && !is_attachment(at))
}
