//! `layerlint check`.

use std::io::{self, Read};
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use layerlint_graph::{Overlay, SourceTree, state};
use layerlint_report::{agent, concise, human, json, summary};
use layerlint_rules::{Debt, Error, Outcome, Scope, Severity, check};

use crate::project::Project;
use crate::{Verdict, progress, terminal};

#[derive(Args)]
pub struct Arguments {
    /// Report only findings in these files or folders, or with a chain through them
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Use this config instead of searching for one; its folder is the root
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Check standard input as if it were saved at this path
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// Each finding over its source line
    #[default]
    Human,
    /// One line for each finding
    Concise,
    /// At most 25 lines, for a coding agent
    Agent,
    Json,
}

impl Arguments {
    pub fn project(&self) -> Result<Project, Error> {
        if let Some(folder) = self.stdin_filename.as_ref().filter(|path| path.is_dir()) {
            return Err(Error::new(format!("--stdin-filename needs a file, and {} is a folder", folder.display())));
        }
        Project::find(&self.paths, self.stdin_filename.as_deref(), self.config.as_deref())
    }
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Verdict, Error> {
    let mut overlay = Overlay::default();
    if arguments.stdin_filename.is_some() {
        let mut text = Vec::new();
        io::stdin()
            .read_to_end(&mut text)
            .map_err(|error| Error::new(format!("cannot read standard input: {error}")))?;
        let real =
            SourceTree::open(&project.root.path, Overlay::default()).place(SourceTree::ROOT, project.first_path());
        overlay.write(real.unwrap_or_default(), text);
    }
    let view = project.view(overlay, !arguments.no_cache);
    let scope = project.scope(view.graph.tree);
    let outcome = progress::during(|| check(view.graph, view.configs, &scope, &Debt::default()))?;
    let is_whole = matches!(scope, Scope::Whole);
    if outcome.files == 0 && is_whole {
        let help = "files that .gitignore or `exclude` leave out do not count";
        return Err(
            Error::new(format!("no Python or TypeScript files found in {}", project.root.path.display())).help(help)
        );
    } else if outcome.files == 0 {
        terminal::tell("note: the given paths hold no source file that is checked");
    }
    print(&outcome, arguments.format, project, view.graph.tree)?;
    view.graph.save_cache(is_whole);
    Ok(if outcome.count(Severity::Error) > 0 { Verdict::Failed } else { Verdict::Passed })
}

fn print(outcome: &Outcome, format: Format, project: &Project, tree: &SourceTree) -> Result<(), Error> {
    let locate = |path: &str| project.locate(path);
    terminal::print(&match format {
        Format::Human => {
            human::render(outcome, &terminal::display(&io::stdout(), &locate), &|path| tree.read_text(path).ok())
        }
        Format::Concise => concise::render(&outcome.findings, &locate),
        Format::Agent => {
            agent::render(outcome, &|text| state::spill(&project.root.path, text).ok().map(|path| locate(&path)))
        }
        Format::Json => json::render(outcome),
    })?;
    if matches!(format, Format::Concise) {
        outcome.notes.iter().for_each(|note| terminal::tell(&format!("note: {note}")));
        terminal::tell(&summary(outcome));
    }
    Ok(())
}
