//! `layerlint verify`.

use std::path::PathBuf;

use clap::Args;
use layerlint_graph::Overlay;
use layerlint_report::answers;
use layerlint_rules::Error;
use layerlint_rules::verify::{Proof, verify};

use super::TextOrJson;
use crate::project::Project;
use crate::{Verdict, progress, terminal};

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    /// Use this config instead of searching for one; its folder is the root
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

impl Arguments {
    pub fn project(&self) -> Result<Project, Error> {
        Project::find(&[], None, self.config.as_deref())
    }
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Verdict, Error> {
    let results = progress::during(|| verify(project.view(Overlay::default(), true)))?;
    terminal::print(&match arguments.format {
        TextOrJson::Text => answers::verification(&results),
        TextOrJson::Json => answers::json("faults", &results),
    })?;
    Ok(if results.iter().any(|fault| fault.result == Proof::Missed) { Verdict::Failed } else { Verdict::Passed })
}
