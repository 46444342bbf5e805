//! The commands that one client runs in one project.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use layerlint_agents::Client;
use layerlint_graph::git::Repository;
use serde_json::{Value, json};

use super::clients::{Event, Moment, Profile, profile};
use crate::{launch, load_rules};

pub const RUN_COMMANDS: &str = "--run-commands";

pub struct Wiring {
    pub client: Client,
    pub profile: &'static Profile,
    /// The folder that the client's settings are under.
    pub base: PathBuf,
    /// The top of the repository, where that is above `base`.
    pub top: Option<PathBuf>,
    pub run_commands: bool,
    /// Where a project's own binary may be, from `base`.
    folders: Vec<String>,
}

impl Wiring {
    pub fn new(client: Client, root: &Path, run_commands: bool) -> Self {
        let top = Repository::around(root).map_or_else(|_| root.to_owned(), |repository| repository.top);
        // Copilot reads hooks only at the top.
        let base = if client == Client::Copilot { top.clone() } else { root.to_owned() };
        let depth = base.strip_prefix(&top).map_or(0, |below| below.components().count());
        let mut folders = projects_below(&base);
        folders.extend((0..=depth).map(|up| if up == 0 { ".".to_owned() } else { vec![".."; up].join("/") }));
        Self { client, profile: profile(client), base, top: (depth > 0).then_some(top), run_commands, folders }
    }

    pub fn name(&self) -> String {
        self.client.to_possible_value().expect("no client is hidden").get_name().to_owned()
    }

    pub fn file(&self) -> PathBuf {
        self.base.join(self.profile.file)
    }

    pub fn command(&self, event: &Event) -> String {
        let name = self.name();
        let mut arguments = vec!["hook", &name];
        arguments.extend((self.client == Client::Copilot).then_some(event.name));
        arguments.extend(self.run_commands.then_some(RUN_COMMANDS));
        // Only Claude Code's hooks follow the agent's `cd`, which may lead out of the project.
        let start = if self.client == Client::Claude { "${CLAUDE_PROJECT_DIR:-.}" } else { "." };
        let reply = self.reply_without_binary(event);
        let script = launch::agent_script(start, self.profile.file, &self.folders, &arguments, &reply);
        match self.client {
            Client::Claude | Client::Opencode | Client::Copilot | Client::Gemini => script,
            // These use the user's own shell, which may be zsh or fish.
            Client::Codex | Client::Kiro | Client::Cursor => format!("exec {}", launch::in_own_shell(&script)),
        }
    }

    fn reply_without_binary(&self, event: &Event) -> String {
        let text = self.client.refuse_payload(launch::MISSING).stdout;
        let mut reply: Value = serde_json::from_str(&text).unwrap_or_default();
        // Without a screen nobody sees a message for the user, so the model is told too.
        let Some(notice) = reply["systemMessage"].as_str().filter(|_| event.moment == Moment::Start) else {
            return text;
        };
        let context = format!("{notice}. Tell the user.");
        reply["hookSpecificOutput"] = json!({ "hookEventName": event.name, "additionalContext": context });
        reply.to_string()
    }

    pub fn seconds(&self, event: &Event) -> u32 {
        event.moment.seconds(self.run_commands)
    }
}

/// The outermost configs' folders, where `base` has no config of its own.
fn projects_below(base: &Path) -> Vec<String> {
    let all =
        load_rules(base, |selection| selection.configs.iter().map(|config| config.root.clone()).collect::<Vec<_>>());
    let all = all.unwrap_or_default();
    let is_outermost =
        |folder: &&String| !all.iter().any(|other| other != *folder && Path::new(folder).starts_with(other));
    let mut folders: Vec<_> = all.iter().filter(is_outermost).filter(|folder| !folder.is_empty()).cloned().collect();
    folders.sort();
    folders
}
