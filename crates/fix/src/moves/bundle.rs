//! Gathers what has to move with some definitions, and what that code needs.

use std::collections::BTreeSet;

use layerlint_graph::{Edge, FileId, NameLookup};
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::{Skeleton, StatementKind};

use super::traps;
use crate::workbench::{Workbench, importing_items};
use crate::{Place, Reason, Refusal};

/// What becomes of a helper that the rest of its file uses too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Helpers {
    /// It stays, and the moved code imports it from there.
    Leave,
    Take,
}

#[derive(Clone)]
pub struct Bundle {
    pub home: FileId,
    /// The definitions that were asked for, and then their helpers.
    pub names: Vec<String>,
    pub wanted: usize,
    pub statements: BTreeSet<usize>,
    pub needs: Vec<Need>,
    /// The names that the code reads and nothing in the file binds, each with an offset.
    pub globals: Vec<(String, usize)>,
    /// The offset of each name that starts a call when the file loads.
    pub load_calls: Vec<usize>,
    /// Whether it has annotations, whose meaning Python's `__future__` import changes.
    pub has_annotations: bool,
}

/// One use of a name that stays behind.
#[derive(Clone)]
pub struct Need {
    pub source: Source,
    pub name: String,
    pub at: usize,
    pub is_in_type: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// An index of the skeleton's items.
    Item(usize),
    /// The same, of a Python `*` import that supplies the name.
    Star(usize),
    Home,
}

impl Bundle {
    /// `max_bytes` limits how much code is taken in.
    pub fn gather(
        bench: &Workbench,
        home: FileId,
        names: &[String],
        helpers: Helpers,
        max_bytes: usize,
    ) -> Result<Self, Refusal> {
        Self::gather_with(bench, home, names, max_bytes, &|bundle, need| {
            Ok(helpers == Helpers::Take || bundle.is_only_its_helper(bench, &need.name)?)
        })
    }

    /// `takes` says whether a use makes a helper come along.
    pub fn gather_with(
        bench: &Workbench,
        home: FileId,
        names: &[String],
        max_bytes: usize,
        takes: &dyn Fn(&Self, &Need) -> Result<bool, Refusal>,
    ) -> Result<Self, Refusal> {
        let skeleton = bench.skeleton(home)?;
        traps::require_module(bench, home)?;
        let (statements, needs, globals, load_calls) = Default::default();
        let mut bundle =
            Self { home, names: Vec::new(), wanted: 0, statements, needs, globals, load_calls, has_annotations: false };
        for name in names {
            bundle.add_name(name);
        }
        bundle.wanted = bundle.names.len();
        let (mut next, mut bytes) = (0, 0);
        loop {
            while let Some(name) = bundle.names.get(next).cloned() {
                for statement in traps::statements_of(bench, home, &name)? {
                    if !bundle.statements.insert(statement) {
                        continue;
                    }
                    let range = &skeleton.statements[statement].range;
                    // A long list of strings, say, is no harder to move than a short one.
                    let is_wanted_type =
                        next < bundle.wanted && skeleton.statements[statement].kind == StatementKind::Type;
                    bytes += if is_wanted_type { 0 } else { range.len() };
                    if bytes > max_bytes {
                        return Err(too_large(bench, skeleton, home, names));
                    }
                    bundle.read(bench, &name, statement)?;
                }
                next += 1;
            }
            let mut comes_along = None;
            for need in bundle.needs.iter().filter(|need| need.source == Source::Home) {
                if takes(&bundle, need)? {
                    comes_along = Some(need.name.clone());
                    break;
                }
            }
            let Some(helper) = comes_along else { return Ok(bundle) };
            bundle.add_name(&helper);
        }
    }

    fn add_name(&mut self, name: &str) {
        self.needs.retain(|need| need.source != Source::Home || need.name != name);
        if !self.has(name) {
            self.names.push(name.to_owned());
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    /// Where the first definition is.
    pub fn place(&self, bench: &Workbench) -> Place {
        bench.place_of_definition(self.home, &self.names[0])
    }

    /// Whether the code that stays uses the name. Being exported is no use.
    pub fn is_used_by_rest(&self, bench: &Workbench, name: &str) -> Result<bool, Refusal> {
        let skeleton = bench.skeleton(self.home)?;
        let is_in_rest = |at: &usize| {
            skeleton.statement_at(*at).is_none_or(|index| {
                let is_offer = matches!(skeleton.statements[index].kind, StatementKind::Exports(_)) && self.has(name);
                let is_own = skeleton.statements[index].defines.iter().any(|own| own == name);
                !self.statements.contains(&index) && !is_offer && !is_own
            })
        };
        let is_used_unnamed = match skeleton.language() {
            Language::Python => skeleton
                .mentions("globals")
                .iter()
                .any(|at| skeleton.text[*at..].starts_with("globals()") && is_in_rest(at)),
            Language::TypeScript => {
                bench.graph.jsx_factory(self.home) == Some(name) && skeleton.jsx_tags().any(|at| is_in_rest(&at))
            }
        };
        Ok(is_used_unnamed
            || skeleton.mentions(name).iter().any(is_in_rest) && bench.uses(self.home, name)?.iter().any(is_in_rest))
    }

    fn is_only_its_helper(&self, bench: &Workbench, name: &str) -> Result<bool, Refusal> {
        let is_private = match bench.tree.language(self.home) {
            Language::Python => name.starts_with('_'),
            Language::TypeScript => bench.offered_as(self.home, name).is_empty(),
        };
        Ok(is_private && !self.is_used_by_rest(bench, name)?)
    }

    /// Whether all of it is gone when the code runs.
    pub fn is_types_only(&self, skeleton: &Skeleton) -> bool {
        self.statements.iter().all(|&index| skeleton.statements[index].kind == StatementKind::Type)
    }

    /// The imports that the code relies on: those at the top of its file, and those inside it.
    pub fn edges<'a>(&self, bench: &Workbench<'a>) -> Result<Vec<&'a Edge>, Refusal> {
        let skeleton = bench.skeleton(self.home)?;
        let mut edges = self.inner_edges(bench)?;
        for need in &self.needs {
            if let Source::Item(item) | Source::Star(item) = need.source
                && let Some(edge) = bench.edge_of(self.home, &skeleton.items[item])
                && !edges.contains(&edge)
            {
                edges.push(edge);
            }
        }
        Ok(edges)
    }

    pub fn inner_edges<'a>(&self, bench: &Workbench<'a>) -> Result<Vec<&'a Edge>, Refusal> {
        let skeleton = bench.skeleton(self.home)?;
        let is_inside = |edge: &&Edge| {
            let statement = skeleton.statement_at(skeleton.imports[edge.import as usize].range.start);
            statement.is_some_and(|index| self.statements.contains(&index))
        };
        Ok(bench.graph.edges(self.home).iter().filter(is_inside).collect())
    }

    /// Notes what one statement defines and uses.
    fn read(&mut self, bench: &Workbench, subject: &str, statement: usize) -> Result<(), Refusal> {
        let skeleton = bench.skeleton(self.home)?;
        let start = skeleton.statements[statement].range.start;
        let home = self.home;
        let refuse = |reason, at| Refusal::new(subject, reason).at(bench.place(home, at));
        for name in &skeleton.statements[statement].defines {
            self.add_name(name);
        }
        let mut used = used_names(bench, skeleton, statement).ok_or_else(|| refuse(Reason::Unreadable, start))?;
        if let Some(at) = skeleton.jsx_tags().find(|at| skeleton.statements[statement].range.contains(at)) {
            if let Some((pragma, _)) = skeleton.text.match_indices("@jsx").find(|(at, _)| skeleton.is_prose(*at)) {
                return Err(refuse(Reason::TiedToPlace("@jsx".to_owned()), pragma));
            }
            let factory = bench.graph.jsx_factory(home).filter(|name| !bound_by(skeleton, name, at).is_empty());
            used.extend(factory.map(|name| UsedName { name, at, is_in_type: false, is_load_call: false }));
        }
        for UsedName { name, at, is_in_type, is_load_call } in used {
            if is_load_call {
                self.load_calls.push(at);
            }
            self.has_annotations |= is_in_type;
            let mut sources = bound_by(skeleton, name, at);
            if sources.is_empty() && !self.has(name) {
                match star_of(bench, home, name).map_err(|reason| refuse(reason, at))? {
                    Some(star) => sources.push(star),
                    None => {
                        self.globals.push((name.to_owned(), at));
                        continue;
                    }
                }
            }
            if self.has(name) {
                continue;
            }
            for source in sources {
                if let Source::Item(item) = source {
                    traps::require_plain_import(bench, home, item)?;
                }
                self.needs.push(Need { source, name: name.to_owned(), at, is_in_type });
            }
        }
        Ok(())
    }
}

/// Blames the longest of the definitions that were asked for.
fn too_large(bench: &Workbench, skeleton: &Skeleton, home: FileId, names: &[String]) -> Refusal {
    let range =
        |name: &String| skeleton.defining(name).first().map_or(0..0, |&index| skeleton.statements[index].range.clone());
    let longest = names.iter().max_by_key(|name| range(name).len()).unwrap_or(&names[0]);
    Refusal::new(longest, Reason::TooLarge).at(bench.place(home, range(longest).start))
}

struct UsedName<'a> {
    name: &'a str,
    at: usize,
    is_in_type: bool,
    /// It starts a call that is made when the file loads.
    is_load_call: bool,
}

/// The names that a statement reads from outside itself. `None` if it cannot be parsed.
fn used_names<'s>(bench: &Workbench, skeleton: &'s Skeleton, statement: usize) -> Option<Vec<UsedName<'s>>> {
    let range = &skeleton.statements[statement].range;
    let is_type = skeleton.statements[statement].kind == StatementKind::Type;
    let outline = if is_type && !bench.is_precise() { None } else { skeleton.outline(statement) };
    let Some(outline) = outline else {
        // A type runs no code, so each word but a key can be taken for a use. That also serves the valid types
        // that the grammar rejects.
        let is_key = |end: usize| skeleton.text[end..].trim_start_matches('?').starts_with(':');
        let parameters = if is_type { type_parameters(skeleton, statement) } else { Vec::new() };
        let is_use = |&(at, word): &(usize, &str)| !is_key(at + word.len()) && !parameters.contains(&word);
        let words = skeleton.words(range.clone()).into_iter().filter(is_use);
        let as_use = |(at, name)| UsedName { name, at, is_in_type: true, is_load_call: false };
        return is_type.then(|| words.map(as_use).collect());
    };
    let mut names = Vec::new();
    for used in &outline.uses {
        if used.binding.is_some_and(|index| !outline.bindings[index].is_top_level) {
            continue;
        }
        let at = range.start + used.range.start;
        names.push(UsedName {
            name: &skeleton.text[at..at + used.range.len()],
            at,
            is_in_type: used.is_in_type,
            is_load_call: !outline.is_deferred(used) && outline.calls.iter().any(|call| call.is_of(used)),
        });
    }
    // The whole value of a Python alias may be quoted, as an annotation may. What `Literal` lists are no names.
    let (head, value) = skeleton.code(statement).split_once('=').unwrap_or_default();
    if head.contains("TypeAlias") && value.trim_start_matches([' ', '(']).trim_start().starts_with(['"', '\'']) {
        let start = range.start + head.len();
        for (at, name) in skeleton.words(start..range.end) {
            let is_literal =
                skeleton.text[start..at].rsplit_once("Literal[").is_some_and(|(_, rest)| !rest.contains(']'));
            if !is_literal {
                names.push(UsedName { name, at, is_in_type: true, is_load_call: false });
            }
        }
    }
    Some(names)
}

/// The `a` and `b` of `type Name<a extends A, b = B>`, which hide the file's own names.
fn type_parameters(skeleton: &Skeleton, statement: usize) -> Vec<&str> {
    let (range, defines) = (&skeleton.statements[statement].range, &skeleton.statements[statement].defines);
    let words = skeleton.words(range.clone());
    let Some((start, name)) = words.iter().find(|(_, word)| defines.iter().any(|own| own == word)) else {
        return Vec::new();
    };
    let (mut parameters, mut depth, mut is_first) = (Vec::new(), 0, false);
    for at in (start + name.len()..range.end).filter(|&at| !skeleton.is_prose(at)) {
        match skeleton.text.as_bytes()[at] {
            b'<' | b'(' | b'[' | b'{' => (depth, is_first) = (depth + 1, depth == 0),
            b'>' if skeleton.text[..at].ends_with('=') => {}
            b'>' | b')' | b']' | b'}' => depth -= 1,
            b',' => is_first = depth == 1,
            _ => {}
        }
        if depth == 0 {
            break;
        }
        if is_first && let Ok(index) = words.binary_search_by_key(&at, |(start, _)| *start) {
            parameters.push(words[index].1);
            is_first = false;
        }
    }
    parameters
}

/// What gives a top-level name its value. `at` is a use of it.
fn bound_by(skeleton: &Skeleton, name: &str, at: usize) -> Vec<Source> {
    if skeleton.defining(name).is_empty() {
        importing_items(skeleton, name, at).into_iter().map(Source::Item).collect()
    } else {
        vec![Source::Home]
    }
}

/// The Python `*` import that supplies a name which nothing else binds.
fn star_of(bench: &Workbench, home: FileId, name: &str) -> Result<Option<Source>, Reason> {
    let has_stars = match bench.tree.language(home) {
        Language::Python => !bench.graph.name_table(home).stars.is_empty(),
        Language::TypeScript => false,
    };
    if !has_stars {
        return Ok(None);
    }
    let unknown = || Reason::FromStar(name.to_owned());
    match bench.graph.definition(home, name) {
        NameLookup::Absent => Ok(None),
        NameLookup::Unknown => Err(unknown()),
        NameLookup::Found(definition) => {
            let hop = definition.hops.first().filter(|hop| hop.is_star).ok_or_else(unknown)?;
            let items = bench.items_of(home, hop.edge).map_err(|refusal| refusal.reason)?;
            items.first().map(|&item| Some(Source::Star(item))).ok_or_else(unknown)
        }
    }
}
