//! One config file, as it is written.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use layerlint_translate::Written;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{List, Placed};
use crate::error::Source;
use crate::package::{PackagePattern, Packages};
use crate::pattern::{Pattern, Patterns};
use crate::rule::{Rule, Skip, acyclic, allow, forbid, independent, layers, layout, private, syntax, together};
use crate::wording::nearest;
use crate::{Error, Origin, Severity};

/// The contents of `layerlint.toml`, or of `[tool.layerlint]` in `pyproject.toml`.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
#[schemars(title = "layerlint config")]
pub struct Table {
    /// Files to leave out, besides those that `.gitignore` does.
    pub exclude: List<String>,
    /// Other config files, relative to this one. Their patterns use this config's root.
    pub extends: List<String>,
    /// The kinds of import that rules leave out, unless a rule has a `skip` of its own.
    pub skip: Option<List<Skip>>,
    /// The files that `skip = "test"` means.
    pub tests: Option<List<String>>,
    pub severity: Severities,
    pub hooks: super::agents::HooksTable,
    /// What an agent is refused before its tool runs.
    pub guard: super::agents::GuardTable,
    /// The project's other checks. Only `layerlint hook --run-commands` runs them.
    pub command: List<super::agents::CommandTable>,
    pub python: Python,
    pub typescript: TypeScript,
    /// No layer imports one above it.
    layers: List<layers::Table>,
    /// Some files reach neither certain files nor certain packages.
    forbid: List<forbid::Table>,
    /// Some files import only what is listed.
    allow: List<allow::Table>,
    /// No unit reaches another.
    independent: List<independent::Table>,
    /// Each unit is imported only through its entry files.
    private: List<private::Table>,
    /// There is no import cycle.
    acyclic: List<acyclic::Table>,
    /// Folders hold what they should, under the right names.
    layout: List<layout::Table>,
    /// Files hold no such call or code.
    syntax: List<syntax::Table>,
    /// A change to some files also touches others.
    together: List<together::Table>,
}

impl Table {
    /// In the order of the file.
    pub fn rules(&mut self, file: &File) -> Result<Vec<Rule>, Error> {
        fn compile<T>(
            file: &File,
            tables: &mut List<T>,
            compile: fn(T, &File, Origin) -> Result<Rule, Error>,
        ) -> Vec<(usize, Result<Rule, Error>)> {
            tables
                .items
                .drain(..)
                .map(|table| (table.range.start, compile(table.value, file, file.origin(&table.range))))
                .collect()
        }
        let mut rules = compile(file, &mut self.layers, layers::Table::compile);
        rules.extend(compile(file, &mut self.forbid, forbid::Table::compile));
        rules.extend(compile(file, &mut self.allow, allow::Table::compile));
        rules.extend(compile(file, &mut self.independent, independent::Table::compile));
        rules.extend(compile(file, &mut self.private, private::Table::compile));
        rules.extend(compile(file, &mut self.acyclic, acyclic::Table::compile));
        rules.extend(compile(file, &mut self.layout, layout::Table::compile));
        rules.extend(compile(file, &mut self.syntax, syntax::Table::compile));
        rules.extend(compile(file, &mut self.together, together::Table::compile));
        rules.sort_by_key(|(start, _)| *start);
        rules.into_iter().map(|(_, rule)| rule).collect()
    }
}

/// The severity of each built-in finding.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Severities {
    pub unmatched_pattern: Option<Level>,
    pub unreadable_file: Option<Level>,
    pub unresolved_import: Option<Level>,
    pub unused_exception: Option<Level>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warning,
    Off,
}

impl Level {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Off => None,
        }
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Python {
    /// Folders that imports start from and that no packaging file names.
    pub roots: List<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct TypeScript {
    /// Aliases that no tsconfig holds, such as `"@/*" = "src/*"`.
    pub aliases: BTreeMap<String, List<String>>,
}

#[derive(Deserialize)]
struct Pyproject {
    tool: Option<Tools>,
}

#[derive(Deserialize)]
struct Tools {
    layerlint: Option<Table>,
}

/// Turns the values of a file into checked ones that remember their place.
pub struct File(Arc<Source>, Option<Written>);

impl File {
    pub fn new(path: &str, text: String) -> Self {
        Self(Arc::new(Source { path: path.to_owned(), text }), None)
    }

    /// Reads the translation in place of another tool's file, and gives places in that file.
    pub fn translated(self, written: Written) -> Self {
        Self(self.0, Some(written))
    }

    /// `None` for a `pyproject.toml` with no `[tool.layerlint]`.
    pub fn parse(&self) -> Result<Option<Table>, Error> {
        let text = &self.0.text;
        let parsed = if let Some(written) = &self.1 {
            toml::from_str(&written.text).map(Some)
        } else if !self.0.path.ends_with(super::PYPROJECT) {
            toml::from_str(text).map(Some)
        } else if !text.contains("layerlint") {
            Ok(None)
        } else {
            toml::from_str::<Pyproject>(text).map(|file| file.tool.and_then(|tools| tools.layerlint))
        };
        parsed.map_err(|error| reword(error.message(), &self.origin(&error.span().unwrap_or(0..0))))
    }

    pub fn origin(&self, range: &Range<usize>) -> Origin {
        Origin::new(&self.0, self.1.as_ref().map_or(range.clone(), |written| written.place_of(range.start)))
    }

    /// The word at an offset of a string's value; the whole string where escapes hide that place.
    pub fn origin_in_string(&self, string: &Placed<String>, offset: usize) -> Origin {
        let Some(start) = self.0.text[string.range.clone()].find(&string.value) else {
            return self.origin(&string.range);
        };
        let word =
            string.value.get(offset..).unwrap_or_default().split([' ', '\n', '(', ')']).next().unwrap_or_default();
        let start = string.range.start + start + offset;
        self.origin(&(start..start + word.len().max(1)))
    }

    pub fn patterns(&self, list: &List<String>) -> Result<Patterns, Error> {
        self.refuse_only_subtracting(list)?;
        list.items
            .iter()
            .map(|item| Pattern::new(&item.value, self.origin(&item.range)))
            .collect::<Result<_, _>>()
            .map(Patterns)
    }

    /// For a key without which the rule would check nothing.
    pub fn required_patterns(&self, list: &List<String>) -> Result<Patterns, Error> {
        if list.items.is_empty() {
            return Err(self.origin(&list.range).error("this list is empty, so the rule would check nothing"));
        }
        self.patterns(list)
    }

    pub fn packages(&self, list: &List<String>) -> Result<Packages, Error> {
        self.refuse_only_subtracting(list)?;
        let compile = |item: &Placed<String>| PackagePattern::new(&item.value, &self.origin(&item.range));
        list.items.iter().map(compile).collect::<Result<_, _>>().map(Packages)
    }

    fn refuse_only_subtracting(&self, list: &List<String>) -> Result<(), Error> {
        if !list.items.is_empty() && list.items.iter().all(|item| item.value.starts_with('!')) {
            let help = "add a pattern to subtract from, such as `**` for files or `*` for packages";
            return Err(self.origin(&list.range).error("every pattern here subtracts, so nothing is left").help(help));
        }
        Ok(())
    }
}

/// Puts serde's message in the words of a config, with the nearest valid spelling.
fn reword(message: &str, origin: &Origin) -> Error {
    let noun = match message.split_once(" `") {
        Some(("unknown field", _)) => "key",
        Some(("unknown variant", _)) => "value",
        _ => {
            return origin.error(
                message
                    .replace("missing field", "missing key")
                    .replace("sequence", "list")
                    .replace(": map,", ": table,"),
            );
        }
    };
    let (written, expected) = message.rsplit_once("`, expected").unwrap_or((message, ""));
    let written = written.split_once('`').map_or(written, |(_, word)| word);
    let valid: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
    let help = match nearest(written, valid.iter().copied()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("the {noun}s here are `{}`", valid.join("`, `")),
    };
    origin.error(format!("unknown {noun} `{written}`")).help(help)
}
