//! Works out from the code what exactly to change, for the findings that someone will read.
//!
//! Each remedy answers `None` where it is not sure, and then the finding keeps its plain fix text.

mod adviser;
mod invert;
mod move_definition;
mod move_file;
mod reroute;
mod specifier;
mod trace;
mod unused;

use std::ops::Range;

use layerlint_graph::{Edge, FileId};
use layerlint_syntax::outline::Outline;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use crate::check::with_judges;
use crate::usage::{Taken, taken};
use crate::{Finding, Hop, Kind, Selection, Span, View};
use adviser::Adviser;

/// Past this many findings in one run, nobody reads each, and the rest keep their plain text.
const MOST_FINDINGS: usize = 1000;
const MOST_IN_ONE_FILE: usize = 50;
const MOST_NAMES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RemedyKind {
    /// The import is unused.
    DeleteImport,
    /// The same definition can be imported by an allowed route.
    RerouteImport,
    MoveDefinition,
    MoveFile,
    /// A caller should pass the imported thing in.
    InvertDependency,
    /// This is the hop of a chain to cut, and nothing more is certain.
    CutChain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    pub kind: RemedyKind,
    /// The import to change; for a chain, the hop to cut.
    pub at: Hop,
    /// The definitions to move, helpers included, or the functions to pass something to.
    pub names: Vec<String>,
    /// Where they are, or the file to move.
    pub from: Option<String>,
    /// Where to move them, the file to import instead, or the caller.
    pub to: Option<String>,
    pub edits: Vec<Edit>,
    /// Whether the edits provably keep every binding as it is.
    pub is_safe: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub path: String,
    pub span: Span,
    /// The same, in bytes of the decoded text.
    pub range: Range<usize>,
    pub text: String,
    /// The hash of the text that the range refers to.
    pub base: u64,
}

impl Edit {
    pub fn hash(text: &str) -> u64 {
        xxhash_rust::xxh3::xxh3_64(text.as_bytes())
    }
}

/// One import of a finding, read in full.
struct Site<'a> {
    finding: Finding,
    file: FileId,
    path: &'a str,
    edge: &'a Edge,
    outline: &'a Outline,
    taken: Vec<Taken<'a>>,
    line: u32,
}

/// A remedy and the sentences that give it.
type Advice = (Remedy, String);

impl<'a> Site<'a> {
    fn read(adviser: &Adviser<'a>, finding: &Finding, hop: usize) -> Option<Self> {
        let (graph, Hop { path, line }) = (&adviser.view.graph, &finding.chain[hop]);
        let file = graph.tree.source(path)?;
        let path = graph.tree.path(file);
        let next = finding.chain.get(hop + 1).map(|next| next.path.as_str()).or(finding.target.as_deref());
        let leads_on = |edge: &&Edge| graph.target_path(edge) == next || Some(graph.specifier(file, edge)) == next;
        let edge =
            graph.edges(file).iter().filter(leads_on).find(|edge| graph.import(file, edge).span.start.line == *line)?;
        let outline = (graph.names(file, edge).len() <= MOST_NAMES).then(|| graph.outline(file)).flatten()?;
        let taken = Some(taken(graph, file, edge, outline)).filter(|taken| !taken.is_empty())?;
        // A gap in the grammar can hide an item of the statement.
        let is_whole = graph
            .names(file, edge)
            .iter()
            .all(|name| *name == "*" || taken.iter().any(|taken| taken.imported.name.as_deref() == Some(name)));
        is_whole.then_some(Self { finding: finding.clone(), file, path, edge, outline, taken, line: *line })
    }

    fn target(&self) -> Option<FileId> {
        self.edge.target.file()
    }

    /// The names of the target that are used, if that is certain.
    fn names(&self) -> Option<Vec<&'a str>> {
        let mut names = Vec::new();
        for name in self.taken.iter().map(|taken| taken.names(self.outline)).collect::<Option<Vec<_>>>()?.concat() {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        Some(names).filter(|names| !names.is_empty())
    }

    fn remedy(&self, kind: RemedyKind) -> Remedy {
        Remedy::at(kind, Hop { path: self.path.to_owned(), line: self.line })
    }

    fn edit(&self, range: Range<usize>, text: String) -> Edit {
        Edit {
            path: self.path.to_owned(),
            span: self.outline.span(range.clone()),
            range,
            text,
            base: Edit::hash(&self.outline.text),
        }
    }
}

impl Remedy {
    fn at(kind: RemedyKind, at: Hop) -> Self {
        Self { kind, at, names: Vec::new(), from: None, to: None, edits: Vec::new(), is_safe: false }
    }
}

/// Replaces the plain fix text of these findings wherever the code allows better.
pub fn advise<'f>(view: &View, findings: impl IntoIterator<Item = &'f mut Finding>) {
    let is_about_import = |finding: &&mut Finding| !finding.chain.is_empty() && !Kind::BUILT_IN.contains(&finding.kind);
    let mut counts = rustc_hash::FxHashMap::<String, usize>::default();
    let has_room = |finding: &&mut Finding| {
        *counts.entry(finding.path.clone()).and_modify(|count| *count += 1).or_insert(1) <= MOST_IN_ONE_FILE
    };
    let mut findings: Vec<_> =
        findings.into_iter().filter(is_about_import).filter(has_room).take(MOST_FINDINGS).collect();
    if findings.is_empty() {
        return;
    }
    let tree = view.tree();
    let files = findings
        .iter()
        .flat_map(|finding| finding.chain.iter().map(|hop| &hop.path).chain(&finding.target))
        .filter_map(|path| tree.source(path));
    let mut configs: Vec<_> =
        files.flat_map(|file| view.configs().around(tree, tree.dir_of(file)).unwrap_or_default()).cloned().collect();
    configs.sort_by(|a, b| a.path.cmp(&b.path));
    configs.dedup_by(|a, b| a.path == b.path);

    let advice: Vec<_> = with_judges(view, &Selection { configs, ..Selection::default() }, |judges| {
        let adviser = Adviser::new(view, judges);
        let advise = |finding: &&mut Finding| first_that_applies(&adviser, finding);
        if let [only] = &findings[..] {
            // Both ends are nearly always needed, and parsing them is most of the work.
            let ends = [Some(&only.path), only.target.as_ref()].map(|path| tree.source(path?));
            ends.par_iter().flatten().for_each(|&file| _ = view.graph.outline(file));
            return findings.iter().map(advise).collect();
        }
        adviser.prepare_for_threads();
        findings.par_iter().map(advise).collect()
    });
    for (finding, (remedy, text)) in
        findings.iter_mut().zip(advice).filter_map(|(finding, advice)| Some((finding, advice?)))
    {
        if !text.is_empty() {
            finding.fix.truncate(finding.own_fix_length);
            // The rule's own text decides; what restructures the code is only another way.
            let is_restructuring = !matches!(remedy.kind, RemedyKind::DeleteImport | RemedyKind::RerouteImport);
            finding.fix += if finding.own_fix_length > 0 && is_restructuring {
                "If that does not fit, here is another way. "
            } else {
                ""
            };
            finding.fix += &text;
        }
        finding.remedy = Some(remedy);
    }
}

fn first_that_applies<'a>(adviser: &Adviser<'a>, finding: &Finding) -> Option<Advice> {
    let site = |hop| Site::read(adviser, finding, hop);
    let (first, last) = (site(0), finding.chain.len() - 1);
    if finding.kind == Kind::Acyclic {
        return first.and_then(|site| unused::advise(adviser, &site).or_else(|| reroute::advise(adviser, &site)));
    }
    let restructure = |site: &Site<'a>| {
        let moved_file = || (last == 0).then(|| move_file::advise(adviser, site)).flatten();
        move_definition::advise(adviser, site).or_else(moved_file).or_else(|| invert::advise(adviser, site))
    };
    let mend = |site: &Site<'a>| unused::advise(adviser, site).or_else(|| reroute::advise(adviser, site));
    if last == 0 {
        return first.and_then(|site| mend(&site).or_else(|| restructure(&site)));
    }
    // The last hop is the one that every such chain shares, but mending the first needs no other file.
    let advice = first
        .and_then(|site| mend(&site))
        .or_else(|| site(last).and_then(|site| mend(&site).or_else(|| restructure(&site))));
    Some(match advice {
        Some((remedy, text)) => {
            let text = format!("Cut the chain at {}:{}. {text}", remedy.at.path, remedy.at.line);
            (remedy, text)
        }
        None => (Remedy::at(RemedyKind::CutChain, finding.chain[last].clone()), String::new()),
    })
}
