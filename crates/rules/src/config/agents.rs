//! The settings for coding agents' hooks.

use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
#[schemars(rename = "Hooks")]
pub struct HooksTable {
    /// The stops that are refused in one turn before the agent is let go. 3 by default.
    max_blocks: Option<u32>,
}

#[derive(Clone)]
pub struct HookSettings {
    pub max_blocks: u32,
}

impl Default for HookSettings {
    fn default() -> Self {
        Self { max_blocks: 3 }
    }
}

impl HookSettings {
    pub(super) fn apply(&mut self, table: &HooksTable) {
        self.max_blocks = table.max_blocks.unwrap_or(self.max_blocks);
    }
}
