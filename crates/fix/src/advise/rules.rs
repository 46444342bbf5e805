//! The questions that remedies ask of the rules. The answers are quick guesses that spare hopeless trials.

use std::sync::Arc;

use layerlint_check::{BoundRule, Finding, Instance, Project, ProposedImport};
use layerlint_config::{Config, Error, Kind, Matcher, Skip};
use layerlint_graph::{FileId, SourceTree, path};

/// The configs that have a say about any file of these findings.
pub fn configs_around(project: &Project, findings: &[&Finding]) -> Result<Vec<Arc<Config>>, Error> {
    let tree = project.tree();
    let paths = findings.iter().flat_map(|finding| finding.chain.iter().map(|hop| &hop.path).chain(&finding.target));
    let folders: rustc_hash::FxHashSet<_> = paths.map(|file| path::split(file).0).collect();
    let mut configs = Vec::new();
    for dir in folders.into_iter().filter_map(|folder| tree.lookup_dir(SourceTree::ROOT, folder)) {
        configs.extend_from_slice(project.configs().around(tree, dir)?);
    }
    configs.sort_by(|a, b| a.path.cmp(&b.path));
    configs.dedup_by(|a, b| a.path == b.path);
    Ok(configs)
}

pub struct Rules<'a> {
    judges: &'a [BoundRule<'a>],
}

impl<'a> Rules<'a> {
    pub fn new(judges: &'a [BoundRule<'a>]) -> Self {
        Self { judges }
    }

    /// Whether every rule would let a file at this path make the import.
    pub fn permits(&self, importer: &str, import: ProposedImport) -> bool {
        self.denials(importer, import).next().is_none()
    }

    /// Whether no rule but an order of layers keeps the files from the target. Any other may guard what is in it.
    pub fn only_order_forbids(&self, importers: &[impl AsRef<str>], target: &str) -> bool {
        let mut denials =
            importers.iter().flat_map(|importer| self.denials(importer.as_ref(), ProposedImport::path(target)));
        denials.all(|instance| instance.rule.kind == Kind::Layers)
    }

    fn denials<'s>(&'s self, importer: &'s str, import: ProposedImport<'s>) -> impl Iterator<Item = &'s Instance<'s>> {
        let denies = move |(instance, judge): &&BoundRule| {
            !instance.skips_file(importer)
                && path::below(&instance.config.root, importer).is_some()
                && !judge.permits(instance, importer, import)
        };
        self.judges.iter().filter(denies).map(|(instance, _)| *instance)
    }

    pub fn all_may_import(&self, importers: &[&str], target: &str) -> bool {
        importers.iter().all(|&importer| importer == target || self.permits(importer, ProposedImport::path(target)))
    }

    /// The rule that a finding breaks, in the folder where it does.
    fn broken_by(&self, finding: &Finding) -> Option<&'a BoundRule<'a>> {
        let is_named = |(instance, _): &&BoundRule| {
            instance.rule.name == finding.rule && instance.config.root == finding.identity.root
        };
        let mut of_rule = self.judges.iter().filter(is_named);
        let holds_it = |(instance, _): &&BoundRule| path::below(&instance.folder, &finding.path).is_some();
        of_rule.clone().filter(holds_it).max_by_key(|(instance, _)| instance.folder.len()).or(of_rule.next())
    }

    /// The layer of the broken rule that holds a path and those below it, each with its name.
    pub fn layers_from(&self, finding: &Finding, path: &str) -> Vec<(&'a str, &'a Matcher)> {
        self.broken_by(finding).map_or(Vec::new(), |(_, judge)| judge.layers_from(path))
    }

    /// The number of a path's layer, counted from the bottom. It is 0 for a path in none.
    pub fn height(&self, finding: &Finding, path: &str) -> usize {
        self.layers_from(finding, path).len()
    }

    pub fn layer_of(&self, finding: &Finding, path: &str) -> Option<&'a str> {
        self.layers_from(finding, path).first().map(|(name, _)| *name)
    }

    pub fn skips_types(&self, finding: &Finding) -> bool {
        self.broken_by(finding).is_some_and(|(instance, _)| skips_types(instance))
    }

    pub fn all_skip_types(&self) -> bool {
        self.judges.iter().all(|(instance, _)| skips_types(instance) || !instance.rule.kind.meta().needs_sources)
    }

    /// The files that are meant to be imported in place of the target.
    pub fn gateways(&self, target: &str) -> Vec<FileId> {
        self.judges.iter().flat_map(|(instance, judge)| judge.gateways(instance, target)).collect()
    }
}

fn skips_types(instance: &Instance) -> bool {
    match instance.rule.skip {
        Some(own) => own.has(Skip::Type),
        None => instance.config.skip.has(Skip::Type) || instance.rule.also_skips == Some(Skip::Type),
    }
}
