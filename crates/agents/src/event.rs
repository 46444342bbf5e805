//! What an agent is doing and what it is told, in no client's words.

use std::path::{Path, PathBuf};

use crate::Client;
use crate::audit::Trace;

pub struct Event {
    /// The client's own name for it, which some replies must repeat.
    pub name: String,
    /// As the client gave it: data, never a file name.
    pub session: String,
    /// Absolute.
    pub cwd: PathBuf,
    pub moment: Moment,
    /// Whether a start comes after the agent has been at work: that of a subagent, or a compaction.
    pub is_mid_session: bool,
}

pub enum Moment {
    /// Of a session or a subagent; also after a resume or a compaction.
    Start,
    BeforeTool(Tool),
    AfterTool(Tool),
    Stop(Turn),
    Other,
}

impl Moment {
    /// Its name in the audit log, or `None` if there is nothing to do.
    pub fn kind(&self) -> Option<&'static str> {
        match self {
            Self::Start => Some("start"),
            Self::BeforeTool(Tool::Edit(_)) => Some("before-edit"),
            Self::BeforeTool(Tool::Read(_)) => Some("before-read"),
            Self::BeforeTool(Tool::Shell { .. }) => Some("before-shell"),
            Self::AfterTool(Tool::Edit(_)) => Some("after-edit"),
            Self::AfterTool(Tool::Shell { .. }) => Some("after-shell"),
            Self::Stop(_) => Some("stop"),
            Self::BeforeTool(Tool::Other) | Self::AfterTool(_) | Self::Other => None,
        }
    }

    /// The files that a file tool names.
    pub fn paths(&self) -> Vec<&Path> {
        match self {
            Self::BeforeTool(Tool::Read(paths)) => paths.iter().map(PathBuf::as_path).collect(),
            Self::BeforeTool(Tool::Edit(edits)) | Self::AfterTool(Tool::Edit(edits)) => {
                edits.iter().map(|edit| edit.path.as_path()).collect()
            }
            _ => Vec::new(),
        }
    }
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
    /// The paths are absolute.
    Read(Vec<PathBuf>),
    Shell {
        text: String,
        /// Where it runs, from the event's folder.
        folder: String,
    },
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
    /// One after the other.
    Replace(Vec<Replacement>),
    Delete,
    Unknown,
}

pub struct Replacement {
    pub old: String,
    pub new: String,
    pub all: bool,
}

impl Change {
    /// The file's text after the change, where that can be known.
    pub fn apply(&self, saved: impl Fn() -> Option<String>) -> Option<String> {
        match self {
            Self::Write(text) => Some(text.clone()),
            Self::Append(text) => saved()
                .map(|old| if old.is_empty() || old.ends_with('\n') { old + text } else { format!("{old}\n{text}") }),
            Self::Replace(steps) => steps.iter().try_fold(saved()?.replace("\r\n", "\n"), |text, step| {
                let old = step.old.replace("\r\n", "\n");
                if old.is_empty() {
                    return Some(text + &step.new);
                }
                text.contains(&old).then(|| text.replacen(&old, &step.new, if step.all { usize::MAX } else { 1 }))
            }),
            Self::Delete | Self::Unknown => None,
        }
    }
}

#[derive(Default)]
pub struct Reply {
    /// For the model.
    pub text: Option<String>,
    /// Whether the tool call or the stop is refused, with `text` as the reason.
    pub refuses: bool,
    /// Whether the user is asked to overrule the refusal. `text` is then for them.
    pub asks: bool,
    pub for_user: Option<String>,
    pub is_fault: bool,
    pub trace: Trace,
}

impl Reply {
    pub fn tell(text: String) -> Self {
        Self { text: Some(text), ..Self::default() }
    }

    pub fn refuse(text: String) -> Self {
        Self { refuses: true, ..Self::tell(text) }
    }

    /// Its name in the audit log.
    pub fn verdict(&self, trace: &Trace) -> &'static str {
        match () {
            () if self.is_fault => "fault",
            () if self.asks => "ask",
            () if self.refuses => "refuse",
            () if !trace.fired.is_empty() || trace.commands.iter().any(|run| !run.passed) => "report",
            () => "pass",
        }
    }

    /// Says that the check did not run, without standing in the agent's way.
    pub fn fault(event: &Event, client: Client, cause: &str) -> Self {
        let notice =
            format!("layerlint did not run: {}", layerlint_report::clip(&layerlint_report::plain(cause), 1000));
        let mut reply =
            Self { for_user: Some(notice.clone()), is_fault: true, ..Self::tell(format!("{notice}. Tell the user.")) };
        if let Moment::Stop(turn) = &event.moment {
            // Where the user cannot be shown anything, one more turn is the only way to be heard.
            reply.refuses = !client.can_tell_user() && turn.is_continued == Some(false);
            reply.text = reply.text.filter(|_| reply.refuses);
        }
        reply
    }
}
