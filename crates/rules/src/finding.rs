//! What the checker reports.

use std::fmt;
use std::sync::Arc;

use layerlint_syntax::Span;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Entry;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Fails the check.
    #[default]
    Error,
    /// Is shown, and the check passes.
    Warning,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// The kind of rule, or the name of a built-in finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Layers,
    Forbid,
    Allow,
    Independent,
    Private,
    Acyclic,
    Layout,
    Syntax,
    Together,
    UnmatchedPattern,
    UnreadableFile,
    UnresolvedImport,
    UnusedException,
    Untranslated,
}

impl Kind {
    pub const BUILT_IN: [Self; 5] = [
        Self::UnmatchedPattern,
        Self::UnreadableFile,
        Self::UnresolvedImport,
        Self::UnusedException,
        Self::Untranslated,
    ];

    /// Whether checking the path of such a finding may fail to give it.
    pub(crate) fn needs_whole_run(self) -> bool {
        self == Self::UnusedException
    }

    /// Whether such a finding can be new though its own identity is known.
    pub(crate) fn has_supporting_entries(self) -> bool {
        matches!(self, Self::Layers | Self::Forbid | Self::Independent | Self::Acyclic)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Layers => "layers",
            Self::Forbid => "forbid",
            Self::Allow => "allow",
            Self::Independent => "independent",
            Self::Private => "private",
            Self::Acyclic => "acyclic",
            Self::Layout => "layout",
            Self::Syntax => "syntax",
            Self::Together => "together",
            Self::UnmatchedPattern => "unmatched-pattern",
            Self::UnreadableFile => "unreadable-file",
            Self::UnresolvedImport => "unresolved-import",
            Self::UnusedException => "unused-exception",
            Self::Untranslated => "untranslated",
        }
    }
}

/// The names of a rule's layers, top first. Names on one level stand side by side.
#[derive(Debug, PartialEq, Eq)]
pub struct Order(pub Vec<Vec<String>>);

impl Order {
    /// The order, and how to read it.
    pub fn explain(&self) -> String {
        let beside = if self.0.iter().any(|level| level.len() > 1) { ", but not across a |" } else { "" };
        format!("{self} (each may import those to its right{beside})")
    }
}

impl fmt::Display for Order {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let levels: Vec<_> = self.0.iter().map(|level| level.join(" | ")).collect();
        out.write_str(&levels.join(" > "))
    }
}

/// One importing file of a chain.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
pub struct Hop {
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub rule: String,
    pub kind: Kind,
    pub severity: Severity,
    pub path: String,
    pub span: Span,
    pub message: String,
    /// The forbidden file or package, at the end of the chain.
    pub target: Option<String>,
    pub order: Option<Arc<Order>>,
    /// Every importing file on the way: one for a direct import, none where no import is at fault.
    pub chain: Vec<Hop>,
    pub why: Option<String>,
    pub fix: String,
    pub remedy: Option<crate::Remedy>,
    /// The length of the rule's own text at the start of `fix`.
    pub(crate) own_fix_length: usize,
    pub identity: Entry,
}

impl Finding {
    pub fn is_indirect(&self) -> bool {
        self.chain.len() > 1
    }

    /// Whether it is mended by writing another file.
    pub fn is_about_neighbours(&self) -> bool {
        self.kind == Kind::UnresolvedImport
            || (self.kind == Kind::Layout && self.target.is_some() && self.identity.detail != "case")
    }

    pub(crate) fn sort_key(&self) -> impl Ord + use<'_> {
        (&self.path, self.span, &self.rule, &self.target, &self.identity, &self.message)
    }
}
