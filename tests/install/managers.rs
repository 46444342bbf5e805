//! Edits to the YAML of pre-commit and lefthook.

use super::{PROJECT, refuses, round_trip};
use crate::support::Repo;

const PRE_COMMIT: &str = ".pre-commit-config.yaml";
const LEFTHOOK: &str = "lefthook.yml";

/// Each text, saved in each of the usual ways, must get the lines that go with it.
#[track_caller]
fn survives(target: &str, path: &str, cases: &[(&str, &str)]) {
    let repo = Repo::committed(PROJECT);
    for (text, expected) in cases {
        repo.write(path, text);
        let plain = round_trip(&repo, target, path);
        assert!(plain.contains(expected), "{plain}");
        if !text.is_empty() {
            repo.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
            assert_eq!(round_trip(&repo, target, path), format!("\u{feff}{}", plain.replace('\n', "\r\n")));
            repo.write(path, text.trim_end());
            assert_eq!(round_trip(&repo, target, path), plain.trim_end());
        }
    }
}

#[test]
fn pre_commit_s_file_keeps_its_style() {
    let cases = [
        ("", "repos: # added by layerlint\n  - repo: local"),
        ("repos: [] # none yet\n", "repos: # none yet\n  - repo: local"),
        ("---\n# Überall\nrepos:\n-   repo: meta\n    hooks:\n    -   id: identity\n", "repos:\n- repo: local"),
        ("'repos':\n\n    # Ours\n    - {repo: meta, hooks: []}\nfail_fast: true\n", "'repos':\n    - repo: local"),
        ("ci:\n  repos: 1\n", "  repos: 1\nrepos: #"),
    ];
    survives("pre-commit", PRE_COMMIT, &cases);
}

#[test]
fn lefthook_s_file_keeps_its_style() {
    let cases = [
        ("# pre-commit:\n#   jobs:\n", "\npre-commit: # added by layerlint\n  commands: #"),
        (
            "pre-commit:\n    commands:\n        lint:\n            run: |\n              a\n",
            "commands:\n        layerlint:",
        ),
        ("pre-commit:\n  parallel: true\n  jobs:\n  - run: a\n", "pre-commit:\n  commands: #"),
        (
            "pre-commit:\n  commands:\npre-push:\n  commands:\n    a: {run: a}\n",
            "pre-commit:\n  commands:\n    layerlint:",
        ),
        ("pre-push:\n    commands:\n        a: {run: a}\n", "pre-commit: # added by layerlint\n    commands: #"),
    ];
    survives("lefthook", LEFTHOOK, &cases);
}

#[test]
fn a_file_that_cannot_be_edited_safely_is_left_alone() {
    let repo = Repo::committed(PROJECT);
    for (text, cause) in [
        ("a: 1\npre-commit: [\n", "not valid YAML at line"),
        ("<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n", "not valid YAML"),
        ("a: 1\n---\nb: 2\n", "several YAML documents"),
        ("- a list\n", "cannot safely edit"),
        ("pre-commit: {commands: {a: {run: a}}}\n", "check --staged"),
        ("pre-commit: &both\n  commands:\n    a: {run: a}\npre-push: *both\n", "cannot safely edit"),
        ("base: &base\n  commands:\n    a: {run: a}\npre-commit:\n  <<: *base\n", "cannot safely edit"),
    ] {
        repo.write(LEFTHOOK, text);
        refuses(&repo, "install lefthook", LEFTHOOK).tells(cause);
    }
    repo.write(PRE_COMMIT, "repos: [\n");
    refuses(&repo, "uninstall pre-commit", PRE_COMMIT).tells("not valid YAML");
}

#[test]
fn lefthook_s_other_files_are_not_hidden_by_a_new_one() {
    let repo = Repo::committed(PROJECT);
    repo.write("lefthook.toml", "");
    refuses(&repo, "install lefthook", "lefthook.toml");
    repo.remove("lefthook.toml");
    repo.write(".config/lefthook.yaml", "colors: false\n");
    round_trip(&repo, "lefthook", ".config/lefthook.yaml");
}

#[test]
fn an_entry_of_the_user_s_own_is_neither_doubled_nor_removed() {
    let repo = Repo::committed(PROJECT);
    for (target, path, text) in [
        ("pre-commit", PRE_COMMIT, "repos:\n- repo: ../layerlint\n  hooks:\n  - id: layerlint\n"),
        ("lefthook", LEFTHOOK, "pre-commit:\n  jobs:\n  - name: layerlint\n    run: layerlint check\n"),
    ] {
        repo.write(path, text);
        repo.run(&format!("install {target}"))
            .exits(0)
            .tells("already installed")
            .tells(&format!("`{target} install`"));
        assert_eq!(repo.read(path), text);
        refuses(&repo, &format!("uninstall {target}"), path);
    }
}

#[test]
fn uninstalling_keeps_what_was_added_beside_the_entry() {
    let repo = Repo::committed(PROJECT);
    repo.run("install lefthook").exits(0);
    repo.write(LEFTHOOK, repo.read(LEFTHOOK) + "    lint:\n      run: a\n");
    repo.run("uninstall lefthook").exits(0);
    assert!(repo.read(LEFTHOOK).ends_with("  commands: # added by layerlint\n    lint:\n      run: a\n"));

    repo.run("install pre-commit").exits(0);
    repo.write(PRE_COMMIT, repo.read(PRE_COMMIT) + "      - id: lint\n");
    refuses(&repo, "uninstall pre-commit", PRE_COMMIT);
}
