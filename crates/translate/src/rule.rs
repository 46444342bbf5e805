//! One of our rules, before it is written.

use std::ops::Range;

#[derive(Clone)]
pub enum Value {
    Text(String),
    Flag(bool),
    /// Written as its item if it has just one.
    List(Vec<Value>),
    Table(Vec<(&'static str, Value)>),
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

#[derive(Clone, Default)]
pub struct Exception {
    pub from: Vec<String>,
    pub to: Vec<String>,
    pub packages: Vec<String>,
    pub reason: String,
    /// Not to be reported if it allows nothing.
    pub optional: bool,
    pub place: Range<usize>,
}

#[derive(Clone, Default)]
pub struct Rule {
    pub kind: &'static str,
    pub name: String,
    /// What it stands for in the other config.
    pub place: Range<usize>,
    pub keys: Vec<(&'static str, Value)>,
    pub why: Option<String>,
    pub fix: Option<String>,
    pub is_warning: bool,
    pub optional: bool,
    pub except: Vec<Exception>,
}

impl Rule {
    /// What the rules that stand for one of theirs have in common.
    pub fn named(name: &str, place: &Range<usize>) -> Self {
        let words: Vec<_> = name.split(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter)).collect();
        let name = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        Self {
            name: if name.is_empty() { "unnamed".to_owned() } else { name },
            place: place.clone(),
            ..Self::default()
        }
    }

    pub fn of_kind(&self, kind: &'static str) -> Self {
        Self { kind, ..self.clone() }
    }

    /// For one of several rules that stand for one of theirs.
    pub fn part(&self, part: &str) -> Self {
        Self { name: format!("{}/{}", self.name, Self::named(part, &self.place).name), ..self.clone() }
    }

    pub fn with(mut self, key: &'static str, value: impl Into<Value>) -> Self {
        self.keys.push((key, value.into()));
        self
    }

    /// Leaves the key out if the list is empty.
    pub fn with_any(self, key: &'static str, list: Vec<String>) -> Self {
        if list.is_empty() { self } else { self.with(key, list) }
    }
}
