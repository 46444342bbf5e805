//! Recognises the tools that a repository is worked on with.

use std::path::Path;

/// Each `install` target, with the entries that give its tool away.
const AGENTS: [(&str, &[&str]); 8] = [
    ("claude", &[".claude", "CLAUDE.md"]),
    ("codex", &[".codex"]),
    ("kiro", &[".kiro"]),
    ("opencode", &[".opencode", "opencode.json", "opencode.jsonc"]),
    ("cursor", &[".cursor", ".cursorrules"]),
    ("gemini", &[".gemini", "GEMINI.md"]),
    ("copilot", &[".github/copilot-instructions.md", ".github/hooks"]),
    ("agents-md", &["AGENTS.md"]),
];

/// A manager owns git's hook, so only the first that is found applies.
const COMMIT_HOOKS: [(&str, &[&str]); 3] = [
    ("pre-commit", &[".pre-commit-config.yaml"]),
    ("lefthook", &["lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml"]),
    ("git", &[".git"]),
];

/// The targets of `layerlint install` that suit the repository around `root`.
pub fn install_targets(root: &Path) -> Vec<&'static str> {
    let top = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root);
    let is_seen =
        |(_, signs): &&(&str, &[&str])| signs.iter().any(|sign| root.join(sign).exists() || top.join(sign).exists());
    AGENTS.iter().filter(is_seen).chain(COMMIT_HOOKS.iter().find(is_seen)).map(|(target, _)| *target).collect()
}
