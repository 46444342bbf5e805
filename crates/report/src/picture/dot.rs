//! The picture for Graphviz.

use super::group::Group;
use super::{Picture, tally::Tally};
use crate::plain;

const HEADER: &str = r##"digraph layerlint {
  graph [fontname="Helvetica", fontsize=12, color="#c4cad3", style=rounded, nodesep=0.3, ranksep=0.3];
  node [fontname="Helvetica", fontsize=12, shape=box, style="rounded,filled", color="#7d8794", fillcolor="#f1f4f8"];
  edge [fontname="Helvetica", fontsize=10, color="#7d8794", arrowsize=0.7];
"##;

pub fn render(picture: &Picture) -> String {
    let mut text = HEADER.to_owned();
    for (index, group) in picture.groups.iter().enumerate() {
        text += &match group.title() {
            Some(title) => format!("  subgraph cluster_{index} {{\n    label={};\n    margin=16;\n", quote(&[title])),
            None => "  {\n".to_owned(),
        };
        text.extend(statements(group, index).iter().map(|statement| format!("    {statement};\n")));
        text += "  }\n";
    }
    text + "}\n"
}

fn statements(group: &Group, number: usize) -> Vec<String> {
    let id = |part: usize| format!("g{number}_{part}");
    let mut lines = Vec::new();
    for (index, part) in group.parts.iter().enumerate() {
        let border = if part.is_closed() { ", peripheries=2" } else { "" };
        lines.push(format!("{} [label={}{border}{}]", id(index), quote(&part.label()), paint(part.tally)));
    }
    for level in group.levels().into_iter().filter(|level| level.len() > 1) {
        lines.push(format!("{{ rank=same; {} }}", level.into_iter().map(id).collect::<Vec<_>>().join("; ")));
    }
    lines.extend(
        group.steps_down().into_iter().map(|(upper, lower)| format!("{} -> {} [style=invis]", id(upper), id(lower))),
    );
    for arrow in &group.arrows {
        // Graphviz puts the tail of an edge above its head, whichever way the arrow is drawn.
        let (tail, head, direction) =
            if group.points_up(arrow) { (arrow.to, arrow.from, ", dir=back") } else { (arrow.from, arrow.to, "") };
        let dashes = if arrow.imports == 0 { ", style=dashed" } else { "" };
        let label = quote(&[format!(" {} ", arrow.label())]);
        lines.push(format!("{} -> {} [label={label}{direction}{dashes}{}]", id(tail), id(head), paint(arrow.tally)));
    }
    lines
}

fn paint(tally: Tally) -> String {
    tally.colour().map(|colour| format!(r#", color="{colour}", fontcolor="{colour}", penwidth=2"#)).unwrap_or_default()
}

/// Graphviz expands both backslashes and HTML entities in a label.
fn quote(lines: &[String]) -> String {
    let escape = |line: &String| plain(line).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", lines.iter().map(escape).collect::<Vec<_>>().join(r"\n"))
}
