//! Offers the remedies that can be carried out mechanically as quick fixes.

use std::collections::BTreeMap;
use std::ops::Range;

use gen_lsp_types::{
    CodeAction, CodeActionKind, CodeActionTriggerKind, CreateFile, DeleteFile, Diagnostic, DocumentChange, Edit,
    OptionalVersionedTextDocumentIdentifier, RenameFile, TextDocumentEdit, TextDocumentIdentifier, TextEdit, Uri,
    WorkspaceEdit,
};
use layerlint_config::Error;
use layerlint_fix::{Remedy, advise, plan_moves};
use layerlint_graph::{FileChange, SourceChange};
use layerlint_report::{plain, title};
use layerlint_syntax::Span;

use crate::diagnostics::{marks, of_mark};
use crate::protocol::{Abilities, CodeActionParams};
use crate::snapshot::Snapshot;

pub const KIND: CodeActionKind = CodeActionKind::QuickFix;

pub fn at(
    snapshot: &Snapshot,
    path: &str,
    request: &CodeActionParams,
    abilities: Abilities,
) -> Result<Vec<CodeAction>, Error> {
    if let Some(kinds) = &request.context.only
        && !kinds.contains(&KIND)
        && !kinds.contains(&CodeActionKind::Empty)
    {
        return Ok(Vec::new());
    }
    let findings = match snapshot.check(&[path]) {
        Ok(findings) => findings,
        // An editor asks by itself at each move of the cursor, and would show the error each time.
        // The file's `not-checked` diagnostic already gives the cause.
        Err(_) if request.context.trigger_kind == Some(CodeActionTriggerKind::Automatic) => return Ok(Vec::new()),
        Err(error) => return Err(error),
    };
    let mut marks = marks(&findings, path);
    let (first, last) = (request.range.start.line, request.range.end.line);
    marks.retain(|mark| mark.span.start.line - 1 <= last && first < mark.span.end.line);
    let advice = advise(&snapshot.project, marks.iter().map(|mark| &mark.finding));

    // Several findings may ask for the same import to change.
    let mut fixes: Vec<(&Remedy, Vec<Diagnostic>)> = Vec::new();
    for mark in &marks {
        let Some(remedy) = advice.of(&mark.finding).filter(|remedy| remedy.is_mechanical()) else { continue };
        match fixes
            .iter_mut()
            .find(|(known, _)| (&known.change, known.requests()) == (&remedy.change, remedy.requests()))
        {
            Some((_, diagnostics)) => diagnostics.push(of_mark(snapshot, path, mark, &advice)),
            None => fixes.push((remedy, vec![of_mark(snapshot, path, mark, &advice)])),
        }
    }
    let mut actions = Vec::new();
    for (remedy, diagnostics) in fixes {
        let change = match remedy.requests() {
            [] => Some(remedy.change.clone()),
            requests => plan_moves(&snapshot.project, requests).ok(),
        };
        let (Some(title), Some(edit)) = (title(remedy), change.and_then(|change| edit(snapshot, &change, abilities)))
        else {
            continue;
        };
        let elsewhere = if remedy.at.path == path || remedy.request().is_some() {
            String::new()
        } else {
            format!(" in {}", remedy.at.path)
        };
        actions.push(CodeAction {
            title: plain(&(title + &elsewhere)).into_owned(),
            kind: Some(KIND),
            // An editor may apply a preferred action without asking.
            is_preferred: Some(remedy.is_safe),
            diagnostics: Some(diagnostics),
            edit: Some(edit),
            ..CodeAction::default()
        });
    }
    Ok(actions)
}

/// `None` if the editor cannot make such a change.
fn edit(snapshot: &Snapshot, change: &SourceChange, abilities: Abilities) -> Option<WorkspaceEdit> {
    let uri = |path: &str| Uri(snapshot.uri(path));
    let (mut created, mut edited, mut moved) = (Vec::new(), BTreeMap::new(), Vec::new());
    for (path, file) in change.files() {
        let old = snapshot.project.tree().read_text(path).ok();
        let edits = match file {
            FileChange::Remove => {
                moved.push(DocumentChange::DeleteFile(DeleteFile {
                    uri: uri(path),
                    options: None,
                    annotation_id: None,
                }));
                continue;
            }
            FileChange::Write(text) => {
                if old.is_none() {
                    created.push(DocumentChange::CreateFile(CreateFile {
                        uri: uri(path),
                        options: None,
                        annotation_id: None,
                    }));
                }
                vec![(0..old.as_ref().map_or(0, String::len), text)]
            }
            FileChange::Edit { edits, moved_to } => {
                if let Some(to) = moved_to {
                    moved.push(DocumentChange::RenameFile(RenameFile {
                        old_uri: uri(path),
                        new_uri: uri(to),
                        options: None,
                        annotation_id: None,
                    }));
                }
                edits.iter().map(|edit| (edit.range.clone(), &edit.text)).collect()
            }
        };
        let to_lsp = |(range, text): (Range<usize>, &String)| {
            let span = Span::of(old.as_deref().unwrap_or_default(), range);
            TextEdit { range: snapshot.lines(path).range(span), new_text: text.clone() }
        };
        if !edits.is_empty() {
            edited.insert(path, edits.into_iter().map(to_lsp).collect::<Vec<_>>());
        }
    }
    let changes_files = !created.is_empty() || !moved.is_empty();
    if changes_files && !(abilities.takes_versions && abilities.changes_files) {
        return None;
    }
    if !abilities.takes_versions {
        let changes = edited.into_iter().map(|(path, edits)| (uri(path), edits)).collect();
        return Some(WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() });
    }
    // A file is edited after it is created, and before it is renamed.
    let mut changes = created;
    for (path, edits) in edited {
        let text_document = OptionalVersionedTextDocumentIdentifier {
            version: snapshot.document(path).and_then(|document| document.version),
            text_document_identifier: TextDocumentIdentifier { uri: uri(path) },
        };
        let edits = edits.into_iter().map(Edit::TextEdit).collect();
        changes.push(DocumentChange::TextDocumentEdit(TextDocumentEdit { text_document, edits }));
    }
    changes.extend(moved);
    Some(WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() })
}
