//! `layerlint verify`.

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
    #[command(flatten)]
    config: super::ConfigFile,
}

impl Arguments {
    pub fn project(&self) -> Result<Project, Error> {
        Project::find(&[], None, self.config.path())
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
