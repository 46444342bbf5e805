//! The `allowed` section: an import must match one of its rules.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Cruiser;
use super::conditions::Conditions;
use super::select::NOTHING;
use crate::Loss;
use crate::rule::Rule;

/// What some files may import.
struct Permit {
    files: BTreeSet<String>,
    packages: BTreeSet<String>,
}

impl Cruiser<'_> {
    /// The rules overlap freely, so the files are grouped by all that they may import.
    pub fn allowed(&mut self, base: &Rule, rules: &[Value]) -> Result<(), String> {
        let (mut permits, mut granted) = (Vec::new(), BTreeMap::<String, Vec<usize>>::new());
        for rule in rules {
            let conditions = Conditions::read(rule)?;
            if conditions.cycle.is_some()
                || conditions.is_reachable
                || conditions.is_unresolved
                || !conditions.skip.is_empty()
            {
                return Err("only paths and the origins of targets can be allowed".to_owned());
            }
            for (values, importers) in self.groups(&conditions)? {
                let to = conditions.to.filled(&values);
                let test = to.compile()?;
                let packages = self.packages(base, &conditions, &to, &test)?.into_iter().collect();
                let files = self.targets.matching(|file| conditions.kinds.local && test.matches(file));
                importers.into_iter().for_each(|file| granted.entry(file).or_default().push(permits.len()));
                permits.push(Permit { files: files.into_iter().map(String::from).collect(), packages });
            }
        }
        let mut classes: BTreeMap<&[usize], BTreeSet<&str>> = BTreeMap::new();
        for file in &self.importers.files {
            classes.entry(granted.get(file).map_or(&[], Vec::as_slice)).or_default().insert(file);
        }
        for (indices, importers) in classes {
            let own = || indices.iter().map(|&index| &permits[index]);
            let targets = self
                .targets
                .matching(|file| !self.is_seen.matches(file) || own().any(|permit| permit.files.contains(file)));
            let mut packages: BTreeSet<_> =
                own().flat_map(|permit| permit.packages.iter().map(String::as_str)).collect();
            packages.extend((!self.is_seen.matches(&format!("node_modules/{NOTHING}/index.js"))).then_some("*"));
            if !packages.remove("node:*") && self.is_seen.matches(NOTHING) {
                packages.insert("!std:*");
            }
            // The files of one match of `from` may import each other.
            let from = self.importers.listed(&importers, !importers.is_subset(&targets));
            let rule = base.of_kind("allow").with("from", from).with("to", self.targets.listed(&targets, false));
            self.out.add(rule.with("packages", Vec::from_iter(packages)));
        }
        self.gap(Loss::Listed, base, "the `allowed` rules are written out for the folders and files that they match");
        Ok(())
    }
}
