//! Decides whether importing a name from another file certainly leaves the program as it is.

use std::sync::Arc;

use layerlint_graph::{Definition, FileId, Origin, Slots, path};
use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};
use layerlint_syntax::{ImportKind, Language};
use rayon::prelude::*;

use super::site::Site;
use crate::decorators;
use crate::effects::registers;
use crate::memo::Memo;
use crate::moves::{ModuleString, guards, strings_among, twins};
use crate::workbench::Workbench;

/// A file that loads more files with effects than this is not compared with another route.
const MAX_EFFECTS: usize = 3;

/// What is wrong with a route.
#[derive(Clone, Copy)]
pub enum Doubt {
    /// It would give something else, so it is not advised.
    Changes(&'static str),
    /// It is probably right, and is advised. `--fix` leaves it to the reader.
    May(&'static str),
}

#[derive(Default)]
pub struct Certainty {
    has_effects: Slots<bool>,
    is_guarded: Slots<bool>,
    effects_behind: Memo<FileId, Vec<FileId>>,
    /// The files that may replace a module for a test, and the strings in them that name each target.
    mockers: Memo<(), Arc<Vec<FileId>>>,
    mocks: Memo<FileId, Option<Arc<Vec<ModuleString>>>>,
}

impl Certainty {
    /// `old` and `new` are the ways to one definition from the site's target, and from `source`.
    pub fn doubt(
        &self,
        bench: &Workbench,
        site: &Site,
        (old, new): (&Definition, &Definition),
        source: FileId,
        specifier: &str,
    ) -> Option<Doubt> {
        let graph = bench.graph;
        let passes = |definition: &Definition, file| definition.hops.iter().any(|hop| hop.file == file);
        let differing = old
            .hops
            .iter()
            .filter(|hop| !passes(new, hop.file))
            .chain(new.hops.iter().filter(|hop| !passes(old, hop.file)));
        let is_type = graph.import(site.file, site.edge).kind == ImportKind::Type;
        for hop in differing {
            if graph.specifier(hop.file, hop.edge).contains(['?', '!']) {
                return Some(Doubt::Changes("a query or loader on the way changes what is imported"));
            }
            if !is_type && *self.is_guarded.get_or_init(hop.file, || !guards(bench, hop.file).is_empty()) {
                return Some(Doubt::Changes("a directive on the way decides where the code runs"));
            }
        }
        let is_variant = |twin: &String| path::without_extension(twin) != path::without_extension(bench.path(source));
        let has_variants = |file| twins(bench.tree, bench.path(file)).iter().any(is_variant);
        let has_several_targets = graph.edges(site.file).iter().any(|other| {
            other.import == site.edge.import && other.submodule == site.edge.submodule && other != site.edge
        });
        if has_several_targets || has_variants(source) {
            return Some(Doubt::Changes("another platform loads another file"));
        }
        let (own, other) = (bench.package_around(site.path()), bench.package_around(bench.path(source)));
        if let (Some(own), Some(other)) = (own, other)
            && own != other
            && specifier.starts_with(other.name.unwrap_or_default())
            && graph.declares(&own, specifier).is_none()
        {
            return Some(Doubt::May("the file's package does not declare that one"));
        }
        if !old.is_settled || !new.is_settled {
            return Some(Doubt::May("a file on the way binds the name more than once, or under a condition"));
        }
        if is_type {
            return None;
        }
        if has_conditions(bench, site) {
            return Some(Doubt::May("`imports` in package.json gives the specifier another file under some condition"));
        }
        if is_snapshot(bench, old) {
            return Some(Doubt::May("a default export on the way keeps the first value of a variable"));
        }
        let (Some(target), kept) = (site.target(), bench.loaded_with(source)) else {
            return Some(Doubt::May("the import leads to no file"));
        };
        let entered = bench.packages_entered(site.path(), bench.path(source));
        let enters_cycle = |&file: &FileId| bench.loaded_with(file).contains(&site.file);
        if kept.contains(&source) || kept.contains(&site.file) || entered.iter().any(enters_cycle) {
            return Some(Doubt::May("the import would enter a cycle at another place"));
        }
        if self.differ_in_effects(bench, site, target, source) {
            return Some(Doubt::May("only one of the two routes loads a file that does something as it loads"));
        }
        // That takes a search of all files, which is worth making only before a change is written.
        if bench.is_precise() && self.may_be_mocked(bench, site, target) {
            return Some(Doubt::May("a test replaces the module that would be bypassed"));
        }
        None
    }

    fn may_be_mocked(&self, bench: &Workbench, site: &Site, target: FileId) -> bool {
        // Python has bound the name before any patch, unless the import is in a function.
        if bench.tree.language(target) == Language::Python && bench.is_eager(site.file, site.edge) {
            return false;
        }
        let Ok(files) = bench.files() else { return true };
        let may_mock = |&file: &FileId| {
            let has = |bytes: &[u8]| {
                ["ock(", "patch"].iter().any(|word| memchr::memmem::find(bytes, word.as_bytes()).is_some())
            };
            bench.tree.with_source(file, has).unwrap_or(true)
        };
        let mockers = self.mockers.get((), || Arc::new(files.par_iter().copied().filter(may_mock).collect()));
        let place = path::module_of(bench.path(target));
        let mocks = self.mocks.get(target, || strings_among(bench, &mockers, &[target], place).ok().map(Arc::new));
        let names = bench.graph.names(site.file, site.edge);
        mocks.is_none_or(|mocks| {
            mocks.iter().any(|mock| mock.member.as_deref().is_none_or(|member| names.contains(&member)))
        })
    }

    fn differ_in_effects(&self, bench: &Workbench, site: &Site, old: FileId, new: FileId) -> bool {
        let starts = |file: FileId| [vec![file], bench.packages_entered(site.path(), bench.path(file))].concat();
        let (old, new) = (starts(old), starts(new));
        let is_loaded = |starts: &[FileId], file: FileId| {
            starts.iter().any(|&start| start == file || bench.loaded_with(start).contains(&file))
        };
        let loses_effects = |from: &[FileId], to: &[FileId]| {
            let mut dropped = from.iter().filter(|&&start| !is_loaded(to, start));
            !is_free_of_effects(bench, from[0])
                && dropped.any(|&start| {
                    let effects = self.effects_behind(bench, start);
                    effects.len() > MAX_EFFECTS || effects.into_iter().any(|file| !is_loaded(to, file))
                })
        };
        loses_effects(&old, &new) || loses_effects(&new, &old)
    }

    /// The files with effects among those that `start` loads. The search ends at one more than `MAX_EFFECTS`.
    fn effects_behind(&self, bench: &Workbench, start: FileId) -> Vec<FileId> {
        self.effects_behind.get(start, || {
            let (mut pending, mut seen, mut found) = (vec![start], rustc_hash::FxHashSet::default(), Vec::new());
            while let Some(file) = pending.pop().filter(|_| found.len() <= MAX_EFFECTS) {
                if seen.insert(file) {
                    found.extend(self.has_effects(bench, file).then_some(file));
                    pending.extend(bench.loads(file));
                }
            }
            found
        })
    }

    /// Whether loading the file does more than define things.
    fn has_effects(&self, bench: &Workbench, file: FileId) -> bool {
        *self.has_effects.get_or_init(file, || {
            let Ok(skeleton) = bench.skeleton(file) else { return true };
            // `Button.displayName = …` and `__all__.append(…)` change only what is the file's own.
            let is_foreign =
                |action: &String| action.split_once('.').is_none_or(|(owner, _)| skeleton.defining(owner).is_empty());
            let acts = |statement: &Statement| {
                statement.actions.iter().any(is_foreign) || decorators::registering(bench, file, statement).is_some()
            };
            skeleton.statements.iter().any(acts)
                || (0..skeleton.statements.len()).any(|index| registers(bench, file, index))
                || bench.graph.edges(file).iter().any(|edge| bench.is_bare(file, edge))
        })
    }
}

/// Whether the site's `#name` may lead elsewhere, as under `development`.
fn has_conditions(bench: &Workbench, site: &Site) -> bool {
    let specifier = bench.graph.specifier(site.file, site.edge);
    let imports = bench.manifest_around(site.path()).and_then(|manifest| manifest["imports"].as_object());
    imports.into_iter().flatten().any(|(key, value)| {
        let fits = key.split_once('*').map_or(key == specifier, |(start, _)| specifier.starts_with(start));
        let is_setting = |condition: &String| !matches!(&**condition, "types" | "import" | "require" | "default");
        fits && value.as_object().is_some_and(|conditions| conditions.keys().any(is_setting))
    })
}

/// `export default count` hands out the value that a `let` had then, where an import follows each change.
fn is_snapshot(bench: &Workbench, definition: &Definition) -> bool {
    let Origin::Defined { file, at, .. } = definition.origin else { return false };
    let is_variable = |skeleton: &Skeleton| {
        skeleton
            .statement_at(at as usize)
            .is_some_and(|index| skeleton.statements[index].kind == StatementKind::Mutable)
    };
    definition.hops.iter().any(|hop| hop.name == "default") && bench.skeleton(file).map_or(true, is_variable)
}

/// Whether the file's package says that it is, which bundlers rely on too.
fn is_free_of_effects(bench: &Workbench, file: FileId) -> bool {
    match bench.tree.language(file) {
        Language::Python => false,
        Language::TypeScript => {
            bench.manifest_around(bench.path(file)).is_some_and(|manifest| manifest["sideEffects"] == false)
        }
    }
}
