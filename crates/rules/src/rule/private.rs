//! `[[private]]`: from outside, each match is imported only through its entry files.

use layerlint_graph::{Edge, FileId, Node, SourceTree, path};

use super::{Body, Judge, Rule, Wanted, rule_table};
use crate::check::{Breach, Instance, Wording};
use crate::config::{File, List};
use crate::pattern::{Matcher, Pattern, Patterns, Segment};
use crate::verify::{self, Trial};
use crate::wording::quoted_list;
use crate::{Error, Kind, Origin};

rule_table! {
    imports;
    /// Each match is one unit, whose files may import each other.
    paths: List<String>,
    /// The files that others may import, relative to the unit. By default `index` and `__init__`,
    /// or none if only `importers` is given.
    entry: Option<List<String>>,
    /// The names that others may take from the entry files. Any, if left out.
    names: Option<List<String>>,
    /// The files that may import anything in the unit.
    #[serde(default)]
    importers: List<String>,
}

struct Private {
    paths: Patterns,
    entry: Patterns,
    has_default_entry: bool,
    /// The entries that were written, under each of the paths.
    whole_entries: Patterns,
    names: Option<Vec<String>>,
    importers: Patterns,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        let (paths, importers) = (file.required_patterns(&self.paths)?, file.patterns(&self.importers)?);
        let written = self.entry.as_ref().map(|entry| file.patterns(entry)).transpose()?;
        if let (Some(names), Some(true)) = (&self.names, written.as_ref().map(Patterns::is_empty)) {
            return Err(file
                .origin(&names.range)
                .error("with no `entry`, these names cannot be imported from anywhere"));
        }
        if let Some(anchored) = written.iter().flat_map(Patterns::adding).find(|entry| entry.is_anchored) {
            return Err(anchored.origin.error("an entry is relative to its unit, so it cannot start with `/`"));
        }
        let whole_entries = written.iter().filter_map(|entry| whole_entry(&paths, entry)).collect::<Result<_, _>>()?;
        let has_default_entry = written.is_none();
        let entry = match written {
            Some(entry) => entry,
            None if !importers.is_empty() && self.names.is_none() => Patterns::default(),
            None => Patterns(vec![Pattern::new("{index,__init__}", origin.clone())?]),
        };
        let names = self.names.as_ref().map(|names| names.items.iter().map(|name| name.value.clone()).collect());
        self.import_rule(
            file,
            origin,
            Kind::Private,
            Private { paths, entry, has_default_entry, whole_entries: Patterns(whole_entries), names, importers },
        )
    }
}

/// One pattern for the entries of all units. They are alternatives, so one that exists is enough.
fn whole_entry(paths: &Patterns, entries: &Patterns) -> Option<Result<Pattern, Error>> {
    let any_of = |patterns: &Patterns| match &patterns
        .adding()
        .map(|pattern| pattern.text.trim_end_matches('/'))
        .collect::<Vec<_>>()[..]
    {
        [only] => (*only).to_owned(),
        several => format!("{{{}}}", several.join(",")),
    };
    let origin = entries.adding().next().filter(|_| paths.adding().all(|pattern| !pattern.is_anchored))?.origin.clone();
    Some(Pattern::new(&format!("{}/{}", any_of(paths), any_of(entries)), origin))
}

impl Private {
    fn terms(&self) -> String {
        let names = self.names.as_ref().map_or(String::new(), |names| format!(" for {}", names.join(", ")));
        let through = (!self.entry.is_empty()).then(|| format!("through its {}{names}", self.entry));
        let ways: Vec<_> =
            through.into_iter().chain((!self.importers.is_empty()).then(|| format!("by {}", self.importers))).collect();
        if ways.is_empty() { "by its own files".to_owned() } else { ways.join(", or ") }
    }
}

impl Body for Private {
    fn naming(&self) -> Vec<&Patterns> {
        vec![&self.paths, &self.importers, &self.whole_entries]
    }

    fn describe(&self) -> Vec<String> {
        vec![format!("each of {} is imported only {}", self.paths, self.terms())]
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        let names = self.names.as_ref().map(|names| names.iter().map(|name| Segment::new(name)).collect());
        Box::new(Bound {
            rule: self,
            paths: instance.bind(&self.paths),
            entry: Matcher::relative(&self.entry),
            names,
            importers: instance.bind(&self.importers),
        })
    }
}

struct Bound<'a> {
    rule: &'a Private,
    paths: Matcher,
    entry: Matcher,
    names: Option<Vec<Segment>>,
    importers: Matcher,
}

impl Bound<'_> {
    /// The unit that holds the target, if the importer is a stranger to it.
    fn entered<'p>(&self, importer: &str, target: &'p str) -> Option<&'p str> {
        self.paths.unit(target).filter(|unit| path::below(unit, importer).is_none() && !self.importers.covers(importer))
    }

    /// A unit that is one file is its own entry, if names are listed. `index.py` is no default entry.
    fn is_entry(&self, unit: &str, target: &str) -> bool {
        path::below(unit, target)
            .filter(|inner| !self.rule.has_default_entry || *inner != "index.py")
            .is_some_and(|inner| if inner.is_empty() { self.names.is_some() } else { self.entry.covers(inner) })
    }

    /// The names that an import takes and may not; `*` if it takes the module in a way that could use any.
    fn unlisted(&self, instance: &Instance, file: FileId, edge: &Edge) -> Vec<String> {
        let Some(listed) = &self.names else { return Vec::new() };
        let mut taken = crate::usage::names_taken(instance.graph(), file, edge).unwrap_or_else(|| vec!["*".to_owned()]);
        taken.retain(|name| !listed.iter().any(|pattern| pattern.matches(name)));
        taken
    }

    fn entries(&self, instance: &Instance, unit: &str) -> Vec<FileId> {
        let tree = instance.tree();
        let found = Matcher::new(tree, &self.rule.entry.0, unit, unit).matches(tree);
        found
            .into_iter()
            .filter_map(|found| if let Node::Source(file) = found.node { Some(file) } else { None })
            .collect()
    }

    fn word(&self, instance: &Instance, unit: &str, breach: &Breach, unlisted: &[String]) -> Wording {
        let (names, it) = (breach.names_or_part(), breach.pronoun());
        let (message, repair) = if unlisted.is_empty() {
            let repair = match (self.entries(instance, unit).first(), self.rule.importers.is_empty()) {
                (Some(&entry), _) => {
                    format!("Export {names} in {}, and import {it} from there.", instance.tree().path(entry))
                }
                (None, false) => format!(
                    "Go through {} instead, adding there what is needed of {names}.",
                    quoted_list(&self.importers.shown(), "or")
                ),
                (None, true) if unit == breach.target || self.entry.is_empty() => {
                    format!("Move {names} to a module that is not private.")
                }
                (None, true) => format!(
                    "Give `{unit}` an entry file ({}) that exports {names}, and import {it} from there.",
                    self.rule.entry
                ),
            };
            let whose = if unit == breach.target { String::new() } else { format!(" to `{unit}`") };
            (format!("`{}` is private{whose}", breach.target), repair)
        } else {
            let taken = if unlisted == ["*"] { "all of it".to_owned() } else { quoted_list(unlisted, "and") };
            let offered = quoted_list(self.rule.names.as_deref().unwrap_or_default(), "or");
            (
                format!("`{unit}` does not offer {taken} to other code"),
                format!("Import only {offered} from {}, by name.", breach.target),
            )
        };
        Wording { message, repair, from_layer: breach.path.to_owned(), to_layer: unit.to_owned(), order: None }
    }
}

impl Judge for Bound<'_> {
    fn covers(&self, instance: &Instance, file: FileId) -> bool {
        self.paths.unit(instance.tree().path(file)).is_some()
    }

    fn judge(&self, instance: &Instance) {
        let graph = instance.graph();
        for &file in instance.run.selection.files.iter().filter(|&&file| instance.reads(file)) {
            for edge in graph.edges(file) {
                let Some(target) = graph.target_path(edge) else { continue };
                // A Python folder with no `__init__.py` holds no code itself.
                let is_folder = || instance.tree().lookup_dir(SourceTree::ROOT, target).is_some();
                let Some(unit) =
                    self.entered(instance.tree().path(file), target).filter(|unit| *unit != target || !is_folder())
                else {
                    continue;
                };
                let is_entry = self.is_entry(unit, target);
                let unlisted = if is_entry { self.unlisted(instance, file, edge) } else { Vec::new() };
                if (!is_entry || !unlisted.is_empty()) && !instance.lets_pass(file, edge) {
                    let breach = Breach::direct(instance, file, edge, false).about(unlisted.join(" "));
                    breach.report(self.word(instance, unit, &breach, &unlisted));
                }
            }
        }
    }

    fn permits(&self, _: &Instance, importer: &str, wanted: Wanted) -> bool {
        wanted.path.is_none_or(|target| self.entered(importer, target).is_none_or(|unit| self.is_entry(unit, target)))
    }

    fn gateways(&self, instance: &Instance, target: &str) -> Vec<FileId> {
        self.paths.unit(target).map(|unit| self.entries(instance, unit)).unwrap_or_default()
    }

    fn explain(&self, _: &Instance, path: &str) -> Vec<String> {
        let own =
            self.paths.unit(path).map(|unit| format!("is in {unit}, which others import only {}", self.rule.terms()));
        let others = (!self.importers.covers(path))
            .then(|| format!("may import {} from outside only {}", self.paths.shown().join(", "), self.rule.terms()));
        own.into_iter().chain(others).collect()
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let mut trials = Vec::new();
        for files in verify::samples_of_each_unit(instance, &self.paths) {
            let unit = self.paths.unit(&files[0]).unwrap_or_default();
            let mut importers = verify::outsiders(instance);
            importers.retain(|importer| self.entered(importer, &files[0]).is_some());
            // Every planted import takes a name that no rule lists.
            let is_barred = |target: &&String| !self.is_entry(unit, target) || self.names.is_some();
            trials.push(Trial::of_imports(
                format!("an import into {unit}"),
                &importers,
                &files.iter().filter(is_barred).cloned().collect::<Vec<_>>(),
            ));
        }
        trials
    }
}
