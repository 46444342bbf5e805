//! The layers contract.

use super::contract::Contract;
use super::read::Item;
use crate::files::subtracted;
use crate::rule::Value;
use crate::{Fault, Loss};

impl Contract<'_> {
    pub fn layers(&mut self) -> Result<(), Fault> {
        let (lines, containers) = (self.required("layers")?, self.section.take("containers"));
        self.check(&containers, false)?;
        let (is_exhaustive, ignores) = (self.flag("exhaustive", false)?, self.section.take("exhaustive_ignores"));
        if is_exhaustive && containers.is_empty() {
            return Err(self.out.source.fault(&self.section.place, "`exhaustive` needs `containers`"));
        }
        let order = lines.iter().map(|line| self.level(line, &containers)).collect::<Result<Vec<_>, _>>()?;
        if order.iter().flatten().count() < 2 && !is_exhaustive {
            self.gap(Loss::Differs, &lines[0], "has only one layer, and is left out");
            return Ok(());
        }
        let ignores = ignores.iter().map(|item| subtracted(&item.text));
        let exhaustive = ["*".to_owned()].into_iter().chain(ignores).filter(|_| is_exhaustive).collect();
        let rule = self.base.of_kind("layers").with_any("within", self.units(&containers));
        self.add(rule.with("order", order).with_any("exhaustive", exhaustive));
        Ok(())
    }

    /// The layers of one line. Modules joined by `:` may import each other, so they are one layer.
    fn level(&mut self, line: &Item, containers: &[Item]) -> Result<Vec<Value>, Fault> {
        if line.text.contains('*') || (line.text.contains('|') && line.text.contains(':')) {
            return Err(self.out.source.fault(&line.place, "a layer can have no wildcard, nor both `|` and `:`"));
        }
        let mut about = self.out.source.comment(&line.place);
        let mut level = Vec::new();
        for layer in line.text.split('|') {
            let members: Vec<_> = layer.split(':').map(str::trim).map(without_brackets).collect();
            let is_optional = members.iter().any(|(_, is_optional)| *is_optional);
            let mut paths = Vec::new();
            for &(name, may_be_missing) in &members {
                let member = Item { text: name.to_owned(), place: line.place.clone() };
                if containers.is_empty() {
                    self.check(&[member], false)?;
                    paths.extend(self.modules.paths(name));
                } else {
                    self.check_spelling(name, line)?;
                    paths.push(name.replace('.', "/"));
                }
                if !may_be_missing {
                    self.require_layer(name, line, containers, is_optional);
                }
            }
            let name =
                members.iter().map(|(name, _)| name.rsplit('.').next().unwrap_or(name)).collect::<Vec<_>>().join(":");
            let mut keys = Vec::from_iter((members.len() > 1).then(|| ("name", name.into())));
            keys.push(("paths", paths.clone().into()));
            keys.extend(about.take().map(|about| ("about", about.into())));
            keys.extend(is_optional.then(|| ("optional", true.into())));
            level.push(if keys.len() == 1 && paths.len() == 1 { paths.remove(0).into() } else { Value::Table(keys) });
        }
        Ok(level)
    }

    /// Reports a missing layer where our rule would not: it need exist in only one of the containers.
    fn require_layer(&mut self, name: &str, line: &Item, containers: &[Item], is_optional: bool) {
        let homes = containers.iter().flat_map(|container| self.modules.matching(&container.text));
        let mut wanted: Vec<_> = homes.map(|home| format!("{home}.{name}")).collect();
        wanted.extend(containers.is_empty().then(|| name.to_owned()));
        let missing: Vec<_> = wanted.iter().filter(|module| self.modules.matching(module).is_empty()).collect();
        if is_optional || missing.len() < wanted.len() {
            for module in missing {
                self.gap(Loss::Unchecked, line, &format!("requires the layer `{module}`, which does not exist"));
            }
        }
    }
}

/// The name, and whether it was in the brackets that make a layer optional.
fn without_brackets(name: &str) -> (&str, bool) {
    name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map_or((name, false), |inner| (inner.trim(), true))
}
