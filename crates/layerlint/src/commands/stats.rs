//! `layerlint stats`.

use clap::Args;
use layerlint_agents::Stats;
use layerlint_graph::Overlay;
use layerlint_rules::{Error, Scope, Selection};

use super::TextOrJson;
use crate::project::Project;
use crate::{Verdict, terminal};

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value = "text")]
    format: TextOrJson,
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Verdict, Error> {
    let view = project.view(Overlay::default(), false);
    let selection = Selection::new(view.tree(), view.configs(), &Scope::Whole)?;
    let rules = selection.configs.iter().flat_map(|config| config.rule_names());
    let stats = Stats::read(&project.root.path, rules.collect())?;
    terminal::print(&match arguments.format {
        TextOrJson::Text => stats.text(),
        TextOrJson::Json => stats.json(),
    })?;
    Ok(Verdict::Passed)
}
