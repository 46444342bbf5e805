//! Each remedy is given where it applies, works when carried out, and is withheld where it is in doubt.

mod fix;
mod questions;
mod remedies;
mod restraint;

use serde_json::Value;

use crate::support::{Repo, text};

pub const LAYERS: &str = "[[layers]]\norder = ['app/top', 'app/mid', 'app/low']\noptional = true\n";

pub fn layered(fixture: &str) -> Repo {
    let repo = Repo::new(fixture);
    repo.write("layerlint.toml", LAYERS);
    repo
}

/// The only finding, which must have this remedy and say this.
#[track_caller]
pub fn advised(repo: &Repo, kind: &str, says: &str) -> Value {
    let report = repo.check("");
    let [finding] = &report["findings"].as_array().unwrap()[..] else { panic!("not one finding: {report:#}") };
    assert!(finding["remedy"]["kind"] == kind && text(&finding["fix"]).contains(says), "{finding:#}");
    finding["remedy"].clone()
}

pub fn apply_edits(repo: &Repo, remedy: &Value) {
    let [edit] = &remedy["edits"].as_array().unwrap()[..] else { panic!("not one edit: {remedy}") };
    let mut source = repo.read(text(&edit["path"]));
    let offset = |line: &str, column: &str| {
        let before: usize =
            source.split_inclusive('\n').take(edit[line].as_u64().unwrap() as usize - 1).map(str::len).sum();
        before + edit[column].as_u64().unwrap() as usize - 1
    };
    let range = offset("line", "column")..offset("end_line", "end_column");
    source.replace_range(range, text(&edit["text"]));
    repo.write(text(&edit["path"]), source);
}

#[track_caller]
pub fn assert_clean(repo: &Repo) {
    assert_eq!(repo.findings(""), Vec::<String>::new());
}
