//! What a file takes through one import, and where it uses that.

use layerlint_graph::{Edge, FileId, Graph};
use layerlint_syntax::Language;
use layerlint_syntax::outline::{ExportSource, Imported, Outline, Use, Value};

/// One item of an import, with its uses.
pub struct Taken<'a> {
    pub imported: &'a Imported,
    /// The name that it is bound to, or offered under.
    pub local: &'a str,
    pub is_reexport: bool,
    /// Whether it stands for the target module as a whole.
    pub is_module: bool,
    pub uses: Vec<&'a Use>,
}

/// The edge that an item of an import statement gives.
pub fn edge_of<'a>(graph: &'a Graph, file: FileId, outline: &Outline, imported: &Imported) -> Option<&'a Edge> {
    let start = outline.span(imported.statement.start..imported.statement.start).start;
    let (edges, span) = (graph.edges(file), |edge: &Edge| graph.import(file, edge).span);
    let from_statement = edges[edges.partition_point(|edge| span(edge).end <= start)..].iter();
    let of_statement = from_statement
        .take_while(|edge| span(edge).start <= start)
        .filter(|edge| graph.specifier(file, edge) == imported.specifier);
    let takes_name =
        |edge: &&Edge| imported.name.as_ref().is_some_and(|name| graph.names(file, edge).contains(&name.as_str()));
    of_statement.clone().find(takes_name).or(of_statement.clone().next())
}

pub fn is_type_only(graph: &Graph, file: FileId, edge: &Edge, outline: &Outline, imported: &Imported) -> bool {
    graph.import(file, edge).kind == layerlint_syntax::ImportKind::Type
        || outline.text[imported.item.clone()].starts_with("type ")
}

/// The items that come through the edge.
pub fn taken<'a>(graph: &Graph, file: FileId, edge: &Edge, outline: &'a Outline) -> Vec<Taken<'a>> {
    let (specifier, line) = (graph.specifier(file, edge), graph.import(file, edge).span.start.line);
    let is_own = |imported: &Imported| {
        imported.specifier == specifier
            && outline.line(imported.statement.start).abs_diff(line) <= 1
            && edge_of(graph, file, outline, imported).is_some_and(|own| std::ptr::eq(own, edge))
    };
    let is_module = |imported: &Imported| imported.name.is_none() || edge.submodule.is_some();
    let bound = outline.bindings.iter().enumerate().filter_map(|(index, binding)| match &binding.value {
        Value::Imported(imported) if is_own(imported) => {
            let is_this = |bound: usize| {
                bound == index
                    || (binding.is_top_level
                        && outline.bindings[bound].is_top_level
                        && outline.bindings[bound].name == binding.name)
            };
            let uses = outline
                .uses
                .iter()
                .filter(|used| used.binding.is_some_and(is_this) && below_module(outline, imported, used).is_some());
            Some(Taken {
                imported,
                local: &binding.name,
                is_reexport: false,
                is_module: is_module(imported),
                uses: uses.collect(),
            })
        }
        _ => None,
    });
    let offered = outline.exports.iter().filter_map(|export| match &export.source {
        ExportSource::Module(imported) if is_own(imported) => Some(Taken {
            imported,
            local: &export.name,
            is_reexport: true,
            is_module: is_module(imported),
            uses: Vec::new(),
        }),
        _ => None,
    });
    bound.chain(offered).collect()
}

/// The members after the module's own name. `None` for `a.c` where the import is of `a.b`.
fn below_module<'a>(outline: &'a Outline, imported: &Imported, used: &Use) -> Option<impl Iterator<Item = &'a str>> {
    let is_dotted =
        outline.language == Language::Python && imported.name.is_none() && imported.item == imported.specifier_range;
    let mut members = outline.members(used);
    let mut rest = imported.specifier.split('.').skip(if is_dotted { 1 } else { usize::MAX });
    rest.all(|name| members.next() == Some(name)).then_some(members)
}

impl<'a> Taken<'a> {
    /// The names of the target that this item uses. `None` if a module is passed on whole.
    pub fn names(&self, outline: &'a Outline) -> Option<Vec<&'a str>> {
        match (&self.imported.name, self.is_module) {
            (Some(name), false) => Some(vec![name]),
            _ if self.is_reexport => None,
            _ => self.uses.iter().map(|used| below_module(outline, self.imported, used)?.next()).collect(),
        }
    }
}

/// The names of the target that an import takes, looking at the code where it takes a whole module.
/// `None` if that could be any.
pub fn names_taken(graph: &Graph, file: FileId, edge: &Edge) -> Option<Vec<String>> {
    let listed = graph.names(file, edge);
    let is_python = graph.tree.language(file) == Language::Python;
    if edge.submodule.is_none() && !listed.contains(&"*") && !(is_python && listed.is_empty()) {
        return Some(listed.into_iter().map(String::from).collect());
    }
    let outline = graph.outline(file)?;
    let taken = Some(taken(graph, file, edge, outline)).filter(|taken| !taken.is_empty())?;
    let mut names: Vec<_> = taken.iter().map(|taken| taken.names(outline)).collect::<Option<Vec<_>>>()?.concat();
    names.sort_unstable();
    names.dedup();
    Some(names.into_iter().map(String::from).collect())
}
