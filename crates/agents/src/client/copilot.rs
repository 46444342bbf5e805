//! Copilot CLI. Its own payloads name no event, so the hook's entry passes that as an argument.

use serde_json::{Value, json};

use super::{Output, Payload, claude, tool};
use crate::{Event, Moment, Reply};

pub fn read(payload: &Payload) -> Result<Moment, String> {
    let tool = || {
        let arguments = payload.fields.get("toolArgs").unwrap_or(&payload.fields["tool_input"]);
        let decoded = arguments.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        tool::read(payload.text(&["/toolName", "/tool_name"]), decoded.as_ref().unwrap_or(arguments), &payload.cwd)
    };
    Ok(match payload.name.to_lowercase().as_str() {
        "sessionstart" | "subagentstart" => Moment::Start,
        "pretooluse" => Moment::BeforeTool(tool()?),
        "posttooluse" | "posttoolusefailure" => Moment::AfterTool(tool()?),
        "agentstop" | "stop" => Moment::Stop(claude::turn(payload)),
        _ => Moment::Other,
    })
}

pub fn write(event: &Event, reply: &Reply) -> Output {
    Output::json(match (&event.moment, reply.refuses) {
        (Moment::Stop(_), true) => json!({ "decision": "block", "reason": reply.text }),
        (_, true) => json!({ "permissionDecision": claude::permission(reply), "permissionDecisionReason": reply.text }),
        (_, false) => json!({ "additionalContext": reply.text }),
    })
}
