//! `layerlint check`.

mod fix;
mod gate;

use std::io;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use layerlint_check::{Outcome, Project, Scope};
use layerlint_config::ErrorKind;
use layerlint_config::{Error, Severity};
use layerlint_fix::{Advice, advise, count_fixable};
use layerlint_graph::{path, state};
use layerlint_report::{agent, concise, github, gitlab, human, json, notes, sarif, shown, summary, worth_advice};

use crate::invocation::Invocation;
use crate::{Verdict, progress, terminal};
use gate::{judge, overlay};

#[derive(Args)]
#[command(group(clap::ArgGroup::new("fixing").multiple(true)))]
pub struct Arguments {
    /// Report only findings in these files or folders, or with a chain through them
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    config: super::ConfigFile,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
    /// Check standard input as if it were saved at this path
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    /// Check what git's index holds, config included, instead of the working tree
    #[arg(long, conflicts_with = "stdin_filename")]
    staged: bool,
    /// Report only the findings that the merge base with REV did not have
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Rewrite the imports whose definitions can be had by an allowed route, then check again
    #[arg(long, group = "fixing", conflicts_with_all = ["staged", "stdin_filename"])]
    fix: bool,
    /// With --fix or --diff, also make every advised move that holds
    #[arg(long, requires = "fixing")]
    moves: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long, group = "fixing", conflicts_with_all = ["staged", "stdin_filename", "format"])]
    diff: bool,
    /// Check again whenever a file changes
    #[arg(long, conflicts_with_all = ["staged", "stdin_filename", "fix", "diff"])]
    watch: bool,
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
    /// Annotations for GitHub Actions
    Github,
    /// GitLab's Code Quality report
    Gitlab,
    /// SARIF 2.1.0
    Sarif,
}

impl Arguments {
    pub fn invocation(&self) -> Result<Invocation, Error> {
        if let Some(folder) = self.stdin_filename.as_ref().filter(|path| path.is_dir()) {
            return Err(Error::new(format!("--stdin-filename needs a file, and {} is a folder", folder.display())));
        }
        if self.staged {
            return Invocation::around(self.paths.iter().map(PathBuf::as_path), self.config.path());
        }
        Invocation::find(&self.paths, self.stdin_filename.as_deref(), self.config.path())
    }

    pub fn may_cache(&self) -> bool {
        !self.no_cache
    }

    pub fn is_concise(&self) -> bool {
        matches!(self.format, Format::Concise)
    }
}

pub fn run(arguments: &Arguments, invocation: &Invocation) -> Result<Verdict, Error> {
    if arguments.watch {
        return super::watch::run(arguments, invocation);
    }
    if arguments.diff {
        return fix::show(arguments, invocation);
    }
    if arguments.fix {
        fix::apply(arguments, invocation)?;
    }
    report(arguments, invocation, &invocation.open(overlay(arguments, invocation)?, arguments.may_cache()))
}

/// Checks once, and prints the result.
pub fn report(arguments: &Arguments, invocation: &Invocation, project: &Project) -> Result<Verdict, Error> {
    if gate::is_on_branch_without_config(arguments, invocation, project)? {
        terminal::tell("layerlint: this branch has no config, so the commit is not checked");
        return Ok(Verdict::Passed);
    }
    if arguments.staged {
        invocation.require_paths_in(project.tree())?;
    }
    let scope = invocation.scope(project.tree());
    let (outcome, advice, fixable) = progress::during(|| {
        let mut outcome = judge(arguments, project, &scope)?;
        outcome.lack_of_rules.take().map_or(Ok(()), Err)?;
        let (mut advice, fixable) = rayon::join(
            || advice_for(project, &outcome, arguments.format, &scope),
            || if matches!(arguments.format, Format::Human) { count_fixable(project, &outcome.findings) } else { 0 },
        );
        advice.way_to_root = invocation.way_in();
        Ok::<_, Error>((outcome, advice, fixable))
    })
    .map_err(|error| match error.kind {
        ErrorKind::NoConfig if arguments.staged => error.help("--staged reads the config from the index: `git add` it"),
        _ => error,
    })?;
    let is_whole = matches!(scope, Scope::Whole);
    if is_whole && outcome.needs_sources {
        invocation.require_sources(outcome.files)?;
    } else if outcome.files == 0 && outcome.needs_sources && outcome.findings.is_empty() {
        terminal::tell("note: the given paths hold no source file that is checked");
    }
    print(&outcome, &advice, fixable, arguments.format, invocation, project)?;
    project.graph.save_cache(is_whole && !arguments.staged);
    Ok(if outcome.count(Severity::Error) > 0 { Verdict::Failed } else { Verdict::Passed })
}

/// Advice takes a closer look at files, so it is worked out only for what will be read.
fn advice_for(project: &Project, outcome: &Outcome, format: Format, scope: &Scope) -> Advice {
    let findings = &outcome.findings;
    let is_of_files =
        matches!(scope, Scope::Paths(paths) if paths.iter().all(|path| project.tree().source(path).is_some()));
    match format {
        Format::Concise if !is_of_files => Advice::default(),
        Format::Human => advise(project, worth_advice(findings, human::MAX_ENTRIES)),
        Format::Agent => advise(project, worth_advice(findings, agent::MAX_FINDINGS)),
        Format::Concise | Format::Github => advise(project, shown(findings)),
        Format::Json | Format::Gitlab | Format::Sarif => advise(project, findings),
    }
}

fn print(
    outcome: &Outcome,
    advice: &Advice,
    fixable: usize,
    format: Format,
    invocation: &Invocation,
    project: &Project,
) -> Result<(), Error> {
    let locate = |path: &str| invocation.locate(path);
    let from_top = || {
        let way = invocation.way_from_top();
        move |file: &str| path::normalize(&path::join(&way, file))
    };
    match format {
        Format::Human => {
            let display = terminal::display(&io::stdout(), &locate);
            terminal::print(&human::render(outcome, advice, fixable, &display, &|path| {
                project.tree().read_text(path).ok()
            }))
        }
        Format::Concise => terminal::print(
            &(concise::render(&outcome.findings, advice, &locate) + &concise::render_hidden(&outcome.hidden, &locate)),
        ),
        Format::Github => terminal::print(&github::render(outcome, advice, &from_top())),
        Format::Gitlab => terminal::stream(|out| gitlab::write(out, outcome, advice, &from_top())),
        Format::Sarif => terminal::stream(|out| sarif::write(out, outcome, advice, &from_top())),
        Format::Agent => terminal::print(&agent::render(outcome, advice, &|text| {
            state::spill(&invocation.root.path, text).ok().map(|path| locate(&path))
        })),
        Format::Json => terminal::stream(|out| json::write(out, outcome, advice)),
    }?;
    if matches!(format, Format::Concise | Format::Gitlab | Format::Sarif) {
        for note in notes(outcome) {
            terminal::tell(&format!("note: {note}"));
        }
        terminal::tell(&summary(outcome));
    }
    Ok(())
}
