//! Runs a command that layerlint itself has composed, as a hook's caller would.

use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use wait_timeout::ChildExt;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Answer {
    pub is_success: bool,
    /// Standard output and standard error together.
    pub text: String,
}

pub fn run(script: &str, folder: &Path, input: &str) -> io::Result<Answer> {
    // Files rather than pipes, so that neither side can wait for the other.
    let (mut stdin, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    let mut command = Command::new("sh");
    // An agent that runs `doctor` has set this, perhaps to another project.
    command.args(["-c", script]).current_dir(folder).env_remove("CLAUDE_PROJECT_DIR");
    let mut child = command.stdin(stdin).stdout(output.try_clone()?).stderr(output.try_clone()?).spawn()?;
    let Some(status) = child.wait_timeout(PATIENCE)? else {
        child.kill()?;
        child.wait()?;
        return Err(io::Error::other(format!("it gave no answer in {} s", PATIENCE.as_secs())));
    };
    let mut bytes = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut bytes)?;
    Ok(Answer { is_success: status.success(), text: String::from_utf8_lossy(&bytes).into_owned() })
}
