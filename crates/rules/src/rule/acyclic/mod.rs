//! `[[acyclic]]`: there is no cycle between files, or between sibling folders.

mod cycles;
mod network;

use layerlint_graph::{FileId, path};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Body, Judge, Rule, Skip, rule_table};
use crate::check::Instance;
use crate::config::{File, List};
use crate::pattern::{Matcher, Pattern, Patterns};
use crate::verify::{self, Trial};
use crate::{Error, Kind, Origin};
use network::Network;

rule_table! {
    imports;
    /// The files whose imports of each other are judged. All, if left out.
    paths: Option<List<String>>,
    #[serde(default)]
    between: Between,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Between {
    #[default]
    Files,
    /// Folders with the same parent, at any depth.
    Folders,
    /// The files and folders with the same parent, at any depth.
    Siblings,
}

struct Acyclic {
    paths: Patterns,
    between: Between,
}

impl Table {
    pub fn compile(self, file: &File, origin: Origin) -> Result<Rule, Error> {
        let paths = match &self.paths {
            Some(paths) => file.required_patterns(paths)?,
            None => Patterns(vec![Pattern::new("**", origin.clone())?]),
        };
        let rule = self.import_rule(file, origin, Kind::Acyclic, Acyclic { paths, between: self.between })?;
        // A cycle of types is gone by the time that the code runs.
        Ok(Rule { also_skips: Some(Skip::Type), ..rule })
    }
}

impl Between {
    fn noun(self) -> &'static str {
        match self {
            Self::Files => "files",
            Self::Folders => "folders",
            Self::Siblings => "siblings",
        }
    }
}

impl Body for Acyclic {
    fn naming(&self) -> Vec<&Patterns> {
        vec![&self.paths]
    }

    fn describe(&self) -> Vec<String> {
        vec![format!("no import cycle between {} in {}", self.between.noun(), self.paths)]
    }

    fn bind<'a>(&'a self, instance: &Instance) -> Box<dyn Judge + 'a> {
        Box::new(Bound { paths: instance.bind(&self.paths), between: self.between })
    }
}

struct Bound {
    paths: Matcher,
    between: Between,
}

impl Judge for Bound {
    fn covers(&self, instance: &Instance, file: FileId) -> bool {
        self.paths.covers(instance.tree().path(file))
    }

    fn judge(&self, instance: &Instance) {
        let mut starts = instance.files_in_scope(&[&self.paths]);
        // A cycle of files can be found by following imports, but any file of a folder may close one of folders.
        if self.between != Between::Files && !instance.run.is_whole() && !starts.is_empty() {
            starts = instance.files(&[&self.paths]);
        }
        Network::build(instance, &self.paths, self.between, starts).report();
    }

    fn explain(&self, _: &Instance, path: &str) -> Vec<String> {
        Vec::from_iter(
            self.paths.covers(path).then(|| format!("may not close an import cycle between {}", self.between.noun())),
        )
    }

    fn trials(&self, instance: &Instance) -> Vec<Trial> {
        let samples = verify::samples(instance, &self.paths, |_| true);
        let beside = |sample: &String, side: &str| {
            let (folder, name) = path::split(sample);
            path::join(
                folder,
                &format!("{0}_{side}/{0}.{1}", verify::PROBE, name.rsplit('.').next().unwrap_or_default()),
            )
        };
        let made_up = samples
            .iter()
            .map(|sample| (beside(sample, "a"), beside(sample, "b")))
            .filter(|(a, b)| self.paths.covers(a) && self.paths.covers(b));
        let existing = samples.windows(2).map(|pair| (pair[0].clone(), pair[1].clone()));
        vec![Trial::of_cycles(made_up.chain(existing))]
    }
}
