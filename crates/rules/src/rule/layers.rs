//! `[[layers]]`: no layer imports one above it or beside it, or skips a closed one.

use std::fmt;
use std::sync::Arc;

use layerlint_graph::FileId;
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::{Body, Judge, Rule, Wanted, rule_table};
use crate::check::{Boundaries, Breach, Instance, Wording, Zone, reach};
use crate::config::{File, List, Placed};
use crate::pattern::{Matcher, Pattern, Patterns};
use crate::verify::{self, Trial};
use crate::wording::quoted_list;
use crate::{Error, Kind, Order, Origin};

rule_table! {
    imports;
    /// The layers, top first. A nested list holds layers that stand side by side.
    order: List<List<LayerEntry>>,
    /// Every source file that these patterns match must be in a layer.
    #[serde(default)]
    exhaustive: List<String>,
    /// Whether chains through files in no layer count. They do by default.
    indirect: Option<bool>,
}

/// A pattern, or a table.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "Layer")]
enum LayerEntry {
    Pattern(String),
    Table(LayerTable),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
struct LayerTable {
    /// By default, the last segment of the first pattern.
    name: Option<String>,
    paths: List<String>,
    /// What belongs in the layer.
    about: Option<String>,
    /// Nothing above the layer may skip past it.
    #[serde(default)]
    closed: bool,
    /// Lets the layer be empty.
    #[serde(default)]
    optional: bool,
}

impl<'de> Deserialize<'de> for LayerEntry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct EntryVisitor;
        impl<'de> Visitor<'de> for EntryVisitor {
            type Value = LayerEntry;

            fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str("a pattern, or a table with `name` and `paths`")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<LayerEntry, E> {
                Ok(LayerEntry::Pattern(text.to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<LayerEntry, A::Error> {
                LayerTable::deserialize(MapAccessDeserializer::new(map)).map(LayerEntry::Table)
            }
        }
        deserializer.deserialize_any(EntryVisitor)
    }
}

pub struct Layer {
    pub name: String,
    is_named: bool,
    origin: Origin,
    /// 0 is the top.
    pub level: usize,
    pub(crate) paths: Patterns,
    pub about: Option<String>,
    pub closed: bool,
    optional: bool,
}

struct Layers {
    layers: Vec<Layer>,
    order: Arc<Order>,
    exhaustive: Patterns,
    indirect: bool,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        let mut layers = Vec::new();
        for (level, entries) in self.order.items.iter().enumerate() {
            if entries.value.items.is_empty() {
                return Err(file.origin(&entries.range).error("this level of the order has no layer"));
            }
            for entry in &entries.value.items {
                layers.push(Layer::new(file, entry, level)?);
            }
        }
        if layers.len() < 2 && (layers.is_empty() || self.exhaustive.items.is_empty()) {
            return Err(file.origin(&self.order.range).error("an order needs at least two layers"));
        }
        tell_apart(&mut layers)?;
        let levels = layers.chunk_by(|a, b| a.level == b.level);
        let order =
            Arc::new(Order(levels.map(|level| level.iter().map(|layer| layer.name.clone()).collect()).collect()));
        let body = Layers {
            layers,
            order,
            exhaustive: file.patterns(&self.exhaustive)?,
            indirect: self.indirect.unwrap_or(true),
        };
        self.import_rule(file, origin, Kind::Layers, body)
    }
}

impl Layer {
    fn new(file: &File, entry: &Placed<LayerEntry>, level: usize) -> Result<Self, Error> {
        let (paths, table) = match &entry.value {
            LayerEntry::Pattern(text) => {
                let item = Placed { value: text.clone(), range: entry.range.clone() };
                (file.patterns(&List { items: vec![item], range: entry.range.clone() })?, None)
            }
            LayerEntry::Table(table) => (file.required_patterns(&table.paths)?, Some(table)),
        };
        let name = table.and_then(|table| table.name.clone()).filter(|name| !name.trim().is_empty());
        Ok(Self {
            is_named: name.is_some(),
            name: name.unwrap_or_else(|| paths.adding().next().map(Pattern::short_name).unwrap_or_default().to_owned()),
            origin: file.origin(&entry.range),
            level,
            paths,
            about: table.and_then(|table| table.about.as_deref()).map(super::one_line),
            closed: table.is_some_and(|table| table.closed),
            optional: table.is_some_and(|table| table.optional),
        })
    }

    fn with_about(&self) -> String {
        match &self.about {
            Some(about) => format!("`{}` ({})", self.name, about.trim_end_matches('.')),
            None => format!("`{}`", self.name),
        }
    }
}

/// Gives layers whose default names clash their whole pattern as a name.
fn tell_apart(layers: &mut [Layer]) -> Result<(), Error> {
    let clashes = |layer: &Layer| !layer.is_named && layers.iter().filter(|other| other.name == layer.name).count() > 1;
    for index in (0..layers.len()).filter(|&index| clashes(&layers[index])).collect::<Vec<_>>() {
        let whole = layers[index].paths.adding().next().map(|pattern| pattern.text.clone());
        layers[index].name = whole.unwrap_or_default();
    }
    for (index, layer) in layers.iter().enumerate() {
        for earlier in &layers[..index] {
            let is_repeated =
                |pattern: &&Pattern| earlier.paths.0.len() == 1 && earlier.paths.0[0].text == pattern.text;
            if let Some(pattern) = layer.paths.adding().find(is_repeated) {
                return Err(pattern.origin.error(format!("`{}` is in the order twice", pattern.text)));
            }
            if earlier.name == layer.name {
                return Err(layer.origin.error(format!("two layers are named `{}`", layer.name)));
            }
        }
    }
    Ok(())
}

impl Body for Layers {
    fn layers(&self) -> &[Layer] {
        &self.layers
    }

    fn describe(&self) -> Vec<String> {
        let place = |layer: &Layer| {
            let notes: Vec<_> = layer
                .about
                .iter()
                .map(String::as_str)
                .chain(layer.closed.then_some("nothing above may skip it"))
                .collect();
            format!(
                "{} = {}{}",
                layer.name,
                layer.paths,
                if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) }
            )
        };
        let mut lines = vec![self.order.explain(), self.layers.iter().map(place).collect::<Vec<_>>().join("; ")];
        lines.extend(
            (!self.exhaustive.is_empty()).then(|| format!("every file in {} must be in a layer", self.exhaustive)),
        );
        lines
    }
    fn naming(&self) -> Vec<&Patterns> {
        self.layers.iter().filter(|layer| !layer.optional).map(|layer| &layer.paths).chain([&self.exhaustive]).collect()
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        let matchers = self.layers.iter().map(|layer| instance.bind(&layer.paths)).collect();
        Box::new(Bound { rule: self, layers: &self.layers, matchers, exhaustive: instance.bind(&self.exhaustive) })
    }
}

/// A layer's zone is its index.
struct Bound<'a> {
    rule: &'a Layers,
    layers: &'a [Layer],
    matchers: Vec<Matcher>,
    exhaustive: Matcher,
}

impl Judge for Bound<'_> {
    fn covers(&self, instance: &Instance, file: FileId) -> bool {
        self.zone(instance.tree().path(file)).is_some()
    }

    fn permits(&self, instance: &Instance, importer: &str, wanted: Wanted) -> bool {
        let is_homeless = self.exhaustive.unit(importer).is_some() && self.zone(importer).is_none();
        !is_homeless && crate::check::permits(instance, self, importer, wanted)
    }

    fn layers_from(&self, path: &str) -> Vec<(&str, &Matcher)> {
        let Some(own) = self.zone(path) else { return Vec::new() };
        let zones =
            (0..self.layers.len()).filter(|&zone| zone == own || self.layers[zone].level > self.layers[own].level);
        zones.map(|zone| (self.layers[zone].name.as_str(), &self.matchers[zone])).collect()
    }

    fn explain(&self, instance: &Instance, path: &str) -> Vec<String> {
        let Some(own) = self.zone(path) else {
            return Vec::from_iter(self.exhaustive.unit(path).map(|_| "is in no layer, and must be in one".to_owned()));
        };
        let listed = |is_forbidden| {
            let zones = (0..self.layers.len()).filter(|&zone| zone != own && self.forbids(own, zone) == is_forbidden);
            let list: Vec<_> = zones
                .map(|zone| format!("{} ({})", self.layers[zone].name, self.matchers[zone].shown().join(", ")))
                .collect();
            (!list.is_empty())
                .then(|| format!("{} import {}", if is_forbidden { "may not" } else { "may" }, list.join(", ")))
        };
        let exceptions = instance.excepted_for(path).map(|allowed| format!("by exception, may import {allowed}"));
        [
            Some(format!("is in {} of {}", self.layers[own].with_about(), self.rule.order)),
            listed(false),
            listed(true),
            exceptions,
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let zones = 0..self.layers.len();
        let samples: Vec<_> = zones
            .clone()
            .map(|zone| verify::samples(instance, &self.matchers[zone], |path| self.zone(path) == Some(zone)))
            .collect();
        let is_boundary = |&(from, to): &(Zone, Zone)| {
            let (from_level, to_level) = (self.layers[from].level, self.layers[to].level);
            self.forbids(from, to)
                && (from_level == to_level + 1
                    || (from_level == to_level && from.abs_diff(to) == 1)
                    || from_level + 2 == to_level)
        };
        let pairs = zones.clone().flat_map(|from| zones.clone().map(move |to| (from, to))).filter(is_boundary);
        let trial = |(from, to): (Zone, Zone)| {
            Trial::of_imports(
                format!("`{}` importing `{}`", self.layers[from].name, self.layers[to].name),
                &samples[from],
                &samples[to],
            )
        };
        let strays = verify::samples(instance, &self.exhaustive, |path| self.zone(path).is_none())
            .into_iter()
            .filter(|path| path.contains(verify::PROBE));
        let exhaustive = (!self.exhaustive.is_empty()).then(|| {
            Trial::new("a file in no layer".into(), strays.map(|path| verify::Plant::file(path, "")).collect())
        });
        pairs.map(trial).chain(exhaustive).collect()
    }

    fn judge(&self, instance: &Instance) {
        let crossings = reach(instance, self);
        let level = |zone: Zone| self.layers[zone].level;
        let sum = |wanted: fn(usize, usize) -> bool| {
            crossings
                .iter()
                .filter(|((from, to), _)| wanted(level(*from), level(*to)))
                .map(|(_, imports)| imports)
                .sum()
        };
        let (upward, downward): (usize, usize) = (sum(|from, to| to < from), sum(|from, to| to > from));
        if upward > downward.max(1) {
            let total = upward + downward;
            instance.note(format!("the order looks upside down: {upward} of the {total} imports between layers point upward, and `order` lists the top layer first"));
        }

        for file in instance.files_in_scope(&[&self.exhaustive]) {
            let path = instance.tree().path(file);
            if self.exhaustive.unit(path).is_some() && self.zone(path).is_none() {
                let homes: Vec<_> =
                    self.matchers.iter().filter_map(|matcher| matcher.shown().first().copied()).collect();
                let fix = format!("Move it into the layer that it belongs to: {}.", quoted_list(&homes, "or"));
                instance.report_file(path, format!("{path} is in no layer"), fix, Some(&self.rule.order));
            }
        }
    }
}

impl Bound<'_> {
    fn closed_between(&self, from: &Layer, to: &Layer) -> Option<&Layer> {
        self.layers.iter().find(|layer| layer.closed && from.level < layer.level && layer.level < to.level)
    }

    /// The first layer below `from`, with where it is.
    fn next_below(&self, from: &Layer) -> Option<String> {
        let index = self.layers.iter().position(|layer| layer.level > from.level)?;
        Some(format!("`{}` ({})", self.layers[index].name, self.matchers[index].shown().first()?))
    }
}

/// Of the layers that cover a file, the one with the most specific pattern.
pub fn layer_index(matchers: &[Matcher], path: &str) -> Option<Zone> {
    let mut covering = matchers.iter().enumerate().filter(|(_, matcher)| matcher.covers(path));
    let first = covering.next()?;
    let most_specific = covering
        .fold(first, |best, other| if other.1.specificity(path) > best.1.specificity(path) { other } else { best });
    Some(most_specific.0)
}

impl Boundaries for Bound<'_> {
    fn zone(&self, path: &str) -> Option<Zone> {
        layer_index(&self.matchers, path)
    }

    fn importers(&self, of: Option<&[Zone]>) -> Vec<&Matcher> {
        let is_forbidden = |&from: &Zone| of.is_none_or(|zones| zones.iter().any(|&to| self.forbids(from, to)));
        (0..self.layers.len()).filter(is_forbidden).map(|zone| &self.matchers[zone]).collect()
    }

    fn is_restricted(&self, zone: Zone) -> bool {
        (0..self.layers.len()).any(|to| self.forbids(zone, to))
    }

    fn forbids(&self, from: Zone, to: Zone) -> bool {
        let (importer, imported) = (&self.layers[from], &self.layers[to]);
        from != to && (imported.level <= importer.level || self.closed_between(importer, imported).is_some())
    }

    fn follows_chains(&self) -> bool {
        self.rule.indirect
    }

    fn label(&self, zone: Zone) -> &str {
        &self.layers[zone].name
    }

    fn word(&self, breach: &Breach) -> Wording {
        let (from, to) = (&self.layers[breach.from], &self.layers[breach.to]);
        let (names, it) = (breach.names_or_part(), breach.pronoun());
        let (relation, repair) = if let Some(closed) = self.closed_between(from, to) {
            let repair =
                format!("Have {} offer what is needed of {names}, and import that instead.", closed.with_about());
            (format!("skipping the closed layer `{}`", closed.name), repair)
        } else if from.level == to.level {
            let home = self
                .next_below(from)
                .map_or("a new layer below both".to_owned(), |below| format!("a layer below both, such as {below}"));
            ("a layer beside it".to_owned(), format!("Move {names} to {home}, or have a layer above pass {it} in."))
        } else {
            let lower =
                self.next_below(from).map_or(String::new(), |below| format!(" or a layer below it, such as {below},"));
            let repair = format!(
                "Move {names} to {}{lower} and import {it} from there, or have `{}` pass {it} in.",
                from.with_about(),
                to.name
            );
            ("a layer above it".to_owned(), repair)
        };
        Wording {
            message: format!("`{}` {} `{}`, {relation}", from.name, breach.verb(), to.name),
            repair,
            from_layer: from.name.clone(),
            to_layer: to.name.clone(),
            order: Some(Arc::clone(&self.rule.order)),
        }
    }
}
