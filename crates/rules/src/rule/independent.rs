//! `[[independent]]`: no match of `paths` reaches another.

use layerlint_graph::FileId;
use rustc_hash::FxHashMap;

use super::{Body, Judge, Rule, Wanted, rule_table};
use crate::check::{Boundaries, Breach, Instance, Wording, Zone, reach};
use crate::config::{File, List};
use crate::pattern::{Matcher, Patterns};
use crate::verify::{self, Trial};
use crate::{Error, Kind, Origin};

rule_table! {
    imports;
    /// Each match is one unit.
    paths: List<String>,
    /// Whether chains through other files count. They do by default.
    indirect: Option<bool>,
}

struct Independent {
    paths: Patterns,
    indirect: bool,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        let paths = file.required_patterns(&self.paths)?;
        if let [only] = paths.adding().collect::<Vec<_>>()[..]
            && !only.text.trim_end_matches("**").contains(['*', '{'])
        {
            let help = format!(
                "list the others, or write `{}/*` for each entry in it",
                only.text.trim_end_matches(['*', '/'])
            );
            return Err(only.origin.error("this names one unit, which has no other to be independent of").help(help));
        }
        self.import_rule(
            file,
            origin,
            Kind::Independent,
            Independent { paths, indirect: self.indirect.unwrap_or(true) },
        )
    }
}

impl Body for Independent {
    fn naming(&self) -> Vec<&Patterns> {
        vec![&self.paths]
    }

    fn describe(&self) -> Vec<String> {
        vec![format!("none of {} may import another", self.paths)]
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        let paths = instance.bind(&self.paths);
        let mut units: Vec<_> = paths.matches(instance.tree()).into_iter().map(|found| found.path).collect();
        let zones =
            units.iter().enumerate().map(|(zone, unit)| (crate::debt::stem_of(unit).to_owned(), zone)).collect();
        units.push("a unit that does not exist yet".to_owned());
        Box::new(Bound { indirect: self.indirect, paths, units, zones })
    }
}

struct Bound {
    indirect: bool,
    paths: Matcher,
    /// By zone. The last stands for every unit that is not there.
    units: Vec<String>,
    /// `cart.ts` and `cart/` are one unit.
    zones: FxHashMap<String, Zone>,
}

impl Judge for Bound {
    fn covers(&self, instance: &Instance, file: FileId) -> bool {
        self.zone(instance.tree().path(file)).is_some()
    }

    fn judge(&self, instance: &Instance) {
        reach(instance, self);
    }

    fn permits(&self, instance: &Instance, importer: &str, wanted: Wanted) -> bool {
        crate::check::permits(instance, self, importer, wanted)
    }

    fn explain(&self, _: &Instance, path: &str) -> Vec<String> {
        Vec::from_iter(
            self.paths.unit(path).map(|unit| {
                format!("is in {unit}, and may not import the others of {}", self.paths.shown().join(", "))
            }),
        )
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let files = verify::samples_of_each_unit(instance, &self.paths);
        let trial = |own: &Vec<String>| {
            let unit = self.paths.unit(&own[0]);
            let others: Vec<_> =
                files.iter().flatten().filter(|other| self.paths.unit(other) != unit).take(8).cloned().collect();
            Trial::of_imports(format!("an import from {} of another unit", unit.unwrap_or_default()), own, &others)
        };
        files.iter().map(trial).collect()
    }
}

impl Boundaries for Bound {
    fn zone(&self, path: &str) -> Option<Zone> {
        self.paths
            .unit(path)
            .map(|unit| self.zones.get(crate::debt::stem_of(unit)).copied().unwrap_or(self.units.len() - 1))
    }

    fn importers(&self, of: Option<&[Zone]>) -> Vec<&Matcher> {
        Vec::from_iter(of.is_none_or(|zones| !zones.is_empty()).then_some(&self.paths))
    }

    fn is_restricted(&self, _: Zone) -> bool {
        true
    }

    fn forbids(&self, from: Zone, to: Zone) -> bool {
        from != to
    }

    fn follows_chains(&self) -> bool {
        self.indirect
    }

    fn label(&self, zone: Zone) -> &str {
        &self.units[zone]
    }

    fn word(&self, breach: &Breach) -> Wording {
        let (from, to) =
            (self.paths.unit(breach.path).unwrap_or_default(), self.paths.unit(breach.target).unwrap_or_default());
        Wording {
            message: format!("`{from}` {} `{to}`, and the two must be independent", breach.verb()),
            repair: format!(
                "Move {} to a module outside both, or have the code that uses both pass {} in.",
                breach.names_or_part(),
                breach.pronoun()
            ),
            from_layer: from.to_owned(),
            to_layer: to.to_owned(),
            order: None,
        }
    }
}
