//! The repositories in `tests/cases`, each with its complete set of edges.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use crate::support::{Repo, text};

fn run_cases(cases: &str, count: usize) {
    let cases: Vec<Value> = serde_json::from_str(cases).unwrap();
    assert_eq!(cases.len(), count);
    for case in cases {
        let repo = Repo::new("");
        for (path, content) in case["files"].as_object().unwrap() {
            repo.write(path, text(content));
        }
        for (path, content) in case["files_base64"].as_object().into_iter().flatten() {
            repo.write(path, BASE64_STANDARD.decode(text(content)).unwrap());
        }
        let show = |edge: &Value| format!("{}:{} {} {}", text(&edge[0]), edge[2], text(&edge[1]), text(&edge[3]));
        let expected: BTreeSet<_> = case["edges"].as_array().unwrap().iter().map(show).collect();
        assert_eq!(repo.edges(), expected, "{}: {}", case["name"], case["why"]);
    }
}

#[test]
fn python_cases_give_exactly_their_edges() {
    run_cases(include_str!("../cases/python.json"), 15);
}

#[test]
fn typescript_cases_give_exactly_their_edges() {
    run_cases(include_str!("../cases/typescript.json"), 18);
}
