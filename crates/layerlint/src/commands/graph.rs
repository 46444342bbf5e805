//! `layerlint graph`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use layerlint_graph::Overlay;
use layerlint_report::json;
use layerlint_rules::{Error, Selection};

use crate::project::Project;
use crate::{Verdict, progress, terminal};

#[derive(Args)]
pub struct Arguments {
    /// Show only the imports made in these files or folders
    paths: Vec<PathBuf>,
    /// Show the imports between files; needs no config
    #[arg(long, required = true)]
    files: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Use this config instead of searching for one; its folder is the root
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long)]
    no_cache: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Json,
}

impl Arguments {
    pub fn project(&self) -> Result<Project, Error> {
        Project::find(&self.paths, None, self.config.as_deref())
    }
}

pub fn run(arguments: &Arguments, project: &Project) -> Result<Verdict, Error> {
    let view = project.view(Overlay::default(), !arguments.no_cache);
    let (graph, tree) = (&view.graph, view.tree());
    let Selection { files, configs, .. } = Selection::new(tree, view.configs(), &project.scope(tree))?;
    project.require_sources(files.len())?;
    if !configs.is_empty() {
        graph.open_cache();
    }
    progress::during(|| graph.load(&files));
    terminal::print(&json::render_edges(graph, &files))?;

    let in_sources = files.iter().flat_map(|&file| {
        graph.facts(file).problems.iter().map(move |problem| (tree.path(file), problem.span, &problem.cause))
    });
    let manifests = tree.unreadable();
    for (path, span, cause) in in_sources
        .chain(manifests.iter().map(|manifest| (manifest.path.as_str(), Some(manifest.span), &manifest.cause)))
    {
        terminal::tell(&format!(
            "warning: edges may be missing: {}:{}: {cause}",
            project.locate(path),
            span.map_or(1, |span| span.start.line)
        ));
    }
    // A folder with no config is only being looked at, so nothing is left in it.
    if !configs.is_empty() {
        graph.save_cache(false);
    }
    Ok(Verdict::Passed)
}
