//! Which modules and packages each module may import.

use super::Tach;
use super::layout::{glob, holds, module_glob};
use super::read::{Dependency, Module};
use crate::rule::{Rule, Value};
use crate::{Fault, Loss};

impl Tach<'_> {
    fn level(&self, module: &Module) -> Option<usize> {
        self.project.layers.iter().position(|layer| Some(layer.name()) == module.layer.as_deref())
    }

    pub fn layers(&mut self) -> Result<(), Fault> {
        let (layout, source) = (self.layout, &self.out.source);
        if let Some(name) =
            layout.modules.values().find_map(|module| module.layer.as_ref().filter(|_| self.level(module).is_none()))
        {
            return Err(source.fault(&source.find(name), format!("`{name}` is not one of the `layers`")));
        }
        let mut order = Vec::new();
        for layer in &self.project.layers {
            let paths = layout.targets(&layout.names_where(|_, module| module.layer.as_deref() == Some(layer.name())));
            if paths.is_empty() {
                self.gap(
                    Loss::Differs,
                    layer.name(),
                    format!("the layer `{}` has no module, and is left out", layer.name()),
                );
                continue;
            }
            let keys = [("name", layer.name().into()), ("paths", paths.into())];
            order.push(Value::Table(
                keys.into_iter().chain(layer.is_closed().then(|| ("closed", true.into()))).collect(),
            ));
        }
        if order.len() > 1 {
            let rule = Rule::named("layers", &self.out.source.find("layers")).of_kind("layers");
            self.add(
                rule.with("order", order).with("indirect", false),
                &layout.names_where(|_, module| module.layer.is_some()),
            );
        }
        Ok(())
    }

    pub fn dependencies(&mut self, name: &str, module: &Module) -> Result<(), Fault> {
        let (layout, source) = (self.layout, &self.out.source);
        let compile = |list: &[Dependency]| {
            list.iter()
                .map(|each| Ok((module_glob(each.path(), source)?, each.is_deprecated())))
                .collect::<Result<Vec<_>, Fault>>()
        };
        let (listed, barred) =
            (compile(module.depends_on.as_deref().unwrap_or_default())?, compile(&module.cannot_depend_on)?);
        let (mut allowed, mut denied, mut deprecated, mut hidden) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (other, target) in layout.modules.iter().filter(|(other, _)| *other != name) {
            let other = other.as_str();
            let is_below = self.level(module).zip(self.level(target)).is_some_and(|(own, theirs)| own < theirs);
            let is_free = is_below && (target.utility || !self.project.layers_explicit_depends_on);
            let is_declared = module.depends_on.iter().flatten().any(|each| each.path() == other);
            let viewers = target.visibility.as_ref().filter(|_| is_declared);
            let viewers = viewers
                .map(|list| list.iter().map(|each| glob(each, source)).collect::<Result<Vec<_>, _>>())
                .transpose()?;
            if viewers.is_some_and(|viewers| !viewers.iter().any(|viewer| viewer.is_match(name))) {
                hidden.push(other);
                denied.push(other);
            } else if !is_free && barred.iter().any(|(names, _)| names(other)) {
                denied.push(other);
            } else if is_free || module.depends_on.is_none() || target.utility {
                allowed.push(other);
            } else if let Some(&(_, is_deprecated)) = listed.iter().find(|(names, _)| names(other)) {
                allowed.push(other);
                deprecated.extend(is_deprecated.then_some(other));
            } else {
                denied.push(other);
            }
        }
        for other in hidden {
            self.gap(
                Loss::Differs,
                name,
                format!(
                    "`{name}` declares `{other}`, which is not visible to it: its imports are reported, not the config"
                ),
            );
        }
        if module.visibility.is_some() {
            self.gap(
                Loss::Differs,
                "visibility",
                "`visibility`: as in tach, it binds only the modules that declare the dependency",
            );
        }

        let mut base = Rule::named(name, &self.out.source.find(&module.path));
        base.why = self.comment_on(module);
        let from = layout.patterns(&[name]);
        let forbid = |base: Rule, to: Vec<String>| {
            base.of_kind("forbid").with("from", from.clone()).with("to", to).with("indirect", false)
        };
        let to = layout.targets(&denied);
        // `allow` also covers modules that are added later, but lets a folder import all that it holds.
        let is_one_unit = from.iter().filter(|pattern| !pattern.starts_with('!')).count() == 1;
        if !to.is_empty()
            && module.depends_on.is_some()
            && is_one_unit
            && !denied.iter().any(|other| holds(name, other))
        {
            let rule = base.of_kind("allow").with("from", from.clone()).with("to", layout.patterns(&allowed));
            self.add(rule.with("among", layout.targets(&layout.names_where(|_, _| true))), &[name]);
        } else if !to.is_empty() {
            self.add(forbid(base.clone(), to), &[name]);
        }
        let to = layout.targets(&deprecated);
        if !to.is_empty() {
            let why = Some("This dependency is deprecated.".to_owned());
            self.add(forbid(Rule { is_warning: true, why, ..base.part("deprecated") }, to), &[name]);
        }
        Ok(())
    }

    /// The comment above the module's table, or on its path.
    fn comment_on(&self, module: &Module) -> Option<String> {
        let source = &self.out.source;
        let line = format!("path = \"{}\"", module.path);
        let start = source.text.find(&line)?;
        let header = source.text[..start].rfind("[[")?;
        source.comment(&(start..start + line.len())).or_else(|| source.comment(&(header..header)))
    }

    pub fn externals(&mut self, name: &str, module: &Module) {
        let external = &self.project.external;
        let renamed = external.rename.iter().filter_map(|pair| pair.split_once(':'));
        let renamed = renamed.filter(|(_, distribution)| external.exclude.iter().any(|each| each == distribution));
        let unjudged: Vec<_> =
            external.exclude.iter().cloned().chain(renamed.map(|(module, _)| module.to_owned())).collect();
        let base = Rule::named(name, &self.out.source.find(&module.path)).with("from", self.layout.patterns(&[name]));
        if let Some(listed) = &module.depends_on_external {
            self.add(
                base.part("external").of_kind("allow").with("packages", [&listed[..], &unjudged].concat()),
                &[name],
            );
        }
        let barred: Vec<_> =
            module.cannot_depend_on_external.iter().filter(|each| !unjudged.contains(each)).cloned().collect();
        if !barred.is_empty() {
            self.add(base.part("not-external").of_kind("forbid").with("packages", barred), &[name]);
        }
    }
}
