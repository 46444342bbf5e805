use crate::hooks::Agent;
use crate::support::Repo;

const FIXTURE: &str = "--- layerlint.toml\n[[together]]\nwhen = 'api'\nthen = 'docs'\n--- api/a.py\nA = 1\n--- api/b.sql\n--- docs/a.md\n--- other.py";

#[test]
fn it_is_judged_only_where_there_is_a_change() {
    let repo = Repo::committed(FIXTURE);
    repo.write("other.py", "B = 2");
    repo.write("api/a.py", "A = 1\r\n");
    repo.run("check --since HEAD").exits(0);
    repo.write("api/b.sql", "drop");
    repo.run("check").exits(0).prints("together: not judged");
    repo.run("check --staged").exits(0);
    assert_eq!(repo.findings("--since HEAD"), ["api/b.sql:1 together"]);
    repo.git("add api/b.sql");
    repo.write("docs/new.md", "");
    repo.run("check --since HEAD").exits(0);
    assert_eq!(repo.findings("--staged"), ["api/b.sql:1 together"]);
    repo.run("verify").exits(0).prints("3 of 3");
}

#[test]
fn on_narrows_the_kinds_of_change() {
    let repo = Repo::committed(&FIXTURE.replace("then =", "on = ['added', 'deleted']\nthen ="));
    repo.write("api/a.py", "A = 2");
    repo.run("check --since HEAD").exits(0);
    repo.remove("api/b.sql");
    repo.run("check --since HEAD").exits(1).prints("deletes api/b.sql");
}

#[test]
fn an_agent_hears_of_it_at_the_stop_and_only_for_its_own_change() {
    let repo = Repo::committed(FIXTURE);
    repo.write("api/b.sql", "the user's");
    let agent = Agent::started(&repo);
    agent.may_stop();
    assert_eq!((agent.write("api/a.py", "A = 2"), agent.after_shell()), (String::new(), String::new()));
    assert!(agent.refusal().contains("Update `docs`"));
    repo.write("docs/a.md", "A is 2.");
    agent.may_stop();
}
