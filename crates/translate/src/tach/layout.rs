//! Which of tach's modules each file belongs to, and patterns for sets of modules.

use std::collections::{BTreeMap, BTreeSet};

use globset::{GlobBuilder, GlobMatcher};
use ignore::gitignore::GitignoreBuilder;
use layerlint_graph::{SourceTree, path};

use super::read::{Module, Project, ROOT_MODULE};
use crate::files::{self, inside, literal, module_name, outermost, subtracted};
use crate::{Fault, Loss, Source, Translation};

const DEFAULT_EXCLUDE: [&str; 5] = ["**/tests", "**/docs", "**/*__pycache__", "**/*egg-info", "**/venv"];

pub struct File {
    pub path: String,
    /// Its dotted name.
    pub name: String,
    /// The nearest module around it.
    pub owner: String,
}

pub struct Layout {
    pub roots: Vec<String>,
    pub files: Vec<File>,
    /// The Python files that tach leaves out. It does not judge imports of them.
    excluded: Vec<String>,
    /// Without the root module, if that is ignored.
    pub modules: BTreeMap<String, Module>,
}

impl Layout {
    /// Also adds the domains' modules and interfaces to the project.
    pub fn new(tree: &SourceTree, all: &[String], project: &mut Project, out: &mut Translation) -> Result<Self, Fault> {
        let mut exclude = GitignoreBuilder::new("");
        let refuse = |error: ignore::Error| out.source.fault(&out.source.find("exclude"), error.to_string());
        for pattern in project.exclude.clone().unwrap_or_else(|| DEFAULT_EXCLUDE.map(String::from).into()) {
            exclude.add_line(None, &pattern).map_err(refuse)?;
        }
        let exclude = exclude.build().map_err(refuse)?;
        let is_hidden = |file: &str| file.starts_with('.') || file.contains("/.");
        let (excluded, read): (Vec<_>, Vec<_>) = all
            .iter()
            .filter(|file| !is_hidden(file))
            .partition(|file| exclude.matched_path_or_any_parents(file, false).is_ignore());
        let excluded = excluded.into_iter().filter(|file| file.ends_with(".py")).cloned().collect();

        let mut layout = Self { roots: Vec::new(), files: Vec::new(), excluded, modules: BTreeMap::new() };
        let folders: BTreeSet<_> = read.iter().flat_map(|file| path::folders_above(file)).chain([""]).collect();
        for root in project.source_roots.clone().unwrap_or_else(|| vec![".".to_owned()]) {
            let matcher = glob(&path::normalize(&root), &out.source)?;
            let found: Vec<_> =
                folders.iter().filter(|folder| matcher.is_match(folder)).map(|&folder| folder.to_owned()).collect();
            if found.is_empty() {
                out.gap(Loss::Unchecked, &out.source.find(&root), format!("the source root `{root}` holds no file"));
            }
            layout.roots.extend(found);
        }
        for file in read {
            let Some(rest) =
                layout.roots.iter().filter_map(|root| path::below(root, file)).min_by_key(|rest| rest.len())
            else {
                continue;
            };
            if let Some(package) = rest.strip_suffix("/tach.domain.toml") {
                project.add_domain(&Source::read(tree, file)?, &package.replace('/', "."))?;
            }
            // A stub stands for an extension module, which can be imported.
            let name = module_name(rest.strip_suffix('i').unwrap_or(rest));
            layout.files.extend(name.map(|name| File { path: file.clone(), name, owner: String::new() }));
        }
        layout.add_modules(project, out)?;
        Ok(layout)
    }

    fn add_modules(&mut self, project: &Project, out: &mut Translation) -> Result<(), Fault> {
        let names: BTreeSet<_> = self.files.iter().flat_map(|file| with_parents(&file.name)).collect();
        for module in &project.modules {
            let (path, place) = (&module.path, out.source.find(&module.path));
            let matcher = module_glob(path, &out.source)?;
            let found: Vec<_> = names
                .iter()
                .copied()
                .filter(|name| matcher(name))
                .chain((path == ROOT_MODULE).then_some(ROOT_MODULE))
                .collect();
            if found.is_empty() {
                out.gap(Loss::Unchecked, &place, format!("the module `{path}` has no file"));
            } else if found != [path] {
                out.gap(Loss::Listed, &place, format!("`{path}` is written out module by module"));
            }
            self.modules.extend(found.into_iter().map(|name| (name.to_owned(), module.clone())));
        }
        if project.root_module.as_deref().is_none_or(|treatment| treatment == "ignore") {
            self.modules.remove(ROOT_MODULE);
        } else {
            let isolated = || Module { depends_on: Some(Vec::new()), ..Module::default() };
            self.modules.entry(ROOT_MODULE.to_owned()).or_insert_with(isolated);
        }
        for file in &mut self.files {
            file.owner = with_parents(&file.name)
                .find(|name| self.modules.contains_key(*name))
                .unwrap_or(ROOT_MODULE)
                .to_owned();
        }
        Ok(())
    }

    pub fn names_where(&self, is_wanted: impl Fn(&str, &Module) -> bool) -> Vec<&str> {
        self.modules.iter().filter(|(name, module)| is_wanted(name, module)).map(|(name, _)| name.as_str()).collect()
    }

    pub fn files_of<'a>(&'a self, module: &'a str) -> impl Iterator<Item = &'a File> {
        self.files.iter().filter(move |file| file.owner == module)
    }

    /// The folder or the file, without its extension, of a module in each source root that has it.
    fn homes(&self, module: &str) -> BTreeSet<String> {
        let home = |file: &File| match inside(module, &file.name) {
            Some(_) => {
                let folder = module.replace('.', "/");
                let mut homes = self.roots.iter().map(|root| path::join(root, &folder));
                homes.find(|home| file.path.strip_prefix(home).is_some_and(|rest| rest.starts_with(['/', '.'])))
            }
            None => self.roots.iter().find(|root| path::below(root, &file.path).is_some()).cloned(),
        };
        self.files_of(module).filter_map(home).collect()
    }

    /// Patterns for the files of these modules, and not those of other modules inside them.
    pub fn patterns(&self, modules: &[&str]) -> Vec<String> {
        let all: BTreeSet<_> = modules.iter().flat_map(|module| self.homes(module)).collect();
        let is_inner = |home: &&String| all.iter().any(|outer| outer != *home && path::below(outer, home).is_some());
        let homes: Vec<_> = all.iter().filter(|home| !is_inner(home)).collect();
        let is_covered = |file: &&File| {
            homes.iter().any(|home| {
                home.is_empty() || file.path.strip_prefix(*home).is_some_and(|rest| rest.starts_with(['/', '.']))
            })
        };
        let (unwanted, others): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|file| is_covered(file) && !modules.contains(&file.owner.as_str()));
        let holes =
            outermost(unwanted.iter().map(|file| file.path.as_str()), others.iter().map(|file| file.path.as_str()));
        homes.iter().map(|home| literal(home)).chain(holes.iter().map(subtracted)).collect()
    }

    /// The same, for the side that is imported.
    pub fn targets(&self, modules: &[&str]) -> Vec<String> {
        let mut patterns = self.patterns(modules);
        let is_covered = |file: &&str| patterns.iter().any(|home| home == "." || path::below(home, file).is_some());
        let excluded = self.excluded.iter().map(String::as_str).filter(is_covered);
        let holes = outermost(excluded, self.files.iter().map(|file| file.path.as_str()));
        patterns.extend(holes.iter().map(subtracted));
        patterns
    }

    pub fn exclude(&self, all: &[String]) -> Vec<String> {
        let is_checked = |file: &&File| self.modules.get(&file.owner).is_some_and(|module| !module.unchecked);
        let checked: BTreeSet<_> = self.files.iter().filter(is_checked).map(|file| file.path.as_str()).collect();
        files::all_but_modules(all, |file| checked.contains(file))
    }
}

/// Whether `inner` is another module that lies in `outer`.
pub fn holds(outer: &str, inner: &str) -> bool {
    outer != inner && (outer == ROOT_MODULE || inside(outer, inner).is_some())
}

/// The name, and then those of the packages around it.
fn with_parents(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| name.rsplit_once('.').map(|(parent, _)| parent))
}

/// A test of dotted names. `a.**` also names `a`.
pub fn module_glob(pattern: &str, source: &Source) -> Result<impl Fn(&str) -> bool + use<>, Fault> {
    let slashed = pattern.replace('.', "/");
    let matcher =
        glob(&slashed.strip_suffix("/**").map_or(slashed.clone(), |parent| format!("{parent}{{,/**}}")), source)?;
    Ok(move |name: &str| matcher.is_match(name.replace('.', "/")))
}

pub fn glob(pattern: &str, source: &Source) -> Result<GlobMatcher, Fault> {
    let built = GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build();
    built.map(|glob| glob.compile_matcher()).map_err(|error| source.fault(&source.find(pattern), error.to_string()))
}
