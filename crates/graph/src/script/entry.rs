//! Resolves a path in one of the repository's packages to source, built or not.

use layerlint_syntax::Language;

use super::Importer;
use super::package::Package;
use super::probe::Hit;
use super::tsconfig::TsConfig;
use crate::{DirId, Target, path};

const OUTPUT_FOLDERS: [&str; 10] = ["dist", "build", "out", "output", "lib", "esm", "cjs", "es", "types", "umd"];
const ENTRY_FIELDS: [&str; 5] = ["types", "typings", "main", "module", "source"];

impl Importer<'_> {
    pub(super) fn in_package(&self, package: &Package, subpath: &str, conditions: &[&str]) -> Target {
        let tree = self.resolver.tree;
        let exported = package.exported(subpath, conditions);
        let is_closed = exported.as_ref().is_some_and(Vec::is_empty);
        let place = |target: &str| tree.place(package.dir, target);
        if is_closed && self.config.is_none_or(|config| config.obeys_exports) {
            let fault = format!("{} does not export it", path::join(tree.dir_path(package.dir), "package.json"));
            return Target::faulty(place(subpath), fault);
        }
        let (targets, is_entry) = match (exported.filter(|_| !is_closed), subpath) {
            (Some(targets), _) => (targets, true),
            (None, "") => (entry_fields(package).chain(["index"]).map(String::from).collect(), true),
            (None, _) => (vec![subpath.to_owned()], false),
        };
        let by_convention =
            || self.source_at(package.dir, &path::join("src", subpath)).filter(|_| is_entry || !subpath.is_empty());
        let hit = self.first_implementation(package, &targets).or_else(by_convention);
        hit.map_or_else(|| self.missing(package.dir, &targets[0]), Target::from)
    }

    /// The first target that leads to code; failing that, the first that leads anywhere.
    pub(super) fn first_implementation(&self, package: &Package, targets: &[String]) -> Option<Hit> {
        let mut declarations = None;
        for target in targets {
            let target = path::normalize(target);
            match self.source_of_output(package, &target).or_else(|| self.probe(package.dir, &target)) {
                Some(Hit::Source(file)) if self.resolver.tree.language(file) == Language::Declarations => {
                    declarations = declarations.or(Some(Hit::Source(file)));
                }
                Some(hit) => return Some(hit),
                None => {}
            }
        }
        declarations
    }

    /// The entry that a folder's own `package.json` names.
    pub(super) fn folder_entry(&self, dir: DirId) -> Option<Hit> {
        let package = self.resolver.packages.at(dir)?;
        entry_fields(package).map(path::normalize).find_map(|entry| {
            let (folder, name) = path::split(&entry);
            let folder = self.resolver.tree.lookup_dir(dir, folder);
            let index = || self.prober.index(self.resolver.tree.lookup_dir(dir, &entry)?);
            self.source_of_output(package, &entry).or_else(|| self.prober.file(folder?, name)).or_else(index)
        })
    }

    /// The source that a path of build output is compiled from.
    pub(super) fn source_of_output(&self, package: &Package, output: &str) -> Option<Hit> {
        let tree = self.resolver.tree;
        if output.starts_with("src/") {
            return None;
        }
        let place = tree.place(package.dir, output)?;
        for config in self.resolver.owners.all_in(&self.resolver.packages, package.dir) {
            for out_dir in config.out_dirs.iter().filter_map(|out_dir| out_dir.place(tree)) {
                let Some(rest) = path::below(&out_dir, &place).filter(|_| out_dir != tree.dir_path(package.dir)) else {
                    continue;
                };
                if let Some(hit) =
                    self.source_roots(package, &config).into_iter().find_map(|root| self.source_at(root, rest))
                {
                    return Some(hit);
                }
            }
        }
        // Bundlers keep their settings in code, but nearly always mirror `src` in a folder like `dist/esm`.
        let (first, mut rest) = output.split_once('/').unwrap_or((output, ""));
        let is_committed_source = || {
            matches!(first, "lib" | "types")
                && matches!(self.probe_file(package.dir, output), Some(Hit::Source(file)) if tree.includes(file) && tree.path(file).ends_with(".ts"))
        };
        if !OUTPUT_FOLDERS.contains(&first.trim_start_matches('_')) || is_committed_source() {
            return None;
        }
        for _ in 0..3 {
            let roots = [
                "src",
                "source",
                if first == "lib" { "src" } else { "lib" },
                if first == "dist" { "." } else { "src" },
            ];
            if let Some(hit) =
                roots.into_iter().find_map(|root| self.source_at(tree.lookup_dir(package.dir, root)?, rest))
            {
                return Some(hit);
            }
            rest = rest.split_once('/').filter(|(folder, _)| is_format_folder(folder))?.1;
        }
        None
    }

    /// Without `rootDir`, the compiler takes the folder that all inputs share.
    fn source_roots(&self, package: &Package, config: &TsConfig) -> Vec<DirId> {
        let tree = self.resolver.tree;
        let included =
            config.include.iter().map(|pattern| (pattern.dir, pattern.path.split('*').next().unwrap_or_default()));
        let declared = config.root_dir.iter().map(|root| (root.dir, root.path.as_str()));
        let roots = declared.chain(included).chain([(package.dir, "src"), (package.dir, "")]);
        roots.filter_map(|(dir, folder)| tree.lookup_dir(dir, folder)).collect()
    }

    /// The source for an output name such as `math/sum.d.mts` or `index.esm.js`.
    fn source_at(&self, root: DirId, output: &str) -> Option<Hit> {
        let (folder, name) = path::split(output);
        let dir = self.resolver.tree.lookup_dir(root, folder)?;
        let stem = Language::split(name).map_or(name, |(stem, _)| stem);
        let plain =
            stem.rsplit_once('.').filter(|(_, format)| is_format_folder(format)).map_or(stem, |(plain, _)| plain);
        let index = || self.prober.index(self.resolver.tree.lookup_dir(dir, plain)?);
        (!name.is_empty())
            .then(|| self.prober.file(dir, name).or_else(|| self.prober.any_source(dir, plain)))
            .flatten()
            .or_else(index)
    }
}

fn entry_fields(package: &Package) -> impl Iterator<Item = &str> {
    ENTRY_FIELDS.iter().filter_map(|field| package.manifest[field].as_str())
}

fn is_format_folder(name: &str) -> bool {
    OUTPUT_FOLDERS.contains(&name)
        || name.starts_with("es20")
        || ["src", "dts", "mjs", "node", "browser", "commonjs", "module", "min"].contains(&name)
}
