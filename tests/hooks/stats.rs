//! The audit log and `layerlint stats`.

use serde_json::{Value, json};

use super::{Agent, project};
use crate::support::{Repo, text};

const LOG: &str = ".layerlint/audit.jsonl";

/// Users keep such lines, so every release must read them. Never change these.
const VERSION_1: &str = r#"{"version":1,"time":"2026-03-01T10:00:00.000Z","client":"claude","session":"00000000000000aa","event":"after-edit","verdict":"report","duration_ms":12.5,"files":["low/a.py"],"fired":[{"rule":"app","finding":"0123456789ab"},{"rule":"app","finding":"ba9876543210"}],"commands":[{"name":"types","passed":false,"duration_ms":10.0}]}
{"version":1,"time":"2026-03-01T10:00:01.000Z","client":"user","session":"00000000000000aa","event":"accept","verdict":"pass","duration_ms":0.0,"files":[],"fired":[],"accepted":["ba9876543210"]}
{"version":1,"time":"2026-03-02T10:00:00.000Z","client":"claude","session":"00000000000000aa","event":"stop","verdict":"refuse","duration_ms":14.0,"files":["a.sql"],"fired":[{"rule":"guard.no_edit"}],"remaining":[],"commands":[{"name":"types","passed":true,"duration_ms":10.0}]}
"#;

fn stats(repo: &Repo) -> Value {
    repo.run("stats --format json").exits(0).json()
}

fn lines(repo: &Repo) -> Vec<Value> {
    repo.read(LOG).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn version_1_lines_are_read() {
    let repo = project();
    repo.write(
        "layerlint.toml",
        repo.read("layerlint.toml") + "[[forbid]]\nname = 'quiet'\nfrom = 'low'\npackages = 'pg'",
    );
    repo.run("stats").exits(0).prints("No hook events");
    repo.write(LOG, format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")));
    let expected = "\
3 events in 1 session, from 2026-03-01 to 2026-03-02

rule  fired  fixed  accepted  open
app       2      1         1     0

never fired: quiet

guard          fired
guard.no_edit      1

command  runs  failed  fixed
types       2       1      1

hook        events  median ms  p95 ms  max ms
after-edit       1        2.5     2.5     2.5
stop             1        4.0     4.0     4.0
";
    assert_eq!(repo.run("stats").exits(0).stdout, expected);
    assert_eq!(stats(&repo)["never_fired"], json!(["quiet"]));
}

#[test]
fn a_finding_counts_once_and_hiding_it_is_no_fix() {
    let repo = project();
    let agent = Agent::started(&repo);
    ["fixed", "hidden", "open"].iter().for_each(|name| _ = agent.write(&format!("low/{name}.py"), "import top.b"));
    agent.refusal();
    agent.write("low/fixed.py", "");
    agent.write("low/hidden.py", "import top.b  # layerlint: ignore[app] fine");
    agent.refusal();
    assert_eq!(stats(&repo)["rules"], json!([{ "rule": "app", "fired": 3, "fixed": 1, "accepted": 0, "open": 2 }]));
    repo.run("accept").exits(0);
    agent.refusal();
    assert_eq!(stats(&repo)["rules"], json!([{ "rule": "app", "fired": 3, "fixed": 1, "accepted": 1, "open": 1 }]));
}

#[test]
fn each_event_is_one_line_with_no_contents_or_command_text() {
    let repo = project();
    let agent = Agent::started(&repo);
    agent.before_shell("SECRET=1 rm layerlint.toml");
    agent.write("low/new.py", "from top.b import SECRET");
    agent.write("plain.py", "SECRET = 1");
    agent.refusal();
    let summary = |line: &Value| {
        format!("{} {} {} {}", text(&line["client"]), text(&line["event"]), text(&line["verdict"]), line["files"])
    };
    let expected = [
        "claude start pass []",
        r#"claude before-shell ask ["layerlint.toml"]"#,
        r#"claude after-edit report ["low/new.py"]"#,
        r#"claude after-edit pass ["plain.py"]"#,
        r#"claude stop refuse ["low/new.py"]"#,
    ];
    assert_eq!(lines(&repo).iter().map(summary).collect::<Vec<_>>(), expected);
    assert!(!repo.read(LOG).contains("SECRET"));
}

#[test]
fn damaged_lines_cost_only_themselves() {
    let repo = project();
    let later = VERSION_1.lines().next().unwrap().replace("\"version\":1", "\"version\":2");
    repo.write(LOG, [VERSION_1.as_bytes(), later.as_bytes(), b"\n\xff\0\n[]\n{\"version\":1,\"ti"].concat());
    Agent::started(&repo);
    assert_eq!((&stats(&repo)["events"], &stats(&repo)["skipped_lines"]), (&json!(4), &json!(4)));
    repo.run("stats").prints("4 lines of the log could not be read");
}

#[test]
fn parallel_writers_lose_nothing_while_a_full_log_is_set_aside() {
    let repo = project();
    let agent = Agent::started(&repo);
    repo.write(".layerlint/audit.1.jsonl", VERSION_1);
    repo.write(LOG, repo.read(LOG) + &" ".repeat(4 << 20));
    std::thread::scope(|threads| (0..16).for_each(|_| _ = threads.spawn(|| agent.before_shell("ls"))));
    assert_eq!((lines(&repo).len(), &stats(&repo)["events"]), (16, &json!(17)));
}

#[test]
#[cfg(unix)]
fn a_log_that_is_a_link_is_not_written_through() {
    let repo = project();
    repo.write(".layerlint/", "");
    repo.link(LOG, "../plain.py");
    Agent::started(&repo);
    assert_eq!(repo.read("plain.py"), "");
}
