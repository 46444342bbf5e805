//! Each file's facts and edges, worked out on first use.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use layerlint_syntax::outline::Outline;
use layerlint_syntax::{FileFacts, Import, Language, Scope, Span};
use rayon::prelude::*;

use crate::{Cache, Edge, FileId, HintSource, Slots, SourceTree, Target, python, script};

/// Below this many files, starting threads or opening the cache costs more than it saves.
const FEW_FILES: usize = 48;

pub struct Graph<'a> {
    pub tree: &'a SourceTree,
    may_cache: bool,
    cache: OnceLock<Option<Cache>>,
    facts: Slots<FileFacts>,
    edges: Slots<Box<[Edge]>>,
    functions: Slots<Vec<Span>>,
    outlines: Slots<Option<Box<Outline>>>,
    python: python::Resolver<'a>,
    script: script::Resolver<'a>,
    progress: Option<&'a AtomicUsize>,
}

impl<'a> Graph<'a> {
    pub fn new(tree: &'a SourceTree, hints: &'a dyn HintSource) -> Self {
        let (cache, facts, edges, functions, outlines) = Default::default();
        let (python, script) = (python::Resolver::new(tree, hints), script::Resolver::new(tree, hints));
        Self { tree, may_cache: false, cache, facts, edges, functions, outlines, python, script, progress: None }
    }

    /// Lets the graph use the facts cache once it has many files to read.
    pub fn with_cache(self, may_cache: bool) -> Self {
        Self { may_cache, ..self }
    }

    pub fn may_cache(&self) -> bool {
        self.may_cache
    }

    /// Counts the files read in `counter`.
    pub fn with_progress(self, counter: &'a AtomicUsize) -> Self {
        Self { progress: Some(counter), ..self }
    }

    /// Opens the cache while `work` runs.
    pub fn while_opening_cache<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        rayon::join(work, || self.open_cache()).0
    }

    /// Starts using the cache, if that is allowed.
    pub fn open_cache(&self) {
        self.cache.get_or_init(|| self.may_cache.then(|| Cache::open(self.tree.root_path())).flatten());
    }

    pub fn save_cache(&self, drop_unused: bool) {
        if let Some(Some(cache)) = self.cache.get() {
            cache.save(drop_unused);
        }
    }

    /// Reads and resolves these files, in parallel if there are many.
    pub fn load(&self, files: &[FileId]) {
        let missing: Vec<FileId> = files.iter().copied().filter(|&file| self.edges.get(file).is_none()).collect();
        if missing.len() > FEW_FILES {
            self.open_cache();
            missing.par_iter().with_max_len(16).for_each(|&file| _ = self.edges(file));
        }
    }

    pub fn facts(&self, file: FileId) -> &FileFacts {
        self.facts.get_or_init(file, || {
            self.progress.inspect(|counter| _ = counter.fetch_add(1, Ordering::Relaxed));
            let extract =
                || self.tree.with_source(file, |bytes| layerlint_syntax::extract(self.tree.language(file), bytes));
            let facts = match self
                .cache
                .get()
                .and_then(Option::as_ref)
                .and_then(|cache| Some((cache, self.tree.metadata(file)?)))
            {
                Some((cache, metadata)) => cache.get_or_extract(self.tree.path(file), &metadata, extract),
                None => extract(),
            };
            facts.unwrap_or_else(|error| FileFacts::unreadable(error.to_string()))
        })
    }

    /// In source order, without imports of the file itself.
    pub fn edges(&self, file: FileId) -> &[Edge] {
        self.edges.get_or_init(file, || {
            let mut edges = self.resolve(file, self.facts(file));
            edges.retain(|edge| edge.target != Target::File(file));
            edges.into()
        })
    }

    fn resolve(&self, file: FileId, facts: &FileFacts) -> Vec<Edge> {
        match self.tree.language(file) {
            _ if facts.imports.is_empty() => Vec::new(),
            Language::Python => self.python.edges(file, facts),
            _ => self.script.edges(file, facts),
        }
    }

    /// The source file that a specifier would lead to if this file imported it.
    pub fn would_import(&self, file: FileId, specifier: &str) -> Option<FileId> {
        let facts = match self.tree.language(file) {
            Language::Python => {
                layerlint_syntax::extract(Language::Python, format!("from {specifier} import *").as_bytes())
            }
            _ => layerlint_syntax::extract(Language::TypeScript, format!("import {specifier:?}").as_bytes()),
        };
        self.resolve(file, &facts).first()?.target.file()
    }

    /// Those of the files that may import the target, with their edges ready.
    pub fn possible_importers(&self, files: &[FileId], target: FileId) -> Vec<FileId> {
        let is_python = |file| self.tree.language(file) == Language::Python;
        let (folder, name) = crate::path::split(self.tree.path(target));
        let stem = Language::split(name).map_or(name, |(stem, _)| stem);
        // Python must spell a module's name. A script can reach one through an alias of any name.
        let may_import = |&&file: &&FileId| match (is_python(target), stem) {
            _ if is_python(file) != is_python(target) => false,
            (true, "__init__") => {
                self.tree.path(file).starts_with(folder) || self.facts(file).mentions(crate::path::split(folder).1)
            }
            (true, _) => self.facts(file).mentions(stem),
            (false, _) => true,
        };
        if files.len() > FEW_FILES {
            self.open_cache();
        }
        files.par_iter().filter(may_import).inspect(|&&file| _ = self.edges(file)).copied().collect()
    }

    pub fn import(&self, file: FileId, edge: &Edge) -> &Import {
        &self.facts(file).imports[edge.import as usize]
    }

    pub fn specifier(&self, file: FileId, edge: &Edge) -> &str {
        self.facts(file).specifier(self.import(file, edge))
    }

    /// The imported names that come through this edge.
    pub fn names(&self, file: FileId, edge: &Edge) -> Vec<&str> {
        let edges = self.edges(file);
        let siblings = &edges[edges.partition_point(|other| other.import < edge.import)..];
        let siblings = siblings.iter().take_while(|other| other.import == edge.import);
        let is_own = |index: u32| match edge.submodule {
            Some(own) => own == index,
            None => siblings.clone().all(|other| other.submodule != Some(index)),
        };
        let names = (0..).zip(self.facts(file).names(self.import(file, edge)));
        names.filter(|&(index, _)| is_own(index)).map(|(_, name)| name).collect()
    }

    /// The path that rules judge an edge by.
    pub fn target_path<'e>(&'e self, edge: &'e Edge) -> Option<&'e str> {
        match &edge.target {
            Target::File(file) => Some(self.tree.path(*file)),
            Target::Place(place) => place.path.as_deref(),
            _ => None,
        }
    }

    /// Parses the whole file, unless it is so large that it must be generated.
    pub fn outline(&self, file: FileId) -> Option<&Outline> {
        const MOST_BYTES: usize = 1 << 20;
        let text = || self.tree.read_text(self.tree.path(file)).ok().filter(|text| text.len() <= MOST_BYTES);
        let read = || Outline::new(self.tree.language(file), text()?).map(Box::new);
        self.outlines.get_or_init(file, read).as_deref()
    }

    pub fn is_in_function(&self, file: FileId, import: &Import) -> bool {
        if import.scope != Scope::Unknown {
            return import.scope == Scope::Function;
        }
        let find = |bytes: &[u8]| layerlint_syntax::function_spans(self.tree.language(file), bytes);
        let functions = self.functions.get_or_init(file, || self.tree.with_source(file, find).unwrap_or_default());
        let before = functions.partition_point(|function| function.start <= import.span.start);
        functions[..before].last().is_some_and(|function| import.span.start < function.end)
    }
}
