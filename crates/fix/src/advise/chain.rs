//! Chooses where to cut a chain. It starts in a layer, goes through files in none, and ends in a higher layer.

use layerlint_check::{Finding, Hop, Violation};
use layerlint_graph::{Edge, FileId};
use layerlint_syntax::skeleton::Skeleton;
use layerlint_syntax::{ImportKind, Scope};
use rustc_hash::FxHashSet;

use super::Adviser;
use super::by_hand::side::{self, Wanted};
use super::site::{self, Site};
use crate::workbench::Workbench;
use crate::{Action, Instead, Remedy};

/// With more imports than this that lead to one file, it is cheaper to change that file than all of those.
const MAX_ENTRIES: usize = 10;
/// A file that takes more names than this from another cannot do without it.
const MAX_NAMES: usize = 6;
/// A file that loads a higher layer, and has this many imports of one, is itself of that height.
const MIN_FOR_HIGHER: usize = 3;
const FEW_MEMBERS: usize = 3;

/// What a remedy asks of the reader. The least is advised.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cost {
    /// A few members of a type at a chain's end, or another route to the same names. Neither changes what runs.
    Slight,
    /// Another small change there, which serves every chain through it.
    Small,
    /// A change at its start, which the file's own layer calls for.
    AtStart,
    Redesign,
    /// No definite change is known, so the loosest import is named.
    Unknown(Tie),
    /// It would take apart a file that is entitled to its import, or leave it with others of the kind.
    Unfair,
}

/// How tightly an import binds its file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    Type,
    Deferred,
    Running,
    AtLoad,
}

/// The findings that reach a site from other files.
pub fn chains<'s, 'a>(site: &'s Site<'a>) -> impl Iterator<Item = &'a Finding> + 's {
    let is_chain = |finding: &&Finding| finding.is_indirect() && matches!(finding.violation, Violation::Import { .. });
    site.findings.iter().copied().filter(is_chain)
}

/// A file in no layer may import what it likes. If the layers below lead to it only a few times, the fault is theirs.
pub fn is_entitled(adviser: &Adviser, end: &Site) -> bool {
    let (bench, finding) = (adviser.bench, end.finding());
    let Some(target) = finding.target.as_deref().filter(|_| end.layer_of_target(adviser).is_some()) else {
        return false;
    };
    if chains(end).next().is_none() || end.is_in_order(adviser) || !starts_take_few(adviser, end) {
        return false;
    }
    let (mut entries, mut seen, mut open) = (0, FxHashSet::from_iter([end.file]), vec![end.file]);
    while let Some(file) = open.pop().filter(|_| entries <= MAX_ENTRIES) {
        let Ok(importers) = bench.importers(file) else { return false };
        for (importer, _) in importers {
            let path = bench.path(importer);
            if bench.is_test_file(importer) {
                continue;
            } else if adviser.rules.layer_of(finding, path).is_some() {
                entries += usize::from(!adviser.rules.all_may_import(&[path], target));
            } else if seen.insert(importer) {
                open.push(importer);
            }
        }
    }
    entries <= MAX_ENTRIES
}

fn starts_take_few(adviser: &Adviser, end: &Site) -> bool {
    let graph = adviser.bench.graph;
    chains(end).all(|finding| {
        let start = finding.chain[0].edge(graph).map(|(file, edge)| end.beside(file, edge));
        start.and_then(|start| start.names(graph)).is_some_and(|names| names.len() <= MAX_NAMES)
    })
}

/// The first import of a finding that is only in an `if __name__ == "__main__":` block.
pub fn in_demo<'a>(bench: &Workbench, finding: &'a Finding) -> Option<&'a Hop> {
    finding.chain.iter().find(|hop| {
        let Some((file, edge)) = hop.edge(bench.graph) else { return false };
        let import = bench.graph.import(file, edge);
        let may_be =
            import.span.start.column > 1 && import.kind == ImportKind::Static && import.scope != Scope::Function;
        let is_in_block =
            |skeleton: &Skeleton| skeleton.is_in_main_block(skeleton.imports[edge.import as usize].range.start);
        may_be && bench.skeleton(file).is_ok_and(is_in_block)
    })
}

pub fn cost(adviser: &Adviser, site: &Site, remedy: &Remedy, is_entitled: bool) -> Cost {
    let is_one_of_many = is_one_of_many(adviser, site);
    let Action::Blocked { instead, usage, .. } = &remedy.action else {
        return if is_entitled || is_one_of_many { Cost::Redesign } else { Cost::Small };
    };
    let is_start = site.finding().path == site.path();
    let tie = match adviser.bench.is_eager(site.file, site.edge) {
        _ if usage.is_only_types => Tie::Type,
        false => Tie::Deferred,
        true if usage.at_load.is_empty() && !usage.is_base => Tie::Running,
        true => Tie::AtLoad,
    };
    match instead {
        Some(Instead::MoveUp(ascent)) if !ascent.is_by_callers && is_one_of_many => Cost::Redesign,
        _ if is_one_of_many => Cost::Unfair,
        None | Some(Instead::Stay { .. } | Instead::Defer) => Cost::Unknown(tie),
        Some(Instead::Bypass { .. }) => Cost::Slight,
        // A test is not rewritten for a chain that the product has too.
        _ if is_start && site.finding().is_in_test => Cost::Unfair,
        // One annotation is less to change than the many chains that lead to it.
        Some(Instead::Interface(own))
            if own.size() == 0 && own.held.is_empty() && !is_start && !is_entitled && usage.users.len() == 1 =>
        {
            Cost::Small
        }
        // What a chain starts with is not of a higher layer, so nothing is gained by a port for it.
        Some(Instead::Hook(_)) if is_start && site.finding().is_indirect() => Cost::Unfair,
        Some(Instead::Interface(own))
            if (own.size() == 0 && own.held.is_empty()) || (is_start && own.users.len() > 1) =>
        {
            Cost::Unknown(tie)
        }
        Some(Instead::Hook(_) | Instead::Interface(_)) if is_start => Cost::Redesign,
        Some(Instead::Parameter) if is_start => Cost::Redesign,
        _ if is_start => Cost::AtStart,
        Some(Instead::Interface(own)) if own.size() <= FEW_MEMBERS && own.values.is_empty() => Cost::Slight,
        Some(Instead::Copy(_) | Instead::MoveDown(_) | Instead::Extract { .. } | Instead::MoveMethod { .. }) => {
            Cost::Small
        }
        // What is only a type, or is put off, is already something that the file can live without.
        Some(Instead::Hook(_) | Instead::Interface(_)) if is_entitled && tie <= Tie::Deferred => Cost::Redesign,
        Some(Instead::MoveUp(ascent)) if ascent.is_by_callers => Cost::Unfair,
        Some(Instead::DropReexport) => Cost::Unfair,
        _ if is_entitled => Cost::Unfair,
        Some(Instead::MoveUp(ascent)) if ascent.decorator.is_some() => Cost::Redesign,
        Some(_) => Cost::Small,
    }
}

/// Whether a chain ends in an import of a file in no layer that is itself of the higher layer's height.
pub fn is_one_of_many(adviser: &Adviser, site: &Site) -> bool {
    if site.finding().path == site.path() || site.is_in_order(adviser) || site.boundary().is_none() {
        return false;
    }
    let (graph, rules, finding) = (adviser.bench.graph, &adviser.rules, site.finding());
    let is_above = |path: &str| rules.height(finding, path) > rules.height(finding, &finding.path);
    let upward: Vec<_> =
        graph.edges(site.file).iter().filter(|edge| graph.target_path(edge).is_some_and(is_above)).collect();
    upward.len() >= MIN_FOR_HIGHER && upward.iter().any(|edge| adviser.bench.is_eager(site.file, edge))
}

/// At a chain's start, the imported code may have nothing to do with where its file leads.
pub fn needs_higher_layer<'a>(adviser: &Adviser<'a>, site: &Site<'a>) -> bool {
    let bench = adviser.bench;
    let is_used_by_it = |(file, edge): (FileId, &'a Edge)| {
        let (skeleton, names) = (bench.skeleton(file).ok()?, site.names(bench.graph)?);
        let users = site.beside(file, edge).uses(bench).ok()?.into_iter().filter_map(|at| skeleton.statement_at(at));
        Some(users.flat_map(|index| &skeleton.statements[index].defines).any(|name| names.contains(&name.as_str())))
    };
    site::cause(site.finding()) == site.hop
        || site.findings.iter().any(|finding| match &finding.chain[..] {
            [_, last] => last.edge(bench.graph).and_then(is_used_by_it) == Some(true),
            _ => false,
        })
}

pub fn enters_barrel(finding: &Finding) -> bool {
    finding.chain.get(1).is_some_and(|second| second.is_reexport || second.path.ends_with("__init__.py"))
}

/// A chain that enters a barrel may leave it by a name that the file does not use.
pub fn bypass(adviser: &Adviser, site: &Site) -> Option<Instead> {
    let (bench, rules, target) = (adviser.bench, &adviser.rules, site.target()?);
    if !site.findings.iter().all(|finding| finding.chain[0] == *site.hop && enters_barrel(finding)) {
        return None;
    }
    let mut homes = Vec::new();
    for Wanted { home, .. } in side::wanted(adviser, site)? {
        let path = bench.path(home);
        let is_on_chain = |finding: &&Finding| finding.chain.iter().any(|hop| hop.path == path);
        let imports = |end: &str| bench.graph.edges(home).iter().any(|edge| bench.graph.target_path(edge) == Some(end));
        let leads_back = imports(bench.path(target))
            || site.findings.iter().filter_map(|finding| finding.target.as_deref()).all(imports);
        let is_above = rules.layer_of(site.finding(), path).is_some() && !rules.all_may_import(&[site.path()], path);
        if home == target || site.findings.iter().any(is_on_chain) || leads_back || is_above {
            return None;
        }
        if homes.iter().all(|known| known != path) {
            homes.push(path.to_owned());
        }
    }
    (!homes.is_empty()).then_some(Instead::Bypass { homes })
}
