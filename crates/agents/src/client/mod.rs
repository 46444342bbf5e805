//! The adapters. Each file holds one client's payloads and replies.

mod claude;
mod copilot;
mod cursor;
mod gemini;
mod kiro;
mod opencode;
mod tool;

use std::path::PathBuf;

use serde_json::{Map, Value, json};

use crate::{Event, Moment, Reply};

pub use tool::apply_patch;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Client {
    Claude,
    Codex,
    Opencode,
    Kiro,
    Cursor,
    Gemini,
    Copilot,
}

/// What the hook process prints, and its exit code.
#[derive(Default)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
}

impl Output {
    /// Leaves out the fields that are null, and prints nothing if none is left.
    fn json(fields: Value) -> Self {
        let fields: Map<_, _> = fields
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        Self {
            stdout: if fields.is_empty() { String::new() } else { format!("{}\n", Value::Object(fields)) },
            ..Self::default()
        }
    }
}

/// A payload, with the fields that most clients spell alike.
struct Payload {
    fields: Value,
    name: String,
    cwd: PathBuf,
}

impl Payload {
    fn text(&self, pointers: &[&str]) -> Option<&str> {
        text_at(&self.fields, pointers)
    }
}

/// The first of these places that holds a string that is not empty.
fn text_at<'a>(fields: &'a Value, pointers: &[&str]) -> Option<&'a str> {
    pointers.iter().find_map(|pointer| fields.pointer(pointer)?.as_str().filter(|text| !text.is_empty()))
}

impl Client {
    /// Gives the client that really sent the payload too.
    pub(crate) fn read(self, event_name: Option<&str>, payload: &[u8]) -> Result<(Self, Event), String> {
        let text = layerlint_syntax::decode(None, payload);
        let fields: Value = serde_json::from_str(&text).map_err(|error| format!("the payload is not JSON: {error}"))?;
        let given = text_at(&fields, &["/cwd", "/workspace_roots/0"]).unwrap_or(".");
        let cwd = std::path::absolute(given).map_err(|error| format!("the current folder is gone: {error}"))?;
        let name = text_at(&fields, &["/hook_event_name", "/hook"]).or(event_name).unwrap_or_default().to_owned();
        let payload = Payload { fields, name, cwd };

        // Cursor and Copilot also run the hooks in Claude Code's settings.
        let (sender, own_entry) = match self {
            Self::Claude if payload.fields.get("cursor_version").is_some() => {
                (Self::Cursor, Some(".cursor/hooks.json"))
            }
            Self::Claude
                if payload.fields.get("timestamp").is_some() && payload.fields.get("permission_mode").is_none() =>
            {
                (Self::Copilot, Some(".github/hooks/layerlint.json"))
            }
            _ => (self, None),
        };
        let is_installed = |file| {
            payload
                .cwd
                .ancestors()
                .any(|dir| std::fs::read_to_string(dir.join(file)).is_ok_and(|text| text.contains("layerlint")))
        };
        let moment = match sender {
            _ if own_entry.is_some_and(is_installed) => Moment::Other,
            Self::Opencode => opencode::read(&payload)?,
            _ if payload.name.is_empty() => return Err("the payload names no event".into()),
            Self::Claude | Self::Codex => claude::read(&payload)?,
            Self::Kiro => kiro::read(&payload)?,
            Self::Cursor => cursor::read(&payload)?,
            Self::Gemini => gemini::read(&payload)?,
            Self::Copilot => copilot::read(&payload)?,
        };
        let ids = [
            "/conversation_id",
            "/session_id",
            "/sessionId",
            "/input/sessionID",
            "/event/sessionID",
            "/event/properties/sessionID",
        ];
        let session = payload.text(&ids).unwrap_or_default().to_owned();
        let is_mid_session =
            payload.name.eq_ignore_ascii_case("SubagentStart") || payload.text(&["/source"]) == Some("compact");
        Ok((sender, Event { name: payload.name, session, cwd: payload.cwd, moment, is_mid_session }))
    }

    pub(crate) fn write(self, event: &Event, reply: &Reply) -> Output {
        let output = match self {
            Self::Claude | Self::Codex => claude::write(event, reply),
            Self::Opencode => opencode::write(reply),
            Self::Kiro => kiro::write(event, reply),
            Self::Cursor => cursor::write(event, reply),
            Self::Gemini => gemini::write(event, reply),
            Self::Copilot => copilot::write(event, reply),
        };
        match &reply.for_user {
            Some(notice) if !self.can_tell_user() && output.stderr.is_empty() => {
                Output { stderr: format!("{notice}\n"), ..output }
            }
            _ => output,
        }
    }

    /// The reply when not even the event is known. It must suit every event of the client.
    pub fn refuse_payload(self, cause: &str) -> Output {
        let notice = format!("layerlint did not run: {}", layerlint_report::plain(cause));
        let output = match self {
            Self::Claude | Self::Codex | Self::Gemini => Output::json(json!({ "systemMessage": notice })),
            Self::Opencode => Output::json(json!({ "context": notice, "message": notice })),
            Self::Cursor => Output::json(json!({ "additional_context": notice })),
            Self::Copilot => Output::json(json!({ "additionalContext": notice })),
            Self::Kiro => Output { stdout: format!("{notice}\n"), ..Output::default() },
        };
        Output { stderr: format!("{notice}\n"), ..output }
    }

    pub(crate) fn can_tell_user(self) -> bool {
        !matches!(self, Self::Kiro | Self::Cursor | Self::Copilot)
    }

    /// Cursor takes `ask` from this hook too, but then runs the tool without asking.
    pub(crate) fn can_ask_user(self) -> bool {
        matches!(self, Self::Claude | Self::Copilot)
    }

    /// Kiro drops what a hook says after a tool, so its edits are checked beforehand.
    pub(crate) fn hears_after_tools(self) -> bool {
        self != Self::Kiro
    }

    /// Kiro does not run the hook again after the turn that it forced.
    pub(crate) fn asks_again_at_stop(self) -> bool {
        self != Self::Kiro
    }
}
