//! `[[allow]]`: each match of `from` directly imports only itself and what is listed.

use layerlint_graph::{Edge, FileId, Target};

use super::{Body, Judge, Rule, Wanted, rule_table};
use crate::check::{Breach, Instance, Wording};
use crate::config::{File, List};
use crate::package::Packages;
use crate::pattern::{Matcher, Patterns};
use crate::verify::{self, Trial};
use crate::wording::quoted_list;
use crate::{Error, Kind, Origin};

rule_table! {
    imports;
    /// Each match is one unit, whose files may import each other.
    from: List<String>,
    /// The other files that they may import. Any, if left out.
    to: Option<List<String>>,
    /// The packages that they may import. Any, if left out; the standard library too, unless `!std:*` is listed.
    packages: Option<List<String>>,
    /// Judges only the imports of these files.
    #[serde(default)]
    among: List<String>,
}

const NO_STANDARD_LIBRARY: &str = "!std:*";

struct Allow {
    from: Patterns,
    to: Option<Patterns>,
    packages: Option<Packages>,
    allows_standard: bool,
    among: Patterns,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        if self.to.is_none() && self.packages.is_none() {
            return Err(origin
                .error("this rule allows everything")
                .help("give it `to`, `packages` or both; `[]` allows nothing"));
        }
        if self.to.is_none() && !self.among.items.is_empty() {
            return Err(file
                .origin(&self.among.range)
                .error("`among` narrows what `to` judges, and there is no `to`")
                .help("add `to = []` to allow none of them"));
        }
        let mut listed = self.packages.clone();
        listed.iter_mut().for_each(|list| list.items.retain(|item| item.value != NO_STANDARD_LIBRARY));
        let length = |list: &Option<List<String>>| list.as_ref().map(|list| list.items.len());
        let body = Allow {
            from: file.required_patterns(&self.from)?,
            to: self.to.as_ref().map(|to| file.patterns(to)).transpose()?,
            packages: listed.as_ref().map(|list| file.packages(list)).transpose()?,
            allows_standard: length(&listed) == length(&self.packages),
            among: file.patterns(&self.among)?,
        };
        self.import_rule(file, origin, Kind::Allow, body)
    }
}

impl Allow {
    fn terms(&self) -> String {
        let list = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        let scope = if self.among.is_empty() { "other files".to_owned() } else { format!("among {}", self.among) };
        let standard = if self.allows_standard { "" } else { ", standard library included" };
        let files = self.to.iter().map(|to| format!("{scope}: {}", list(to.to_string())));
        files
            .chain(self.packages.iter().map(|packages| format!("packages{standard}: {}", list(packages.to_string()))))
            .collect::<Vec<_>>()
            .join("; ")
    }
}

impl Body for Allow {
    fn naming(&self) -> Vec<&Patterns> {
        [&self.from, &self.among].into_iter().chain(&self.to).collect()
    }

    fn describe(&self) -> Vec<String> {
        vec![format!("each of {} may import only itself and these ({})", self.from, self.terms())]
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        let to = self.to.as_ref().map(|to| instance.bind(to));
        Box::new(Bound { rule: self, from: instance.bind(&self.from), to, among: instance.bind(&self.among) })
    }
}

struct Bound<'a> {
    rule: &'a Allow,
    from: Matcher,
    to: Option<Matcher>,
    among: Matcher,
}

impl Bound<'_> {
    fn allows_path(&self, unit: &str, target: &str) -> bool {
        self.to.as_ref().is_none_or(|to| {
            layerlint_graph::path::below(unit, target).is_some()
                || to.covers(target)
                || (!self.among.is_empty() && !self.among.covers(target))
        })
    }

    fn allows(&self, instance: &Instance, unit: &str, wanted: Wanted) -> bool {
        let is_listed = |(file, edge): (FileId, &Edge)| {
            self.rule.packages.as_ref().is_some_and(|listed| listed.covering(instance.graph(), file, edge).is_some())
        };
        match (wanted.path, wanted.edge.map(|(_, edge)| &edge.target)) {
            // A workspace member may be listed by its name, but a wildcard for packages does not list it.
            (Some(target), _) => self.allows_path(unit, target) || wanted.edge.is_some_and(is_listed),
            (None, Some(Target::Standard)) if self.rule.allows_standard => true,
            (None, Some(Target::Standard | Target::Package)) => {
                self.rule.packages.is_none() || wanted.edge.is_some_and(is_listed)
            }
            _ => true,
        }
    }

    fn word(&self, unit: &str, breach: &Breach) -> Wording {
        let unit = if unit.is_empty() { "." } else { unit };
        let listed = self.to.as_ref().map(Matcher::shown).unwrap_or_default();
        let repair = match (breach.is_package, &listed[..]) {
            (true, _) => format!(
                "Move the code that uses `{}` out of `{unit}`, and pass in its result or a function that calls it.",
                breach.target
            ),
            (false, []) => format!(
                "Move {} into `{unit}`, or have the caller pass {} in.",
                breach.names_or_part(),
                breach.pronoun()
            ),
            (false, _) => format!(
                "Move {} to {}, or have the caller pass {} in.",
                breach.names_or_part(),
                quoted_list(&listed, "or"),
                breach.pronoun()
            ),
        };
        let message =
            format!("`{unit}` imports `{}`, which is not among what it may use ({})", breach.target, self.rule.terms());
        Wording { message, repair, from_layer: unit.to_owned(), to_layer: breach.target.to_owned(), order: None }
    }
}

impl Judge for Bound<'_> {
    fn covers(&self, instance: &Instance, file: FileId) -> bool {
        self.from.unit(instance.tree().path(file)).is_some()
    }

    fn judge(&self, instance: &Instance) {
        for file in instance.files_in_scope(&[&self.from]).into_iter().filter(|&file| instance.reads(file)) {
            let Some(unit) = self.from.unit(instance.tree().path(file)) else { continue };
            for edge in instance.graph().edges(file) {
                let wanted = Wanted::of(instance.graph(), file, edge);
                if !self.allows(instance, unit, wanted) && !instance.lets_pass(file, edge) {
                    let breach = Breach::direct(instance, file, edge, wanted.path.is_none());
                    breach.report(self.word(unit, &breach));
                }
            }
        }
    }

    fn permits(&self, instance: &Instance, importer: &str, wanted: Wanted) -> bool {
        self.from.unit(importer).is_none_or(|unit| self.allows(instance, unit, wanted))
    }

    fn explain(&self, _: &Instance, path: &str) -> Vec<String> {
        Vec::from_iter(
            self.from.unit(path).map(|unit| format!("may import only {unit} and these ({})", self.rule.terms())),
        )
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let importers = verify::samples(instance, &self.from, |path| self.from.unit(path).is_some());
        let files = self.to.iter().map(|_| {
            let is_unlisted = |path: &str| {
                importers
                    .first()
                    .and_then(|first| self.from.unit(first))
                    .is_some_and(|unit| !self.allows_path(unit, path))
            };
            let mut targets = verify::samples(instance, &self.among, is_unlisted);
            targets.extend(verify::outsiders(instance).into_iter().filter(|path| is_unlisted(path)));
            Trial::of_imports("an import of an unlisted file".into(), &importers, &targets)
        });
        let packages = self.rule.packages.iter().filter(|listed| !listed.allows_every_third_party());
        let packages =
            packages.map(|_| Trial::of_package("an import of an unlisted package".into(), &importers, verify::PROBE));
        files.chain(packages).collect()
    }
}
