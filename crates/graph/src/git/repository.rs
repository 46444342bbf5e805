//! Asks the `git` program about one repository.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;

use gix_hash::ObjectId;

/// Git sets these for its hooks, and they would send a command in a submodule to the outer repository.
const LOCAL_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"];

pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
    is_submodule: bool,
    /// One `git cat-file`, started when the first old file is needed.
    reader: Mutex<Option<BlobReader>>,
}

impl Repository {
    /// The repository that holds this real, absolute path.
    pub fn around(path: &Path) -> Result<Self, String> {
        let top = path.ancestors().find(|dir| dir.join(".git").exists());
        let top = top.ok_or_else(|| format!("{} is not in a git repository", path.display()))?;
        Ok(Self { top: top.to_owned(), is_submodule: false, reader: Mutex::default() })
    }

    pub(super) fn submodule(&self, path: &Path) -> Option<Self> {
        let top = self.top.join(path);
        top.join(".git").exists().then(|| Self { top, is_submodule: true, reader: Mutex::default() })
    }

    /// `git commit -a` and `git commit FILE` stage into an index of their own.
    pub(super) fn index_file(&self) -> Option<PathBuf> {
        std::env::var_os("GIT_INDEX_FILE").filter(|_| !self.is_submodule).map(|file| self.top.join(file))
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        // A repository's config must not get a program run by being checked.
        command.current_dir(&self.top).args(["--no-optional-locks", "-c", "core.fsmonitor=false"]).args(arguments);
        LOCAL_VARIABLES.iter().filter(|_| self.is_submodule).for_each(|name| _ = command.env_remove(name));
        command
    }

    /// Standard output, or `None` if git said no without giving a reason.
    fn ask(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>, String> {
        let output = self
            .command(arguments)
            .stdin(Stdio::null())
            .output()
            .map_err(|error| format!("cannot run git: {error}"))?;
        match output.status.code() {
            Some(0) => Ok(Some(output.stdout)),
            Some(1) if output.stderr.is_empty() => Ok(None),
            _ => Err(format!("git {} failed: {}", arguments[0], String::from_utf8_lossy(&output.stderr).trim())),
        }
    }

    pub(super) fn output(&self, arguments: &[&str]) -> Result<Vec<u8>, String> {
        self.ask(arguments)?.ok_or_else(|| format!("git {} failed", arguments[0]))
    }

    /// The one line that git answers with.
    pub fn line(&self, arguments: &[&str]) -> Result<Option<String>, String> {
        Ok(self.ask(arguments)?.map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned()))
    }

    /// The id of a commit, if the revision names one.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// Where `HEAD` and the revision part. `None` in a repository with no commits.
    pub fn merge_base(&self, revision: &str) -> Result<Option<String>, String> {
        if let Ok(Some(base)) = self.line(&["merge-base", "--end-of-options", revision, "HEAD"]) {
            return Ok(Some(base));
        }
        let (exists, has_head) = (self.commit(revision)?.is_some(), self.commit("HEAD")?.is_some());
        if !has_head && (exists || self.line(&["rev-list", "-1", "--all"])?.is_none_or(|any| any.is_empty())) {
            return Ok(None);
        }
        let is_shallow = self.line(&["rev-parse", "--is-shallow-repository"])?.as_deref() == Some("true");
        let fetch = match revision.split_once('/').filter(|_| !revision.contains(['~', '^'])) {
            Some((remote, branch)) if !exists => format!(" {remote} {branch}:refs/remotes/{remote}/{branch}"),
            _ => String::new(),
        };
        Err(match (is_shallow, exists) {
            (true, _) => format!(
                "this clone is too shallow to find where HEAD and `{revision}` part: run `git fetch --unshallow{fetch}`, \
                 or clone with full history (`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)"
            ),
            (false, false) => format!("git knows no commit `{revision}`: check the name, or run `git fetch{fetch}`"),
            (false, true) => format!("HEAD and `{revision}` have no commit in common"),
        })
    }

    pub(super) fn blob(&self, id: ObjectId) -> io::Result<Vec<u8>> {
        let mut reader = self.reader.lock().expect("no holder panics");
        match &mut *reader {
            Some(reader) => reader.read(id),
            None => {
                let mut command = self.command(&["cat-file", "--batch"]);
                reader
                    .insert(BlobReader(
                        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?,
                    ))
                    .read(id)
            }
        }
    }
}

struct BlobReader(Child);

impl BlobReader {
    fn read(&mut self, id: ObjectId) -> io::Result<Vec<u8>> {
        let (Some(input), Some(output)) = (&mut self.0.stdin, &mut self.0.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        input.write_all(format!("{id}\n").as_bytes())?;
        // Git sends nothing unasked, so this buffer holds nothing of a later answer.
        let (mut output, mut header) = (BufReader::new(output), String::new());
        output.read_line(&mut header)?;
        let size = header.trim_end().rsplit(' ').next().and_then(|size| size.parse::<usize>().ok());
        let mut content =
            vec![0; size.ok_or_else(|| io::Error::other(format!("git does not have the object {id}")))? + 1];
        output.read_exact(&mut content)?;
        content.pop();
        Ok(content)
    }
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.0.wait();
    }
}
