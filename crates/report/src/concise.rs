//! One line for each finding, starting as a compiler's does.

use std::fmt::Write;

use layerlint_rules::Finding;

use crate::fold::fold;
use crate::text::{chain, plain};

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
