//! The modules of the root packages, and patterns for import-linter's module expressions.

use std::collections::{BTreeMap, HashSet};

use layerlint_graph::path;

use super::read::Item;
use crate::files::{inside, literal, module_name, subtracted};
use crate::{Fault, Source};

pub struct RootPackage {
    pub name: String,
    /// The folder that would be on `sys.path`.
    pub base: String,
    pub folder: String,
}

pub struct Modules {
    pub roots: Vec<RootPackage>,
    /// The file of each module, by its name.
    pub files: BTreeMap<String, String>,
}

impl Modules {
    pub fn find(names: &[Item], files: &[String], source: &Source) -> Result<Self, Fault> {
        let packages: HashSet<_> = files.iter().filter_map(|file| file.strip_suffix("/__init__.py")).collect();
        let mut modules = Self { roots: Vec::new(), files: BTreeMap::new() };
        for Item { text: name, place } in names {
            let base = base_of(name, files, &packages)
                .ok_or_else(|| source.fault(place, format!("no folder here holds the package `{name}`")))?;
            let folder = path::join(base, &name.replace('.', "/"));
            for file in files.iter().filter(|file| path::below(&folder, file).is_some()) {
                // Inside a regular package, a folder with no `__init__.py` is not read.
                let folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
                let mut marked =
                    folders.filter(|above| above.len() >= folder.len()).map(|above| packages.contains(above));
                let is_read = !marked.any(|is_package| is_package) || marked.all(|is_package| is_package);
                let module = path::below(base, file).and_then(module_name).filter(|_| is_read);
                modules.files.extend(module.map(|module| (module, file.clone())));
            }
            if modules.roots.iter().all(|root| root.name != *name) {
                modules.roots.push(RootPackage { name: name.clone(), base: base.to_owned(), folder });
            }
        }
        Ok(modules)
    }

    /// The modules that an expression names today.
    pub fn matching(&self, expression: &str) -> Vec<String> {
        if !expression.contains('*') {
            let is_there =
                self.files.range(expression.to_owned()..).any(|(name, _)| inside(expression, name).is_some());
            return Vec::from_iter(is_there.then(|| expression.to_owned()));
        }
        let wanted: Vec<_> = expression.split('.').collect();
        self.files.keys().filter(|name| rests(&wanted, name).iter().any(|rest| rest.is_empty())).cloned().collect()
    }

    pub fn is_package(&self, module: &str) -> bool {
        self.files.get(module).is_none_or(|file| file.ends_with("/__init__.py"))
    }

    /// Patterns for what the expression names, with all that is below. None if it is not first-party.
    pub fn paths(&self, expression: &str) -> Vec<String> {
        let wanted: Vec<_> = expression.split('.').collect();
        let mut paths = Vec::new();
        for root in &self.roots {
            if inside(expression, &root.name).is_some_and(|rest| !rest.is_empty()) {
                paths.push(literal(&root.folder));
            }
            for rest in rests(&wanted, &root.name) {
                paths.push(path::join(&literal(&root.folder), &rest.join("/").replace("**", "*/**")));
            }
        }
        paths.iter().map(|path| path.trim_end_matches('/').to_owned()).collect()
    }

    /// Patterns for the modules' files, with their descendants only if `as_packages`.
    pub fn patterns(&self, expressions: &[&str], as_packages: bool) -> Vec<String> {
        let (mut adding, mut parents) = (Vec::new(), Vec::new());
        for &expression in expressions {
            for path in self.paths(expression) {
                let parent = path.strip_suffix("/*").or(path.strip_suffix("/*/**"));
                parents.extend(parent.map(|parent| (expression, format!("{parent}/__init__.py"))));
                let (folder, name) = path::split(&path);
                adding.push(match (parent, self.files.get(expression)) {
                    (Some(parent), _) if path.ends_with("**") => parent.to_owned(),
                    _ if as_packages => path,
                    (_, Some(file)) => literal(file),
                    _ => path::join(folder, &format!("{{{name}.py,{name}/__init__.py}}")),
                });
            }
        }
        // A wildcard does not name its parent, but another expression may.
        let names = |other: &str, module: &str| {
            self.matching(other).iter().any(|named| named == module || (as_packages && inside(named, module).is_some()))
        };
        for (expression, init) in parents {
            let parents = self.matching(expression.rsplit_once('.').map_or("", |(parent, _)| parent));
            let is_named = |parent: &String| expressions.iter().any(|other| names(other, parent));
            if !parents.iter().any(is_named) {
                adding.push(subtracted(init));
            } else {
                let unnamed = parents.iter().filter(|parent| !is_named(parent) && self.is_package(parent));
                adding
                    .extend(unnamed.filter_map(|parent| self.files.get(parent)).map(|file| subtracted(literal(file))));
            }
        }
        adding.dedup();
        adding
    }

    /// Package patterns for the expressions that can name something outside the root packages.
    pub fn packages(&self, expressions: &[&str]) -> Vec<String> {
        let of = |&expression: &&str| match expression {
            "*" | "**" => vec!["*".to_owned(), "std:*".to_owned()],
            _ if expression.contains('*') || !self.paths(expression).is_empty() => Vec::new(),
            _ => vec![expression.to_owned()],
        };
        expressions.iter().flat_map(of).collect()
    }
}

/// What can be left of an expression after it has matched all of a dotted name.
fn rests<'a>(expression: &'a [&'a str], name: &str) -> Vec<&'a [&'a str]> {
    name.split('.').fold(vec![expression], |states, segment| {
        let step = |state: &'a [&'a str]| match state {
            ["**", rest @ ..] => vec![rest, state],
            [first, rest @ ..] if *first == "*" || *first == segment => vec![rest],
            _ => Vec::new(),
        };
        let mut next: Vec<_> = states.into_iter().flat_map(step).collect();
        next.dedup();
        next
    })
}

/// The shallowest folder that holds the package and is not itself one. A regular package goes first.
fn base_of<'a>(name: &str, files: &'a [String], packages: &HashSet<&str>) -> Option<&'a str> {
    let folder = format!("{}/", name.replace('.', "/"));
    let bases = files.iter().filter(|file| file.ends_with(".py")).flat_map(|file| {
        let starts = file.match_indices(&folder).filter(|&(at, _)| at == 0 || file[..at].ends_with('/'));
        starts.map(|(at, _)| (&file[..at.saturating_sub(1)], &file[..at + folder.len() - 1]))
    });
    let rank = |&(base, folder): &(&'a str, &str)| {
        (packages.contains(base), !packages.contains(folder), base.split_terminator('/').count(), base != "src", base)
    };
    bases.min_by_key(rank).map(|(base, _)| base)
}
