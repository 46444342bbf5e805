//! The shell command with which every installed entry finds and starts layerlint.

use std::path::Path;

use layerlint_graph::path;

/// Where a project's own copy may be, from a folder of that project.
///
/// npm's is the native binary, because starting Node costs more than a check. Going through
/// `layerlint/..` also reaches it where pnpm has linked the package from its store.
const PROJECT_COPIES: [&str; 5] = [
    ".venv/bin/layerlint",
    ".venv/Scripts/layerlint.exe",
    "venv/bin/layerlint",
    "venv/Scripts/layerlint.exe",
    "node_modules/layerlint/../layerlint-bin-*/bin/layerlint*",
];

/// Editors and git clients often start without the last two on their `PATH`.
const USER_COPIES: [&str; 3] = ["layerlint", "~/.cargo/bin/layerlint", "~/.local/bin/layerlint"];

pub const MISSING: &str = "it is not in .venv, node_modules or PATH";

/// One line of POSIX shell that ends its shell, with layerlint's exit code or with 2 if there is none.
/// It starts no other process.
///
/// `folder` leads from the shell's folder to the config's root; each folder on the way is searched,
/// deepest first. `last_resort` is a binary on this machine, so it is not for files that are committed.
pub fn script(folder: &str, last_resort: Option<&Path>, arguments: &[&str]) -> String {
    let prefixes = Path::new(folder).ancestors().map(|base| match path::from_os(base).as_str() {
        "" => String::new(),
        base => quote(&format!("./{base}/")),
    });
    let mut copies: Vec<_> = prefixes.flat_map(|prefix| PROJECT_COPIES.map(|copy| format!("{prefix}{copy}"))).collect();
    copies.extend(USER_COPIES.map(str::to_owned));
    copies.extend(last_resort.map(|binary| quote(&binary.to_string_lossy())));
    format!("{}; echo \"layerlint did not run: {MISSING}\" >&2; exit 2", start_first(&copies, arguments))
}

/// As [`script`], for a coding agent, whose shell may start anywhere below the project's settings.
///
/// It climbs from `start`, a shell word, to the folder that holds `settings`, and searches `folders`
/// from there. Without a binary it prints `reply` and exits 0, since any other code blocks or is unheard.
pub(crate) fn agent_script(start: &str, settings: &str, folders: &[String], arguments: &[&str], reply: &str) -> String {
    let climb = format!(
        r#"top={start}; until [ -e "$top/{settings}" ] || [ "$top" -ef / ] || [ ! -d "$top" ]; do top=$top/..; done"#
    );
    let folders: Vec<_> = folders.iter().map(|folder| quote(folder)).collect();
    let project = start_first(&PROJECT_COPIES.map(|copy| format!(r#""$top/$dir"/{copy}"#)), arguments);
    let user = start_first(&USER_COPIES.map(str::to_owned), arguments);
    // The payload is read to its end, or the client would fail to write it.
    format!(
        r#"{climb}; for dir in {}; do {project}; done; {user}; while read -r line; do :; done; echo "{}""#,
        folders.join(" "),
        reply.trim_end().replace('"', "\\\"")
    )
}

/// Whether a command was written by [`agent_script`], perhaps in another version.
pub(crate) fn is_agent_script(command: &str) -> bool {
    command.contains(".venv/bin/layerlint") && command.contains(r#"exec "$exe" hook "#)
}

fn start_first(copies: &[String], arguments: &[&str]) -> String {
    let arguments: Vec<_> = arguments.iter().map(|argument| quote(argument)).collect();
    format!(
        r#"for exe in {}; do command -v "$exe" >/dev/null && exec "$exe" {}; done"#,
        copies.join(" "),
        arguments.join(" ")
    )
}

/// A script as one command, for a caller that has no shell, or one with other rules such as zsh.
pub fn in_own_shell(script: &str) -> String {
    // Single quotes throughout keep it readable.
    format!("sh -c '{}'", script.replace('\'', r"'\''"))
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).expect("paths hold no NUL").into_owned()
}
