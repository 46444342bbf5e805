//! `layerlint completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::{Cli, Verdict, terminal};

#[derive(Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Verdict {
    // The generator panics when it cannot write, as on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "layerlint", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
        .map_or_else(|error| terminal::fail(&error, &str::to_owned), |()| Verdict::Passed)
}
