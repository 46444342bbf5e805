//! Gemini CLI.

use serde_json::json;

use super::{Output, Payload, claude};
use crate::{Event, Moment, Reply};

pub fn read(payload: &Payload) -> Result<Moment, String> {
    Ok(match payload.name.as_str() {
        "SessionStart" => Moment::Start,
        "BeforeTool" => Moment::BeforeTool(payload.tool()?),
        "AfterTool" => Moment::AfterTool(payload.tool()?),
        "AfterAgent" => Moment::Stop(claude::turn(payload)),
        _ => Moment::Other,
    })
}

pub fn write(event: &Event, reply: &Reply) -> Output {
    let mut fields =
        if reply.refuses { json!({ "decision": "deny", "reason": reply.text }) } else { claude::context(event, reply) };
    fields["systemMessage"] = json!(reply.for_user);
    Output::json(fields)
}
