//! `layerlint check --watch`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;

use layerlint_graph::Overlay;
use layerlint_lsp::watcher::{Area, Notice, Watcher};
use layerlint_report::concise;
use layerlint_rules::{Error, Root, Workspace};

use super::check::{self, Arguments};
use crate::project::Project;
use crate::{Verdict, terminal};

/// An editor's problem matcher looks for these around each check.
const BEGIN: &str = "layerlint: checking";
const END: &str = "layerlint: waiting for changes";

/// Ends only if changes cannot be followed.
pub fn run(arguments: &Arguments, project: &Project) -> Result<Verdict, Error> {
    let (sender, notices) = mpsc::channel();
    let mut watcher = Watcher::start(move |notice| _ = sender.send(notice));
    let mut follow = |root: &Root| watcher.follow(vec![Area { root: root.clone(), is_deep: true }]);
    follow(&project.root);
    while let Ok(first) = notices.recv() {
        for notice in std::iter::once(first).chain(notices.try_iter()) {
            if let Notice::Failed(cause) = notice {
                return Err(Error::new(cause));
            }
        }
        terminal::tell(BEGIN);
        // A config that comes or goes can move the root.
        let found = arguments.project();
        let project = found.as_ref().unwrap_or(project);
        follow(&project.root);
        if let Err(error) = found.as_ref().map_err(Error::clone).and_then(|project| check_once(arguments, project)) {
            show(&error, arguments, project)?;
        }
        terminal::tell(END);
    }
    Err(Error::new("the watcher has stopped"))
}

fn check_once(arguments: &Arguments, project: &Project) -> Result<Verdict, Error> {
    let workspace = Workspace::open(&project.root, Overlay::default());
    let view = workspace.view().with_cache(arguments.may_cache());
    catch_unwind(AssertUnwindSafe(|| check::report(arguments, project, &view)))
        .unwrap_or_else(|_| Err(Error::new("layerlint failed, for the cause above")))
}

/// A problem matcher must see a failure to check, or it would show a clean project.
fn show(error: &Error, arguments: &Arguments, project: &Project) -> Result<(), Error> {
    let locate = |path: &str| project.locate(path);
    if !arguments.is_concise() {
        terminal::fail(error, &locate);
        return Ok(());
    }
    let usual = ["layerlint.toml", "pyproject.toml"];
    let present = usual.into_iter().find(|name| project.root.path.join(name).exists());
    let config = project.root.named.as_deref().or(present).unwrap_or(usual[0]);
    terminal::print(&concise::render_error(error, config, &locate))
}
