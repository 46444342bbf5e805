//! One line for each finding, starting as a compiler's does.

use std::fmt::Write;

use layerlint_rules::{Error, Finding, Hidden, Position};

use crate::fold::fold;
use crate::text::{chain, plain};

/// A failure to check, as if it were a finding. One that has no place is put in `config`.
pub fn render_error(error: &Error, config: &str, locate: &dyn Fn(&str) -> String) -> String {
    let (path, Position { line, column }) =
        error.origin.as_ref().map_or((config, Position::START), |origin| (origin.path(), origin.span().start));
    let unplaced = Error { origin: None, ..error.clone() };
    format!("{}\n", plain(&format!("{}:{line}:{column}: error: config: {unplaced}", locate(path))))
}

/// One line for each finding that the change hid.
pub fn render_hidden(hidden: &[Hidden], locate: &dyn Fn(&str) -> String) -> String {
    let line = |Hidden { finding: Finding { rule, path, span, message, .. }, by }: &Hidden| {
        let line = format!(
            "{}:{}:{}: hidden: {rule}: {message}; hidden by {}",
            locate(path),
            span.start.line,
            span.start.column,
            by.describe()
        );
        format!("{}\n", plain(&line))
    };
    hidden.iter().map(line).collect()
}

pub fn render(findings: &[Finding], locate: &dyn Fn(&str) -> String) -> String {
    let (mut out, mut line) = (String::new(), String::new());
    for entry in fold(findings) {
        let Finding { rule, severity, path, span, message, order, fix, .. } = entry.finding;
        line.clear();
        let _ = write!(
            line,
            "{}:{}:{}: {}: {rule}: {message}",
            locate(path),
            span.start.line,
            span.start.column,
            severity.name()
        );
        if entry.finding.is_indirect() {
            line.extend(["; chain: ", &chain(entry.finding)]);
        }
        entry.also(3).inspect(|also| line.extend(["; ", also]));
        order.iter().for_each(|order| _ = write!(line, "; order: {order}"));
        line.extend(["; fix: ", fix]);
        out.extend([&plain(&line), "\n"]);
    }
    out
}
