//! Refuses to let an agent stop while errors that it brought remain.

use std::collections::BTreeSet;

use layerlint_graph::Overlay;
use layerlint_report::{agent, clip, plain};
use layerlint_rules::change::{Past, check_as_before, rule_files};
use layerlint_rules::{Error, Finding, Hidden, HookSettings, Kind, Scope, Selection, Severity, View, Workspace, count};
use serde::{Deserialize, Serialize};

use crate::edits::counts;
use crate::event::Turn;
use crate::hook::open;
use crate::session::Session;
use crate::{Client, Reply};

const BLOCKS: &str = "blocks";
const MOST_SHOWN_TO_USER: usize = 6;

/// The stops refused in the current turn.
#[derive(Default, Serialize, Deserialize)]
struct Blocks {
    turn: Option<String>,
    count: u32,
}

/// What stands in the way of a stop.
struct Objections {
    /// New errors, hidden or not.
    errors: Vec<Finding>,
    hidden: Vec<Hidden>,
    /// The lines of the rule files that differ, if that hid something.
    loosened: Vec<String>,
    max_blocks: u32,
}

pub fn judge(session: &Session, client: Client, turn: &Turn) -> Result<Reply, Error> {
    let view = open(&session.root, Overlay::default());
    let objections = session.with_past(view, |past| Objections::find(view, past))?;
    view.graph.save_cache(true);

    let earlier: Blocks = session.load(BLOCKS);
    let is_same_turn = earlier.turn == turn.id && turn.is_continued != Some(false);
    let refused = if is_same_turn { earlier.count } else { 0 };
    let wants_refusal = !objections.errors.is_empty() && refused < objections.max_blocks;
    let count = if wants_refusal { refused + 1 } else { 0 };
    let is_counted =
        (count == 0 && earlier.count == 0) || session.store(BLOCKS, &Blocks { turn: turn.id.clone(), count });
    // Without a count, only the client's word that this is the turn's first stop prevents a loop.
    if wants_refusal && (is_counted || turn.is_continued == Some(false)) {
        let is_last = count == objections.max_blocks || !is_counted || !client.asks_again_at_stop();
        let for_user = (!objections.hidden.is_empty()).then(|| objections.for_user("the agent was asked to fix"));
        return Ok(Reply { for_user, ..Reply::refuse(objections.for_agent(session, is_last)) });
    }
    Ok(Reply {
        for_user: (!objections.errors.is_empty()).then(|| objections.for_user("the agent stopped with")),
        ..Reply::default()
    })
}

impl Objections {
    fn find(view: &View, past: &dyn Past) -> Result<Self, Error> {
        let mut outcome = check_as_before(view, &Scope::Whole, past)?;
        let counts = |finding: &Finding| {
            finding.severity == Severity::Error && (outcome.files > 0 || finding.kind != Kind::UnmatchedPattern)
        };
        let hidden: Vec<_> =
            std::mem::take(&mut outcome.hidden).into_iter().filter(|hidden| counts(&hidden.finding)).collect();
        let errors: Vec<_> = outcome
            .findings
            .iter()
            .filter(|finding| counts(finding))
            .chain(hidden.iter().map(|hidden| &hidden.finding))
            .cloned()
            .collect();
        if let Some(error) = outcome.broken_config.filter(|_| errors.is_empty()) {
            return Err(error);
        }
        let loosened = if hidden.is_empty() { Vec::new() } else { changed_lines(view, past) };
        let max_blocks = if errors.is_empty() { 0 } else { settings(view, past).max_blocks };
        Ok(Self { errors, hidden, loosened, max_blocks })
    }

    fn for_agent(&self, session: &Session, is_last: bool) -> String {
        let causes: BTreeSet<_> = self.hidden.iter().map(|hidden| hidden.by.describe()).collect();
        let hidden = (!causes.is_empty()).then(|| {
            let (number, causes) = (count(self.hidden.len(), "error"), Vec::from_iter(causes).join(" and "));
            format!("`layerlint check` no longer shows {number} of these because of {causes} in this session, which does not count as a fix. Undo that and fix the code, or ask the user to accept it.")
        });
        let next = if is_last {
            "Fix the code, then run `layerlint check`. You will not be stopped again: if anything still fails, tell the user what and why."
        } else {
            "Fix the code, then run `layerlint check` before you stop."
        };
        let closing: Vec<_> = hidden.into_iter().chain([next.to_owned()]).collect();
        agent::render_between(
            &format!("layerlint: {} in this session", counts(&self.errors)),
            &self.errors,
            &closing,
            &|text| session.spill(text),
        )
    }

    fn for_user(&self, lead: &str) -> String {
        let line = |finding: &Finding| {
            let cause = self
                .hidden
                .iter()
                .find(|hidden| hidden.finding == *finding)
                .map(|hidden| format!(" (hidden by {})", hidden.by.describe()));
            format!(
                "{}:{} {}: {}{}",
                finding.path,
                finding.span.start.line,
                finding.rule,
                finding.message,
                cause.unwrap_or_default()
            )
        };
        let mut lines = vec![format!("layerlint: {lead} {}", counts(&self.errors))];
        // The hidden ones are at the end, and matter most: no other check shows them.
        lines.extend(self.errors.iter().rev().take(MOST_SHOWN_TO_USER).map(line));
        lines.extend(self.loosened.iter().take(MOST_SHOWN_TO_USER).cloned());
        if self.loosened.len() > MOST_SHOWN_TO_USER {
            lines.push(count(self.loosened.len() - MOST_SHOWN_TO_USER, "more changed line"));
        }
        if !self.hidden.is_empty() {
            lines.push("If you want that change, run `layerlint accept`.".to_owned());
        }
        lines.iter().map(|line| clip(&plain(line), 300).into_owned()).collect::<Vec<_>>().join("\n")
    }
}

/// The settings that the session began with.
fn settings(view: &View, past: &dyn Past) -> HookSettings {
    let mut overlay = Overlay::default();
    past.rule_files().iter().for_each(|(path, text)| overlay.write(path.clone(), text.as_bytes()));
    Workspace::open(&view.workspace.root, overlay).hook_settings()
}

/// `layerlint.toml: + severity = "warning"` for each line that was added or removed.
fn changed_lines(view: &View, past: &dyn Past) -> Vec<String> {
    let tree = view.tree();
    let selection = Selection::new(tree, view.configs(), &Scope::Whole).unwrap_or_default();
    let (mut former, current) = (past.rule_files().clone(), layerlint_rules::change::ignore_files(tree, &selection));
    former.extend(current.keys().filter_map(|path| Some((path.clone(), past.ignore_file(path)?))));
    let paths: BTreeSet<_> =
        former.keys().cloned().chain(current.into_keys()).chain(rule_files(tree, &selection).into_keys()).collect();
    let mut changes = Vec::new();
    for path in paths {
        let Ok(new) = tree.read_text(&path) else {
            changes.push(format!("{path} was deleted"));
            continue;
        };
        let diff = similar::TextDiff::from_lines(former.get(&path).map_or("", String::as_str), new.as_str());
        let changed = diff
            .iter_all_changes()
            .filter(|line| line.tag() != similar::ChangeTag::Equal && !line.value().trim().is_empty());
        changes.extend(changed.map(|line| format!("{path}: {} {}", line.tag(), line.value().trim())));
    }
    changes
}
