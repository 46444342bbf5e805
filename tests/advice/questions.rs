use serde_json::json;

use crate::support::{Repo, WITH_DEBT};

#[test]
fn explain_gives_the_rules_or_what_one_file_may_import_even_before_it_exists() {
    let repo = Repo::new(WITH_DEBT);
    repo.run("explain").exits(0).prints("- app: top > low (each may import those to its right)");
    assert_eq!(
        repo.run("explain low/new/x.py").exits(0).stdout,
        "low/new/x.py\n- app: is in `low` of top > low\n  may not import top (top)\n"
    );
    assert_eq!(repo.run("explain top --format json").json()["rules"][0]["says"][1], "may import low (low)");
    repo.run("explain hub.py").exits(0).prints("no rule applies to hub.py");
}

#[test]
fn why_gives_the_shortest_chain_for_each_import_that_leads_there() {
    let repo = Repo::new(WITH_DEBT);
    repo.write("top/a.py", "import pg.pool");
    let expected = "low/old.py:1 -> top/a.py\nlow/chained.py:1 -> hub.py:1 -> top/a.py\n2 chains from low to top\n";
    assert_eq!(repo.run("why low top").exits(0).stdout, expected);
    let chain = json!([{ "path": "hub.py", "line": 1 }, { "path": "top/a.py", "line": 1 }]);
    assert_eq!(repo.run("why hub pg --format json").json()["chains"], json!([{ "chain": chain, "target": "pg.pool" }]));
    repo.run("why top low").exits(0).prints("top does not reach low");
    repo.run("why low tpo").exits(2).tells("no file or folder");
}
