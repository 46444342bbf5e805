//! The output of the commands that answer questions about the rules.

use layerlint_rules::count;
use layerlint_rules::verify::{Proof, Verification};
use serde::Serialize;

use crate::plain;

pub fn json(key: &str, value: &impl Serialize) -> String {
    crate::json::to_text(&serde_json::json!({ "version": 1, key: value }))
}

fn lines(lines: impl IntoIterator<Item = String>) -> String {
    lines.into_iter().map(|line| format!("{}\n", plain(&line))).collect()
}

pub fn verification(results: &[Verification]) -> String {
    let number = |results: &[Verification], proof| results.iter().filter(|fault| fault.result == proof).count();
    let mut out = Vec::new();
    for of_rule in results.chunk_by(|a, b| a.rule == b.rule) {
        let (reported, missed) = (number(of_rule, Proof::Reported), number(of_rule, Proof::Missed));
        let status = if missed > 0 { "FAILED" } else if reported > 0 { "ok" } else { "untried" };
        out.push(format!("{status} {}: {reported} of {} reported", of_rule[0].rule, count(reported + missed, "planted fault")));
        let lead = |fault: &Verification| if fault.result == Proof::Missed { "missed" } else { "not tried" };
        out.extend(of_rule.iter().filter_map(|fault| Some(format!("  {}: {}: {}", lead(fault), fault.fault, fault.cause.as_ref()?))));
    }
    out.push(match number(results, Proof::Missed) {
        0 => format!("all {} were reported", count(number(results, Proof::Reported), "planted fault")),
        missed => format!("{} would pass unreported", count(missed, "fault")),
    });
    lines(out)
}
