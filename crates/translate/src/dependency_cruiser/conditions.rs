//! What a rule's `from` and `to` ask of an import.

use serde_json::Value;

use super::read::{Object, strings};
use super::select::{Filter, Kinds};

/// The tags that package.json gives, with the section of each.
const DECLARED: [(&str, &str); 4] = [
    ("npm", "dependencies"),
    ("npm-dev", "devDependencies"),
    ("npm-peer", "peerDependencies"),
    ("npm-optional", "optionalDependencies"),
];

pub struct Conditions {
    pub from: Filter,
    pub to: Filter,
    pub kinds: Kinds,
    /// The sections of package.json, if only the packages in them count.
    pub sections: Vec<&'static str>,
    pub skip: Vec<&'static str>,
    pub is_reachable: bool,
    pub is_unresolved: bool,
    /// For a rule on cycles, what every file on one must match.
    pub cycle: Option<Filter>,
    /// Whether a cycle is spared only if the very import that is reported is of a skipped kind.
    pub skips_one_edge: bool,
}

impl Conditions {
    /// The error says what cannot be expressed.
    pub fn read(rule: &Value) -> Result<Self, String> {
        if rule["scope"].as_str().is_some_and(|scope| scope != "module") || rule.get("module").is_some() {
            return Err(format!(
                "no rule stands for `{}`",
                if rule.get("module").is_some() { "module" } else { "scope" }
            ));
        }
        let side = |value: &Value| value.as_object().cloned().unwrap_or_default();
        let (mut from, mut to) = (side(&rule["from"]), side(&rule["to"]));
        let mut take = |key: &str, wanted: bool| to.get(key) == Some(&Value::Bool(wanted)) && to.remove(key).is_some();
        let (is_circular, is_reachable, is_unresolved) =
            (take("circular", true), take("reachable", true), take("couldNotResolve", true));
        let skip = [("dynamic", take("dynamic", false)), ("type", take("preCompilationOnly", false))];
        let mut conditions = Self {
            from: Filter::take(&mut from),
            to: Filter::take(&mut to),
            kinds: Kinds { local: true, core: true, npm: true },
            sections: Vec::new(),
            skip: skip.iter().filter(|(_, is_skipped)| *is_skipped).map(|(kind, _)| *kind).collect(),
            is_reachable,
            is_unresolved,
            cycle: None,
            skips_one_edge: false,
        };
        conditions.take_wanted_tags(&mut to)?;
        conditions.take_barred_tags(&mut to)?;
        let mut via = Object::new();
        if is_circular {
            conditions.skips_one_edge = !conditions.skip.is_empty();
            let only = to.remove("viaOnly").unwrap_or_default();
            via = side(&only);
            let mut cycle = Filter::take(&mut via);
            cycle.path.extend(strings(Some(&only)));
            cycle.path_not.extend(strings(to.remove("viaNot").as_ref()));
            conditions.cycle = Some(cycle);
            conditions.take_barred_tags(&mut via)?;
        }
        match from.iter().chain(&to).chain(&via).next() {
            Some((key, Value::Bool(flag))) => Err(format!("no rule stands for `{key}: {flag}`")),
            Some((key, _)) => Err(format!("no rule stands for `{key}`")),
            None => Ok(conditions),
        }
    }

    fn take_wanted_tags(&mut self, side: &mut Object) -> Result<(), String> {
        let tags = strings(side.remove("dependencyTypes").as_ref());
        let has = |wanted: &str| tags.iter().any(|tag| tag == wanted);
        let is_any_package = has("npm") && (has("npm-no-pkg") || has("npm-unknown"));
        if !is_any_package {
            self.sections = DECLARED.iter().filter(|(tag, _)| has(tag)).map(|(_, section)| *section).collect();
        }
        if !tags.is_empty() {
            self.kinds = Kinds { local: has("local"), core: has("core"), npm: is_any_package };
        }
        let is_known = |tag: &str| {
            matches!(tag, "local" | "core")
                || DECLARED.iter().any(|(known, _)| *known == tag)
                || (is_any_package && tag.starts_with("npm"))
        };
        tags.iter()
            .find(|tag| !is_known(tag))
            .map_or(Ok(()), |tag| Err(format!("no rule selects the dependency type `{tag}`")))
    }

    fn take_barred_tags(&mut self, side: &mut Object) -> Result<(), String> {
        for tag in strings(side.remove("dependencyTypesNot").as_ref()) {
            match tag.as_str() {
                "type-only" | "type-import" | "pre-compilation-only" => self.skip.push("type"),
                "dynamic-import" => self.skip.push("dynamic"),
                "local" => self.kinds.local = false,
                "core" => self.kinds.core = false,
                _ => return Err(format!("no rule leaves out the dependency type `{tag}`")),
            }
        }
        Ok(())
    }
}
