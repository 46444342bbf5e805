//! What an agent is doing and what it is told, in no client's words.

use std::path::PathBuf;

use crate::Client;

pub struct Event {
    /// The client's own name for it, which some replies must repeat.
    pub name: String,
    /// As the client gave it: data, never a file name.
    pub session: String,
    /// Absolute.
    pub cwd: PathBuf,
    pub moment: Moment,
}

pub enum Moment {
    /// Of a session or a subagent; also after a resume or a compaction.
    Start,
    BeforeTool(Tool),
    AfterTool(Tool),
    Stop(Turn),
    Other,
}

/// What a client says about the turn that is ending.
#[derive(Default)]
pub struct Turn {
    pub id: Option<String>,
    /// Whether a stop has been refused in it already.
    pub is_continued: Option<bool>,
}

pub enum Tool {
    Edit(Vec<Edit>),
    Shell,
    Other,
}

pub struct Edit {
    /// Absolute.
    pub path: PathBuf,
    pub change: Change,
}

pub enum Change {
    Write(String),
    Append(String),
    Replace {
        old: String,
        new: String,
        all: bool,
    },
    Delete,
    /// Such as a patch's hunks, which are only ever checked after they have been applied.
    Unknown,
}

#[derive(Default)]
pub struct Reply {
    /// For the model.
    pub text: Option<String>,
    /// Whether the tool call or the stop is refused, with `text` as the reason.
    pub refuses: bool,
    pub for_user: Option<String>,
}

impl Reply {
    pub fn tell(text: String) -> Self {
        Self { text: Some(text), ..Self::default() }
    }

    pub fn refuse(text: String) -> Self {
        Self { refuses: true, ..Self::tell(text) }
    }

    /// Says that the check did not run, without standing in the agent's way.
    pub fn fault(event: &Event, client: Client, cause: &str) -> Self {
        let notice =
            format!("layerlint did not run: {}", layerlint_report::clip(&layerlint_report::plain(cause), 1000));
        let mut reply =
            Self { text: Some(format!("{notice}. Tell the user.")), refuses: false, for_user: Some(notice) };
        if let Moment::Stop(turn) = &event.moment {
            // Where the user cannot be shown anything, one more turn is the only way to be heard.
            reply.refuses = !client.can_tell_user() && turn.is_continued == Some(false);
            reply.text = reply.text.filter(|_| reply.refuses);
        }
        reply
    }
}
