//! One import, with the findings of one rule that run through it.

use std::sync::Arc;

use layerlint_check::violation::{Boundary, Direction};
use layerlint_check::{Finding, Hop, Violation};
use layerlint_graph::{Edge, FileChange, FileId, Graph, Origin, SourceChange, Taken, path};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};
use layerlint_syntax::{ImportItem, Scope, Span};
use rustc_hash::FxHashMap;

use super::Adviser;
use super::members::function_around;
use super::usage::is_in_name;
use crate::rewrite::{ImportEditor, module_members};
use crate::workbench::Workbench;
use crate::{Action, Advice, Edit, Reason, Refusal, Remedy};

/// Each site costs a pass over its file. `--fix` gets to the others in its next round.
const MAX_IN_ONE_FILE: usize = 100;
/// Nobody edits a larger file by hand.
const MAX_FILE_BYTES: u64 = 1 << 20;

fn is_generated(graph: &Graph, file: FileId) -> bool {
    graph.tree.metadata(file).is_some_and(|metadata| metadata.len() > MAX_FILE_BYTES)
}

/// Whether a word stands in a sentence in a string. A quoted type has no spaces between two words.
fn is_in_message(skeleton: &Skeleton, at: usize) -> bool {
    let before = &skeleton.text[skeleton.line_start(at)..at];
    let after = skeleton.text[at..].trim_start_matches(is_in_name);
    let is_by_word = before.strip_suffix(' ').is_some_and(|rest| rest.ends_with(char::is_alphabetic))
        || after.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    is_by_word && before.matches('"').count() % 2 == 1 && !before.contains(['{', '\'', '\\', '/'])
}

pub struct Site<'a> {
    pub hop: &'a Hop,
    pub file: FileId,
    pub edge: &'a Edge,
    pub findings: Vec<&'a Finding>,
}

/// The import that a finding is put down to: a chain's last, or the one at which a cycle is best cut.
pub fn cause(finding: &Finding) -> &Hop {
    match finding.violation {
        Violation::Cycle(_) => &finding.chain[0],
        _ => &finding.chain[finding.chain.len() - 1],
    }
}

impl<'a> Site<'a> {
    /// Of more than `max`, the sites with most findings are kept.
    pub fn group(graph: &'a Graph, hops: Vec<(&'a Finding, &'a Hop)>, max: usize) -> Vec<Self> {
        let (mut sites, mut places) = (Vec::<Self>::new(), FxHashMap::default());
        let mut counts = FxHashMap::default();
        for (finding, hop) in hops {
            if let Some(&place) = places.get(&(hop, &finding.rule)) {
                let site: &mut Self = &mut sites[place];
                if !std::ptr::eq(site.findings[site.findings.len() - 1], finding) {
                    site.findings.push(finding);
                }
            } else if let Some((file, edge)) = hop.edge(graph) {
                let in_file: &mut usize = counts.entry(file).or_default();
                *in_file += 1;
                if *in_file > MAX_IN_ONE_FILE || is_generated(graph, file) {
                    continue;
                }
                places.insert((hop, &finding.rule), sites.len());
                sites.push(Self { hop, file, edge, findings: vec![finding] });
            }
        }
        if sites.len() > max {
            sites.sort_by_key(|site| std::cmp::Reverse(site.findings.len()));
            sites.truncate(max);
        }
        sites
    }

    pub fn finding(&self) -> &'a Finding {
        self.findings[0]
    }

    pub fn path(&self) -> &'a str {
        &self.hop.path
    }

    /// Whether the rule leaves it open how to do without the import. One that says how to cross it does not.
    pub fn may_be_got_round(&self) -> bool {
        match self.boundary() {
            _ if self.finding().own_fix.is_some() => false,
            Some(Boundary::Layers { direction, .. }) => !matches!(direction, Direction::PastClosed(_)),
            Some(Boundary::Forbid { via, .. }) => via.is_empty(),
            Some(Boundary::Allow { .. } | Boundary::Modules { .. } | Boundary::Independent { .. }) | None => true,
            Some(_) => false,
        }
    }

    /// The layer of the broken rule that the import leads into.
    pub fn layer_of_target(&self, adviser: &Adviser) -> Option<String> {
        adviser.rules.layer_of(self.finding(), self.highest_target(adviser)?).map(String::from)
    }

    /// The chains that start at one import may end in several layers.
    pub fn highest_target(&self, adviser: &Adviser) -> Option<&'a str> {
        let targets = self.findings.iter().rev().filter_map(|finding| finding.target.as_deref());
        targets.max_by_key(|target| adviser.rules.height(self.finding(), target))
    }

    pub fn is_in_order(&self, adviser: &Adviser) -> bool {
        adviser.rules.layer_of(self.finding(), self.path()).is_some()
    }

    /// The file's other imports of the same module.
    pub fn twins(&self, bench: &Workbench<'a>) -> Vec<&'a Edge> {
        let is_twin = |edge: &&Edge| edge.target == self.edge.target && edge.import != self.edge.import;
        bench.graph.edges(self.file).iter().filter(is_twin).collect()
    }

    pub fn twin_lines(&self, bench: &Workbench<'a>) -> Vec<u32> {
        self.twins(bench).into_iter().map(|edge| bench.place_of(self.file, edge).line).collect()
    }

    /// Another import of any file, for looking at its uses.
    pub fn beside(&self, file: FileId, edge: &'a Edge) -> Self {
        Self { hop: self.hop, file, edge, findings: Vec::new() }
    }

    /// Whether each imported name is defined as a type, which is gone when the code runs.
    pub fn takes_only_types(&self, bench: &Workbench<'a>) -> bool {
        let (Some(target), Some(names)) = (self.target(), self.names(bench.graph)) else { return false };
        names.into_iter().all(|name| match bench.graph.definition(target, name).found().map(|found| found.origin) {
            Some(Origin::Defined { file, name: Some(own), .. }) => bench.skeleton(file).is_ok_and(|skeleton| {
                let statements = skeleton.defining(own);
                !statements.is_empty()
                    && statements.iter().all(|&index| skeleton.statements[index].kind == StatementKind::Type)
            }),
            _ => false,
        })
    }

    pub fn target(&self) -> Option<FileId> {
        self.edge.target.file()
    }

    pub fn boundary(&self) -> Option<&'a Boundary> {
        if let Violation::Import { boundary, .. } = &self.finding().violation { Some(boundary) } else { None }
    }

    /// The files that must be allowed whatever this import leads to: its own, and one from each folder where a chain starts.
    pub fn restricted(&self) -> Vec<&'a str> {
        let mut paths = vec![self.path()];
        for finding in self.findings.iter().filter(|finding| finding.path != self.hop.path) {
            if paths[1..].iter().all(|known| path::split(known).0 != path::split(&finding.path).0) {
                paths.push(&finding.path);
            }
        }
        paths
    }

    /// The names of the target that the file uses. `None` if that could be any.
    pub fn names(&self, graph: &'a Graph) -> Option<Vec<&'a str>> {
        match graph.taken(self.file, self.edge) {
            Taken::Names(mut names) if !names.is_empty() => {
                let mut seen = rustc_hash::FxHashSet::default();
                names.retain(|name| seen.insert(*name));
                Some(names)
            }
            Taken::Names(_) | Taken::Everything => None,
        }
    }

    /// The same, after a closer look at a module whose name the file also has in strings or as a keyword.
    pub fn read_names(&self, bench: &Workbench<'a>) -> Option<Vec<String>> {
        // What is known of a module's members holds for the whole file, and this import may be one function's.
        let is_local_module =
            self.edge.submodule.is_some() && bench.graph.import(self.file, self.edge).scope == Scope::Function;
        if let Some(names) = self.names(bench.graph).filter(|_| !is_local_module) {
            return Some(names.into_iter().map(String::from).collect());
        }
        let (skeleton, mut names) = (bench.skeleton(self.file).ok()?, Vec::new());
        let [item] = bench.items_of(self.file, self.edge).ok()?[..] else { return None };
        let local = self.edge.submodule.map(|_| skeleton.local(&skeleton.items[item]))?;
        let in_scope = self.uses(bench).ok()?;
        for at in bench
            .parsed_uses(self.file, local)
            .ok()?
            .into_iter()
            .filter(|at| in_scope.contains(at) && !skeleton.text[..*at].ends_with(['"', '\'']))
        {
            let member = skeleton.members(at + local.len()).next()?;
            if names.iter().all(|known| known != member) {
                names.push(member.to_owned());
            }
        }
        (!names.is_empty()).then_some(names)
    }

    /// The imported items as the file spells them.
    pub fn shown_names(&self, bench: &Workbench) -> Vec<String> {
        let (Ok(skeleton), Ok(items)) = (bench.skeleton(self.file), bench.items_of(self.file, self.edge)) else {
            return Vec::new();
        };
        let shown = |item: &ImportItem| {
            if item.is_dotted_module() { skeleton.specifier(item) } else { skeleton.local(item) }.to_owned()
        };
        items.into_iter().map(|item| &skeleton.items[item]).filter(|item| !item.is_star()).map(shown).collect()
    }

    /// The offsets at which the file uses what this import brings, in order.
    pub fn uses(&self, bench: &Workbench) -> Result<Vec<usize>, Refusal> {
        self.uses_of(bench, None)
    }

    /// The same for one of its names, as the target spells it.
    pub fn uses_of(&self, bench: &Workbench, name: Option<&str>) -> Result<Vec<usize>, Refusal> {
        let skeleton = bench.skeleton(self.file)?;
        let items = bench.items_of(self.file, self.edge)?;
        // A call such as `require()` is its own use.
        let at = skeleton.imports[self.edge.import as usize].range.start;
        if items.is_empty() {
            return Ok(vec![at]);
        }
        let mut uses = Vec::new();
        for item in items.into_iter().map(|item| &skeleton.items[item]).filter(|item| !item.is_star()) {
            if name.is_some_and(|name| item.name.as_ref().is_some_and(|own| own != name && own != "default")) {
                continue;
            }
            match item.is_dotted_module() {
                true => uses.extend(module_members(bench, self.file, item)?.into_iter().map(|(range, _)| range.start)),
                false => uses.extend(bench.uses(self.file, skeleton.local(item))?),
            }
        }
        if bench.graph.import(self.file, self.edge).scope == Scope::Function {
            let function = function_around(skeleton, at);
            uses.retain(|&used| {
                used > at
                    && skeleton.statement_at(used) == skeleton.statement_at(at)
                    && function_around(skeleton, used) == function
            });
        }
        uses.retain(|&at| !is_in_message(skeleton, at));
        uses.sort_unstable();
        Ok(uses)
    }

    pub fn remedy(&self, names: Vec<String>, action: Action) -> Remedy {
        Remedy {
            at: self.hop.clone(),
            names,
            action,
            change: SourceChange::default(),
            edits: Vec::new(),
            is_safe: false,
        }
    }

    /// A remedy that is carried out by what the editor holds.
    pub fn edited(&self, editor: ImportEditor, remedy: Remedy) -> Result<Remedy, Refusal> {
        let (text, mut change) = (&editor.skeleton.text, SourceChange::default());
        editor.finish(self.path(), &mut change)?;
        let mut edits = Vec::new();
        for (_, file) in change.files() {
            if let FileChange::Edit { edits: own, .. } = file {
                edits.extend(
                    own.iter().map(|edit| Edit { span: Span::of(text, edit.range.clone()), text: edit.text.clone() }),
                );
            }
        }
        Ok(Remedy { change, edits, ..remedy })
    }

    pub fn advise(&self, remedy: Remedy, advice: &mut Advice) {
        let remedy = Arc::new(remedy);
        for finding in &self.findings {
            advice.insert(finding, &remedy);
        }
    }

    pub fn pass_over(&self, remedy: &str, refusal: &Refusal) {
        let place = || format!("{}:{}", self.hop.path, self.hop.line);
        match &refusal.reason {
            Reason::Breaks(finding) => tracing::debug!(
                "{}: passed over {remedy}: it would break `{}` in {}",
                place(),
                finding.rule,
                finding.path
            ),
            reason => tracing::debug!("{}: passed over {remedy}: `{}`: {reason:?}", place(), refusal.subject),
        }
    }
}
