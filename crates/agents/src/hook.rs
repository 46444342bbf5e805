//! Chooses what each event needs.

use layerlint_graph::Overlay;
use layerlint_rules::{Error, Root, Scope, Selection, View, Workspace};

use crate::event::Tool;
use crate::session::{Record, Session};
use crate::{Client, Event, Moment, Reply, brief, edits, stop};

pub fn respond(client: Client, event: &Event) -> Reply {
    let session = || Session::of(event);
    let reply = match &event.moment {
        Moment::Start => start(&session()),
        Moment::BeforeTool(Tool::Edit(edits)) if !client.hears_after_tools() => edits::before(&session(), edits),
        Moment::AfterTool(Tool::Edit(edits)) => edits::after(&session(), edits),
        Moment::AfterTool(Tool::Shell) => edits::after_shell(&session()),
        Moment::Stop(turn) => stop::judge(&session(), client, turn),
        Moment::BeforeTool(_) | Moment::AfterTool(Tool::Other) | Moment::Other => Ok(Reply::default()),
    };
    reply.unwrap_or_else(|error| Reply::fault(event, client, &error.to_string()))
}

/// The view is never freed: a hook's process ends sooner without doing so.
pub fn open(root: &Root, overlay: Overlay) -> &'static View<'static> {
    Box::leak(Box::new(Box::leak(Box::new(Workspace::open(root, overlay))).view().with_cache(true)))
}

fn start(session: &Session) -> Result<Reply, Error> {
    let view = open(&session.root, Overlay::default());
    // A resumed or compacted session keeps the record that it began with.
    let (record, selection) = match session.record() {
        Some(record) => (record, Selection::new(view.tree(), view.configs(), &Scope::Whole)),
        None => Record::take(view).map(|(record, selection)| (record, Ok(selection)))?,
    };
    // Saving it again keeps a long session's record from being cleaned up as old.
    session.save_record(&record);
    Ok(Reply::tell(brief(&selection?)))
}
