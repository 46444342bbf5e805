//! What is kept between the hooks of one session.
//!
//! Each file is replaced in one step, so parallel hooks can lose an update but never corrupt one.
//! The record is kept in git's folder too, so that wiping `.layerlint/` does not lose it.

mod record;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use layerlint_graph::git::{Repository, git_dir};
use layerlint_graph::{Overlay, path, state};
use layerlint_rules::change::{Past, Revision, check_as_before};
use layerlint_rules::{Error, Outcome, Root, Scope, View, Workspace, find_root};
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use crate::Event;
pub use record::Record;

const FOLDER: &str = "sessions";
const RECORD: &str = "start";
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

pub struct Session {
    pub root: Root,
    /// A hash of the client's id.
    key: String,
}

impl Session {
    pub fn of(event: &Event) -> Self {
        let key = format!("{:016x}", xxh3_64(event.session.as_bytes()));
        let cwd = layerlint_rules::real_path(&event.cwd);
        // The agent's folder follows its `cd`, so the root is the one that the session began with.
        let recorded = |start: &Path| {
            let found = find_root(&[start.to_owned()], start);
            let stands_alone =
                |dir: &Path| dir.join(".git").exists() && found.path.starts_with(dir) && found.has_config();
            let mut is_past_top = false;
            let mut above = start.ancestors().take_while(|dir| !std::mem::replace(&mut is_past_top, stands_alone(dir)));
            let root =
                above.find_map(|dir| Some(Self { root: Root::at(dir), key: key.clone() }).filter(Self::has_record));
            root.map(|session| session.root).ok_or(found)
        };
        let root = recorded(&cwd).unwrap_or_else(|found| {
            let launched_in =
                ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR"].iter().find_map(std::env::var_os);
            match launched_in.filter(|_| !found.has_config()) {
                Some(dir) => recorded(&layerlint_rules::real_path(Path::new(&dir))).unwrap_or_else(|found| found),
                None => found,
            }
        });
        Self { root, key }
    }

    /// The same session's files in another project.
    pub fn in_root(&self, root: Root) -> Self {
        Self { root, key: self.key.clone() }
    }

    fn name(&self, part: &str) -> String {
        format!("{FOLDER}/{}.{part}", self.key)
    }

    fn file(&self, part: &str) -> PathBuf {
        self.root.path.join(state::FOLDER).join(self.name(part))
    }

    /// A folder in git's own that stands for the root.
    fn spare_root(root: &Root) -> Option<PathBuf> {
        let top = Repository::around(&root.path).ok()?.top;
        let below_top = path::from_os(root.path.strip_prefix(&top).ok()?);
        Some(git_dir(&top).join(format!("layerlint/{:016x}", xxh3_64(below_top.as_bytes()))))
    }

    fn record_files(&self) -> impl Iterator<Item = PathBuf> {
        let spare = std::iter::once(())
            .filter_map(|()| Some(Self::spare_root(&self.root)?.join(state::FOLDER).join(self.name(RECORD))));
        std::iter::once(self.file(RECORD)).chain(spare)
    }

    fn has_record(&self) -> bool {
        self.record_files().any(|file| file.is_file())
    }

    pub fn record(&self) -> Option<Record> {
        self.record_files().find_map(|file| Record::from_bytes(&state::read_regular(&file).ok()?))
    }

    /// Where nothing can be written, `HEAD` stands in for the record.
    pub fn save_record(&self, record: &Record) {
        let bytes = record.to_bytes();
        for root in std::iter::once(self.root.path.clone()).chain(Self::spare_root(&self.root)) {
            state::remove_old(&root, FOLDER, KEPT_FOR);
            let _ = state::write(&root, &self.name(RECORD), &bytes);
        }
    }

    /// The default, if the part is missing or damaged.
    pub fn load<T: DeserializeOwned + Default>(&self, part: &str) -> T {
        state::read_regular(&self.file(part))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Whether it could be written.
    pub fn store(&self, part: &str, value: &impl Serialize) -> bool {
        serde_json::to_vec(value).is_ok_and(|bytes| state::write(&self.root.path, &self.name(part), &bytes).is_ok())
    }

    /// Lends the state that the session began with: its record, or else `HEAD`, or else nothing.
    pub fn with_past<T>(&self, now: &View, work: impl FnOnce(&dyn Past) -> T) -> T {
        if let Some(record) = self.record() {
            return work(&record);
        }
        match Revision::open(&self.root, "HEAD") {
            Ok(then) => work(&Revision::new(&Revision::with_rules(then, now.workspace), true)),
            Err(_) => work(&Record::default()),
        }
    }

    /// What the session has brought, by the rules that it began with.
    pub fn new_findings(&self, now: &View, scope: &Scope) -> Result<Outcome, Error> {
        self.with_past(now, |past| check_as_before(now, scope, past))
    }

    /// Stores text that is too long for a reply, and gives a path that works from any folder.
    pub fn spill(&self, text: &str) -> Option<String> {
        state::spill(&self.root.path, text).ok().map(|path| self.root.path.join(path).display().to_string())
    }
}

/// Makes today's rules those of every session in the root, and gives the number of sessions.
/// What a session has broken under both the old rules and the new still counts against it.
pub fn accept(root: &Root) -> Result<usize, Error> {
    let folders = std::iter::once(root.path.clone())
        .chain(Session::spare_root(root))
        .map(|root| root.join(state::FOLDER).join(FOLDER));
    let names =
        folders.flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten()).map(|entry| entry.file_name());
    let keys: std::collections::BTreeSet<_> =
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(RECORD)?.strip_suffix('.')?.to_owned())).collect();
    let workspace = Workspace::open(root, Overlay::default());
    let view = workspace.view().with_cache(true);
    let today = Record::take(&view)?.0;
    for key in &keys {
        let session = Session { root: root.clone(), key: key.clone() };
        session.save_record(&today.without(&session.new_findings(&view, &Scope::Whole)?.findings));
    }
    Ok(keys.len())
}
