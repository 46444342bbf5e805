//! What every rule has in common. Each kind of rule has a file of its own.

pub mod acyclic;
pub mod allow;
mod call_pattern;
mod exemption;
pub mod forbid;
pub mod independent;
pub mod layers;
pub mod layout;
pub mod private;
pub mod syntax;
mod template;
pub mod together;

use layerlint_graph::{Edge, FileId, Graph};

use crate::check::Instance;
use crate::config::{File, List, Placed};
use crate::pattern::Patterns;
use crate::verify::Trial;
use crate::{Error, Kind, Origin, Severity};
pub use exemption::{Exception, ExceptionTable, Skip, Skips};
pub use template::{Fill, Template};

pub struct Rule {
    pub name: String,
    pub kind: Kind,
    /// Its `name`, or else its table.
    pub origin: Origin,
    pub why: Option<String>,
    pub fix: Option<Template>,
    pub severity: Severity,
    pub optional: bool,
    pub within: Patterns,
    pub skip: Option<Skips>,
    /// Left out besides the config's default, unless the rule has a `skip` of its own.
    pub also_skips: Option<Skip>,
    pub except: Vec<Exception>,
    pub body: Box<dyn Body>,
}

/// The settings of one kind of rule.
pub trait Body: Send + Sync {
    /// The patterns that should name something.
    fn naming(&self) -> Vec<&Patterns>;

    /// A line that says what the rule asks, and then any lines of detail.
    fn describe(&self) -> Vec<String>;

    /// Ties the patterns to the folder of one instance.
    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a>;

    /// The layers that it declares, top first.
    fn layers(&self) -> &[layers::Layer] {
        &[]
    }
}

/// A rule in one folder.
pub trait Judge: Send + Sync {
    /// Whether the imports of this file matter to the rule.
    fn covers(&self, _: &Instance, _: FileId) -> bool {
        false
    }

    /// Reports to the instance what breaks the rule within the run's scope.
    fn judge(&self, instance: &Instance);

    /// What the rule asks of a file at this path, which need not exist.
    fn explain(&self, instance: &Instance, path: &str) -> Vec<String>;

    /// The faults that `verify` plants.
    fn trials(&self, instance: &Instance) -> Vec<Trial>;

    /// Whether a file at this path could make the import.
    fn permits(&self, _: &Instance, _importer: &str, _: Wanted) -> bool {
        true
    }

    /// The files that are meant to be imported in place of the target.
    fn gateways(&self, _: &Instance, _target: &str) -> Vec<FileId> {
        Vec::new()
    }

    /// The layer that holds this path and those below it, each with its name and where it is.
    fn layers_from(&self, _path: &str) -> Vec<(&str, &crate::pattern::Matcher)> {
        Vec::new()
    }

    /// The files whose changes the rule judges.
    fn watched(&self, _: &Instance) -> Vec<String> {
        Vec::new()
    }
}

/// An import that is made, or is being thought of.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub path: Option<&'a str>,
    /// For one that is made.
    pub edge: Option<(FileId, &'a Edge)>,
}

impl<'a> Wanted<'a> {
    pub fn of(graph: &'a Graph, file: FileId, edge: &'a Edge) -> Self {
        Self { path: graph.target_path(edge), edge: Some((file, edge)) }
    }

    pub fn path(path: &'a str) -> Self {
        Self { path: Some(path), edge: None }
    }
}

/// Declares the table of a rule with the keys that all rules take. `#[serde(flatten)]` would lose
/// the places of values and let unknown keys through.
macro_rules! rule_table {
    (imports; $($own:tt)*) => {
        $crate::rule::rule_table! {
            $($own)*
            /// The kinds of import to leave out, in place of the top-level `skip`.
            skip: Option<$crate::config::List<$crate::rule::Skip>>,
            /// Imports that the rule allows, each with its reason.
            #[serde(default)]
            except: $crate::config::List<$crate::rule::ExceptionTable>,
        }

        impl Table {
            fn import_rule(&self, file: &File, origin: Origin, kind: Kind, body: impl Body + 'static) -> Result<Rule, Error> {
                let except = self.except.items.iter().map(|table| $crate::rule::Exception::new(file, table));
                let (skip, except) = (self.skip.as_ref().map($crate::rule::Skips::new), except.collect::<Result<_, _>>()?);
                Ok(Rule { skip, except, ..self.rule(file, origin, kind, body)? })
            }
        }
    };
    ($($own:tt)*) => {
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        #[serde(deny_unknown_fields, expecting = "a table")]
        #[schemars(inline)]
        pub struct Table {
            /// Names the rule in findings, ignore comments and the baseline.
            name: Option<$crate::config::Placed<String>>,
            $($own)*
            /// The reason for the rule, shown with each finding.
            why: Option<String>,
            /// How to repair a finding. May use {file}, {target}, {names}, {from_layer} and {to_layer}.
            fix: Option<$crate::config::Placed<String>>,
            #[serde(default)]
            severity: $crate::Severity,
            /// Lets the rule's patterns name nothing.
            #[serde(default)]
            optional: bool,
            /// Repeats the rule in each matching folder, with its patterns relative to that folder.
            within: Option<$crate::config::List<String>>,
        }

        impl Table {
            fn rule(&self, file: &File, origin: Origin, kind: Kind, body: impl Body + 'static) -> Result<Rule, Error> {
                let Self { name, why, fix, severity, optional, within, .. } = self;
                let common = $crate::rule::Common { name, why, fix, severity: *severity, optional: *optional, within };
                common.compile(file, origin, kind, Box::new(body))
            }
        }
    };
}
use rule_table;

struct Common<'a> {
    name: &'a Option<Placed<String>>,
    why: &'a Option<String>,
    fix: &'a Option<Placed<String>>,
    severity: Severity,
    optional: bool,
    within: &'a Option<List<String>>,
}

impl Common<'_> {
    fn compile(self, file: &File, table: Origin, kind: Kind, body: Box<dyn Body>) -> Result<Rule, Error> {
        let origin = self.name.as_ref().map_or(table, |name| file.origin(&name.range));
        if let Some(name) = self.name.as_ref().map(|name| &name.value) {
            if name.is_empty()
                || name.trim() != name
                || name.contains(|letter: char| letter.is_control() || ",]".contains(letter))
            {
                let help =
                    "an ignore comment must be able to name it, so leave out `,` and `]`, and spaces at the ends";
                return Err(origin.error("this cannot be the name of a rule").help(help));
            }
            if Kind::BUILT_IN.iter().any(|kind| kind.name() == name) {
                return Err(origin.error(format!("`{name}` is the name of a built-in finding")));
            }
        }
        let fix = self.fix.as_ref().filter(|fix| !fix.value.trim().is_empty());
        Ok(Rule {
            name: self.name.as_ref().map(|name| name.value.clone()).unwrap_or_default(),
            kind,
            origin,
            why: self.why.as_deref().map(one_line).filter(|why| !why.is_empty()),
            fix: fix.map(|fix| Template::new(&one_line(&fix.value), &file.origin(&fix.range))).transpose()?,
            severity: self.severity,
            optional: self.optional,
            within: self.within.as_ref().map(|within| file.required_patterns(within)).transpose()?.unwrap_or_default(),
            skip: None,
            also_skips: None,
            except: Vec::new(),
            body,
        })
    }
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
