//! Rewrites the imports and strings that name moved files, and the relative imports of those files.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use layerlint_graph::{Edge, FileId, Graph, Target, path};
use layerlint_syntax::skeleton::Skeleton;
use layerlint_syntax::{ImportItem, Language};

use super::file::Moves;
use super::loading::NewLoads;
use super::strings::{self, ModuleString};
use crate::rewrite::{ImportEditor, NewImport, Speller, module_members, relative_specifier};
use crate::workbench::Workbench;
use crate::{Reason, Refusal};

pub struct Rewriter<'a> {
    pub bench: &'a Workbench<'a>,
    /// The graph with the files moved.
    pub layout: &'a Graph,
    pub moves: &'a Moves,
    pub editors: BTreeMap<FileId, ImportEditor<'a>>,
}

impl<'a> Rewriter<'a> {
    fn editor(&mut self, file: FileId) -> Result<&mut ImportEditor<'a>, Refusal> {
        Ok(match self.editors.entry(file) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(ImportEditor::new(self.bench.skeleton(file)?)),
        })
    }

    pub fn rewrite_imports(&mut self, file: FileId) -> Result<(), Refusal> {
        let graph = self.bench.graph;
        for edges in graph.edges(file).chunk_by(|a, b| a.import == b.import) {
            let is_moved = |path: &str| self.moves.after(path) != path;
            if !is_moved(self.bench.path(file))
                && !edges.iter().any(|edge| graph.target_path(edge).is_some_and(is_moved))
            {
                continue;
            }
            match self.bench.tree.language(file) {
                Language::Python => self.python(file, edges)?,
                Language::TypeScript => self.script(file, &edges[0])?,
            }
        }
        Ok(())
    }

    fn set_specifier(&mut self, file: FileId, edge: &Edge, specifier: &str) -> Result<(), Refusal> {
        let (bench, old) = (self.bench, self.bench.graph.specifier(file, edge));
        if specifier == old {
            return Ok(());
        }
        let editor = self.editor(file)?;
        let range = editor
            .skeleton
            .specifier_range(edge.import as usize)
            .ok_or_else(|| Refusal::new(old, Reason::CannotRewrite).at(bench.place_of(file, edge)))?;
        editor.replace(range, specifier);
        Ok(())
    }

    fn script(&mut self, file: FileId, edge: &'a Edge) -> Result<(), Refusal> {
        let (bench, graph) = (self.bench, self.bench.graph);
        let (importer, written) = (self.moves.after(bench.path(file)), graph.specifier(file, edge));
        let speller = Speller::new(bench, self.layout, file, Some(edge));
        let Some(old) = graph.target_path(edge).filter(|old| self.moves.after(old) != *old) else {
            return self.set_specifier(file, edge, &speller.respell(edge, &importer)?);
        };
        let specifier =
            self.script_specifier(&speller, file, written, old, graph.import(file, edge).form.is_plain())?;
        self.set_specifier(file, edge, &specifier)
    }

    /// For a target that moves.
    fn script_specifier(
        &self,
        speller: &Speller,
        file: FileId,
        written: &str,
        old: &str,
        is_plain: bool,
    ) -> Result<String, Refusal> {
        let (importer, target) = (self.moves.after(self.bench.path(file)), self.moves.after(old));
        let (module, query) = written.split_at(written.find('?').unwrap_or(written.len()));
        let named = path::normalize(&path::join(path::split(self.bench.path(file)).0, module));
        let tree = &self.layout.tree;
        if module.starts_with('.') && self.moves.after(&named) != named {
            return Ok(relative_specifier(path::split(&importer).0, &self.moves.after(&named)) + query);
        }
        if !is_plain || tree.source(&target).is_none() {
            // An asset behind an alias keeps what follows the moved folder.
            let (from, to) = (self.moves.from.as_str(), self.moves.to.as_str());
            let shared = path::folders_above(from).find(|folder| path::below(folder, to).is_some()).unwrap_or_default();
            let tails = path::below(shared, old).zip(path::below(shared, &target));
            let spelt = tails.and_then(|(old, new)| Some(format!("{}{new}{query}", module.strip_suffix(old)?)));
            return spelt.ok_or_else(|| Refusal::new(written, Reason::CannotRewrite).at(self.bench.place(file, 0)));
        }
        // A package's name or an alias may lead to the file wherever it is, once its manifest has followed.
        let is_by_name =
            !module.starts_with('.') && path::split(path::module_of(module)).1 != path::split(path::module_of(old)).1;
        let is_package = self.bench.package_around(old).and_then(|package| package.name) == Some(module);
        let still_leads_there =
            tree.source(&importer).and_then(|from| self.layout.would_import(from, module)) == tree.source(&target);
        if still_leads_there || is_by_name || is_package {
            return Ok(written.to_owned());
        }
        Ok(speller.spell(&importer, &target)? + query)
    }

    fn python(&mut self, file: FileId, edges: &'a [Edge]) -> Result<(), Refusal> {
        let (bench, graph) = (self.bench, self.bench.graph);
        let (importer, skeleton) = (self.moves.after(bench.path(file)), bench.skeleton(file)?);
        let has_items = skeleton.items.iter().any(|item| item.import == edges[0].import);
        for edge in edges {
            let speller = Speller::new(bench, self.layout, file, Some(edge));
            let written = graph.specifier(file, edge);
            let refusal = || Refusal::new(written, Reason::CannotRewrite).at(bench.place_of(file, edge));
            let moved = graph.target_path(edge).map(|old| (old, self.moves.after(old))).filter(|(old, new)| old != new);
            let mut renamed = None;
            let specifier = match &moved {
                None => speller.respell(edge, &importer)?,
                Some((old, new)) if edge.submodule.is_some() => {
                    let (package, name) = path::split(path::module_of(new));
                    renamed = Some(name).filter(|name| *name != path::split(path::module_of(old)).1);
                    speller.python_module(&importer, package).filter(|_| !package.is_empty()).ok_or_else(refusal)?
                }
                Some((_, new)) if written.starts_with('.') || self.layout.tree.source(new).is_none() => {
                    speller.python_module(&importer, path::module_of(new)).ok_or_else(refusal)?
                }
                Some((_, new)) => speller.spell(&importer, new)?,
            };
            if let Some((_, new)) = &moved
                && bench.is_eager(file, edge)
                && importer == bench.path(file)
            {
                NewLoads { to: new, needed: &[], importers: &[file], redirected: &[] }.require_safe(bench)?;
            }
            if specifier == written && renamed.is_none() {
                continue;
            }
            if !has_items {
                self.set_specifier(file, edge, &specifier)?;
                // `import_string("shop.db")` names the module after its package.
                if let Some(((old, _), name)) = moved.as_ref().zip(renamed) {
                    let old = path::split(path::module_of(old)).1;
                    let start = skeleton.specifier_range(edge.import as usize).ok_or_else(refusal)?.end + 1;
                    if !skeleton.text[start..].starts_with(old) {
                        return Err(refusal());
                    }
                    self.editor(file)?.replace(start..start + old.len(), name);
                }
                continue;
            }
            for index in bench.items_of(file, edge)? {
                let item = &skeleton.items[index];
                let mut import = NewImport { specifier: specifier.clone(), ..NewImport::of(skeleton, item) };
                if let Some(name) = renamed {
                    import.alias = Some(import.local().to_owned()).filter(|local| local != name);
                    import.name = Some(name.to_owned());
                }
                if item.is_dotted_module() {
                    self.dotted_import(file, index, &mut import)?;
                }
                let editor = self.editor(file)?;
                editor.remove(index);
                editor.add_beside(index, import);
            }
        }
        Ok(())
    }

    /// The uses of `import a.b` spell out the module, so they change with it.
    fn dotted_import(&mut self, file: FileId, index: usize, import: &mut NewImport) -> Result<(), Refusal> {
        let (bench, skeleton) = (self.bench, self.bench.skeleton(file)?);
        let item = &skeleton.items[index];
        let (old, root) = (skeleton.specifier(item), import.specifier.split('.').next().unwrap_or_default().to_owned());
        let is_new_name = root != skeleton.local(item);
        if !old.contains('.') && import.specifier != old
            || (is_new_name
                && !skeleton.mentions(&root).is_empty()
                && !skeleton.items.iter().any(|other| other.is_dotted_module() && skeleton.local(other) == root))
        {
            if old.contains('.') {
                return Err(Refusal::new(&root, Reason::NameTaken).at(bench.place(file, item.range.start)));
            }
            import.alias = Some(old.to_owned());
            return Ok(());
        }
        let new = import.specifier.clone();
        for (range, _) in module_members(bench, file, item)? {
            let editor = self.editor(file)?;
            if skeleton.text[range.clone()].starts_with(old) && !is_in_longer_import(skeleton, item, range.start) {
                editor.replace(range.start..range.start + old.len(), &new);
            } else if is_new_name && !skeleton.text[range].starts_with(old) {
                let root = skeleton.local(item).to_owned();
                editor.add_beside(index, NewImport { specifier: root, ..NewImport::default() });
            }
        }
        Ok(())
    }

    /// A moved module's old and new absolute names. Refuses if code reaches it as a member of its package.
    pub fn python_names(&self, file: FileId) -> Result<Option<(String, String)>, Refusal> {
        let (bench, old) = (self.bench, self.bench.path(file));
        let (folder, stem) = path::split(path::module_of(old));
        let package = bench
            .tree
            .source(&path::join(folder, "__init__.py"))
            .filter(|&init| self.moves.after(bench.path(init)) == bench.path(init));
        if let Some(package) = package
            && bench.graph.name_table(package).exports(stem).next().is_none()
            && path::module_of(&self.moves.after(old)) != path::module_of(old)
        {
            let refuse = |place| Err(Refusal::new(old, Reason::CannotRewrite).at(place));
            // Importing a submodule also binds its name in the package.
            let own = bench.skeleton(package)?;
            if let Some(&at) = bench.uses(package, stem)?.first()
                && own.items.iter().all(|item| own.local(item) != stem)
            {
                return refuse(bench.place(package, at));
            }
            let mut importers = bench.importers(package)?;
            importers
                .retain(|&(importer, edge)| edge.submodule.is_some() || bench.graph.names(importer, edge).is_empty());
            for (importer, edge) in importers {
                let skeleton = bench.skeleton(importer)?;
                let is_rewritten = skeleton.items.iter().any(|item| {
                    item.is_dotted_module()
                        && bench.edge_of(importer, item).is_some_and(|edge| edge.target == Target::File(file))
                });
                if !is_rewritten && skeleton.text.contains(&format!("{}.{stem}", path::split(folder).1)) {
                    for item in bench.items_of(importer, edge)? {
                        if let Some((range, _)) = module_members(bench, importer, &skeleton.items[item])?
                            .iter()
                            .find(|(_, member)| *member == Some(stem))
                        {
                            return refuse(bench.place(importer, range.start));
                        }
                    }
                }
            }
        }
        let new = Speller::new(bench, self.layout, file, None).absolute(&self.moves.after(old)).ok();
        Ok(strings::dotted_name(bench, file).zip(new).filter(|(old, new)| old != new))
    }

    pub fn rewrite_strings(&mut self, moved: &[FileId]) -> Result<(), Refusal> {
        let bench = self.bench;
        let mut strings = strings::among(bench, bench.files()?, moved, path::module_of(&self.moves.from))?;
        // A moved test's own `vi.mock('./a')` is relative too.
        for &file in moved.iter().filter(|&&file| bench.tree.language(file) == Language::TypeScript) {
            let skeleton = bench.skeleton(file)?;
            let is_other = |string: &ModuleString| {
                !moved.contains(&string.target)
                    && skeleton.imports.iter().all(|import| !import.range.contains(&string.range.start))
            };
            strings.extend(strings::in_script(bench, file, &skeleton.text).into_iter().filter(is_other));
        }
        for ModuleString { file, range, target, .. } in strings {
            let (old, written) = (bench.path(target), &bench.skeleton(file)?.text[range.clone()]);
            let text = match bench.tree.language(file) {
                Language::Python => Speller::new(bench, self.layout, target, None).absolute(&self.moves.after(old))?,
                Language::TypeScript if moved.contains(&target) => {
                    let speller = Speller::new(bench, self.layout, file, None).replacing(written, old);
                    self.script_specifier(&speller, file, written, old, true)?
                }
                Language::TypeScript if written.starts_with('.') => {
                    let named = path::normalize(&path::join(path::split(bench.path(file)).0, written));
                    relative_specifier(path::split(&self.moves.after(bench.path(file))).0, &named)
                }
                Language::TypeScript => continue,
            };
            if text != written {
                self.editor(file)?.replace(range, &text);
            }
        }
        Ok(())
    }
}

/// Whether the use at `at` belongs to `import a.b.c` rather than to this item's `import a.b`.
fn is_in_longer_import(skeleton: &Skeleton, item: &ImportItem, at: usize) -> bool {
    let others = skeleton.items.iter().filter(|other| other.is_dotted_module()).map(|other| skeleton.specifier(other));
    others
        .filter(|other| other.len() > skeleton.specifier(item).len())
        .any(|other| skeleton.text[at..].starts_with(other))
}
