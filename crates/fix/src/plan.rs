//! Plans what `check --fix` does, on forks. Nothing is written here.

use std::collections::BTreeSet;

use layerlint_check::{Finding, Project};
use layerlint_config::Error;
use layerlint_graph::SourceChange;

use crate::advise::safe_rewrites;
use crate::workbench::Precision;
use crate::{Draft, MoveRequest, Refusal, Remedy, advise, plan_move};

/// One repair can uncover another, but not without end.
const MAX_ROUNDS: usize = 5;

pub struct Fixes {
    pub draft: Draft,
    /// The number of imports that are rewritten.
    pub imports: usize,
    pub moves: Vec<MoveRequest>,
    /// What was advised and could not be done, by the path of the import or of what was to move.
    pub refused: Vec<(String, Refusal)>,
}

/// Gives the findings to mend in a project.
pub type Judge<'a> = &'a dyn Fn(&Project) -> Result<Vec<Finding>, Error>;

/// `is_asked` says whose imports may be rewritten. A move also edits whatever refers to the moved code.
pub fn plan_fixes(
    project: &Project,
    judge: Judge,
    is_asked: &dyn Fn(&str) -> bool,
    with_moves: bool,
) -> Result<Fixes, Error> {
    let mut fixes = Fixes { draft: Draft::new(project), imports: 0, moves: Vec::new(), refused: Vec::new() };
    let mut tried = BTreeSet::new();
    for _ in 0..MAX_ROUNDS * (1 + usize::from(with_moves)) {
        let project = fixes.draft.project.clone();
        let findings = judge(&project)?;
        let advice = safe_rewrites(&project, &findings, Precision::Parsed);
        let mut remedies: Vec<_> = findings.iter().filter_map(|finding| advice.of(finding)).collect();
        remedies.retain(|remedy| {
            is_asked(&remedy.at.path) && fixes.refused.iter().all(|(path, _)| *path != remedy.at.path)
        });
        remedies.sort_by_key(|remedy| &remedy.at);
        remedies.dedup_by_key(|remedy| &remedy.at);
        let before = (fixes.imports, fixes.moves.len());
        // Edits that overlap wait for the next round, in which they are worked out afresh.
        let mut together = SourceChange::default();
        remedies.retain(|remedy| together.merge(&remedy.change));
        let by_file: Vec<_> = remedies.chunk_by(|a, b| a.at.path == b.at.path).collect();
        fixes.rewrite(&by_file);

        if with_moves && before.0 == fixes.imports {
            let advice = advise(&project, &findings);
            let remedies =
                findings.iter().filter_map(|finding| advice.of(finding)).filter(|remedy| is_asked(&remedy.at.path));
            for request in remedies.filter_map(Remedy::request).filter(|&request| tried.insert(request.clone())) {
                fixes.carry_out(request);
            }
        }
        if before == (fixes.imports, fixes.moves.len()) {
            break;
        }
    }
    Ok(fixes)
}

impl Fixes {
    /// Adds the rewrites of as many files as hold together, halving the list to find those that do not.
    fn rewrite(&mut self, files: &[&[&Remedy]]) {
        let mut change = SourceChange::default();
        let merged = files.iter().copied().flatten().filter(|remedy| change.merge(&remedy.change)).count();
        if merged == 0 {
            return;
        }
        match (self.draft.add(&change), files) {
            (Ok(()), _) => self.imports += merged,
            (Err(refusal), [only]) => self.refused.push((only[0].at.path.clone(), refusal)),
            (Err(_), _) => {
                let (first, second) = files.split_at(files.len() / 2);
                self.rewrite(first);
                self.rewrite(second);
            }
        }
    }

    fn carry_out(&mut self, request: &MoveRequest) {
        // An earlier move may have taken the same definitions along, and even emptied their file.
        let is_gone = self.draft.project.tree().source(&request.from).is_none();
        if is_gone && self.moves.iter().any(|done| done.from == request.from) {
            return;
        }
        let result = plan_move(&self.draft.project, request)
            .and_then(|change| if change.is_empty() { Ok(false) } else { self.draft.add(&change).map(|()| true) });
        match result {
            Ok(false) => {}
            Ok(true) => self.moves.push(request.clone()),
            Err(refusal) => self.refused.push((request.from.clone(), refusal)),
        }
    }
}
