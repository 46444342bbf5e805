//! Makes a file take some of an import's names from another module.

use std::ops::Range;

use layerlint_graph::{Edge, FileId};
use layerlint_syntax::{Form, ImportItem};

use super::{ImportEditor, NewImport};
use crate::workbench::Workbench;
use crate::{Reason, Refusal};

/// Where a name is to come from instead.
#[derive(Clone)]
pub enum Route {
    Module {
        specifier: String,
        name: String,
        is_type: bool,
    },
    /// The file itself defines it from now on, under this name.
    Here(String),
}

/// `route` answers for the names that are to change. A module's member, as in `limits.MAX`, becomes a plain name.
pub fn redirect(
    bench: &Workbench,
    editor: &mut ImportEditor,
    (file, edge): (FileId, &Edge),
    route: &dyn Fn(&str) -> Option<Route>,
) -> Result<(), Refusal> {
    let skeleton = editor.skeleton;
    let refuse = |name: &str, reason| Err(Refusal::new(name, reason).at(bench.place_of(file, edge)));
    let items = bench.items_of(file, edge)?;
    if items.is_empty() || bench.graph.import(file, edge).form == Form::Require {
        return refuse(bench.graph.specifier(file, edge), Reason::CannotRewrite);
    }
    for index in items {
        let item = &skeleton.items[index];
        let old = NewImport::of(skeleton, item);
        if item.is_star() {
            return refuse(&old.specifier, Reason::CannotRewrite);
        }
        if let Some(name) = item.name.as_ref().filter(|_| edge.submodule.is_none()) {
            match route(name) {
                None => continue,
                Some(Route::Here(own)) if own == old.local() && !old.is_reexport => {}
                Some(Route::Here(_)) => return refuse(name, Reason::CannotRewrite),
                Some(Route::Module { specifier, name: new_name, .. }) => {
                    // Python's `a as a` says that the name is passed on.
                    let alias = if new_name == *name {
                        old.alias.clone()
                    } else {
                        Some(old.local().to_owned()).filter(|local| *local != new_name)
                    };
                    editor.add_beside(index, NewImport { specifier, name: Some(new_name), alias, ..old });
                }
            }
            editor.remove(index);
            continue;
        }
        let mut is_still_used = old.is_reexport || bench.graph.name_table(file).lists(skeleton.local(item));
        for (range, member) in module_members(bench, file, item)? {
            let Some((member, route)) = member.and_then(|member| Some((member, route(member)?))) else {
                is_still_used = true;
                continue;
            };
            let rest = skeleton.text[range.end..].trim_start_matches([' ', '+', '-', '|']);
            let is_assigned = rest.starts_with('=') && !rest.starts_with("==") && !rest.starts_with("=>");
            if is_assigned && !skeleton.is_in_type(range.start) {
                return Err(Refusal::new(member, Reason::Patched).at(bench.place(file, range.start)));
            }
            let name = match &route {
                Route::Here(name) | Route::Module { name, .. } if member == "default" => name,
                Route::Here(_) | Route::Module { .. } => member,
            };
            if name == "default"
                || !skeleton.mentions(name).is_empty()
                || skeleton.items.iter().any(|item| skeleton.local(item) == name)
            {
                return refuse(name, Reason::NameTaken);
            }
            editor.replace(range, name);
            if let Route::Module { specifier, name: offered, is_type } = &route {
                editor.add_beside(
                    index,
                    NewImport { is_type: old.is_type || *is_type, ..NewImport::named(specifier, offered, name) },
                );
            }
        }
        if !is_still_used {
            editor.remove(index);
        }
    }
    Ok(())
}

/// A use of an imported module, with the member that it reads, if any. The range covers both.
type ModuleUse<'b> = (Range<usize>, Option<&'b str>);

pub fn module_members<'b>(
    bench: &'b Workbench,
    file: FileId,
    item: &ImportItem,
) -> Result<Vec<ModuleUse<'b>>, Refusal> {
    let skeleton = bench.skeleton(file)?;
    let local = skeleton.local(item);
    let spelling = if item.is_dotted_module() { skeleton.specifier(item) } else { local };
    let mut found = Vec::new();
    for at in bench.uses(file, local)? {
        // `import a.b` also makes `a` and `a.c` usable.
        let mut members = skeleton.members(at + local.len());
        if !spelling.split('.').skip(1).all(|name| members.next() == Some(name)) {
            let is_supplied = |other: &ImportItem| other.range != item.range && skeleton.local(other) == local;
            if !skeleton.items.iter().any(is_supplied) {
                found.push((at..at + local.len(), None));
            }
            continue;
        }
        let member = members.next();
        found.push((at..at + spelling.len() + member.map_or(0, |member| 1 + member.len()), member));
    }
    Ok(found)
}
