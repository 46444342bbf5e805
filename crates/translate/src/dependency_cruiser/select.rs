//! The files and packages that a `path` and a `pathNot` select.

use std::collections::BTreeSet;

use serde_json::Value;

use super::globs::{Texts, package_of};
use super::read::{Object, strings};
use crate::files::{literal, outermost, subtracted};

/// Says which of the paths a list of our patterns covers.
pub type Covers<'a> = &'a dyn Fn(&[String], &[String]) -> Vec<bool>;

/// A name that nothing has.
pub const NOTHING: &str = "zqzqz";

#[derive(Clone, Default)]
pub struct Filter {
    pub path: Vec<String>,
    pub path_not: Vec<String>,
}

impl Filter {
    /// Takes its keys out of one side of a rule.
    pub fn take(side: &mut Object) -> Self {
        Self { path: strings(side.remove("path").as_ref()), path_not: strings(side.remove("pathNot").as_ref()) }
    }

    /// An option that is a regular expression, a list of them, or an object with a `path`.
    pub fn option(value: Option<&Value>) -> Vec<String> {
        strings(value.map(|value| value.get("path").unwrap_or(value)))
    }

    pub fn is_empty(&self) -> bool {
        self.path.is_empty() && self.path_not.is_empty()
    }

    pub fn compile(&self) -> Result<Test, String> {
        let compile = |regexes: &[String]| {
            let regex = regexes.join("|");
            let refuse = |error| format!("`{regex}` is not a regular expression: {error}");
            (!regexes.is_empty()).then(|| regress::Regex::new(&regex).map_err(refuse)).transpose()
        };
        Ok(Test { path: compile(&self.path)?, path_not: compile(&self.path_not)? })
    }

    /// Puts in the groups that the importer's path matched.
    pub fn filled(&self, groups: &[String]) -> Self {
        let fill = |regex: &String| {
            groups
                .iter()
                .enumerate()
                .fold(regex.clone(), |regex, (number, group)| regex.replace(&format!("${number}"), group))
        };
        Self { path: self.path.iter().map(fill).collect(), path_not: self.path_not.iter().map(fill).collect() }
    }

    pub fn uses_group(&self, number: usize) -> bool {
        self.path.iter().chain(&self.path_not).any(|regex| regex.contains(&format!("${number}")))
    }

    fn texts(&self) -> Option<Texts> {
        let anything = [String::new()];
        let mut texts = Texts::of(if self.path.is_empty() { &anything } else { &self.path })?;
        texts.subtracting.extend(Texts::of(&self.path_not)?.adding);
        texts.subtracting.retain(|text| !text.contains(NOTHING));
        Some(texts)
    }
}

pub struct Test {
    path: Option<regress::Regex>,
    path_not: Option<regress::Regex>,
}

impl Test {
    pub fn matches(&self, path: &str) -> bool {
        self.path.as_ref().is_none_or(|regex| regex.find(path).is_some())
            && self.path_not.as_ref().is_none_or(|regex| regex.find(path).is_none())
    }

    /// The whole match, and then each group.
    pub fn groups(&self, path: &str) -> Vec<String> {
        let found = self.path.as_ref().and_then(|regex| regex.find(path));
        found.iter().flat_map(|found| found.groups()).map(|group| path[group.unwrap_or_default()].to_owned()).collect()
    }
}

#[derive(Default)]
pub struct Selected {
    pub patterns: Vec<String>,
    /// Whether the patterns only list today's files.
    pub is_listed: bool,
    /// Whether one of them covers no file.
    pub has_idle_pattern: bool,
}

/// The files on one side of the imports.
pub struct Universe<'a> {
    pub files: Vec<String>,
    pub covers: Covers<'a>,
}

impl Universe<'_> {
    pub fn matching(&self, is_wanted: impl Fn(&str) -> bool) -> BTreeSet<&str> {
        self.files.iter().map(String::as_str).filter(|file| is_wanted(file)).collect()
    }

    pub fn covered(&self, patterns: &[String]) -> BTreeSet<&str> {
        let verdicts = self.files.iter().zip((self.covers)(patterns, &self.files));
        verdicts.filter(|(_, is_covered)| *is_covered).map(|(file, _)| file.as_str()).collect()
    }

    /// Patterns that cover just `wanted`: those of the first filter that does so, or else a list.
    pub fn select(&self, filters: &[&Filter], wanted: &BTreeSet<&str>, by_file: bool) -> Selected {
        let forms = [by_file, true];
        let texts = filters.iter().filter_map(|filter| filter.texts());
        let mut guesses = texts.flat_map(|texts| forms.map(|by_file| texts.paths(by_file)));
        let Some(mut patterns) = guesses.find(|patterns| self.covered(patterns) == *wanted) else {
            return Selected { patterns: self.listed(wanted, by_file), is_listed: true, has_idle_pattern: false };
        };
        if patterns.iter().all(|pattern| pattern.starts_with('!')) {
            patterns.clear();
        }
        let is_idle =
            |pattern: &String| !pattern.starts_with('!') && self.covered(std::slice::from_ref(pattern)).is_empty();
        Selected { has_idle_pattern: patterns.iter().any(is_idle), patterns, is_listed: false }
    }

    pub fn listed(&self, wanted: &BTreeSet<&str>, by_file: bool) -> Vec<String> {
        match by_file {
            true => wanted.iter().map(|file| literal(file)).collect(),
            false => outermost(wanted.iter().copied(), self.matching(|file| !wanted.contains(file))),
        }
    }

    /// Patterns for the packages and Node's modules that the filter selects; `None` if there is no telling.
    pub fn packages(&self, filter: &Filter, test: &Test, kinds: Kinds) -> Option<Vec<String>> {
        let mentions_packages = filter.path.iter().any(|regex| regex.contains("node_modules"));
        let texts = filter.texts().or_else(|| (kinds.local && !mentions_packages).then(Texts::default))?;
        let name_of = |text: &String| {
            let one = Texts { adding: vec![text.clone()], subtracting: Vec::new() };
            let is_installed = text.contains("node_modules");
            let is_bare = !kinds.local || self.covered(&one.paths(false)).is_empty();
            let name = package_of(text, is_bare)
                .filter(|name| is_installed || !kinds.local || !name.contains('/') || name.starts_with('@'))?;
            match name.trim_start_matches("node:") {
                "*" => None,
                name if kinds.npm => Some(name.to_owned()),
                name => (kinds.core && !is_installed).then(|| format!("node:{name}")),
            }
        };
        let mut packages: Vec<_> = texts.adding.iter().filter_map(name_of).collect();
        packages.extend(
            (kinds.npm && test.matches(&format!("node_modules/{NOTHING}/{NOTHING}.js"))).then(|| "*".to_owned()),
        );
        packages.extend((kinds.core && test.matches(NOTHING)).then(|| "node:*".to_owned()));
        if !packages.is_empty() {
            packages.extend(texts.subtracting.iter().filter_map(name_of).map(subtracted));
        }
        let mut seen = BTreeSet::new();
        packages.retain(|package| seen.insert(package.clone()));
        Some(packages)
    }
}

/// Where a target may come from.
#[derive(Clone, Copy)]
pub struct Kinds {
    pub local: bool,
    pub core: bool,
    pub npm: bool,
}
