//! What to do about a finding, as data.

use std::sync::Arc;

use layerlint_check::{Entry, Finding, Hop, Violation};
use layerlint_graph::SourceChange;
use layerlint_syntax::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Instead, Literal, MoveRequest, Place, Refusal};

/// The remedies that were found for some findings. Findings with one cause share one.
#[derive(Default)]
pub struct Advice {
    remedies: FxHashMap<Key, Arc<Remedy>>,
    /// The files of the edit that the advice is about, if it is about one.
    pub(crate) edited: FxHashSet<String>,
    /// What commands put before a path, where the reader works outside the root.
    pub way_to_root: String,
}

type Key = (Entry, Span, Option<String>);

fn key(finding: &Finding) -> Key {
    (finding.identity.clone(), finding.span, finding.target.clone())
}

impl Advice {
    pub fn of(&self, finding: &Finding) -> Option<&Remedy> {
        if self.remedies.is_empty() {
            return None;
        }
        self.remedies.get(&key(finding)).map(Arc::as_ref)
    }

    /// The import of a chain that the edit made, which is where the reader should look.
    pub fn blamed<'f>(&self, finding: &'f Finding) -> Option<&'f Hop> {
        finding.chain.iter().find(|hop| self.edited.contains(&hop.path))
    }

    pub fn merge(&mut self, other: Self) {
        self.remedies.extend(other.remedies);
        self.edited.extend(other.edited);
    }

    pub(crate) fn insert(&mut self, finding: &Finding, remedy: &Arc<Remedy>) {
        self.remedies.entry(key(finding)).or_insert_with(|| Arc::clone(remedy));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RemedyKind {
    /// The import is unused.
    DeleteImport,
    /// The same definition can be imported by an allowed route.
    RerouteImport,
    /// The rule skips type imports, and the names are used only as types.
    ImportType,
    /// An allowed place has an interface or a wrapper for it.
    UsePort,
    MoveDefinition,
    /// The definition that makes the import belongs higher.
    MoveUser,
    MoveFile,
    /// A caller should pass the imported thing in.
    InvertDependency,
    /// This is the hop of a chain to cut, and nothing more is certain.
    CutChain,
}

#[derive(Clone, Debug)]
pub struct Remedy {
    /// The import to change; for a chain, the hop to cut.
    pub at: Hop,
    /// The imported names that it is about.
    pub names: Vec<String>,
    pub action: Action,
    /// What carries it out, where that is only an edit of the import.
    pub change: SourceChange,
    /// The same, with lines and columns.
    pub edits: Vec<Edit>,
    /// Whether the change certainly leaves the program as it was, so that `--fix` makes it.
    pub is_safe: bool,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// `is_module` is set where the import may be there for what loading it does.
    Delete {
        is_module: bool,
    },
    /// `line` is set if `to` defines the names. `drops_module` turns `a.b` into `b`.
    Reroute {
        to: Vec<String>,
        line: Option<u32>,
        statements: Vec<String>,
        drops_module: bool,
    },
    ImportType {
        statements: Vec<String>,
    },
    UseInterface {
        interface: String,
        place: Place,
        usage: Usage,
    },
    UseWrapper {
        wrapper: String,
        place: Place,
    },
    /// `rest` are the import's other names, which are defined in other files.
    MoveDefinition {
        request: MoveRequest,
        place: Place,
        helpers: Vec<String>,
        is_new: bool,
        layer: Option<String>,
        rest: Vec<String>,
        copies: Vec<Literal>,
    },
    /// The definition needs others, of other files. The last step moves what is imported.
    MoveInSteps {
        steps: Vec<MoveRequest>,
    },
    MoveUser {
        request: MoveRequest,
        layer: String,
    },
    MoveFile {
        request: MoveRequest,
        layer: String,
    },
    /// The names share a helper with the rest of their file, all of which is pure.
    MoveFileDown {
        request: MoveRequest,
    },
    /// `between` are the functions that must hand the parameter on.
    Invert {
        usage: Usage,
        between: Vec<String>,
        call: Place,
        more_calls: usize,
    },
    /// Only tests make the import. They go `to` a folder, `along` with those that import them. If there are `lines`,
    /// only the cases with those go.
    MoveTest {
        to: Option<String>,
        is_outside: bool,
        lines: Vec<u32>,
        along: Vec<String>,
        has_snapshots: bool,
        /// A line that finds other files from where the test is.
        tied_at: Option<u32>,
    },
    /// Nothing can be done mechanically. The refusal says what blocks a move, if one was thought of. `instead` is
    /// `None` where the rule's own way across says it better, and `layer` is that of what is imported.
    Blocked {
        refusal: Option<Refusal>,
        /// Set if the refusal is about code that the imported names need.
        is_deeper: bool,
        usage: Usage,
        instead: Option<Instead>,
        layer: Option<String>,
    },
}

impl Action {
    /// A change by hand that needs no more said about the code.
    pub(crate) fn plain(instead: Instead) -> Self {
        Self::Blocked { refusal: None, is_deeper: false, usage: Usage::default(), instead: Some(instead), layer: None }
    }
}

/// How a file uses what it imports.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    pub users: Vec<User>,
    /// The first lines with a use outside all functions and classes.
    pub at_load: Vec<u32>,
    /// A user is a class or an object, and so not simply called.
    pub is_in_object: bool,
    pub is_only_types: bool,
    /// Each use is as a base class of the users.
    pub is_base: bool,
    /// Each use only asks whether a value is an instance.
    pub is_only_tested: bool,
    /// Each use is as the type that a function returns.
    pub is_only_returned: bool,
    /// Each use is as a JSX tag.
    pub is_only_tags: bool,
    /// Each use is as a whole argument of a call, or as what is caught.
    pub is_only_passed: bool,
    /// One use is as the type that a guard narrows to, of which its callers may read anything.
    pub has_guard: bool,
    /// It is only passed on: by `__all__` and other strings, or by a deprecated file that has no use for it.
    pub is_only_listed: bool,
    /// A use is part of a definition, which other code may need as it loads.
    pub is_defined_with: bool,
    pub has_annotations: bool,
    pub is_decorator: bool,
}

/// A top-level function or class, or one member of a class.
#[derive(Clone, Debug)]
pub struct User {
    pub name: String,
    pub method: Option<String>,
    /// For a member, the line of its first use.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Remedy {
    /// `None` if the remedy only explains why there is none.
    pub fn kind(&self, finding: &Finding) -> Option<RemedyKind> {
        Some(match self.action {
            Action::Delete { .. } => RemedyKind::DeleteImport,
            Action::Reroute { .. } => RemedyKind::RerouteImport,
            Action::ImportType { .. } => RemedyKind::ImportType,
            Action::UseInterface { .. } | Action::UseWrapper { .. } => RemedyKind::UsePort,
            Action::MoveDefinition { .. } | Action::MoveInSteps { .. } => RemedyKind::MoveDefinition,
            Action::MoveUser { .. } => RemedyKind::MoveUser,
            Action::MoveFile { .. } | Action::MoveFileDown { .. } => RemedyKind::MoveFile,
            Action::Invert { .. } => RemedyKind::InvertDependency,
            Action::Blocked { .. } | Action::MoveTest { .. }
                if finding.is_indirect() && matches!(finding.violation, Violation::Import { .. }) =>
            {
                RemedyKind::CutChain
            }
            Action::Blocked { .. } | Action::MoveTest { .. } => return None,
        })
    }

    /// The moves that carry it out, in order.
    pub fn requests(&self) -> &[MoveRequest] {
        match &self.action {
            Action::MoveDefinition { request, .. }
            | Action::MoveUser { request, .. }
            | Action::MoveFile { request, .. }
            | Action::MoveFileDown { request } => std::slice::from_ref(request),
            Action::MoveInSteps { steps } => steps,
            _ => &[],
        }
    }

    /// The move to make next.
    pub fn request(&self) -> Option<&MoveRequest> {
        self.requests().first()
    }

    /// Whether an edit or a command carries it out.
    pub fn is_mechanical(&self) -> bool {
        !self.edits.is_empty() || self.request().is_some()
    }
}
