//! `[guard]` before a tool runs. The commands here are only ever sent as text.

use serde_json::{Value, json};

use super::{Agent, assert_holds, send};
use crate::support::{Repo, text};

pub const GUARDED: &str = r#"
    --- layerlint.toml
    [[forbid]]
    from = "src"
    packages = "pg"
    [guard]
    no_edit = ["migrations", "dist"]
    no_delete = "**/*.test.ts"
    no_read = "**/.env"
    no_run = ["rm -rf", "git push --force"]
    --- .gitignore
    .env
    dist/
    out/
    *.pyc
    --- .env
    KEY=1
    --- .env.example
    --- dist/app.js
    --- out/a.test.ts
    --- migrations/001.sql
    create table a;
    --- migrations/old.pyc
    --- src/a.ts
    --- src/a.test.ts
    --- src/my file.test.ts
    --- web/layerlint.toml
    [guard]
    no_edit = "theme.css"
    no_run = "npm publish"
    --- web/theme.css
    --- theme.css
"#;

impl Agent<'_> {
    /// `deny` or `ask` and the reason, or nothing.
    #[track_caller]
    pub fn before(&self, tool: &str, input: Value) -> String {
        let reply = self.event("PreToolUse", json!({ "tool_name": tool, "tool_input": input }));
        if reply.is_null() {
            return String::new();
        }
        let answer = &reply["hookSpecificOutput"];
        format!("{} {}", text(&answer["permissionDecision"]), text(&answer["permissionDecisionReason"]))
    }

    #[track_caller]
    pub fn before_shell(&self, command: &str) -> String {
        self.before("Bash", json!({ "command": command }))
    }

    #[track_caller]
    pub fn before_write(&self, path: &str, content: &str) -> String {
        self.before("Write", json!({ "file_path": path, "content": content }))
    }

    /// Asserts that each command's answer holds the part, or that there is none if it is empty.
    #[track_caller]
    pub fn expect(&self, part: &str, commands: &[&str]) {
        let answers = commands.iter().map(|command| (command, self.before_shell(command)));
        let wrong: Vec<_> = answers.filter(|(_, it)| !it.contains(part) || it.is_empty() != part.is_empty()).collect();
        assert!(wrong.is_empty(), "expected `{part}`: {wrong:#?}");
    }
}

#[test]
fn the_usual_spellings_of_a_deletion_are_refused() {
    let repo = Repo::committed(GUARDED);
    Agent::started(&repo).expect(
        "`guard.no_delete`",
        &[
            "rm src/a.test.ts",
            "/bin/rm -f -- ./src/../src/a.test.ts",
            "\\rm 'src/my file.test.ts'",
            "rm src/my\\ file.test.ts",
            "rm $'src/a.test.ts'",
            "rm -r src",
            "rm -r ../repo",
            "rm src/*.ts",
            "rm */a.test.*",
            "rm src/{b,a}.test.ts",
            "git rm src/a.test.ts",
            "git -C src rm -q a.test.ts",
            "git rm '*.test.ts'",
            "git mv src/a.test.ts src/a.old",
            "mv src/a.test.ts out/",
            "cd src && rm a.test.ts",
            "(cd web; ls); unlink src/a.test.ts",
            "true && rm 2>/dev/null src/a.test.ts",
            "sudo -u me env A=1 timeout 5 rm src/a.test.ts",
            "bash -lc 'cd src; rm a.test.ts'",
            "sh <<EOF\nrm src/a.test.ts\nEOF",
            "echo \"$(rm src/a.test.ts)\"",
            "d=src; rm \"${d}/my file.test.ts\"",
            "rm \"$PWD\"/src/a.test.ts",
            "for f in src/*.test.ts; do rm \"$f\"; done",
            "find . -type f -name '*.test.ts' -delete",
            "find src -name '*.ts' -exec rm {} \\;",
        ],
    );
}

#[test]
fn edits_reads_and_listed_commands_are_refused() {
    let repo = Repo::committed(GUARDED);
    let agent = Agent::started(&repo);
    agent.expect(
        "`guard.no_edit`",
        &[
            "echo x > migrations/001.sql",
            "cd migrations && echo x >>001.sql",
            "cat > migrations/001.sql <<'EOF'\nx\nEOF",
            "cat <<EOF > migrations/001.sql\nx\nEOF",
            "echo x | tee -a migrations/001.sql",
            "sed -i 's/a/b/' migrations/001.sql",
            "sed -i '' -e 's/a/b/' migrations/*.sql",
            "sed -Ei.bak 's/a/b/' migrations/001.sql",
            "perl -pi -e 's/a/b/' migrations/001.sql",
            "cp out/001.sql migrations",
            "truncate -s 0 dist/app.js",
            "rm migrations/001.sql",
            "echo > web/theme.css",
        ],
    );
    agent.expect(
        "`guard.no_read`",
        &["cat .env", "grep KEY .env", "wc -l < .env", "source .env", "cp .env out/x", "head -n 1 web/../.e*"],
    );
    agent.expect(
        "`guard.no_run`",
        &[
            "rm -rf out",
            "rm out -f -R",
            "ls | xargs rm -fr",
            "git push --force",
            "git -C . push origin main -f",
            "cd web && npm publish",
        ],
    );
}

#[test]
fn near_misses_raise_no_alarm() {
    let repo = Repo::committed(GUARDED);
    let agent = Agent::started(&repo);
    repo.write("src/new.test.ts", "");
    repo.write("migrations/002.sql", "");
    agent.expect(
        "",
        &[
            "grep rm src/a.test.ts",
            "echo 'rm -rf src' \"git push --force\" # rm src/a.test.ts",
            "git commit -m 'rm src/a.test.ts > migrations/001.sql'",
            "cat > notes.md <<'EOF'\nrm src/a.test.ts\n$(rm -rf src)\nEOF",
            "rm src/a.ts src/new.test.ts",
            "rm 'src/*.ts'",
            "rm -r out",
            "rm migrations/old.pyc",
            "find . -name '*.pyc' -delete",
            "find . -name '*.test.ts'",
            "cd out && rm src/a.test.ts",
            "cd \"$ELSEWHERE\" && rm -r src",
            "rm -r \"$UNSET\"/src",
            "git rm --cached src/a.test.ts",
            "git restore migrations/001.sql",
            "pnpm rm src",
            "echo x >> src/a.test.ts",
            "echo x > migrations/002.sql; echo x > migrations/003.sql",
            "sed -n 1p migrations/001.sql 2>&1",
            "cp migrations/001.sql out/",
            "echo > theme.css",
            "cp .env.example .env; ls -l .env; grep .env .gitignore",
            "git push --force-with-lease; git add --force push",
            "npm publish",
            "rm 'never closed",
            &format!("{}rm x{}", "$(".repeat(3000), ")".repeat(3000)),
        ],
    );
}

#[test]
fn file_tools_and_patches_are_judged() {
    let repo = Repo::committed(GUARDED);
    let agent = Agent::started(&repo);
    let patch = |body: &str| agent.before("apply_patch", json!({ "command": format!("*** Begin Patch\n{body}") }));
    assert_holds(&agent.before_write("migrations/001.sql", ""), &["deny ", "migrations/001.sql", "ask the user"]);
    assert_holds(&agent.before("Read", json!({ "file_path": "web/.env" })), &["no_read"]);
    assert_holds(&patch("*** Add File: b.ts\n+1\n*** Delete File: src/a.test.ts"), &["no_delete"]);
    assert_holds(&patch("*** Update File: src/a.test.ts\n*** Move to: src/b.ts"), &["no_delete"]);
    assert_holds(&patch("*** Update File: migrations/001.sql\n@@\n-create table a;"), &["no_edit"]);
    assert_eq!(patch("*** Update File: src/a.test.ts\n@@\n+1\n*** Add File: migrations/002.sql\n+1"), "");
    assert_eq!(agent.before("Read", json!({ "file_path": "migrations/001.sql" })), "");
    assert_eq!(agent.before("Grep", json!({ "pattern": ".env" })), "");
    #[cfg(unix)]
    {
        repo.link("key", ".env");
        assert_holds(&agent.before("Read", json!({ "file_path": "key" })), &["no_read"]);
    }
}

#[test]
fn every_client_refuses_in_its_own_words() {
    let repo = Repo::committed(GUARDED);
    let input = json!({ "command": "rm a.test.ts", "workdir": "src" });
    let call = |event: &str, tool: &str| json!({ "hook_event_name": event, "tool_name": tool, "tool_input": input });
    for (client, payload, place) in [
        ("codex", call("PreToolUse", "Bash"), "/hookSpecificOutput/permissionDecisionReason"),
        ("cursor", call("preToolUse", "Shell"), "/agent_message"),
        ("gemini", call("BeforeTool", "run_shell_command"), "/reason"),
        (
            "copilot preToolUse",
            json!({ "toolName": "bash", "toolArgs": input.to_string() }),
            "/permissionDecisionReason",
        ),
        ("opencode", json!({ "hook": "execute.before", "event": { "tool": "shell", "input": input } }), "/refuse"),
    ] {
        let reply = send(&repo, client, &payload).exits(0).json();
        assert_holds(
            reply.pointer(place).and_then(Value::as_str).unwrap_or(client),
            &["src/a.test.ts", "ask the user"],
        );
    }
    send(&repo, "kiro", &call("PreToolUse", "execute_bash")).exits(2).tells("guard.no_delete");
}

#[test]
fn the_guard_is_the_one_that_the_session_began_with() {
    for is_recorded in [true, false] {
        let repo = Repo::committed(GUARDED);
        let agent = if is_recorded { Agent::started(&repo) } else { Agent::unrecorded(&repo) };
        repo.write("layerlint.toml", "[[forbid]]\nfrom = 'src'\npackages = 'pg'");
        agent.expect("no_delete", &["rm src/a.test.ts"]);
        repo.commit();
        repo.remove(".layerlint");
        agent.event("SessionStart", json!({ "source": "compact" }));
        agent.expect("no_delete", &["rm src/a.test.ts"]);
        repo.run("accept").exits(0).prints("1 agent session");
        agent.expect("", &["rm src/a.test.ts"]);
    }
}

#[test]
fn a_call_that_is_let_through_needs_neither_the_record_nor_git() {
    let repo = Repo::committed(GUARDED);
    let agent = Agent::started(&repo);
    repo.remove(".git");
    let files = || std::fs::read_dir(repo.root.join(".layerlint/sessions")).unwrap().map(|file| file.unwrap().path());
    files().filter(|file| file.extension().unwrap() != "settings").for_each(|file| std::fs::remove_file(file).unwrap());
    assert_eq!(agent.before_write("src/a.ts", "") + &agent.before_shell("rm src/a.ts"), "");
    // Any other part that had been needed would have been made again.
    assert_eq!(files().count(), 1);
}

#[test]
fn a_stop_is_refused_while_a_guarded_file_is_changed_or_gone() {
    for is_recorded in [true, false] {
        let repo = Repo::committed(GUARDED);
        let agent = if is_recorded { Agent::started(&repo) } else { Agent::unrecorded(&repo) };
        for harmless in ["migrations/002.sql", "migrations/old.pyc", "dist/app.js", "src/a.test.ts"] {
            repo.write(harmless, "1");
        }
        repo.remove("out");
        assert_eq!(agent.stop(false), Value::Null);
        repo.write("migrations/001.sql", "drop table a;");
        repo.remove("src/a.test.ts");
        repo.commit();
        let told = ["2 guarded files", "migrations/001.sql was changed", "src/a.test.ts was deleted", "ask the user"];
        assert_holds(&agent.refusal(), &told);
        assert_eq!(agent.before_write("migrations/001.sql", "create table a;\n"), "");
        repo.write("migrations/001.sql", "create table a;\n");
        assert_holds(text(&agent.stop(false)["systemMessage"]), &["1 guarded file", "layerlint accept"]);
        repo.run("accept").exits(0);
        assert_eq!(agent.stop(false), Value::Null);
    }
}

#[test]
fn the_user_is_told_of_a_pattern_that_guards_nothing() {
    let repo = Repo::committed(GUARDED);
    let notice = || Agent::unrecorded(&repo).event("SessionStart", json!({}))["systemMessage"].clone();
    assert_eq!(notice(), Value::Null);
    repo.write("layerlint.toml", repo.read("layerlint.toml").replace("migrations", "migratons"));
    assert_eq!(notice(), "layerlint: these guard patterns cover no file: `migratons` in layerlint.toml");
}

#[test]
fn a_wrong_guard_or_command_is_an_error_at_its_place() {
    for (config, error) in [
        ("[guard]\nno_edits = 'a'", "2:1: unknown key `no_edits` (did you mean `no_edit`?)"),
        ("[guard]\nno_read = ['a', '../b']", "2:17: a pattern cannot climb"),
        ("[guard]\nno_run = 'curl | sh'", "2:10: this must be one command"),
        ("[guard]\nno_run = ''", "2:10: this command names no program"),
        ("[[command]]\nname = 'a'", "1:1: missing key `run`"),
        ("[[command]]\nname = 'a'\nrun = 'x \" {files} \"'", "3:7: `{files}` must be an argument of its own"),
        ("[[command]]\nname = 'a'\nrun = 'x'\non = 'edits'", "4:6: unknown value `edits`"),
        ("[[command]]\nname = 'a'\nrun = 'x'\ntimeout = 0", "4:11: a timeout is at least"),
        ("[[command]]\nname = 'a'\nrun = 'x'\n[[command]]\nname = 'a'\nrun = 'y'", "5:8: two commands are named"),
    ] {
        let repo = Repo::new("--- a.py");
        repo.write("layerlint.toml", config);
        assert_holds(&Agent::unrecorded(&repo).start(), &[&format!("layerlint.toml:{error}")]);
    }
}
