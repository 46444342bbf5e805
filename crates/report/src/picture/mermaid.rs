//! The picture as a Mermaid flowchart.

use super::Picture;
use super::group::Group;
use crate::plain;

/// Mermaid's `maxEdges` and `maxTextSize`, which a diagram cannot raise for itself.
const MOST_LINKS: usize = 500;
const MOST_CHARACTERS: usize = 50_000;

#[derive(Default)]
struct Chart {
    lines: Vec<String>,
    styles: Vec<String>,
    /// A link is styled by its number in the whole chart.
    links: usize,
}

pub fn render(picture: &Picture) -> String {
    let mut chart = Chart::default();
    for (index, group) in picture.groups.iter().enumerate() {
        let start = chart.lines.len();
        chart.add_parts(group, index);
        chart.add_links(group, index);
        if let Some(title) = group.title() {
            chart.frame(start, &format!("g{index}"), &title, "TB");
        }
    }
    let lines = chart.lines.iter().chain(&chart.styles).map(|line| format!("  {line}\n"));
    std::iter::once("flowchart TB\n".to_owned()).chain(lines).collect()
}

/// Whether Mermaid refuses what `render` wrote, unless it is configured otherwise.
pub fn is_too_large(text: &str) -> bool {
    let links = text.lines().filter(|line| line.contains(">|") || line.contains("~~~")).count();
    links > MOST_LINKS || text.encode_utf16().count() > MOST_CHARACTERS
}

impl Chart {
    fn add_parts(&mut self, group: &Group, number: usize) {
        let levels = group.levels();
        for (index, part) in group.parts.iter().enumerate() {
            let (open, close) = if part.is_closed() { ("[[", "]]") } else { ("(", ")") };
            self.lines.push(format!("g{number}_{index}{open}{}{close}", quote(&part.label())));
            if let Some(colour) = part.tally.colour() {
                self.styles.push(format!("style g{number}_{index} stroke:{colour},stroke-width:2px"));
            }
            // Mermaid cannot be told to keep boxes on one level, so a frame says that they are.
            if let Some(level) = levels.iter().find(|level| level.len() > 1 && level.last() == Some(&index)) {
                self.frame(self.lines.len() - level.len(), &format!("g{number}_level{index}"), "side by side", "LR");
            }
        }
    }

    fn add_links(&mut self, group: &Group, number: usize) {
        for (upper, lower) in group.struts() {
            self.lines.push(format!("g{number}_{upper} ~~~ g{number}_{lower}"));
            self.links += 1;
        }
        for arrow in &group.arrows {
            let mut style = Vec::new();
            style.extend(arrow.tally.colour().map(|colour| format!("stroke:{colour},color:{colour},stroke-width:2px")));
            let line = if arrow.imports == 0 { "-.->" } else { "-->" };
            // A link that starts at the lower layer would pull it to the top, and there is none
            // with a head at its start alone: so take one with two heads, and hide the second.
            let (start, end, head) = if group.points_up(arrow) {
                style.push("marker-end:none".to_owned());
                (arrow.to, arrow.from, "<")
            } else {
                (arrow.from, arrow.to, "")
            };
            self.lines.push(format!("g{number}_{start} {head}{line}|{}| g{number}_{end}", quote(&[arrow.label()])));
            if !style.is_empty() {
                self.styles.push(format!("linkStyle {} {}", self.links, style.join(",")));
            }
            self.links += 1;
        }
    }

    /// Puts the lines from `start` on into a subgraph.
    fn frame(&mut self, start: usize, id: &str, title: &str, direction: &str) {
        let inner = self.lines.split_off(start);
        self.lines.push(format!("subgraph {id}[\"{}\"]", escape(title)));
        self.lines.push(format!("  direction {direction}"));
        self.lines.extend(inner.iter().map(|line| format!("  {line}")));
        self.lines.push("end".to_owned());
        self.styles.push(format!("style {id} fill:none,stroke:#9aa3af"));
    }
}

fn quote(lines: &[String]) -> String {
    format!("\"{}\"", lines.iter().map(|line| escape(line)).collect::<Vec<_>>().join("<br>"))
}

/// A label passes through Mermaid's own syntax, Markdown and HTML. Whatever could mean something
/// to one of them becomes an entity.
fn escape(text: &str) -> String {
    let text = plain(text);
    let mut escaped = String::new();
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let is_inside_word = before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_safe = match letter {
            '/' | ',' | '(' => true,
            ')' => before.contains('('),
            '_' | '-' => is_inside_word,
            '.' => is_inside_word && !before.ends_with("www"),
            ' ' => !before.is_empty() && !before.ends_with("direction"),
            _ => letter.is_alphanumeric(),
        };
        if is_safe { escaped.push(letter) } else { escaped += &format!("#{};", u32::from(letter)) }
    }
    escaped
}
