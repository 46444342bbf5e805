//! Finds the files that share a site's need, so that they all get one plan, and a place that they may all import.

use std::sync::Arc;

use layerlint_graph::{Edge, FileId, Origin, SourceTree, path};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};
use layerlint_syntax::{ImportKind, Language};

use crate::Named;
use crate::advise::site::Site;
use crate::advise::usage::is_in_name;
use crate::advise::{Adviser, homes};
use crate::workbench::Workbench;

/// A name that a site takes, and its definition.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Wanted {
    pub home: FileId,
    pub name: String,
}

/// `None` if the site may use any name of its target, or one that the project does not define.
pub fn wanted(adviser: &Adviser, site: &Site) -> Option<Vec<Wanted>> {
    let (bench, mut found) = (adviser.bench, Vec::new());
    let skeleton = bench.skeleton(site.file).ok()?;
    let mut names: Vec<_> = site.read_names(bench)?.into_iter().rev().map(|name| (site.target(), name)).collect();
    while let Some((file, name)) = names.pop() {
        match bench.graph.definition(file?, &name).found()?.origin {
            Origin::Defined { file, name: Some(own), .. } => found.push(Wanted { home: file, name: own.to_owned() }),
            // `package.module.name`.
            Origin::Module(module) if file == site.target() => {
                for at in site.uses(bench).ok()? {
                    let end = skeleton.text.len() - skeleton.text[at..].trim_start_matches(is_in_name).len();
                    let mut members = skeleton.members(end);
                    if members.next() == Some(&name) {
                        names.push((Some(module), members.next()?.to_owned()));
                    }
                }
                names.dedup();
            }
            _ => return None,
        }
    }
    Some(found)
}

/// The imports of a definition by product files that may not have it, and by the site's own.
pub type Side = Arc<Vec<(FileId, usize)>>;

pub fn side(adviser: &Adviser, site: &Site, wanted: &Wanted) -> Side {
    let bench = adviser.bench;
    // A file in no layer has the import for reasons of its own, which only those beside it are likely to share.
    let folder = (!site.is_in_order(adviser)).then(|| path::split(site.path()).0);
    let is_bound = |file: &str| match folder {
        Some(folder) => path::split(file).0 == folder && path::below(folder, bench.path(wanted.home)).is_none(),
        None => !adviser.rules.all_may_import(&[file], bench.path(wanted.home)),
    };
    // A folder named `test` may hold code that the product imports.
    let is_test = |file: FileId| {
        let name = path::join(&site.finding().identity.root, path::split(bench.path(file)).1);
        bench.is_test_file(file)
            && (bench.is_test(&name)
                || bench.importers(file).is_ok_and(|all| all.iter().all(|&(other, _)| bench.is_test_file(other))))
    };
    let find = || {
        let mut targets = vec![wanted.home];
        targets.extend(site.target().filter(|&target| target != wanted.home));
        let users = targets.into_iter().flat_map(|target| bench.users(target, &wanted.name).unwrap_or_default());
        let bound = users.filter(|&(file, _)| !is_test(file) && is_bound(bench.path(file)));
        Arc::new(bound.filter_map(|(file, edge)| index_of(adviser, file, edge)).collect())
    };
    let mut side = if folder.is_some() { find() } else { adviser.sides.get((wanted.clone(), site.target()), find) };
    if side.iter().all(|(file, _)| *file != site.file) {
        Arc::make_mut(&mut side).extend(index_of(adviser, site.file, site.edge));
    }
    side
}

fn index_of(adviser: &Adviser, file: FileId, edge: &Edge) -> Option<(FileId, usize)> {
    Some((file, adviser.bench.graph.edges(file).iter().position(|own| own == edge)?))
}

pub fn paths<'a>(adviser: &Adviser<'a>, side: &Side) -> Vec<&'a str> {
    let mut paths: Vec<_> = side.iter().map(|&(file, _)| adviser.bench.path(file)).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// The folder for what these files share: one that the project keeps for such code, or else their lowest layer's.
pub fn shared_folder(adviser: &Adviser, site: &Site, users: &[&str], is_type: bool) -> String {
    let (bench, rules, finding) = (adviser.bench, &adviser.rules, site.finding());
    let users = [users, &site.restricted()].concat();
    let layered = users
        .iter()
        .filter_map(|&user| Some((rules.layers_from(finding, user), user)).filter(|(layers, _)| !layers.is_empty()));
    let lowest = layered.min_by_key(|(layers, _)| layers.len());
    let root = match lowest.filter(|_| site.is_in_order(adviser)) {
        Some((layers, user)) => layers[0].1.unit(user).filter(|unit| *unit != user).unwrap_or(path::split(user).0),
        None => path::split(site.path()).0,
    };
    let is_open = |folder: &String| {
        let file = file_in(adviser, site, folder, "new_module");
        bench.tree.lookup_dir(SourceTree::ROOT, folder).is_some() && rules.all_may_import(&users, &file)
    };
    let names = if is_type { &["types", "typings", "shared", "common"][..] } else { &["shared", "common"] };
    let common = homes::common_folder(&[site.path(), site.highest_target(adviser).unwrap_or_default()]);
    let near = site.is_in_order(adviser).then_some(root).into_iter().chain([common]);
    let mut kept = near.flat_map(|folder| names.iter().map(move |name| path::join(folder, name)));
    kept.find(is_open).unwrap_or_else(|| root.to_owned())
}

/// The name of a file's package, if its layer is made of nothing but such packages.
pub fn plug_in<'a>(adviser: &Adviser<'a>, site: &Site, file: FileId) -> Option<&'a str> {
    let path = adviser.bench.path(file);
    let root = adviser.rules.layers_from(site.finding(), path).first()?.1.unit(path)?;
    let (package, _) = path::below(root, path)?.split_once('/')?;
    (!homes::has_modules(adviser.bench.tree, root)).then_some(package)
}

/// A file of the site's language, named in the folder's style.
pub fn file_in(adviser: &Adviser, site: &Site, folder: &str, stem: &str) -> String {
    let (tree, language) = (adviser.bench.tree, adviser.bench.tree.language(site.file));
    let extension = match (language, site.path().rsplit('.').next()) {
        (Language::Python, _) => "py",
        (Language::TypeScript, Some("js" | "jsx" | "mjs")) => "js",
        (Language::TypeScript, _) => "ts",
    };
    path::join(folder, &format!("{}.{extension}", homes::in_style(tree, folder, language, stem)))
}

/// Those of the side that need the definition when the code runs.
pub fn running<'a>(adviser: &Adviser<'a>, site: &Site, wanted: &Wanted) -> Vec<&'a str> {
    let (graph, mut side) = (adviser.bench.graph, side(adviser, site, wanted));
    Arc::make_mut(&mut side).retain(|&(file, edge)| {
        file == site.file || graph.import(file, &graph.edges(file)[edge]).kind != ImportKind::Type
    });
    paths(adviser, &side)
}

impl Wanted {
    pub fn named(&self, bench: &Workbench) -> Named {
        Named { name: self.name.clone(), place: bench.place_of_definition(self.home, &self.name) }
    }

    /// A type and a value may share a name.
    pub fn is_type(&self, bench: &Workbench) -> bool {
        self.is(bench, StatementKind::Type) && !self.is(bench, StatementKind::Variable)
    }

    pub fn is(&self, bench: &Workbench, kind: StatementKind) -> bool {
        let has_kind = |skeleton: &Skeleton| {
            skeleton.defining(&self.name).iter().any(|&index| skeleton.statements[index].kind == kind)
        };
        bench.skeleton(self.home).is_ok_and(has_kind)
    }
}

/// The part of a side that the site's file imports, directly or not, and so may hand a value to.
pub fn downstream(adviser: &Adviser, site: &Site, side: &Side) -> Side {
    let (bench, mut files) = (adviser.bench, vec![site.file]);
    let imports = |from: FileId, to: FileId| bench.graph.edges(from).iter().any(|edge| edge.target.file() == Some(to));
    for next in 0.. {
        let Some(&file) = files.get(next) else { break };
        for &(other, _) in side.iter() {
            if !files.contains(&other) && imports(file, other) {
                files.push(other);
            }
        }
    }
    Arc::new(side.iter().copied().filter(|(file, _)| files.contains(file)).collect())
}
