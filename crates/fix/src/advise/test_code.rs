//! Product code is not rearranged for the sake of a test. Works out where the test goes instead.

use layerlint_check::Finding;
use layerlint_graph::{Edge, FileId, SourceTree, path};
use layerlint_syntax::skeleton::StatementKind;
use rustc_hash::FxHashSet;

use super::site::Site;
use super::{Adviser, chain};
use crate::Action;

const TEST_FOLDERS: [&str; 3] = ["tests", "test", "__tests__"];
const MAX_ALONG: usize = 20;
const MAX_LINES: usize = 8;
const LINES_FOR_EACH_USE: usize = 100;

pub fn advise<'a>(adviser: &Adviser<'a>, site: &Site<'a>) -> Action {
    let (bench, rules, finding) = (adviser.bench, &adviser.rules, site.finding());
    let layer = site.layer_of_target(adviser);
    if let Some(bypass) = chain::bypass(adviser, site) {
        return Action::plain(bypass);
    }
    let mut along = importers_below(adviser, site);
    let lines = few_uses(adviser, site, &along).unwrap_or_default();
    if !lines.is_empty() {
        along.clear();
    }
    let layer_in = |folder: &str| rules.layer_of(finding, &path::join(folder, path::split(site.path()).1));
    let test_folders = |file| {
        let folders = path::folders_above(file).flat_map(|folder| TEST_FOLDERS.map(|name| path::join(folder, name)));
        folders.filter(|folder| bench.tree.lookup_dir(SourceTree::ROOT, folder).is_some())
    };
    // One test of a file joins the tests of what it needs. A whole file may need other layers too.
    let beside_target = site.target().filter(|_| !lines.is_empty()).and_then(|target| {
        let is_open = |folder: &String| {
            rules.all_may_import(&[&path::join(folder, path::split(site.path()).1)], bench.path(target))
        };
        test_folders(bench.path(target)).find(is_open)
    });
    let outside = || {
        let parent = path::folders_above(site.path()).find(|folder| layer_in(folder).is_none())?;
        let kept = test_folders(site.path()).find(|folder| layer_in(folder).is_none());
        Some(kept.unwrap_or_else(|| path::join(parent, TEST_FOLDERS[0])))
    };
    let to = layer.as_ref().and_then(|_| beside_target.or_else(outside));
    let (folder, name) = path::split(site.path());
    let has_snapshots = bench.tree.is_on_disk(&path::join(folder, &format!("__snapshots__/{name}.snap")));
    Action::MoveTest {
        is_outside: to.as_deref().is_some_and(|to| layer_in(to).is_none()),
        to,
        lines,
        along,
        has_snapshots,
    }
}

/// The lines that use the target, if they are a small part of the file that none of its `importers` takes.
fn few_uses<'a>(adviser: &Adviser<'a>, site: &Site<'a>, importers: &[String]) -> Option<Vec<u32>> {
    let (bench, skeleton) = (adviser.bench, adviser.bench.skeleton(site.file).ok()?);
    let mut uses = site.uses(bench).ok()?;
    for twin in site.twins(bench) {
        uses.extend(site.beside(site.file, twin).uses(bench).ok()?);
    }
    uses.sort_unstable();
    let mut statements: Vec<_> = uses.iter().filter_map(|&at| skeleton.statement_at(at)).collect();
    statements.dedup();
    let is_needed = |name: &String| {
        let is_taken = |&(file, edge): &(FileId, &Edge)| {
            importers.iter().any(|path| path == bench.path(file)) && bench.may_take(file, edge, name)
        };
        skeleton.mentions(name).len() > 1 || bench.importers(site.file).is_ok_and(|all| all.iter().any(is_taken))
    };
    let mut lines: Vec<_> = uses.into_iter().map(|at| skeleton.line(at)).collect();
    lines.dedup();
    let size: usize = statements.iter().map(|&index| skeleton.code(index).len()).sum();
    let is_small = 4 * size
        < skeleton.statements.iter().filter(|own| own.kind != StatementKind::Import).map(|own| own.range.len()).sum()
        || LINES_FOR_EACH_USE * (lines.len() + 1) <= skeleton.text.lines().count();
    let is_free = !statements.iter().flat_map(|&index| &skeleton.statements[index].defines).any(is_needed);
    (is_small && is_free && lines.len() <= MAX_LINES).then_some(lines)
}

/// The tests that import the site's file, and would so be left with a chain to its target.
fn importers_below(adviser: &Adviser, site: &Site) -> Vec<String> {
    let (bench, target) = (adviser.bench, site.finding().target.as_deref().unwrap_or_default());
    let (mut files, mut next) = (vec![site.file], 0);
    while let Some(&file) = files.get(next).filter(|_| files.len() <= MAX_ALONG) {
        next += 1;
        for (importer, _) in bench.importers(file).unwrap_or_default() {
            if !files.contains(&importer) && !adviser.rules.all_may_import(&[bench.path(importer)], target) {
                files.push(importer);
            }
        }
    }
    files[1..].iter().map(|&file| bench.path(file).to_owned()).collect()
}

/// Whether product code of the test's layer imports the file that the test's chain goes through.
pub fn shares_chain_with_product(adviser: &Adviser, finding: &Finding) -> bool {
    let bench = adviser.bench;
    let (Some(next), Some(target)) = (finding.chain.get(1), finding.target.as_deref()) else { return false };
    let is_bound =
        |file: FileId| !bench.is_test_file(file) && !adviser.rules.all_may_import(&[bench.path(file)], target);
    let importers = bench.tree.source(&next.path).and_then(|file| bench.importers(file).ok());
    importers.into_iter().flatten().any(|(file, _)| is_bound(file))
}

/// The findings' files that count as tests only by their folder, and that product code imports.
pub fn shipped<'f>(adviser: &Adviser, findings: &[&'f Finding]) -> FxHashSet<&'f str> {
    let bench = adviser.bench;
    let has_test_name =
        |finding: &Finding| bench.is_test(&path::join(&finding.identity.root, path::split(&finding.path).1));
    let doubtful = findings.iter().filter(|finding| finding.is_in_test && !has_test_name(finding));
    let mut paths: FxHashSet<_> = doubtful.map(|finding| finding.path.as_str()).collect();
    paths.retain(|path| {
        let importers = bench.tree.source(path).and_then(|file| bench.importers(file).ok());
        importers.into_iter().flatten().any(|(importer, _)| !bench.is_test_file(importer))
    });
    paths
}
