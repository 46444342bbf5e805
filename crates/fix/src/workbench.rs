//! A project, and the closer looks at its files that repairs need.

use std::sync::{Arc, OnceLock};

use layerlint_check::{Project, Scope};
use layerlint_graph::{DirId, Edge, FileId, Graph, LocalPackage, Origin, Slots, SourceTree, Taken, Target, path};
use layerlint_syntax::skeleton::Skeleton;
use layerlint_syntax::{Form, ImportItem, ImportKind, Language};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::memo::Memo;
use crate::{Place, Reason, Refusal};

/// How closely code is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    /// Any mention of a name counts as a use. That errs towards keeping imports, which is enough to try a repair.
    Skimmed,
    /// Statements are parsed, for a change that will be written.
    Parsed,
}

pub type Importers<'a> = Vec<(FileId, &'a Edge)>;

pub struct Workbench<'a> {
    pub project: &'a Project,
    pub graph: &'a Graph,
    pub tree: &'a SourceTree,
    precision: Precision,
    skeletons: Slots<Option<Box<Skeleton>>>,
    files: OnceLock<Vec<FileId>>,
    /// Each importer, with the index of its edge.
    importers: OnceLock<FxHashMap<FileId, Vec<(FileId, usize)>>>,
    manifests: Slots<Option<serde_json::Value>>,
    tests: Slots<bool>,
    loads: Slots<Vec<FileId>>,
    loaded_with: Memo<FileId, Arc<FxHashSet<FileId>>>,
    /// Whether calling a definition changes state, when looked at to this depth.
    pub changers: Memo<(FileId, String, usize), bool>,
}

impl<'a> Workbench<'a> {
    pub fn new(project: &'a Project, precision: Precision) -> Self {
        let (skeletons, files, importers, manifests, tests, loads, loaded_with, changers) = Default::default();
        Self {
            project,
            graph: &project.graph,
            tree: project.tree(),
            precision,
            skeletons,
            files,
            importers,
            manifests,
            tests,
            loads,
            loaded_with,
            changers,
        }
    }

    pub fn is_precise(&self) -> bool {
        self.precision == Precision::Parsed
    }

    pub fn path(&self, file: FileId) -> &'a str {
        self.tree.path(file)
    }

    pub fn skeleton(&self, file: FileId) -> Result<&Skeleton, Refusal> {
        let read = || {
            let text = self.tree.read_text(self.path(file)).ok()?;
            Skeleton::new(self.tree.file_type(file), text, self.graph.name_table(file)).map(Box::new)
        };
        let reason = if self.tree.file_type(file).has_grammar() { Reason::Unreadable } else { Reason::OnlyRead };
        self.skeletons.get_or_init(file, read).as_deref().ok_or_else(|| Refusal::new(self.path(file), reason))
    }

    pub fn place(&self, file: FileId, offset: usize) -> Place {
        let line = self.skeleton(file).map_or(1, |skeleton| skeleton.line(offset));
        Place { path: self.path(file).to_owned(), line }
    }

    pub fn place_of_definition(&self, file: FileId, name: &str) -> Place {
        let start = |skeleton: &Skeleton| Some(skeleton.statements[*skeleton.defining(name).first()?].range.start);
        self.place(file, self.skeleton(file).ok().and_then(start).unwrap_or(0))
    }

    pub fn place_of(&self, file: FileId, edge: &Edge) -> Place {
        Place { path: self.path(file).to_owned(), line: self.graph.import(file, edge).span.start.line }
    }

    /// The edge that an item gives. `from package import a, b` has one for each name that is a submodule.
    pub fn edge_of(&self, file: FileId, item: &ImportItem) -> Option<&'a Edge> {
        layerlint_check::usage::edge_of(self.graph, file, item)
    }

    /// The items that come through an edge, by index.
    pub fn items_of(&self, file: FileId, edge: &Edge) -> Result<Vec<usize>, Refusal> {
        let items = &self.skeleton(file)?.items;
        let is_own = |item: &ImportItem| {
            item.import == edge.import && self.edge_of(file, item).is_some_and(|own| own.submodule == edge.submodule)
        };
        Ok((0..items.len()).filter(|&index| is_own(&items[index])).collect())
    }

    /// The file and name of the project's definition that a top-level name stands for. `at` is a use of it.
    pub fn origin(&self, file: FileId, name: &str, at: usize) -> Option<(FileId, &'a str)> {
        let skeleton = self.skeleton(file).ok()?;
        let table = self.graph.name_table(file);
        let (target, offered) = match importing_items(skeleton, name, at).first().map(|&item| &skeleton.items[item]) {
            None => {
                let own = table
                    .bindings()
                    .find(|binding| binding.source == layerlint_syntax::names::Source::Defined(Some(name)))?;
                let layerlint_syntax::names::Source::Defined(own) = own.source else { return None };
                return Some((file, own?));
            }
            Some(item) => {
                let edge = self.edge_of(file, item).filter(|edge| edge.submodule.is_none())?;
                (
                    edge.target.file()?,
                    self.graph.names(file, edge).into_iter().find(|own| item.name.as_deref() == Some(own))?,
                )
            }
        };
        match self.graph.definition(target, offered).found()?.origin {
            Origin::Defined { file, name, .. } => Some((file, name?)),
            Origin::Module(_) | Origin::Outside { .. } => None,
        }
    }

    /// The same, where the use may be of a module's member, as in `limits.MAX`.
    pub fn origin_of_use(&self, file: FileId, name: &str, at: usize) -> Option<(FileId, &'a str)> {
        if let Some(origin) = self.origin(file, name, at) {
            return Some(origin);
        }
        let skeleton = self.skeleton(file).ok()?;
        let item = &skeleton.items[importing_items(skeleton, name, at).pop()?];
        let edge = self.edge_of(file, item).filter(|edge| edge.submodule.is_some() || item.name.is_none())?;
        let skipped = if item.is_dotted_module() { skeleton.specifier(item).matches('.').count() } else { 0 };
        self.origin(edge.target.file()?, skeleton.members(at + name.len()).nth(skipped)?, 0)
    }

    /// The offsets at which a file uses a name that it imports or defines.
    pub fn uses(&self, file: FileId, name: &str) -> Result<Vec<usize>, Refusal> {
        match self.precision {
            Precision::Skimmed => Ok(self.skeleton(file)?.mentions(name)),
            Precision::Parsed => self.parsed_uses(file, name),
        }
    }

    pub fn parsed_uses(&self, file: FileId, name: &str) -> Result<Vec<usize>, Refusal> {
        let skeleton = self.skeleton(file)?;
        let mentions = skeleton.mentions(name);
        let mut uses = Vec::new();
        for of_statement in mentions.chunk_by(|&a, &b| skeleton.statement_at(a) == skeleton.statement_at(b)) {
            let statement = skeleton.statement_at(of_statement[0]);
            // Markup, and code that the grammar misreads, cannot be looked at more closely.
            let Some((statement, outline)) = statement.and_then(|index| Some((index, skeleton.outline(index)?))) else {
                uses.extend(of_statement);
                continue;
            };
            let start = skeleton.statements[statement].range.start;
            let is_local = |index: usize| {
                let binding = &outline.bindings[index];
                !binding.is_top_level && outline.item_of(binding).is_none()
            };
            for &at in of_statement {
                let is_use = match outline.uses_in(&(at - start..at - start + 1)).first() {
                    Some(used) => !used.binding.is_some_and(is_local),
                    // `cast("Money", x)` and `__all__` name things in strings, and `del` needs its name to be there.
                    None => {
                        let is_deleted = skeleton.text[skeleton.line_start(at)..at].trim_start().starts_with("del ");
                        skeleton.language() == Language::Python
                            && (is_deleted || is_quoted_alone(&skeleton.text, at..at + name.len()))
                    }
                };
                if is_use {
                    uses.push(at);
                }
            }
        }
        Ok(uses)
    }

    /// The source files that may refer to another. A change that is written must also mend those that are excluded.
    pub fn files(&self) -> Result<&[FileId], Refusal> {
        // Selecting starts threads, so it must not run while the cell is locked.
        if self.files.get().is_none() {
            let _ = self.files.set(match self.precision {
                Precision::Skimmed => self.project.select(&Scope::Whole)?.files,
                Precision::Parsed => self.tree.walk(SourceTree::ROOT, &|_| true).files,
            });
        }
        Ok(self.files.get().map_or(&[], Vec::as_slice))
    }

    /// For a caller that is about to ask for the importers of many files.
    pub fn index_importers(&self) -> Result<(), Refusal> {
        if self.importers.get().is_some() {
            return Ok(());
        }
        self.graph.load(self.files()?);
        let mut index = FxHashMap::<_, Vec<_>>::default();
        for &file in self.files()? {
            for (place, edge) in self.graph.edges(file).iter().enumerate() {
                if let Some(target) = edge.target.file() {
                    index.entry(target).or_default().push((file, place));
                }
            }
        }
        let _ = self.importers.set(index);
        Ok(())
    }

    pub fn importers(&self, target: FileId) -> Result<Importers<'a>, Refusal> {
        if let Some(index) = self.importers.get() {
            return Ok(index
                .get(&target)
                .into_iter()
                .flatten()
                .map(|&(file, place)| (file, &self.graph.edges(file)[place]))
                .collect());
        }
        let mut importers = Vec::new();
        for file in self.graph.possible_importers(self.files()?, target) {
            let edges = self.graph.edges(file).iter().filter(|edge| edge.target == Target::File(target));
            importers.extend(edges.map(|edge| (file, edge)));
        }
        Ok(importers)
    }

    /// The imports of a file that take this name from it, or may.
    pub fn users(&self, target: FileId, name: &str) -> Result<Importers<'a>, Refusal> {
        let mut importers = self.importers(target)?;
        importers.retain(|&(file, edge)| self.may_take(file, edge, name));
        Ok(importers)
    }

    /// The names under which other files import a definition.
    pub fn offered_as(&self, home: FileId, name: &str) -> Vec<&'a str> {
        let bindings = self.graph.name_table(home).bindings();
        let own = bindings.filter(|binding| {
            binding.is_exported && binding.source == layerlint_syntax::names::Source::Defined(Some(name))
        });
        let mut offered: Vec<_> = own.map(|binding| binding.name).collect();
        offered.dedup();
        offered
    }

    pub fn may_take(&self, file: FileId, edge: &Edge, name: &str) -> bool {
        match self.graph.taken(file, edge) {
            Taken::Names(names) => names.contains(&name),
            Taken::Everything => true,
        }
    }

    /// Whether the import is only there for what loading the module does, as `import './polyfill'` is.
    pub fn is_bare(&self, file: FileId, edge: &Edge) -> bool {
        let import = self.graph.import(file, edge);
        match self.tree.language(file) {
            Language::Python => false,
            Language::TypeScript => {
                import.kind == ImportKind::Static
                    && import.form == Form::Import
                    && self.graph.names(file, edge).is_empty()
            }
        }
    }

    /// Whether the import runs when its file loads.
    pub fn is_eager(&self, file: FileId, edge: &Edge) -> bool {
        let import = self.graph.import(file, edge);
        import.kind == ImportKind::Static && import.scope != layerlint_syntax::Scope::Function
    }

    /// The `__init__.py` files that run before `target` when a file at `importer` imports it.
    pub fn packages_entered(&self, importer: &str, target: &str) -> Vec<FileId> {
        match Language::of(target) {
            Some(Language::Python) => {
                let entered = path::folders_above(target).take_while(|folder| path::below(folder, importer).is_none());
                entered.filter_map(|folder| self.tree.source(&path::join(folder, "__init__.py"))).collect()
            }
            Some(Language::TypeScript) | None => Vec::new(),
        }
    }

    /// The files that an import loads when its own file loads.
    pub fn loaded_by(&self, file: FileId, edge: &Edge) -> Vec<FileId> {
        let Some(target) = edge.target.file().filter(|_| self.is_eager(file, edge)) else { return Vec::new() };
        let mut loaded = self.packages_entered(self.path(file), self.path(target));
        loaded.push(target);
        loaded
    }

    /// The files that loading this one loads directly.
    pub fn loads(&self, file: FileId) -> &[FileId] {
        self.loads.get_or_init(file, || {
            let mut loaded: Vec<_> =
                self.graph.edges(file).iter().flat_map(|edge| self.loaded_by(file, edge)).collect();
            loaded.sort_unstable();
            loaded.dedup();
            loaded
        })
    }

    /// All that loading a file loads. That includes the file itself only if it is in a cycle.
    pub fn loaded_with(&self, file: FileId) -> Arc<FxHashSet<FileId>> {
        self.loaded_with.get(file, || {
            let (mut loaded, mut frontier) = (FxHashSet::default(), vec![file]);
            while !frontier.is_empty() {
                self.graph.load(&frontier);
                for file in std::mem::take(&mut frontier) {
                    frontier.extend(self.loads(file).iter().filter(|&&next| loaded.insert(next)));
                }
            }
            loaded.into()
        })
    }

    pub fn is_test_file(&self, file: FileId) -> bool {
        *self.tests.get_or_init(file, || self.is_test(self.path(file)))
    }

    pub fn is_test(&self, path: &str) -> bool {
        let dir = path::folders_above(path).find_map(|folder| self.tree.lookup_dir(SourceTree::ROOT, folder));
        let configs = self.project.configs().around(self.tree, dir.unwrap_or(SourceTree::ROOT));
        configs.is_ok_and(|configs| configs.iter().any(|config| config.tests.covers(path)))
    }

    /// The nearest `package.json` above a path. The check reports one that cannot be read.
    pub fn manifest_around(&self, path: &str) -> Option<&serde_json::Value> {
        let mut dirs = path::folders_above(path).filter_map(|folder| self.tree.lookup_dir(SourceTree::ROOT, folder));
        self.manifest_in(dirs.find(|&dir| self.tree.has(dir, "package.json"))?)
    }

    pub fn manifest_in(&self, dir: DirId) -> Option<&serde_json::Value> {
        let read = || {
            serde_json::from_str(&self.tree.read_text(&path::join(self.tree.dir_path(dir), "package.json")).ok()?).ok()
        };
        self.manifests.get_or_init(dir, read).as_ref()
    }

    /// The nearest package around a path that has a name, and so is imported by it.
    pub fn package_around(&self, path: &str) -> Option<LocalPackage<'a>> {
        let language = Language::of(path)?;
        let dirs = path::folders_above(path).filter_map(|folder| self.tree.lookup_dir(SourceTree::ROOT, folder));
        dirs.filter_map(|dir| self.graph.package_at(dir, language)).find(|package| package.name.is_some())
    }
}

/// The items that bind a name at the top of a file. `at` is a use of it.
pub fn importing_items(skeleton: &Skeleton, name: &str, at: usize) -> Vec<usize> {
    let binds = |&index: &usize| {
        let item = &skeleton.items[index];
        let import = &skeleton.facts.imports[item.import as usize];
        skeleton.local(item) == name && import.scope == layerlint_syntax::Scope::Module && import.form != Form::Reexport
    };
    let items: Vec<usize> = (0..skeleton.items.len()).filter(binds).collect();
    // Of `import a.b` and `import a.c`, `a.b.x` needs only the first.
    let is_spelt = |&index: &usize| {
        let item = &skeleton.items[index];
        !item.is_dotted_module() || skeleton.text[at..].starts_with(skeleton.specifier(item))
    };
    let spelt: Vec<usize> = items.iter().copied().filter(is_spelt).collect();
    if spelt.is_empty() { items } else { spelt }
}

/// Whether a file defines or imports a name at its top. `at` is a use of it.
pub fn is_top_level(skeleton: &Skeleton, name: &str, at: usize) -> bool {
    !skeleton.defining(name).is_empty() || !importing_items(skeleton, name, at).is_empty()
}

fn is_quoted_alone(text: &str, word: std::ops::Range<usize>) -> bool {
    text[..word.start].ends_with(['"', '\'', '[']) && text[word.end..].starts_with(['"', '\'', '[', ']'])
}
