//! Puts moved definitions into their new file, with the imports that they need.

use std::collections::BTreeSet;

use layerlint_graph::{Edge, FileId, Hop, Origin, SourceChange, TextEdit};
use layerlint_syntax::skeleton::{Skeleton, StatementKind};
use layerlint_syntax::{FileType, Language};

use super::{Bundle, DefinitionMove, Need, Source, clashes, home, traps};
use crate::effects::registers;
use crate::rewrite::{FUTURE, ImportEditor, NewImport, Speller, opening_lines};
use crate::workbench::Workbench;
use crate::{Reason, Refusal, decorators};

/// `editor` is the destination's, if it imported the definitions. Returns the files that the code will load.
pub fn write<'a>(
    arranged: &DefinitionMove<'a>,
    exported: &BTreeSet<&str>,
    editor: Option<ImportEditor<'a>>,
    change: &mut SourceChange,
) -> Result<Vec<FileId>, Refusal> {
    let DefinitionMove { bench, bundle, to, .. } = *arranged;
    let home = bench.skeleton(bundle.home)?;
    let (imports, loaded) = needed_imports(arranged)?;
    let code = code(arranged, exported)?;
    // Types leave nothing behind that could run on the wrong side.
    let guards = if bundle.is_types_only(home) { None } else { Some(traps::guards(bench, bundle.home)) };
    let existing = bench.tree.source(to);
    let own_guards = existing.map(|file| traps::guards(bench, file));
    if let Some(guards) = &guards {
        // Each export of a `use server` file is a public endpoint, so none is added or taken away.
        let differs = |guard: &&&str| {
            **guard == "use server"
                || own_guards.as_ref().is_some_and(|own| own.contains(guard) != guards.contains(guard))
        };
        if let Some(guard) = guards.iter().chain(own_guards.iter().flatten()).find(differs) {
            return Err(Refusal::new(&bundle.names[0], Reason::Directive((*guard).to_owned())).at(bundle.place(bench)));
        }
    }
    match existing {
        Some(file) => {
            traps::require_module(bench, file)?;
            let editor = editor.unwrap_or(ImportEditor::new(bench.skeleton(file)?)).with_model(home);
            extend(arranged, file, editor, imports, &code, change)?;
            // That takes a search for importers, which is worth making only before a change is written.
            for name in bundle.names.iter().filter(|_| bench.is_precise()) {
                if home.language() == Language::Python || exported.contains(name.as_str()) {
                    clashes::require_free_behind_stars(bench, bundle, file, name)?;
                }
            }
        }
        None => {
            let is_guard = |index: &usize| {
                let statement = &home.statements[*index];
                let is_bare = statement.kind == StatementKind::Text
                    || (statement.defines.is_empty() && home.code(*index).starts_with("import"));
                is_bare && guards.iter().flatten().any(|guard| home.code(*index).contains(guard))
            };
            let mut lines: Vec<_> =
                (0..home.statements.len()).filter(is_guard).map(|index| home.code(index).to_owned()).collect();
            let imports: Vec<_> = imports.into_iter().map(|(import, _)| import).collect();
            lines.extend(opening_lines(home, None, &imports));
            let header = if lines.is_empty() {
                String::new()
            } else {
                lines.join("\n") + "\n" + gap(home, bundle.statements.first())
            };
            change.write(to, (header + &code).replace('\n', home.newline()));
        }
    }
    Ok(loaded)
}

/// The blank lines that set a statement apart.
fn gap(skeleton: &Skeleton, statement: Option<&usize>) -> &'static str {
    let is_block = statement.is_some_and(|&index| {
        matches!(skeleton.statements[index].kind, StatementKind::Function | StatementKind::Class)
    });
    match skeleton.language() {
        Language::Python if is_block => "\n\n",
        Language::Python | Language::TypeScript => "\n",
    }
}

/// Each import with the path that it leads to, in the home's order, and the files that they load.
type Imports = (Vec<(NewImport, Option<String>)>, Vec<FileId>);

fn needed_imports(arranged: &DefinitionMove) -> Result<Imports, Refusal> {
    let DefinitionMove { bench, bundle, layout, to, .. } = *arranged;
    let (home, skeleton) = (bundle.home, bench.skeleton(bundle.home)?);
    let (mut imports, mut loaded) = (Vec::new(), Vec::new());
    if bundle.has_annotations {
        let futures = skeleton.items.iter().filter(|item| skeleton.specifier(item) == FUTURE);
        imports.extend(futures.map(|item| (NewImport::of(skeleton, item), None)));
    }
    let mut needs: Vec<_> = bundle.needs.iter().collect();
    needs.sort_by_key(|need| if let Source::Item(item) | Source::Star(item) = need.source { item } else { usize::MAX });
    for need in needs {
        let (import, target) = match need.source {
            Source::Home => {
                let specifier = Speller::new(bench, layout, home, None).spell(to, bench.path(home))?;
                let is_type = home::is_type(skeleton, &need.name);
                loaded.extend((!is_type).then_some(home));
                (NewImport { is_type, ..NewImport::named(&specifier, &need.name, &need.name) }, Some(bench.path(home)))
            }
            Source::Item(index) | Source::Star(index) => {
                let item = &skeleton.items[index];
                let mut import = NewImport::of(skeleton, item);
                if item.is_star() {
                    import.name = Some(need.name.clone());
                }
                let edge = bench.edge_of(home, item);
                let real_home = real_home(bench, home, need).filter(|_| arranged.skips_reexports);
                let target =
                    real_home.map(|file| bench.path(file)).or(edge.and_then(|edge| bench.graph.target_path(edge)));
                if target == Some(to)
                    && import.name.as_ref() == Some(&need.name)
                    && edge.is_some_and(|edge| edge.submodule.is_none())
                {
                    continue;
                }
                if let Some(file) = real_home {
                    import.specifier = Speller::new(bench, layout, home, edge).spell(to, bench.path(file))?;
                    loaded.extend((!import.is_type).then_some(file));
                } else if let Some(edge) = edge {
                    import.specifier = respell(arranged, edge)?;
                    loaded.extend(edge.target.file().filter(|_| !import.is_type));
                }
                (import, target)
            }
        };
        if target == Some(to) {
            return Err(Refusal::new(&need.name, Reason::CannotRewrite).at(bench.place(home, need.at)));
        }
        let needed = (import, target.map(String::from));
        if !imports.contains(&needed) {
            imports.push(needed);
        }
    }
    loaded.dedup();
    Ok((imports, loaded))
}

/// The file that defines a needed name, if the home has it from another that only passes it on unchanged.
pub fn real_home(bench: &Workbench, home: FileId, need: &Need) -> Option<FileId> {
    let Source::Item(index) = need.source else { return None };
    let item = &bench.skeleton(home).ok()?.items[index];
    let (name, edge) = (item.name.as_deref()?, bench.edge_of(home, item).filter(|edge| edge.submodule.is_none())?);
    let definition = bench.graph.definition(edge.target.file()?, name).found()?;
    let Origin::Defined { file, name: Some(own), .. } = definition.origin else { return None };
    // A directive on the way or a second binding of the name may make it another thing, and so may what a file does as it loads.
    let is_plain = |hop: &Hop| {
        traps::guards(bench, hop.file).is_empty()
            && bench.graph.name_table(hop.file).exports(hop.name).count() <= 1
            && is_idle(bench, hop.file)
    };
    let is_same = bench.offered_as(file, own).contains(&name) && definition.hops.iter().all(is_plain);
    (is_same && file != home && !definition.hops.is_empty()).then_some(file)
}

/// Whether loading a file only defines things.
fn is_idle(bench: &Workbench, file: FileId) -> bool {
    bench.skeleton(file).is_ok_and(|skeleton| {
        skeleton.statements.iter().enumerate().all(|(index, statement)| {
            statement.actions.is_empty()
                && (!matches!(statement.kind, StatementKind::Attachment(_) | StatementKind::Other)
                    || (skeleton.is_for_checker(statement.range.start) && !skeleton.code(index).contains("\nelse")))
                && decorators::registering(bench, file, statement).is_none()
                && !registers(bench, file, index)
        })
    })
}

fn respell(arranged: &DefinitionMove, edge: &Edge) -> Result<String, Refusal> {
    let DefinitionMove { bench, bundle, layout, to, .. } = *arranged;
    Speller::new(bench, layout, bundle.home, Some(edge)).respell(edge, to)
}

/// The statements as they will stand, with `\n` for line ends.
fn code(arranged: &DefinitionMove, exported: &BTreeSet<&str>) -> Result<String, Refusal> {
    let DefinitionMove { bench, bundle, to, .. } = *arranged;
    let skeleton = bench.skeleton(bundle.home)?;
    let mut edits = Vec::new();
    for edge in bundle.inner_edges(bench)? {
        let specifier = respell(arranged, edge)?;
        let is_same = specifier == bench.graph.specifier(bundle.home, edge);
        match skeleton.specifier_range(edge.import as usize) {
            _ if is_same && bench.graph.target_path(edge) != Some(to) => {}
            Some(range) if bench.graph.target_path(edge) != Some(to) => edits.push(TextEdit { range, text: specifier }),
            _ => return Err(Refusal::new(&specifier, Reason::CannotRewrite).at(bench.place_of(bundle.home, edge))),
        }
    }
    let (mut code, mut previous) = (String::new(), None);
    for &index in &bundle.statements {
        let (statement, extent) = (&skeleton.statements[index], home::extent(skeleton, index));
        let mut own: Vec<_> = edits.iter().filter(|edit| extent.contains(&edit.range.start)).cloned().collect();
        let is_exported = statement.defines.iter().any(|name| exported.contains(name.as_str()));
        match skeleton.language() {
            // A default export gets its own name, since the destination may have a default already.
            Language::TypeScript if is_exported => {
                own.insert(0, TextEdit { range: statement.export.clone(), text: "export ".to_owned() })
            }
            Language::Python | Language::TypeScript => {}
        }
        own.dedup();
        for edit in &mut own {
            edit.range = edit.range.start - extent.start..edit.range.end - extent.start;
        }
        let text = TextEdit::apply(&own, &skeleton.text[extent.clone()])
            .ok_or_else(|| Refusal::new(to, Reason::CannotRewrite))?;
        if let Some((before, end)) = previous
            && end != extent.start
        {
            code += gap(skeleton, Some(&before)).max(gap(skeleton, Some(&index)));
        }
        code += text.replace("\r\n", "\n").trim_end();
        code += "\n";
        previous = Some((index, extent.end));
    }
    let has_jsx = skeleton.file_type == FileType::Tsx && (code.contains("</") || code.contains("/>"));
    if has_jsx && FileType::of(to) == Some(FileType::TypeScript) {
        return Err(Refusal::new(to, Reason::WrongFileType));
    }
    Ok(code)
}

fn extend(
    arranged: &DefinitionMove,
    file: FileId,
    mut editor: ImportEditor,
    imports: Vec<(NewImport, Option<String>)>,
    code: &str,
    change: &mut SourceChange,
) -> Result<(), Refusal> {
    let DefinitionMove { bench, bundle, to, .. } = *arranged;
    let skeleton = editor.skeleton;
    let taken = |name: &str, at: usize| Err(Refusal::new(name, Reason::NameTaken).at(bench.place(file, at)));
    let binding_items = |name: &str| -> Vec<usize> {
        (0..skeleton.items.len()).filter(|&item| skeleton.local(&skeleton.items[item]) == name).collect()
    };
    let is_defined_at =
        |name: &str| skeleton.defining(name).first().map(|&index| skeleton.statements[index].range.start);
    // A name that the code takes for a global must not mean something else there either.
    for name in bundle.names.iter().chain(bundle.globals.iter().map(|(name, _)| name)) {
        let import = binding_items(name).into_iter().find(|&item| !editor.is_leaving(item));
        if let Some(at) = is_defined_at(name).or(import.map(|item| skeleton.items[item].range.start)) {
            return taken(name, at);
        }
    }
    let first_mention = |name: &str| skeleton.mentions(name).first().copied().unwrap_or(0);
    for name in bundle.names.iter().filter(|name| binding_items(name).is_empty()) {
        if clashes::is_used_unbound(bench, bundle, file, name)? {
            return taken(name, first_mention(name));
        }
    }
    if let Some((name, _)) = bundle.globals.iter().find(|(name, _)| clashes::may_come_from_star(bench, file, name)) {
        return Err(Refusal::new(to, Reason::FromStar(name.clone())));
    }
    for (import, target) in imports {
        let local = import.local().split('.').next().unwrap_or_default();
        if let Some(at) = is_defined_at(local) {
            return taken(local, at);
        }
        if import.specifier != FUTURE && binding_items(local).is_empty() && !bench.uses(file, local)?.is_empty() {
            return taken(local, first_mention(local));
        }
        let mut is_there = false;
        for item in binding_items(local).into_iter().map(|item| &skeleton.items[item]) {
            let own = NewImport::of(skeleton, item);
            let own_target = bench.edge_of(file, item).and_then(|edge| bench.graph.target_path(edge));
            let is_same = own.name == import.name
                && own_target == target.as_deref()
                && (target.is_some() || own.specifier == import.specifier);
            let is_lazy = skeleton.facts.imports[item.import as usize].scope != layerlint_syntax::Scope::Module;
            if own.is_reexport || is_lazy || (!is_same && item.is_dotted_module() && import.name.is_none()) {
                continue;
            }
            if !is_same || (own.is_type && !import.is_type) {
                return taken(local, item.range.start);
            }
            is_there = true;
        }
        if is_there {
            continue;
        }
        if import.specifier == FUTURE {
            editor.add_first(import);
        } else {
            editor.add(import);
        }
    }

    let (home, newline) = (bench.skeleton(bundle.home)?, skeleton.newline());
    let (before, after) = (gap(home, bundle.statements.first()), gap(home, bundle.statements.last()));
    let (at, text) = match insertion_point(skeleton, bundle) {
        Some(next) => {
            let at = skeleton.with_comments(next).start;
            let guard = home::separator_before(skeleton, at);
            (at, format!("{code}{}{guard}", after.max(gap(skeleton, Some(&next)))))
        }
        None if skeleton.text.trim().is_empty() && !editor.has_additions() => (skeleton.text.len(), code.to_owned()),
        None => {
            let line_end = if skeleton.text.ends_with('\n') || skeleton.text.is_empty() { "" } else { "\n" };
            let last = skeleton.statements.len().checked_sub(1);
            (skeleton.text.len(), format!("{line_end}{}{code}", before.max(gap(skeleton, last.as_ref()))))
        }
    };
    editor.replace(at..at, &text.replace('\n', newline));
    editor.finish(to, change)
}

/// The statement that the code goes before: the first that uses it, or that starts the program. `None` for the end.
fn insertion_point(skeleton: &Skeleton, bundle: &Bundle) -> Option<usize> {
    let mut mentions = Vec::new();
    for name in &bundle.names {
        mentions.extend(skeleton.mentions(name));
        // `limits.MAX` becomes `MAX`.
        mentions.extend(skeleton.text.match_indices(&format!(".{name}")).map(|(at, _)| at).filter(|&at| {
            skeleton.members(at).next() == Some(name)
                && skeleton
                    .statement_at(at)
                    .is_some_and(|index| skeleton.statements[index].kind != StatementKind::Import)
                && !skeleton.is_prose(at)
        }));
    }
    let is_offer = |index: &usize| skeleton.statements[*index].defines.iter().any(|name| name == "__all__");
    let first_user =
        mentions.into_iter().filter_map(|at| skeleton.statement_at(at)).filter(|index| !is_offer(index)).min();
    let closing = skeleton.statements.iter().rev().take_while(|statement| !statement.actions.is_empty()).count();
    let latest = first_user.unwrap_or(usize::MAX).min(skeleton.statements.len() - closing);
    let needed = bundle.needs.iter().flat_map(|need| skeleton.defining(&need.name));
    let index = latest.max(needed.max().map_or(0, |index| index + 1));
    (index < skeleton.statements.len()).then_some(index)
}
