//! The options of every contract, and the forbidden, independence and protected types.

use std::collections::BTreeSet;

use super::Use;
use super::modules::Modules;
use super::read::{Item, Section};
use crate::files::{inside, literal, subtracted};
use crate::rule::{Exception, Rule};
use crate::{Fault, Loss, Translation};

pub struct Contract<'a> {
    pub section: Section,
    pub modules: &'a Modules,
    pub purpose: Use,
    pub out: &'a mut Translation,
    /// What each of its rules starts from.
    pub base: Rule,
    has_externals: bool,
    lacks_module: bool,
    /// Whether it has a third-party package where our rule takes only files.
    misplaces_package: bool,
}

impl<'a> Contract<'a> {
    pub fn translate(
        mut section: Section,
        modules: &'a Modules,
        has_externals: bool,
        purpose: Use,
        out: &'a mut Translation,
    ) -> Result<(), Fault> {
        let title = section.take_text("name").map(|title| title.trim_matches('"').to_owned());
        let name = section.id.clone().or(title.as_ref().map(|title| title.to_lowercase())).unwrap_or_default();
        let mut base = Rule::named(&name, &section.place);
        let why: Vec<_> = title.into_iter().chain(out.source.comment(&section.place)).collect();
        base.why = (!why.is_empty()).then(|| why.join(": "));
        base.fix = section.take_text("broken_contract_guidance");
        let kind = section
            .take("type")
            .pop()
            .ok_or_else(|| out.source.fault(&section.place, "this contract has no `type`"))?;

        let mut contract =
            Self { section, modules, purpose, out, base, has_externals, lacks_module: false, misplaces_package: false };
        let translate = match kind.text.as_str() {
            "layers" => Self::layers,
            "forbidden" => Self::forbidden,
            "independence" => Self::independence,
            "protected" => Self::protected,
            "acyclic_siblings" => Self::acyclic_siblings,
            "private_modules" => Self::private_modules,
            other => {
                contract.gap(
                    Loss::Unchecked,
                    &kind,
                    &format!("is not checked: its type, `{other}`, is a Python plug-in"),
                );
                return Ok(());
            }
        };
        contract.take_exceptions()?;
        match translate(&mut contract) {
            Err(fault) if contract.misplaces_package => {
                contract.gap(Loss::Unchecked, &kind, &format!("is not checked: {}", fault.message));
                return Ok(());
            }
            outcome => outcome?,
        }
        for setting in std::mem::take(&mut contract.section.settings) {
            contract.gap(Loss::Unchecked, &setting.key, &format!("has the unknown option `{}`", setting.key.text));
        }
        Ok(())
    }

    pub fn gap(&mut self, loss: Loss, at: &Item, rest: &str) {
        self.out.gap(loss, &at.place, format!("the contract `{}` {rest}", self.base.name));
    }

    pub fn add(&mut self, mut rule: Rule) {
        // A misspelt module must still be reported.
        rule.optional &= !self.lacks_module;
        if rule.keys.iter().any(|(key, _)| *key == "within") {
            let patterns =
                rule.except.iter_mut().flat_map(|exception| exception.from.iter_mut().chain(&mut exception.to));
            patterns.for_each(|pattern| pattern.insert(usize::from(pattern.starts_with('!')), '/'));
        }
        self.out.add(rule);
    }

    pub fn flag(&mut self, key: &str, default: bool) -> Result<bool, Fault> {
        Ok(self.section.take_flag(key, &self.out.source)?.unwrap_or(default))
    }

    pub fn required(&mut self, key: &str) -> Result<Vec<Item>, Fault> {
        let items = self.section.take(key);
        if items.is_empty() {
            return Err(self.out.source.fault(&self.section.place, format!("this contract needs `{key}`")));
        }
        Ok(items)
    }

    /// Checks module expressions. Those outside the root packages are refused unless `may_be_external`.
    pub fn check(&mut self, items: &[Item], may_be_external: bool) -> Result<(), Fault> {
        for item in items {
            self.check_spelling(&item.text, item)?;
            let is_first_party = !self.modules.paths(&item.text).is_empty();
            let is_wildcard = item.text.contains('*');
            if !(is_first_party || (may_be_external && (self.has_externals || is_wildcard))) {
                self.misplaces_package = self.has_externals;
                let hint = if may_be_external { ", and `include_external_packages` does not bring it in" } else { "" };
                return Err(self.out.source.fault(&item.place, format!("`{}` is in no root package{hint}", item.text)));
            }
            match ((is_first_party || is_wildcard) && self.modules.matching(&item.text).is_empty(), is_wildcard) {
                (true, true) => {
                    self.base.optional = true;
                    self.gap(Loss::Differs, item, &format!("names no module with `{}`", item.text));
                }
                (true, false) => self.lacks_module = true,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn check_spelling(&self, expression: &str, at: &Item) -> Result<(), Fault> {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter))
        };
        if expression.split('.').all(|name| matches!(name, "*" | "**") || is_name(name)) {
            return Ok(());
        }
        Err(self
            .out
            .source
            .fault(&at.place, format!("`{expression}` is not a module's name; a wildcard is a whole segment")))
    }

    /// The modules that the expressions name today. A literal one stays even if it is missing.
    pub fn listed(&mut self, items: &[Item]) -> Vec<String> {
        let mut names = BTreeSet::new();
        for item in items {
            if item.text.contains('*') {
                self.gap(Loss::Listed, item, &format!("has `{}` written out module by module", item.text));
                names.extend(self.modules.matching(&item.text));
            } else {
                names.insert(item.text.clone());
            }
        }
        names.into_iter().collect()
    }

    /// Patterns of which each match is one unit. Those of `**` lie inside each other, so they are listed.
    pub fn units(&mut self, items: &[Item]) -> Vec<String> {
        let (deep, plain): (Vec<_>, Vec<_>) = items.iter().cloned().partition(|item| item.text.ends_with("**"));
        let names = [self.listed(&deep), plain.into_iter().map(|item| item.text).collect()].concat();
        names.iter().flat_map(|name| self.modules.paths(name)).collect()
    }

    fn packages(&self, expressions: &[&str]) -> Vec<String> {
        if self.has_externals { self.modules.packages(expressions) } else { Vec::new() }
    }

    fn take_exceptions(&mut self) -> Result<(), Fault> {
        let section = &mut self.section;
        let ignored = [section.take("ignored_imports"), section.take("ignore_imports")].concat();
        let allowed = section.take("allowed_imports");
        let alerting = section
            .take("unmatched_ignored_imports_alerting")
            .pop()
            .or(section.take("unmatched_ignore_imports_alerting").pop());
        let level = alerting.as_ref().map_or("error", |item| item.text.as_str());
        if let Some(item) = alerting.as_ref().filter(|_| !matches!(level, "error" | "warn" | "none")) {
            return Err(self.out.source.fault(&item.place, "this is one of `error`, `warn` and `none`"));
        }
        if let Some(first) = ignored.first().filter(|_| level == "error" && self.purpose == Use::Keep) {
            let message = "an ignored import that allows nothing is a warning, where import-linter stops";
            self.out.gap(Loss::Differs, &first.place, message);
        }
        let marked = |items: Vec<Item>, optional, reason| items.into_iter().map(move |item| (item, optional, reason));
        let ignored = marked(ignored, level == "none", "ignored in import-linter");
        for (item, optional, reason) in ignored.chain(marked(allowed, true, "allowed in import-linter")) {
            let no_arrow = || self.out.source.fault(&item.place, "expected `importer -> imported`");
            let (from, to) =
                item.text.split_once("->").map(|(from, to)| (from.trim(), to.trim())).ok_or_else(no_arrow)?;
            self.check_spelling(from, &item)?;
            self.check_spelling(to, &item)?;
            let exception = Exception {
                from: self.modules.patterns(&[from], false),
                to: self.modules.patterns(&[to], false),
                packages: self.packages(&[to]),
                reason: self.out.source.comment(&item.place).unwrap_or_else(|| reason.to_owned()),
                optional,
                place: item.place.clone(),
            };
            // With a side left empty, an exception would allow any import.
            let has_target = !exception.to.is_empty() || !exception.packages.is_empty();
            if has_target && !exception.from.is_empty() {
                self.base.except.push(exception);
            } else if !optional {
                self.gap(Loss::Differs, &item, &format!("ignores `{}`, which can match no import", item.text));
            }
        }
        Ok(())
    }

    /// For a contract that becomes several rules, each of which needs only some of its exceptions.
    pub fn share_exceptions(&mut self) {
        self.base.except.iter_mut().for_each(|exception| exception.optional = true);
    }

    fn forbidden(&mut self) -> Result<(), Fault> {
        let (sources, targets) = (self.required("source_modules")?, self.required("forbidden_modules")?);
        self.check(&sources, false)?;
        self.check(&targets, true)?;
        let (indirect, as_packages) = (!self.flag("allow_indirect_imports", false)?, self.flag("as_packages", true)?);
        let (modules, packages) = (self.modules, self.packages(&texts(&targets)));
        let rule = |base: &Rule, from: &[&str], to: &[&str], packages: &[String]| {
            let rule = base.of_kind("forbid").with("from", modules.patterns(from, as_packages));
            rule.with_any("to", modules.patterns(to, as_packages))
                .with_any("packages", packages.to_vec())
                .with("indirect", indirect)
        };
        if modules.patterns(&texts(&targets), as_packages).is_empty() && packages.is_empty() {
            self.gap(Loss::Differs, &targets[0], "forbids nothing, and is left out");
            return Ok(());
        }
        let holds = |outer: &str, inner: &str| outer == inner || (as_packages && inside(outer, inner).is_some());
        let today = |items: &[Item]| items.iter().flat_map(|item| modules.matching(&item.text)).collect::<Vec<_>>();
        let (from, to) = (today(&sources), today(&targets));
        let overlaps = |inner: &[String], outer: &[String]| {
            inner.iter().filter(|name| outer.iter().any(|outer| holds(outer, name))).cloned().collect::<BTreeSet<_>>()
        };
        if (&overlaps(&from, &to) | &overlaps(&to, &from)).len() < 2 && texts(&sources) != texts(&targets) {
            self.add(rule(&self.base, &texts(&sources), &texts(&targets), &packages));
            return Ok(());
        }

        // Our rule allows any import inside the overlap of its sides; import-linter judges each pair.
        self.share_exceptions();
        let (from, mut to) = (self.listed(&sources), self.listed(&targets));
        to.retain(|name| !modules.paths(name).is_empty());
        let before = self.out.rule_count();
        for source in &from {
            let others = to.iter().map(String::as_str).filter(|target| target != source);
            let (within, beyond): (Vec<_>, Vec<_>) = others.partition(|target| holds(source, target));
            let base = self.base.part(source);
            if !beyond.is_empty() || !packages.is_empty() {
                self.add(rule(&base, &[source], &beyond, &packages));
            }
            within.into_iter().for_each(|target| self.add(rule(&base.part(target), &[source], &[target], &[])));
        }
        if self.out.rule_count() == before {
            self.gap(Loss::Differs, &sources[0], "forbids nothing, and is left out");
        }
        Ok(())
    }

    fn independence(&mut self) -> Result<(), Fault> {
        let items = self.required("modules")?;
        self.check(&items, false)?;
        match self.units(&items) {
            paths if paths.len() > 1 || paths.iter().any(|path| path.contains('*')) => {
                self.add(self.base.of_kind("independent").with("paths", paths));
            }
            _ => self.gap(Loss::Differs, &items[0], "has only one module, and is left out"),
        }
        Ok(())
    }

    fn protected(&mut self) -> Result<(), Fault> {
        let (protected, allowed) = (self.required("protected_modules")?, self.section.take("allowed_importers"));
        self.check(&protected, true)?;
        self.check(&allowed, false)?;
        let (modules, as_packages) = (self.modules, self.flag("as_packages", true)?);
        let paths = match as_packages {
            true => self.units(&protected),
            false if protected.iter().any(|item| item.text.ends_with("**")) => {
                modules.patterns(&self.listed(&protected).iter().map(String::as_str).collect::<Vec<_>>(), false)
            }
            false => modules.patterns(&texts(&protected), false),
        };
        let (packages, importers) =
            (self.packages(&texts(&protected)), modules.patterns(&texts(&allowed), as_packages));
        if !paths.is_empty() && !packages.is_empty() {
            self.share_exceptions();
        }
        if !paths.is_empty() {
            let rule = self.base.of_kind("private").with("paths", paths).with("entry", Vec::<String>::new());
            self.add(rule.with_any("importers", importers.clone()));
        }
        if !packages.is_empty() {
            let mut from: Vec<_> = modules.roots.iter().map(|root| literal(&root.folder)).collect();
            // A subtraction cannot be subtracted, so such importers are listed.
            let importers = match importers.iter().any(|pattern| pattern.starts_with('!')) {
                true => {
                    modules.patterns(&self.listed(&allowed).iter().map(String::as_str).collect::<Vec<_>>(), as_packages)
                }
                false => importers,
            };
            from.extend(importers.iter().map(subtracted));
            self.add(self.base.of_kind("forbid").with("from", from).with("packages", packages));
        }
        Ok(())
    }
}

fn texts(items: &[Item]) -> Vec<&str> {
    items.iter().map(|item| item.text.as_str()).collect()
}
