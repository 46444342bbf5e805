//! The things that make code behave differently in another file, however its imports are rewritten.

use layerlint_graph::{FileId, SourceTree, Target, path};
use layerlint_syntax::skeleton::{Skeleton, Statement, StatementKind};
use layerlint_syntax::{FileType, Form, ImportKind, Language};

use super::{Bundle, Source};
use crate::effects::{changer_of, registers};
use crate::workbench::Workbench;
use crate::{Reason, Refusal, decorators};

/// Code that uses one of these depends on where it is.
const TIED_TO_PLACE: [&str; 8] =
    ["__file__", "__name__", "__package__", "__spec__", "__path__", "globals", "__dirname", "__filename"];

/// An import of one of these says where its file may run.
const GUARD_PACKAGES: [&str; 2] = ["server-only", "client-only"];

/// Frameworks load each module in such a folder, or give it a URL.
const SCANNED_FOLDERS: [&str; 9] =
    ["migrations", "versions", "management", "templatetags", "fixtures", "pages", "routes", "public", "__mocks__"];

/// Whether a framework may find the file by its path.
pub fn is_scanned(file: &str) -> bool {
    path::split(file).0.split('/').any(|folder| SCANNED_FOLDERS.contains(&folder))
}

pub fn is_module(file: &str) -> bool {
    let is_code = matches!(
        FileType::of(file),
        Some(FileType::Python | FileType::TypeScript | FileType::Tsx | FileType::JavaScript)
    );
    is_code && !file.ends_with(".pyi") && !file.ends_with(".cjs")
}

/// The files that describe this one or stand in for it: its stub, and its variants for other platforms.
pub fn twins(tree: &SourceTree, file: &str) -> Vec<String> {
    let (folder, name) = path::split(file);
    let stem = path::without_extension(name);
    let Some(dir) = tree.lookup_dir(SourceTree::ROOT, folder) else { return Vec::new() };
    let is_twin = |other: &String| {
        let variant = path::without_extension(other).strip_prefix(stem);
        other != name
            && Language::of(other) == Language::of(name)
            && matches!(variant, Some("" | ".ios" | ".android" | ".native" | ".web"))
    };
    let similar = tree.starting_with(dir, stem).map(|(rest, _)| format!("{stem}{rest}"));
    similar.filter(is_twin).map(|other| path::join(folder, &other)).collect()
}

/// Definitions are moved only between ordinary modules that have no twin.
pub fn require_module(bench: &Workbench, file: FileId) -> Result<(), Refusal> {
    let (path, skeleton) = (bench.path(file), bench.skeleton(file)?);
    let is_export = |action: &String| action.starts_with("module.exports") || action.starts_with("exports.");
    let is_common_js = skeleton.statements.iter().any(|statement| statement.actions.iter().any(is_export));
    if !is_module(path) || is_common_js {
        return Err(Refusal::new(path, Reason::NotAModule));
    }
    twins(bench.tree, path).pop().map_or(Ok(()), |twin| Err(Refusal::new(path, Reason::Stub(twin))))
}

/// The statements that make up a definition, if it is one that can be cut out.
pub fn statements_of(bench: &Workbench, home: FileId, name: &str) -> Result<Vec<usize>, Refusal> {
    let skeleton = bench.skeleton(home)?;
    let mut statements = skeleton.defining(name);
    let Some(&first) = statements.first() else { return Err(Refusal::new(name, Reason::Undefined)) };
    let refuse = |reason, index: usize| {
        Err(Refusal::new(name, reason).at(bench.place(home, skeleton.statements[index].range.start)))
    };
    let kind = &skeleton.statements[first].kind;
    let is_redefined = match skeleton.language() {
        // A function's `global` shows as one more binding.
        Language::Python
            if bench.graph.name_table(home).exports(name).any(|binding| binding.at as usize >= skeleton.text.len()) =>
        {
            return refuse(Reason::Reassigned, first);
        }
        Language::Python => {
            let is_overload =
                |&index: &usize| skeleton.statements[index].decorators.iter().any(|own| own.ends_with("overload"));
            bench.graph.name_table(home).exports(name).count()
                > 1 + statements.iter().filter(|index| is_overload(index)).count()
        }
        Language::TypeScript => false,
    };
    if is_redefined || statements.iter().any(|&index| skeleton.statements[index].kind == StatementKind::Other) {
        return refuse(Reason::Conditional, first);
    }
    let is_value = matches!(kind, StatementKind::Variable | StatementKind::Mutable);
    for (index, statement) in skeleton.statements.iter().enumerate() {
        if matches!(&statement.kind, StatementKind::Attachment(owner) if owner == name) {
            statements.push(index);
            continue;
        }
        let changes_it = |action: &String| {
            action.strip_prefix(name).is_some_and(|rest| {
                rest.starts_with('.')
                    || (is_value && rest.is_empty() && !skeleton.code(index).contains(&format!("{name}(")))
            })
        };
        let registers_it = |action: &String| {
            (action.contains("regist") || action.ends_with(".define"))
                && skeleton.words(statement.range.clone()).iter().any(|(_, word)| *word == name)
        };
        if statement.actions.iter().chain(&statement.decorators).any(changes_it)
            || statement.actions.iter().any(registers_it)
        {
            return refuse(Reason::SetUp, index);
        }
    }
    Ok(statements)
}

/// An import that the moved code needs is written again at the top of its new file, so it must not be conditional.
pub fn require_plain_import(bench: &Workbench, home: FileId, item: usize) -> Result<(), Refusal> {
    let skeleton = bench.skeleton(home)?;
    let item = &skeleton.items[item];
    let (import, start) = (&skeleton.facts.imports[item.import as usize], skeleton.syntax(item).range.start);
    let is_plain =
        skeleton.statement_at(start).is_some_and(|index| skeleton.statements[index].kind == StatementKind::Import);
    if (is_plain || import.kind == ImportKind::Type) && import.form == Form::Import {
        return Ok(());
    }
    Err(Refusal::new(skeleton.local(item), Reason::Conditional).at(bench.place(home, start)))
}

pub fn require_portable(bench: &Workbench, bundle: &Bundle) -> Result<(), Refusal> {
    let (home, skeleton) = (bundle.home, bench.skeleton(bundle.home)?);
    let subject_at = |at: usize| {
        skeleton
            .statement_at(at)
            .and_then(|index| skeleton.statements[index].defines.first())
            .unwrap_or(&bundle.names[0])
    };
    let refuse = |reason, at| Err(Refusal::new(subject_at(at), reason).at(bench.place(home, at)));
    if let Some((name, at)) = bundle.globals.iter().find(|(name, _)| TIED_TO_PLACE.contains(&name.as_str())) {
        return refuse(Reason::TiedToPlace(name.clone()), *at);
    }
    for &index in &bundle.statements {
        let (statement, code) = (&skeleton.statements[index], skeleton.code(index));
        let start = statement.range.start;
        if let Some(at) =
            code.match_indices("import.meta").map(|(at, _)| at).find(|&at| !code[at..].starts_with("import.meta.env"))
        {
            return refuse(Reason::TiedToPlace("import.meta".to_owned()), start + at);
        }
        if let Some(decorator) = decorators::registering(bench, home, statement) {
            return refuse(Reason::Decorated(decorator.clone()), start);
        }
        if statement.kind == StatementKind::Class && is_model(skeleton, statement) {
            return refuse(Reason::Model, start);
        }
        if registers(bench, home, index) {
            return refuse(Reason::Registers, start);
        }
        let is_variable = statement.kind == StatementKind::Mutable;
        for name in statement.defines.iter().filter(|_| is_variable) {
            // An import cannot be assigned to.
            if bundle.is_used_by_rest(bench, name)? {
                return refuse(Reason::Reassigned, start);
            }
        }
    }
    for name in bundle.names.iter().filter(|_| !bundle.is_types_only(skeleton)) {
        if let Some(index) = changer_of(skeleton, name) {
            return Err(Refusal::new(name, Reason::SetUp).at(bench.place(home, skeleton.statements[index].range.start)));
        }
    }
    if let Some(at) = set_up_left_behind(bench, bundle, skeleton) {
        return Err(Refusal::new(&bundle.names[0], Reason::NeedsSetUp).at(bench.place(home, at)));
    }
    for need in bundle.needs.iter().filter(|need| need.source == Source::Home) {
        let is_mutable = skeleton
            .defining(&need.name)
            .iter()
            .any(|&index| skeleton.statements[index].kind == StatementKind::Mutable);
        if is_mutable {
            return Err(Refusal::new(&need.name, Reason::Reassigned).at(bench.place(home, need.at)));
        }
        statements_of(bench, home, &need.name).map(drop).or_else(|refusal| match refusal.reason {
            Reason::Reassigned => Err(refusal),
            _ => Ok(()),
        })?;
    }
    Ok(())
}

/// Where the home prepares something that the code uses: a global by `import './polyfill'`, or a library by a call.
fn set_up_left_behind(bench: &Workbench, bundle: &Bundle, skeleton: &Skeleton) -> Option<usize> {
    let home = bundle.home;
    if bundle.is_types_only(skeleton) {
        return None;
    }
    for edge in bench.graph.edges(home).iter().filter(|edge| !bundle.globals.is_empty() && bench.is_bare(home, edge)) {
        let specifier = bench.graph.specifier(home, edge);
        let is_package =
            edge.target == Target::Package && !specifier.ends_with("css") && !GUARD_PACKAGES.contains(&specifier);
        if is_package || edge.target.file().is_some() {
            return Some(skeleton.imports[edge.import as usize].range.start);
        }
    }
    let is_needed_library = |action: &String| {
        let Some((library, _)) = action.split_once('.') else { return false };
        bundle.needs.iter().filter(|need| need.name == library && !need.is_in_type).any(|need| {
            matches!(need.source, Source::Item(item)
                if bench.edge_of(home, &skeleton.items[item]).is_none_or(|edge| edge.target.file().is_none()))
        })
    };
    let mut rest = skeleton.statements.iter().enumerate().filter(|(index, _)| !bundle.statements.contains(index));
    let (_, set_up) = rest.find(|(_, statement)| {
        statement.actions.iter().any(is_needed_library) && !skeleton.is_in_main_block(statement.range.start)
    })?;
    Some(set_up.range.start)
}

/// Django takes a model's app, and so its table, from the package that defines it.
pub fn is_model(skeleton: &Skeleton, class: &Statement) -> bool {
    let uses_django = skeleton.items.iter().any(|item| skeleton.specifier(item).starts_with("django."));
    let is_of_model = |line: &str| match line.trim().split_once(" = ") {
        Some(("proxy" | "abstract" | "db_table" | "app_label", _)) => true,
        Some((name, value)) => {
            let is_field = value.contains("Field(") || value.contains("ForeignKey(");
            is_field && value.starts_with("models.") && name != "output_field" && !name.contains('.')
        }
        None => false,
    };
    uses_django
        && (class.signature.iter().any(|base| base.ends_with("Model"))
            || skeleton.text[class.range.clone()].lines().any(is_of_model))
}

/// What says where a file's code may run: its directives, and its imports of `server-only` and the like.
pub fn guards<'a>(bench: &Workbench<'a>, file: FileId) -> Vec<&'a str> {
    let facts = bench.graph.facts(file);
    let packages = facts
        .imports
        .iter()
        .map(|import| facts.specifier(import))
        .filter(|specifier| GUARD_PACKAGES.contains(specifier));
    facts.directives.iter().map(String::as_str).filter(|directive| *directive != "use strict").chain(packages).collect()
}
