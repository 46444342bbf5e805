//! Each remedy is given where it applies, works when carried out, and is withheld where it is in doubt.

mod by_hand;
mod certainty;
mod chains;
mod file_moves;
mod fix;
mod interfaces;
mod loading;
mod moves;
mod names;
mod output;
mod parts;
mod programs;
mod questions;
mod remedies;
mod restraint;
mod stand_ins;
mod test_code;
mod together;

use serde_json::Value;

use crate::support::{Repo, Run, text};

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

/// Carries out a remedy as a program that reads the JSON would.
#[track_caller]
pub fn carry_out(repo: &Repo, remedy: &Value) {
    if let Some([_, arguments @ ..]) = remedy["command"].as_array().map(Vec::as_slice) {
        repo.run(&arguments.iter().map(text).collect::<Vec<_>>().join(" ")).exits(0);
    }
    for edit in remedy["edits"].as_array().unwrap().iter().rev() {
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
}

pub fn python(repo: &Repo, module: &str) -> Run {
    Run::of(repo.command("python3").args(["-B", "-m", module]), "")
}

pub fn node(repo: &Repo, file: &str) -> Run {
    Run::of(repo.command("node").arg(file), "")
}

/// Asserts that a move is refused for this reason, and that it changes nothing.
#[track_caller]
pub fn refused(repo: &Repo, arguments: &str, reason: &str) {
    repo.git("init -q");
    repo.git("add -A");
    repo.run(&format!("move {arguments}")).exits(1).tells(reason);
    assert!(repo.git("status --porcelain").lines().all(|line| line.starts_with("A ")), "{arguments}");
}

#[track_caller]
pub fn assert_clean(repo: &Repo) {
    assert_eq!(repo.findings(""), Vec::<String>::new());
}

/// A service of the top layer.
pub const MAIL: &str = "--- app/top/mail.py\nimport smtplib\ndef send(): smtplib\n";

/// The first finding's fix.
pub fn fix_of(repo: &Repo) -> String {
    text(&repo.check("")["findings"][0]["fix"]).to_owned()
}

#[track_caller]
pub fn assert_advised(fixture: &str, expected: &str) {
    let fix = fix_of(&layered(fixture));
    assert!(fix.contains(expected), "{fix}");
}
