//! `[[together]]`: a change that touches some files also touches others.

use layerlint_syntax::Span;
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Body, Fill, Judge, Rule, rule_table};
use crate::change::Versions;
use crate::check::Instance;
use crate::config::{File, List};
use crate::pattern::{Matcher, Patterns};
use crate::verify::{self, PROBE, Plant, Trial};
use crate::wording::quoted_list;
use crate::{EntryKind, Error, Kind, Origin, count};

rule_table! {
    /// The files whose change calls for another.
    when: List<String>,
    /// The files of which one must change too.
    then: List<String>,
    /// The kinds of change to `when` that count. By default, all.
    on: Option<List<Touch>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Touch {
    Added,
    Modified,
    Deleted,
}

impl Touch {
    fn verb(self) -> &'static str {
        ["adds", "modifies", "deletes"][self as usize]
    }
}

struct Together {
    when: Patterns,
    then: Patterns,
    on: Vec<Touch>,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        let (when, then) = (file.required_patterns(&self.when)?, file.required_patterns(&self.then)?);
        if when.to_string() == then.to_string() {
            return Err(file
                .origin(&self.then.range)
                .error("`then` is the same as `when`, so every change would pass"));
        }
        let on = match &self.on {
            Some(on) if on.items.is_empty() => {
                return Err(file.origin(&on.range).error("this list is empty, so the rule would check nothing"));
            }
            Some(on) => on.items.iter().map(|touch| touch.value).collect(),
            None => vec![Touch::Added, Touch::Modified, Touch::Deleted],
        };
        self.rule(file, origin, Kind::Together, Together { when, then, on })
    }
}

impl Body for Together {
    fn naming(&self) -> Vec<&Patterns> {
        vec![&self.when, &self.then]
    }

    fn describe(&self) -> Vec<String> {
        let verbs: Vec<_> = self.on.iter().map(|touch| touch.verb()).collect();
        let verb = if verbs.len() == 3 { "touches".to_owned() } else { format!("{} files in", verbs.join(" or ")) };
        vec![format!("a change that {verb} {} must also touch {}", self.when, self.then)]
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        Box::new(Bound { rule: self, when: instance.bind(&self.when), then: instance.bind(&self.then) })
    }
}

struct Bound<'a> {
    rule: &'a Together,
    when: Matcher,
    then: Matcher,
}

/// What the change did to the files that the patterns cover, by path.
fn touched(instance: &Instance, before: &dyn Versions, matcher: &Matcher) -> Vec<(String, Touch)> {
    let former: FxHashSet<_> = before
        .paths()
        .into_iter()
        .filter(|path| matcher.covers(path) && !instance.config.exclude.covers(path))
        .collect();
    let current = instance.files_of_any_type(matcher);
    let remaining: FxHashSet<_> = current.iter().map(String::as_str).collect();
    let deleted =
        former.iter().filter(|path| !remaining.contains(*path)).map(|path| ((*path).to_owned(), Touch::Deleted));
    let written = current.iter().filter_map(|path| match former.contains(path.as_str()) {
        true => (!before.is_unchanged(instance.tree(), path)).then(|| (path.clone(), Touch::Modified)),
        false => Some((path.clone(), Touch::Added)),
    });
    let mut touched: Vec<_> = deleted.chain(written).collect();
    touched.sort();
    touched
}

impl Judge for Bound<'_> {
    fn judge(&self, instance: &Instance) {
        let Some(before) = instance.run.options.before else {
            let note = format!(
                "{}: not judged, since there is no change to judge without --since or --staged",
                instance.rule.name
            );
            return instance.run.results().outcome.notes.push(note);
        };
        let mut causes = touched(instance, before, &self.when);
        // Where the two overlap, a file does not answer for itself.
        causes.retain(|(path, touch)| {
            self.rule.on.contains(touch) && self.when.specificity(path) > self.then.specificity(path)
        });
        let Some((path, touch)) = causes.iter().find(|(path, _)| instance.run.has_in_scope(path)) else { return };
        if touched(instance, before, &self.then).iter().any(|(path, _)| causes.iter().all(|(cause, _)| cause != path)) {
            return;
        }
        let then = quoted_list(&self.then.shown(), "or");
        let others = if causes.len() > 1 {
            format!(" and touches {} like it", count(causes.len() - 1, "more file"))
        } else {
            String::new()
        };
        let message = format!("this change {} {path}{others}, but nothing in {then}", touch.verb());
        let fill = Fill { file: path, target: &self.then.shown().join(", "), ..Fill::default() };
        let advice = format!("Update {then} to match, in the same change.");
        instance.run.report(instance.finding(
            instance.entry(EntryKind::File, path, "", ""),
            Span::FILE,
            message,
            &fill,
            &advice,
        ));
    }

    fn watched(&self, instance: &Instance) -> Vec<String> {
        [instance.files_of_any_type(&self.when), instance.files_of_any_type(&self.then)].concat()
    }

    fn explain(&self, _: &Instance, path: &str) -> Vec<String> {
        if self.when.covers(path) { self.rule.describe() } else { Vec::new() }
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let existing: Vec<_> =
            instance.files_of_any_type(&self.when).into_iter().filter(|path| !self.then.covers(path)).take(3).collect();
        let trial = |touch: &Touch| {
            let plants: Vec<_> = match touch {
                Touch::Added => {
                    let examples =
                        self.when.examples(PROBE).into_iter().chain(verify::samples(instance, &self.when, |_| true));
                    let is_new =
                        |path: &String| instance.tree().lookup(layerlint_graph::SourceTree::ROOT, path).is_none();
                    examples.filter(is_new).map(|path| Plant::file(path, "")).collect()
                }
                Touch::Modified => existing.iter().map(|path| Plant::appending(path.clone(), "")).collect(),
                Touch::Deleted => existing.iter().map(|path| Plant::deleting(path.clone())).collect(),
            };
            let label = format!("a change that only {} a file", touch.verb());
            if plants.is_empty() {
                Trial::impossible(&label, "there is no such file")
            } else {
                Trial::new(label, plants)
            }
        };
        self.rule.on.iter().map(trial).collect()
    }
}
