//! The formats for programs.

use std::io::{self, Write};

use layerlint_check::{Finding, Hop, Loosening, Outcome, baseline};
use layerlint_config::{Kind, Severity};
use layerlint_fix::{Action, Advice, Edit, Remedy, RemedyKind};
use layerlint_graph::{FileId, Graph, Target};
use layerlint_syntax::ImportKind;
use schemars::JsonSchema;
use serde::Serialize;

use crate::stream::write_json;
use crate::wording::{fix, labels, message};

pub(crate) const VERSION: u32 = 1;

/// The output of `layerlint check --format json`. Paths are relative to the root.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "layerlint check output")]
struct Report<'a> {
    /// Changes only if a field is removed or changes its meaning.
    version: u32,
    findings: Vec<JsonFinding<'a>>,
    /// With `--since`, the new findings that the change keeps from being reported.
    hidden: Vec<HiddenFinding<'a>>,
    /// The baseline's entries that are fixed.
    stale: Vec<StaleEntry<'a>>,
    /// What the reader should know besides the findings.
    notes: Vec<String>,
    summary: Summary,
}

/// Lines and columns count from 1, columns count characters, and the end is just past the last one.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Finding")]
pub(crate) struct JsonFinding<'a> {
    rule: &'a str,
    kind: Kind,
    severity: Severity,
    path: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    message: String,
    /// The forbidden file or package.
    target: Option<&'a str>,
    /// The names of the layers, top first.
    order: Option<&'a [Vec<String>]>,
    /// Every importing file on the way; one entry if the import is direct.
    chain: &'a [Hop],
    /// What is special about those imports: `type-only`, `local` (inside a function), `test` or `re-export`.
    import: Vec<&'static str>,
    why: Option<&'a str>,
    fix: String,
    /// What exactly to change, where the code makes that certain.
    remedy: Option<JsonRemedy<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Remedy")]
struct JsonRemedy<'a> {
    kind: RemedyKind,
    /// The import to change; for a chain, the hop to cut.
    at: &'a Hop,
    /// The definitions to move, helpers included, the port to use, or the functions to pass something to.
    names: Vec<String>,
    /// Where those are, or the file to move.
    from: Option<&'a str>,
    /// Where to move them, the file to import instead, or the caller.
    to: Option<&'a str>,
    edits: Vec<JsonEdit<'a>>,
    /// Whether `check --fix` applies the edits.
    safe: bool,
    /// The program and arguments that carry out a move, to be run in the root.
    command: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Edit")]
struct JsonEdit<'a> {
    path: &'a str,
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    text: &'a str,
}

impl<'a> JsonRemedy<'a> {
    fn new(finding: &Finding, remedy: &'a Remedy) -> Option<Self> {
        let Remedy { at, action, .. } = remedy;
        let edit = |Edit { span, text }: &'a Edit| JsonEdit {
            path: &at.path,
            line: span.start.line,
            column: span.start.column,
            end_line: span.end.line,
            end_column: span.end.column,
            text,
        };
        let (mut names, mut from, mut to) = (remedy.names.clone(), None, None);
        if let Some(request) = remedy.request() {
            (names, from, to) = (request.names.clone(), Some(&request.from), Some(&request.to));
        }
        match action {
            Action::MoveDefinition { helpers, .. } => names.extend_from_slice(helpers),
            Action::Reroute { to: files, .. } => to = files.first(),
            Action::UseInterface { interface: port, place, .. } | Action::UseWrapper { wrapper: port, place } => {
                (names, to) = (vec![port.clone()], Some(&place.path));
            }
            Action::Invert { usage, call, .. } => {
                (names, from, to) =
                    (usage.users.iter().map(|user| user.name.clone()).collect(), Some(&at.path), Some(&call.path));
                names.dedup();
            }
            _ => {}
        }
        Some(Self {
            kind: remedy.kind(finding)?,
            at,
            names,
            from: from.map(String::as_str),
            to: to.map(String::as_str),
            edits: remedy.edits.iter().map(edit).collect(),
            safe: remedy.is_safe,
            command: remedy.request().map(|request| request.command("")),
        })
    }
}

#[derive(Serialize, JsonSchema)]
struct HiddenFinding<'a> {
    hidden_by: Loosening,
    #[serde(flatten)]
    finding: JsonFinding<'a>,
}

#[derive(Serialize, JsonSchema)]
struct StaleEntry<'a> {
    rule: &'a str,
    path: &'a str,
    /// The line of the baseline, without its limits.
    entry: String,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    files: usize,
    errors: usize,
    warnings: usize,
    /// The findings that are left out because the baseline has them.
    baselined: usize,
}

impl<'a> JsonFinding<'a> {
    pub(crate) fn new(finding: &'a Finding, advice: &'a Advice) -> Self {
        let Finding { rule, kind, severity, path, span, target, order, chain, why, .. } = finding;
        Self {
            rule,
            kind: *kind,
            severity: *severity,
            path,
            line: span.start.line,
            column: span.start.column,
            end_line: span.end.line,
            end_column: span.end.column,
            message: message(finding),
            target: target.as_deref(),
            order: order.as_deref().map(|order| &order.0[..]),
            chain,
            import: labels(finding),
            why: why.as_deref(),
            fix: fix(finding, advice),
            remedy: advice.of(finding).and_then(|remedy| JsonRemedy::new(finding, remedy)),
        }
    }
}

pub fn write(out: &mut impl Write, outcome: &Outcome, advice: &Advice) -> io::Result<()> {
    let (errors, warnings) = (outcome.count(Severity::Error), outcome.count(Severity::Warning));
    let summary = Summary { files: outcome.files, errors, warnings, baselined: outcome.baselined.len() };
    let hidden = outcome
        .hidden
        .iter()
        .map(|hidden| HiddenFinding { hidden_by: hidden.by, finding: JsonFinding::new(&hidden.finding, advice) });
    let stale = outcome.stale.iter().map(|entry| StaleEntry {
        rule: &entry.rule,
        path: &entry.path,
        entry: baseline::line(entry),
    });
    let findings = outcome.findings.iter().map(|finding| JsonFinding::new(finding, advice)).collect();
    write_json(
        out,
        &Report {
            version: VERSION,
            findings,
            hidden: hidden.collect(),
            stale: stale.collect(),
            notes: crate::notes(outcome),
            summary,
        },
    )
}

pub fn config_schema() -> String {
    to_text(&layerlint_config::config_schema())
}

pub fn report_schema() -> String {
    to_text(
        &schemars::generate::SchemaSettings::draft07()
            .for_serialize()
            .into_generator()
            .into_root_schema_for::<Report>(),
    )
}

#[derive(Serialize)]
struct FileGraph<'a> {
    version: u32,
    edges: Vec<FileEdge<'a>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct FileEdge<'a> {
    from: &'a str,
    to: &'a str,
    line: u32,
    kind: ImportKind,
}

/// The imports of source files that these files make.
pub fn render_edges(graph: &Graph, files: &[FileId]) -> String {
    let mut edges = Vec::new();
    for &file in files {
        for edge in graph.edges(file) {
            if let Target::File(target) = edge.target {
                let import = graph.import(file, edge);
                edges.push(FileEdge {
                    from: graph.tree.path(file),
                    to: graph.tree.path(target),
                    line: import.span.start.line,
                    kind: import.kind,
                });
            }
        }
    }
    edges.sort();
    edges.dedup();
    to_text(&FileGraph { version: VERSION, edges })
}

pub(crate) fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports are plain data") + "\n"
}
