//! Works out from the code what exactly to change, for the findings that someone will read.
//!
//! Advice is for a *site*: one import, with all the findings that run through it. Take `order = ["api", "core"]` and
//!
//! ```text
//! core/a.py   from api.limits import MAX     MAX = 8 is in api/limits.py
//! core/b.py   from api.limits import MAX
//! core/c.py   from api import Money          api/__init__.py only passes it on from core/money.py
//! core/d.py   from api.mail import send      send needs smtplib
//! ```
//!
//! 1. Remedies that only edit the import come first: `c.py` can import `Money` from its real home.
//! 2. Of the other sites, those whose names are plain values are grouped by definition, so that `a.py` and `b.py`
//!    agree on one home for `MAX`.
//! 3. `send` does I/O, so it stays. If only `api` calls the function that uses it, that function moves up.
//! 4. Otherwise the advice says what blocks a move, and which change by hand suits the way that `send` is used.
//!    For a chain, that is weighed at both ends.
//!
//! The changes of each step are tried together on one fork, and one that adds a finding is passed over.

mod by_hand;
mod certainty;
mod chain;
mod dependents;
mod homes;
mod import_type;
mod libraries;
mod members;
mod move_down;
mod move_up;
mod move_whole;
mod one_plan;
mod port;
mod purity;
mod reroute;
mod restructure;
mod rules;
mod site;
mod test_code;
mod unused;
mod usage;

use std::sync::Arc;

use by_hand::side::{Side, Wanted};
use by_hand::stand_in::stand_in;
use certainty::Certainty;
use dependents::Dependents;
use layerlint_check::{Finding, Project, Selection, Violation, with_judges};
use layerlint_config::Kind;
use layerlint_graph::FileId;
use purity::Purity;
use rayon::prelude::*;
use rules::Rules;
use site::Site;

use crate::memo::Memo;
use crate::moves::{Bundle, Helpers, Need};
use crate::trial::try_each;
use crate::workbench::{Precision, Workbench};
use crate::{Advice, MoveRequest, Refusal};

/// Past this many sites in one run, nobody reads each, and the rest keep their plain text.
const MAX_SITES: usize = 1000;

pub fn advise<'f>(project: &Project, findings: impl IntoIterator<Item = &'f Finding>) -> Advice {
    advise_after_edit(project, findings, &[])
}

/// The same, with a chain blamed on its import in one of the edited files.
pub fn advise_after_edit<'f>(
    project: &Project,
    findings: impl IntoIterator<Item = &'f Finding>,
    edited: &[String],
) -> Advice {
    let mut advice = Advice::default();
    advice.edited.extend(edited.iter().cloned());
    with_adviser(project, findings, Precision::Skimmed, |adviser, findings| {
        let mended = adviser.mend(findings, &mut advice, MAX_SITES, false);
        restructure::advise(adviser, &mended, &mut advice);
    });
    advice
}

/// Only the remedies that `--fix` carries out, for any number of findings.
pub(crate) fn safe_rewrites<'f>(
    project: &Project,
    findings: impl IntoIterator<Item = &'f Finding>,
    precision: Precision,
) -> Advice {
    let mut advice = Advice::default();
    with_adviser(project, findings, precision, |adviser, findings| {
        drop(adviser.mend(findings, &mut advice, usize::MAX, true))
    });
    advice
}

/// How many of the findings `--fix` would mend.
pub fn count_fixable(project: &Project, findings: &[Finding]) -> usize {
    let advice = safe_rewrites(project, findings, Precision::Skimmed);
    findings.iter().filter(|finding| advice.of(finding).is_some()).count()
}

fn with_adviser<'f>(
    project: &Project,
    findings: impl IntoIterator<Item = &'f Finding>,
    precision: Precision,
    work: impl for<'a> FnOnce(&Adviser<'a>, &[&'a Finding]),
) {
    let is_about_import =
        |finding: &&Finding| matches!(finding.violation, Violation::Import { .. } | Violation::Cycle(_));
    let findings: Vec<_> = findings.into_iter().filter(is_about_import).collect();
    if findings.is_empty() {
        return;
    }
    let bench = Workbench::new(project, precision);
    // The findings came from these configs, so they can be read. If not, the findings keep their plain text.
    match rules::configs_around(project, &findings) {
        Ok(configs) => with_judges(project, &Selection::of_configs(configs), |judges| {
            work(
                &Adviser {
                    bench: &bench,
                    rules: Rules::new(judges),
                    certainty: Certainty::default(),
                    purity: Purity::default(),
                    bundles: Memo::default(),
                    lean_bundles: Memo::default(),
                    sides: Memo::default(),
                    members: Memo::default(),
                    splits: Memo::default(),
                    tried: Memo::default(),
                },
                &findings,
            )
        }),
        Err(error) => tracing::debug!("no advice: {error}"),
    }
}

type Bundles = Memo<(FileId, Vec<String>), Result<Arc<Bundle>, Refusal>>;

pub struct Adviser<'a> {
    pub bench: &'a Workbench<'a>,
    pub rules: Rules<'a>,
    certainty: Certainty,
    purity: Purity,
    bundles: Bundles,
    lean_bundles: Bundles,
    sides: Memo<(Wanted, Option<FileId>), Side>,
    /// The members of a type that some files read, and whether there may be more.
    members: Memo<(Wanted, Side), (Vec<String>, bool)>,
    /// The code of a file that needs one layer.
    splits: Memo<(FileId, String), Option<Arc<Dependents>>>,
    /// If these moves hold, one after the other, the files that their new files import.
    tried: Memo<Vec<MoveRequest>, Result<Vec<String>, Refusal>>,
}

impl<'a> Adviser<'a> {
    /// Some definitions with their helpers, if that is little enough to move. Many sites and remedies want the same.
    fn bundle(&self, home: FileId, names: &[String]) -> Result<Arc<Bundle>, Refusal> {
        let gather = || Bundle::gather(self.bench, home, names, Helpers::Take, move_down::MAX_BYTES).map(Arc::new);
        self.bundles.get((home, names.to_vec()), gather)
    }

    /// The same without the helpers that have a stand-in, which only a move by hand can put in their place.
    fn lean_bundle(&self, home: FileId, names: &[String]) -> Result<Arc<Bundle>, Refusal> {
        let has_stand_in = |need: &Need| stand_in(self.bench, home, need).is_some();
        self.lean_bundles.get((home, names.to_vec()), || {
            Bundle::gather_with(self.bench, home, names, move_down::MAX_BYTES, &|_, need| Ok(!has_stand_in(need)))
                .map(Arc::new)
        })
    }

    /// Gives the remedies that only edit an import, and returns the findings that have none.
    fn mend<'f>(
        &self,
        findings: &[&'f Finding],
        advice: &mut Advice,
        max_sites: usize,
        only_safe: bool,
    ) -> Vec<&'f Finding> {
        // `--fix` edits only a chain's first import, which is the reader's own, and its last, which all such chains share.
        let mut hops = Vec::new();
        for &finding in findings {
            match advice.blamed(finding) {
                Some(hop) => hops.push((finding, hop)),
                None if only_safe || finding.kind == Kind::Acyclic => {
                    hops.extend([(finding, &finding.chain[0]), (finding, site::cause(finding))])
                }
                None => hops.extend(finding.chain.iter().map(|hop| (finding, hop))),
            }
        }
        let mut sites = Site::group(self.bench.graph, hops, max_sites);
        sites.sort_by_key(|site| site.findings[0].path != site.hop.path);
        let propose = |site: &Site| {
            let rewrite = || reroute::advise(self, site, only_safe).or_else(|| import_type::advise(self, site));
            if only_safe {
                rewrite().filter(|remedy| remedy.is_safe && unused::advise(self, site).is_none())
            } else {
                unused::advise(self, site).or_else(rewrite)
            }
        };
        // A mere count takes a short cut, which misses a name that is passed on under another. So do the many imports
        // in the middle of chains.
        let is_in_middle = |site: &Site| {
            site.finding().path != site.path() && site::cause(site.finding()) != site.hop && advice.edited.is_empty()
        };
        let is_count = only_safe && !self.bench.is_precise();
        let may_apply = |site: &&Site| {
            !(is_count || is_in_middle(site)) || reroute::may_apply(self, site) || import_type::may_apply(self, site)
        };
        let proposed: Vec<_> =
            sites.par_iter().filter(may_apply).filter_map(|site| Some((site, propose(site)?))).collect();
        let changes: Vec<_> = proposed.iter().map(|(_, remedy)| &remedy.change).collect();
        let results = try_each(self.bench.project, &changes);
        for ((site, remedy), result) in proposed.into_iter().zip(results) {
            match result {
                Ok(()) => site.advise(remedy, advice),
                Err(refusal) => site.pass_over("an edit of the import", &refusal),
            }
        }
        findings.iter().copied().filter(|finding| advice.of(finding).is_none()).collect()
    }
}
