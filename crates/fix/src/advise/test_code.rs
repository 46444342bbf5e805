//! Product code is not rearranged for the sake of a test. Works out where the test goes instead.

use std::collections::BTreeSet;

use layerlint_check::Finding;
use layerlint_graph::{Edge, FileId, SourceTree, path};
use layerlint_syntax::skeleton::Skeleton;
use rustc_hash::FxHashSet;

use super::site::Site;
use super::usage::{MAX_USES, is_in_name};
use super::{Adviser, chain};
use crate::Action;
use crate::moves::tied_to_folder;

const TEST_FOLDERS: [&str; 3] = ["tests", "test", "__tests__"];
const MAX_ALONG: usize = 20;
const MAX_LINES: usize = 8;
/// If more of a file's cases than one in so many need the import, the file goes whole.
const CASES_FOR_EACH_MOVED: usize = 4;
/// The last is for a story.
const CASE_STARTS: [&str; 7] = ["def test", "async def test", "it(", "it.", "test(", "test.", "export const "];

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
        tied_at: bench.skeleton(site.file).ok().and_then(|skeleton| Some(skeleton.line(tied_to_folder(skeleton)?.0))),
    }
}

/// The lines that use the target, if they are in a few of the file's cases, none of which its `importers` take.
fn few_uses<'a>(adviser: &Adviser<'a>, site: &Site<'a>, importers: &[String]) -> Option<Vec<u32>> {
    let (bench, skeleton) = (adviser.bench, adviser.bench.skeleton(site.file).ok()?);
    let height = |path: &str| adviser.rules.height(site.finding(), path);
    let is_upward = |edge: &Edge| bench.graph.target_path(edge).is_some_and(|path| height(path) > height(site.path()));
    // If the file's other imports make it go whole, this one needs no plan of its own.
    let (mut uses, mut all_uses) = (Vec::new(), Vec::new());
    for edge in bench.graph.edges(site.file).iter().filter(|&edge| edge.target == site.edge.target || is_upward(edge)) {
        let found = site.beside(site.file, edge).uses(bench).ok()?;
        uses.extend(found.iter().filter(|_| edge.target == site.edge.target));
        all_uses.extend(found);
    }
    if all_uses.len() > MAX_USES {
        return None;
    }
    // A use outside all cases is in the set-up or in a helper, which any case may need.
    let cases = all_uses.iter().map(|&at| case_around(skeleton, at)).collect::<Option<BTreeSet<_>>>()?;
    let lines: BTreeSet<_> = uses.iter().map(|&at| skeleton.line(at)).collect();
    let is_needed = |name: &String| {
        let is_taken = |&(file, edge): &(FileId, &Edge)| {
            importers.iter().any(|path| path == bench.path(file)) && bench.may_take(file, edge, name)
        };
        skeleton.mentions(name).len() > 1 || bench.importers(site.file).is_ok_and(|all| all.iter().any(is_taken))
    };
    let mut defined =
        uses.iter().filter_map(|&at| skeleton.statement_at(at)).flat_map(|index| &skeleton.statements[index].defines);
    let is_small = CASES_FOR_EACH_MOVED * cases.len() <= skeleton.text.lines().filter(|line| starts_case(line)).count();
    (is_small && lines.len() <= MAX_LINES && !defined.any(is_needed)).then(|| lines.into_iter().collect())
}

fn starts_case(line: &str) -> bool {
    CASE_STARTS.iter().any(|start| line.trim_start().starts_with(start))
}

/// Where the case starts that holds an offset: the nearest such line, among those that it is indented under.
fn case_around(skeleton: &Skeleton, at: usize) -> Option<usize> {
    let (mut start, mut least) = (skeleton.line_start(at), usize::MAX);
    loop {
        let line = skeleton.text[start..].lines().next().unwrap_or_default();
        let indent = line.len() - line.trim_start().len();
        if indent < least && line.trim_start().starts_with(is_in_name) && !skeleton.is_prose(start + indent) {
            if starts_case(line) {
                return Some(start);
            }
            least = indent;
        }
        start = skeleton.line_start(start.checked_sub(1).filter(|_| least > 0)?);
    }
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
