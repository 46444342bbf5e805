//! `[[syntax]]`: the files hold no such call, and no match of a tree-sitter query.

use std::ops::Range;

use layerlint_graph::FileId;
use layerlint_syntax::outline::Outline;
use layerlint_syntax::{Language, UserQuery};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::call_pattern::CallPattern;
use super::{Body, Fill, Judge, Rule, rule_table};
use crate::check::Instance;
use crate::config::{File, List, Placed};
use crate::pattern::{Matcher, Patterns};
use crate::verify::{self, Plant, Trial};
use crate::{EntryKind, Error, Finding, Kind, Origin};

rule_table! {
    /// The files to judge.
    #[serde(rename = "in")]
    files: List<String>,
    /// Functions that may not be called, such as `fetch`, `console.*` or `os.getenv`.
    #[serde(default)]
    calls: List<String>,
    /// A tree-sitter query that may not match. A capture named `@match` says where to report it.
    query: Option<Placed<String>>,
    /// Judges only the files of this language.
    language: Option<Family>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Language")]
enum Family {
    Python,
    /// JavaScript and the scripts of components too.
    #[serde(alias = "javascript", alias = "tsx")]
    Typescript,
}

struct Syntax {
    files: Patterns,
    calls: Vec<CallPattern>,
    query: Option<UserQuery>,
    language: Option<Family>,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        if self.calls.items.is_empty() && self.query.is_none() {
            return Err(origin.error("this rule forbids nothing").help("give it `calls`, `query` or both"));
        }
        let calls = self
            .calls
            .items
            .iter()
            .map(|call| CallPattern::new(&call.value, &file.origin(&call.range)))
            .collect::<Result<_, _>>()?;
        let compile_query = |query: &Placed<String>| {
            UserQuery::new(
                &query.value,
                self.language != Some(Family::Typescript),
                self.language != Some(Family::Python),
            )
            .map_err(|error| file.origin_in_string(query, error.offset).error(error.message))
        };
        let query = self.query.as_ref().map(compile_query).transpose()?;
        self.rule(
            file,
            origin,
            Kind::Syntax,
            Syntax { files: file.required_patterns(&self.files)?, calls, query, language: self.language },
        )
    }
}

impl Syntax {
    fn demands(&self) -> String {
        let calls: Vec<_> = self.calls.iter().map(|call| call.text.as_str()).collect();
        let calls = (!calls.is_empty()).then(|| format!("may not call {}", calls.join(", ")));
        calls
            .into_iter()
            .chain(self.query.iter().map(|_| "may not hold the code that the rule's query matches".to_owned()))
            .collect::<Vec<_>>()
            .join(" and ")
    }

    fn speaks(&self, path: &str) -> bool {
        Language::of(path).is_some_and(|language| {
            self.language.is_none_or(|family| (family == Family::Python) == (language == Language::Python))
        })
    }
}

impl Body for Syntax {
    fn naming(&self) -> Vec<&Patterns> {
        vec![&self.files]
    }

    fn describe(&self) -> Vec<String> {
        vec![format!("{} {}", self.files, self.demands())]
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        Box::new(Bound { rule: self, files: instance.bind(&self.files) })
    }
}

struct Bound<'a> {
    rule: &'a Syntax,
    files: Matcher,
}

/// A place that breaks the rule, and the function that it calls, if it is a call.
type Hit = (Range<usize>, Option<String>);

impl Bound<'_> {
    /// `None` if the file is too much for the parser.
    fn hits(&self, language: Language, text: &str) -> Option<Vec<Hit>> {
        let mut hits = Vec::new();
        let possible: Vec<_> = self.rule.calls.iter().filter(|call| call.may_be_in(text)).collect();
        if !possible.is_empty() {
            let outline = Outline::new(language, text.to_owned())?;
            for call in &outline.calls {
                let name = outline
                    .callees(call)
                    .iter()
                    .find_map(|callee| possible.iter().find_map(|pattern| pattern.name_of(callee)));
                hits.extend(name.map(|name| (call.range.clone(), Some(name))));
            }
        }
        if let Some(query) = self.rule.query.as_ref().filter(|query| query.applies_to(language)) {
            hits.extend(query.matches(language, text)?.into_iter().map(|range| (range, None)));
        }
        hits.sort_by_key(|(range, _)| range.start);
        Some(hits)
    }

    fn judge_file(&self, instance: &Instance, file: FileId) {
        let (run, path, language) = (instance.run, instance.tree().path(file), instance.tree().language(file));
        // A file that cannot be read is reported as such already.
        let Ok(text) = instance.tree().read_text(path) else { return };
        let Some(hits) = self.hits(language, &text) else { return instance.report_unparsed(path) };
        let (mut spans, mut repeats) = (layerlint_syntax::Spans::new(&text), FxHashMap::<_, usize>::default());
        for (range, called) in hits {
            let code = text[range.clone()].lines().next().unwrap_or_default();
            let code = &code[..code.floor_char_boundary(60)];
            let (span, subject) = (spans.of(range), called.as_deref().unwrap_or_default());
            // A comment deep inside a long match is about something else.
            let first_line = crate::Span { start: span.start, end: span.start };
            if run
                .excuse(file, first_line, "", &instance.rule.name)
                .inspect(|&index| run.use_excuse(file, index, &instance.rule.name))
                .is_some()
            {
                continue;
            }
            // Numbered, so that one more call in a file with old ones is new.
            let repeat = repeats.entry(called.clone()).or_default();
            *repeat += 1;
            let identity = instance.entry(EntryKind::File, path, "", format!("{subject} #{repeat}").trim_start());
            let (message, advice) = match (&called, instance.rule.fix.is_some()) {
                (Some(name), false) => (
                    format!("`{name}` may not be called here"),
                    format!(
                        "Remove the call of `{name}`, or move it to a module where it is allowed and pass in the result."
                    ),
                ),
                (Some(name), true) => (format!("`{name}` may not be called here"), String::new()),
                (None, has_fix) => (
                    format!("`{code}` is not allowed here"),
                    if has_fix {
                        String::new()
                    } else {
                        format!("Rewrite `{code}` so that the rule's query does not match it.")
                    },
                ),
            };
            let shown = called.as_deref().unwrap_or(code);
            let finding = instance.finding(
                identity,
                span,
                message,
                &Fill { file: path, target: shown, names: shown, ..Fill::default() },
                &advice,
            );
            run.report(Finding { target: called, ..finding });
        }
    }
}

impl Judge for Bound<'_> {
    fn judge(&self, instance: &Instance) {
        let mut files = instance.files_in_scope(&[&self.files]);
        files.retain(|&file| self.rule.speaks(instance.tree().path(file)));
        match files[..] {
            [] if !instance.rule.optional && instance.rule.within.is_empty() => {
                instance.note("no file of its language is there to judge".into())
            }
            [only] => self.judge_file(instance, only),
            _ => files.par_iter().for_each(|&file| self.judge_file(instance, file)),
        }
    }

    fn explain(&self, _: &Instance, path: &str) -> Vec<String> {
        Vec::from_iter((self.files.covers(path) && self.rule.speaks(path)).then(|| self.rule.demands()))
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let files = verify::samples(instance, &self.files, |path| self.rule.speaks(path));
        let trial = |call: &CallPattern| {
            let plant = |path: &String| {
                Plant::appending(path.clone(), &call.example(Language::of(path) == Some(Language::Python)))
            };
            Trial::new(format!("a call of `{}`", call.text), files.iter().map(plant).collect())
        };
        let query = self
            .rule
            .query
            .iter()
            .map(|_| Trial::impossible("a match of the query", "no code can be made up from a raw query"));
        self.rule.calls.iter().map(trial).chain(query).collect()
    }
}
