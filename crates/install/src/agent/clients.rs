//! Where each coding agent keeps its hooks, and what it calls its events and tools.

use layerlint_agents::Client;

use Moment::{AfterTool, BeforeTool, Start, Stop};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    Start,
    BeforeTool,
    AfterTool,
    Stop,
}

impl Moment {
    pub fn seconds(self, run_commands: bool) -> u32 {
        match (self, run_commands) {
            (Start | BeforeTool, _) | (AfterTool, false) => 60,
            (Stop, false) => 120,
            (AfterTool, true) => 600,
            (Stop, true) => 1800,
        }
    }
}

pub struct Event {
    pub name: &'static str,
    pub moment: Moment,
    /// The tools that it is for, as a regular expression.
    pub matcher: Option<&'static str>,
}

const fn on(name: &'static str, moment: Moment) -> Event {
    Event { name, moment, matcher: None }
}

const fn on_tools(name: &'static str, moment: Moment, matcher: &'static str) -> Event {
    Event { name, moment, matcher: Some(matcher) }
}

pub struct Profile {
    pub file: &'static str,
    /// In the order in which a session meets them.
    pub events: &'static [Event],
    /// What the user must do before the hooks run.
    pub trust: Option<&'static str>,
}

pub fn profile(client: Client) -> &'static Profile {
    match client {
        Client::Claude => &CLAUDE,
        Client::Codex => &CODEX,
        Client::Opencode => &OPENCODE,
        Client::Kiro => &KIRO,
        Client::Cursor => &CURSOR,
        Client::Gemini => &GEMINI,
        Client::Copilot => &COPILOT,
    }
}

const CLAUDE: Profile = Profile {
    file: ".claude/settings.json",
    events: &[
        on("SessionStart", Start),
        on("SubagentStart", Start),
        on_tools("PreToolUse", BeforeTool, "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell|Read|Grep"),
        on_tools("PostToolUse", AfterTool, "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell"),
        on_tools("PostToolUseFailure", AfterTool, "Bash|PowerShell"),
        on("Stop", Stop),
    ],
    trust: Some(
        "start Claude Code in the folder that holds .claude, not below it, and accept its question about trust",
    ),
};

const CODEX: Profile = Profile {
    file: ".codex/hooks.json",
    events: &[
        on("SessionStart", Start),
        on("SubagentStart", Start),
        on_tools("PreToolUse", BeforeTool, "apply_patch|Bash"),
        on_tools("PostToolUse", AfterTool, "apply_patch|Bash"),
        on("Stop", Stop),
    ],
    trust: Some(
        "trust this project in Codex, then approve each hook in `/hooks`, and again whenever one changes; \
         until then `codex exec` skips them without a word",
    ),
};

const OPENCODE: Profile = Profile {
    file: ".opencode/plugins/layerlint.js",
    events: &[
        on("context", Start),
        on("execute.before", BeforeTool),
        on("execute.after", AfterTool),
        on("experimental.idle", Stop),
    ],
    trust: None,
};

/// Kiro drops what a hook says after a tool. Its versions match tools by different names, so none is named.
const KIRO: Profile = Profile {
    file: ".kiro/hooks/layerlint.json",
    events: &[on("SessionStart", Start), on("PreToolUse", BeforeTool), on("Stop", Stop)],
    trust: Some("trust this folder when Kiro asks; these hooks need its CLI 3 or IDE 1"),
};

const CURSOR: Profile = Profile {
    file: ".cursor/hooks.json",
    events: &[
        on("sessionStart", Start),
        on_tools("preToolUse", BeforeTool, "Write|Edit|StrReplace|Delete|Shell|Read|Grep"),
        on_tools("postToolUse", AfterTool, "Write|Edit|StrReplace|Delete|Shell"),
        on_tools("postToolUseFailure", AfterTool, "Shell"),
        on("stop", Stop),
    ],
    trust: Some("open the folder that holds .cursor as a trusted workspace"),
};

const GEMINI: Profile = Profile {
    file: ".gemini/settings.json",
    events: &[
        on("SessionStart", Start),
        on_tools(
            "BeforeTool",
            BeforeTool,
            "write_file|replace|run_shell_command|read_file|read_many_files|grep_search",
        ),
        on_tools("AfterTool", AfterTool, "write_file|replace|run_shell_command"),
        on("AfterAgent", Stop),
    ],
    trust: Some(
        "trust this folder in Gemini CLI, which warns once of new hooks; old versions need `tools.enableHooks`",
    ),
};

const COPILOT: Profile = Profile {
    file: ".github/hooks/layerlint.json",
    events: &[
        on("sessionStart", Start),
        on("subagentStart", Start),
        on_tools("preToolUse", BeforeTool, "create|edit|apply_patch|bash|powershell|view|grep"),
        on_tools("postToolUse", AfterTool, "create|edit|apply_patch|bash|powershell"),
        on_tools("postToolUseFailure", AfterTool, "bash|powershell"),
        on("agentStop", Stop),
    ],
    trust: Some("trust this folder when Copilot CLI asks"),
};
