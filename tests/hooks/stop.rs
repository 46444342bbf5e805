use serde_json::{Value, json};

use super::{Agent, assert_holds, project};
use crate::support::{Repo, WITH_DEBT, text};

#[test]
fn a_stop_is_refused_until_the_new_error_is_fixed() {
    let repo = Repo::new(WITH_DEBT);
    let agent = Agent::started(&repo);
    assert_eq!(agent.stop(false), Value::Null);
    repo.write("low/new.py", "import top.b\nimport top.gone");
    let reason = agent.refusal();
    assert_holds(&reason, &["ERROR low/new.py:1", "order: top > low", "run `layerlint check`"]);
    assert!(!reason.contains("low/old.py"));
    repo.write("low/new.py", "from . import gone");
    assert_eq!(agent.stop(true), Value::Null);
}

#[test]
fn after_max_blocks_the_agent_is_let_go_and_the_user_is_told() {
    let repo = project();
    repo.write("layerlint.toml", repo.read("layerlint.toml") + "[hooks]\nmax_blocks = 2");
    let agent = Agent::started(&repo);
    repo.write("low/new.py", "import top.b");
    repo.write("layerlint.toml", repo.read("layerlint.toml").replace("= 2", "= 0"));
    for _turn in 0..2 {
        assert!(!agent.refusal().contains("tell the user"));
        assert_holds(text(&agent.stop(true)["reason"]), &["tell the user what"]);
        let last = agent.stop(true);
        assert!(last["decision"].is_null());
        assert_holds(text(&last["systemMessage"]), &["stopped with 1 new error", "low/new.py:1"]);
    }
}

#[test]
fn uncommitted_debt_is_the_users_and_the_record_outlasts_compaction_and_cd() {
    let repo = project();
    repo.write("low/users.py", "import top.b");
    let agent = Agent::started(&repo);
    agent.may_stop();
    repo.write("low/new.py", "import top.b");
    agent.event("SessionStart", json!({ "source": "compact" }));
    let reason = Agent { folder: "top", ..agent }.refusal();
    assert!(reason.contains("low/new.py") && !reason.contains("low/users.py"), "{reason}");
}

#[test]
fn going_into_another_repository_does_not_leave_the_session_behind() {
    let (repo, other) = (project(), project());
    let agent = Agent::started(&repo);
    repo.write("low/new.py", "import top.b");
    assert_holds(&Agent { folder: other.root.to_str().unwrap(), ..agent }.refusal(), &["low/new.py"]);
}

#[test]
fn without_a_record_head_stands_in() {
    let repo = project();
    let agent = Agent::unrecorded(&repo);
    agent.may_stop();
    assert_eq!(agent.write("low/old.py", "import top.a"), "");
    repo.write("low/new.py", "import top.b");
    assert_holds(&agent.refusal(), &["1 new error"]);
}

#[test]
fn a_compaction_or_a_subagent_does_not_forgive_a_session_that_has_no_record() {
    let repo = project();
    let agent = Agent::unrecorded(&repo);
    repo.write("low/new.py", "import top.b");
    agent.event("SessionStart", json!({ "source": "compact" }));
    agent.event("SubagentStart", json!({}));
    assert_holds(&agent.refusal(), &["low/new.py"]);
}

#[test]
fn accept_fails_where_it_cannot_be_recorded() {
    let repo = Repo::new(WITH_DEBT);
    repo.write(".layerlint/sessions/0.start/", "");
    repo.run("accept").exits(2).tells("cannot write to");
}

#[test]
fn a_project_with_no_sources_never_blocks() {
    let repo = Repo::new("--- layerlint.toml\n[[layers]]\norder = ['top', 'low']");
    assert_eq!(Agent::unrecorded(&repo).stop(false), Value::Null);
    let agent = Agent::started(&repo);
    assert_eq!(agent.write("low/a.py", "import os"), "");
    assert_eq!(agent.stop(false), Value::Null);
    repo.write("top/a.py", "");
    assert_holds(&agent.write("low/a.py", "import top.a"), &["1 new error"]);
}

#[test]
fn each_session_has_its_own_past_whatever_its_id_and_however_many_run_at_once() {
    let repo = project();
    let first = Agent { session: "../../../escape\0/x", ..Agent::unrecorded(&repo) };
    first.start();
    repo.write("low/new.py", "import top.b");
    std::thread::scope(|threads| {
        for session in ["a", "a", "a", "b", "c", "d"] {
            let agent = Agent { session, ..Agent::unrecorded(&repo) };
            threads.spawn(move || {
                assert_eq!(
                    (agent.start().is_empty(), agent.after_shell(), agent.stop(false)),
                    (false, String::new(), Value::Null)
                )
            });
        }
    });
    first.refusal();
    assert_eq!(repo.git("status --porcelain"), "?? low/new.py\n");
    assert_eq!(std::fs::read_dir(repo.root.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn old_records_are_cleaned_up() {
    let repo = project();
    repo.write(".layerlint/sessions/old.start", "");
    repo.write(".layerlint/sessions/recent.start", "");
    let old = repo.root.join(".layerlint/sessions/old.start");
    std::fs::File::open(&old).unwrap().set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    Agent::started(&repo);
    assert!(!old.exists() && repo.root.join(".layerlint/sessions/recent.start").exists());
}
