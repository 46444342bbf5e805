//! Neither side can move. The lower one then declares a variable, and the higher one sets it.

use layerlint_graph::{FileId, path};

use super::side::{self, Wanted};
use super::{descent, literal};
use crate::advise::site::Site;
use crate::advise::{Adviser, homes};
use crate::{Hook, Instead, Named, Setter};

/// The usual names of the function that sets a package up, and of the files that hold it.
const SET_UP_FUNCTIONS: [&str; 3] = ["async_setup", "setup", "activate"];
const SET_UP_FILES: [&str; 4] = ["apps.py", "__init__.py", "index.ts", "index.js"];
const ENTRY_POINTS: [&str; 2] = ["bootstrap.py", "main.py"];

/// `None` if no code is sure to set it. One that each entry point must set fails in the one that forgets.
pub fn plan<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &[Wanted]) -> Option<Hook> {
    let (mut copies, mut values, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for one in wanted {
        match literal::by_convention(adviser.bench, one.home, &one.name) {
            Some(copy) => copies.push(copy),
            None if wanted.len() > 1 && descent::is_plain_value(adviser, site, one) => values.push(one.name.clone()),
            None if one.is_type(adviser.bench) => {}
            None => others.push(one),
        }
    }
    let first = *others.first()?;
    let set_by = setter(adviser, site, first.home)?;
    let users = side::running(adviser, site, first);
    let home = match users[..] {
        [] | [_] => site.path().to_owned(),
        _ => side::file_in(adviser, site, &side::shared_folder(adviser, site, &users, false), "injected"),
    };
    let names = others.iter().map(|wanted| wanted.name.clone()).collect();
    Some(Hook { names, values, copies, home, files: users.len(), other_lines: site.twin_lines(adviser.bench), set_by })
}

/// The code that runs before the hook is needed, and that may import `home`.
fn setter(adviser: &Adviser, site: &Site, home: FileId) -> Option<Setter> {
    let bench = adviser.bench;
    // Python runs a package's `__init__.py` before any module in it. A file that has put its import off can wait.
    let init = |folder: &str| bench.tree.source(&path::join(folder, "__init__.py"));
    if let Some(root) = path::folders_above(site.path()).map_while(init).last()
        && root != site.file
        && !bench.is_eager(site.file, site.edge)
        && bench.loaded_with(root).contains(&home)
    {
        return Some(Setter::AtLoad { file: bench.path(home).to_owned(), loader: bench.path(root).to_owned() });
    }
    let folders = path::folders_above(bench.path(home)).take_while(|folder| path::below(folder, site.path()).is_none());
    let mut files =
        folders.flat_map(|folder| SET_UP_FILES.iter().filter_map(|name| bench.tree.source(&path::join(folder, name))));
    files.find_map(|file| set_up_function(adviser, site, file))
}

fn set_up_function(adviser: &Adviser, site: &Site, file: FileId) -> Option<Setter> {
    let (bench, text) = (adviser.bench, &adviser.bench.skeleton(file).ok()?.text);
    // Django makes these before it loads any model, which is earlier than it calls `ready`.
    if let Some(at) = text.find("(AppConfig)") {
        let class = text[..at].rsplit(' ').next()?;
        return Some(Setter::SetUp(Named { name: format!("{class}.__init__"), place: bench.place(file, at) }));
    }
    // Code in no layer may be what starts the program, before any package is set up.
    SET_UP_FUNCTIONS.iter().filter(|_| site.is_in_order(adviser)).find_map(|name| {
        let at = text.find(&format!("def {name}(")).or_else(|| text.find(&format!("function {name}(")))?;
        Some(Setter::SetUp(Named { name: (*name).to_owned(), place: bench.place(file, at) }))
    })
}

/// A file that starts the program, beside the layers, and that may make the site's import.
pub fn entry_point(adviser: &Adviser, site: &Site) -> Option<String> {
    let (tree, target) = (adviser.bench.tree, site.finding().target.as_deref()?);
    let common = homes::common_folder(&[site.path(), target]);
    let folders = std::iter::once(common).chain(path::folders_above(common));
    let mut files = folders.flat_map(|folder| ENTRY_POINTS.iter().map(move |name| path::join(folder, name)));
    files.find(|file| tree.source(file).is_some() && adviser.rules.all_may_import(&[file], target))
}

/// React's form of the same: a context, which the higher side provides.
pub fn context<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: Option<&Wanted>, is_component: bool) -> Instead {
    let bench = adviser.bench;
    let provider = wanted.and_then(|wanted| {
        let mut defined = bench.skeleton(wanted.home).ok()?.statements.iter().flat_map(|statement| &statement.defines);
        let name = defined.find(|name| name.ends_with("Provider"))?;
        Some(Named { name: name.clone(), place: bench.place_of_definition(wanted.home, name) })
    });
    if !is_component
        && site.layer_of_target(adviser).is_some()
        && let Some(descent) = wanted.and_then(|wanted| descent::of_context(adviser, site, wanted))
    {
        return Instead::MoveContext { descent, provider };
    }
    let users = wanted.map(|wanted| side::running(adviser, site, wanted)).unwrap_or_default();
    let name = wanted.map_or("", |wanted| wanted.name.trim_start_matches("use").trim_end_matches("Context"));
    let folder = side::shared_folder(adviser, site, &users, false);
    Instead::Context { is_component, home: side::file_in(adviser, site, &folder, &format!("{name}Context")), provider }
}
