//! `[[forbid]]`: some files reach neither certain files nor certain packages.

use layerlint_graph::{Edge, FileId, Graph};

use super::{Body, Judge, Rule, Wanted, rule_table};
use crate::check::{Boundaries, Breach, Instance, Wording, Zone, reach};
use crate::config::{File, List};
use crate::package::Packages;
use crate::pattern::{Matcher, Patterns};
use crate::verify::{self, Trial};
use crate::wording::quoted_list;
use crate::{Error, Kind, Origin};

rule_table! {
    imports;
    /// The files that the rule restricts.
    from: List<String>,
    /// The files that they may not reach.
    #[serde(default)]
    to: List<String>,
    /// The packages that they may not import.
    #[serde(default)]
    packages: List<String>,
    /// The files through which they may reach them after all.
    #[serde(default)]
    via: List<String>,
    /// Whether chains through other files count. By default they do for `to`, but not for `packages`.
    indirect: Option<bool>,
}

struct Forbid {
    from: Patterns,
    to: Patterns,
    packages: Packages,
    via: Patterns,
    indirect: Option<bool>,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        let (from, to) = (file.required_patterns(&self.from)?, file.patterns(&self.to)?);
        let (packages, via) = (file.packages(&self.packages)?, file.patterns(&self.via)?);
        if to.is_empty() && packages.is_empty() {
            return Err(origin.error("this rule forbids nothing").help("give it `to`, `packages` or both"));
        }
        if packages.is_empty()
            && from.0.iter().map(|pattern| &pattern.text).eq(to.0.iter().map(|pattern| &pattern.text))
        {
            let help = "imports inside the overlap of `from` and `to` are allowed";
            return Err(file
                .origin(&self.to.range)
                .error("`to` is the same as `from`, so this rule forbids nothing")
                .help(help));
        }
        self.import_rule(file, origin, Kind::Forbid, Forbid { from, to, packages, via, indirect: self.indirect })
    }
}

impl Body for Forbid {
    fn describe(&self) -> Vec<String> {
        let targets: Vec<_> =
            [self.to.to_string(), self.packages.to_string()].into_iter().filter(|list| !list.is_empty()).collect();
        let via = if self.via.is_empty() { String::new() } else { format!(", except through {}", self.via) };
        vec![format!("{} may not import {}{via}", self.from, targets.join(" or "))]
    }
    fn naming(&self) -> Vec<&Patterns> {
        vec![&self.from, &self.to, &self.via]
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        Box::new(Bound {
            rule: self,
            from: instance.bind(&self.from),
            to: instance.bind(&self.to),
            via: instance.bind(&self.via),
        })
    }
}

const FROM: Zone = 0;
const TO: Zone = 1;
const OVERLAP: Zone = 2;
/// `via`, and what `from` subtracts: chains stop here.
const GATEWAY: Zone = 3;
/// Each package pattern has a zone from here on.
const PACKAGES: Zone = 4;

struct Bound<'a> {
    rule: &'a Forbid,
    from: Matcher,
    to: Matcher,
    via: Matcher,
}

impl Judge for Bound<'_> {
    fn covers(&self, instance: &Instance, file: FileId) -> bool {
        matches!(self.zone(instance.tree().path(file)), Some(FROM | OVERLAP))
    }

    fn permits(&self, instance: &Instance, importer: &str, wanted: Wanted) -> bool {
        crate::check::permits(instance, self, importer, wanted)
    }

    fn gateways(&self, instance: &Instance, _: &str) -> Vec<FileId> {
        instance.files(&[&self.via])
    }

    fn explain(&self, _: &Instance, path: &str) -> Vec<String> {
        match self.zone(path) {
            Some(FROM | OVERLAP) => self.rule.describe(),
            Some(TO) => vec![format!("may not be imported from {}", self.from.shown().join(", "))],
            _ => Vec::new(),
        }
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let in_zones = |matcher, zones: &[Zone]| {
            verify::samples(instance, matcher, |path| self.zone(path).is_some_and(|zone| zones.contains(&zone)))
        };
        let (mut importers, mut targets) = (in_zones(&self.from, &[FROM]), in_zones(&self.to, &[TO, OVERLAP]));
        if importers.is_empty() {
            (importers, targets) = (in_zones(&self.from, &[OVERLAP]), in_zones(&self.to, &[TO]));
        }
        let files = (!self.to.is_empty())
            .then(|| Trial::of_imports(format!("an import of {}", self.rule.to), &importers, &targets));
        let packages = self.rule.packages.0.iter().filter(|package| !package.subtracts).map(|package| {
            let example =
                crate::pattern::expand_braces(&package.text).unwrap_or_default().into_iter().next().unwrap_or_default();
            Trial::of_package(format!("an import of `{}`", package.text), &importers, &example)
        });
        files.into_iter().chain(packages).collect()
    }

    fn judge(&self, instance: &Instance) {
        reach(instance, self);
    }
}

impl Boundaries for Bound<'_> {
    fn zone(&self, path: &str) -> Option<Zone> {
        match (self.from.covers(path), self.to.covers(path)) {
            _ if self.via.covers(path) => Some(GATEWAY),
            (true, true) => Some(OVERLAP),
            (true, false) => Some(FROM),
            (false, true) => Some(TO),
            (false, false) => self.from.subtracts(path).then_some(GATEWAY),
        }
    }

    fn package_zone(&self, graph: &Graph, file: FileId, edge: &Edge) -> Option<Zone> {
        self.rule.packages.covering(graph, file, edge).map(|index| PACKAGES + index)
    }

    fn importers(&self, of: Option<&[Zone]>) -> Vec<&Matcher> {
        Vec::from_iter(of.is_none_or(|zones| zones.iter().any(|&to| self.forbids(FROM, to))).then_some(&self.from))
    }

    fn is_restricted(&self, zone: Zone) -> bool {
        matches!(zone, FROM | OVERLAP)
    }

    fn forbids(&self, from: Zone, to: Zone) -> bool {
        matches!((from, to), (FROM, TO | OVERLAP) | (OVERLAP, TO) | (FROM | OVERLAP, PACKAGES..))
    }

    fn judges_paths(&self) -> bool {
        !self.to.is_empty() || self.follows_chains()
    }

    fn follows_chains(&self) -> bool {
        self.rule.indirect.unwrap_or(!self.to.is_empty())
    }

    fn follows_chains_to(&self, zone: Zone) -> bool {
        zone < PACKAGES || self.rule.indirect == Some(true)
    }

    fn label(&self, zone: Zone) -> &str {
        zone.checked_sub(PACKAGES).map_or("to", |index| &self.rule.packages.0[index].text)
    }

    fn word(&self, breach: &Breach) -> Wording {
        let from = self.from.shown_for(breach.path);
        let to = if breach.to < PACKAGES { self.to.shown_for(breach.target) } else { breach.target };
        let (names, it) = (breach.names_or_part(), breach.pronoun());
        let is_everything = matches!(from, "**" | ".");
        let repair = match (self.via.is_empty(), breach.to < PACKAGES) {
            (false, _) => format!(
                "Go through {} instead, adding there what is needed of {names}.",
                quoted_list(&self.via.shown(), "or")
            ),
            (true, true) if is_everything => format!("Do without {names}, or move {it} out of `{to}`."),
            (true, true) => format!(
                "Move {names} out of `{to}`, to a module that both sides may import, or have the caller pass {it} in."
            ),
            (true, false) if is_everything => format!("Do without `{to}` here."),
            (true, false) => format!(
                "Move the code that uses `{to}` out of `{from}`, and pass in its result or a function that calls it."
            ),
        };
        let subject = if is_everything { breach.path } else { from };
        Wording {
            message: format!("`{subject}` {} `{to}`, which it may not use", breach.verb()),
            repair,
            from_layer: from.to_owned(),
            to_layer: to.to_owned(),
            order: None,
        }
    }
}
