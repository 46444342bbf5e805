//! Neither side can move. The lower one then declares a variable, and the higher one sets it.

use layerlint_graph::{FileId, path};

use super::side::{self, Wanted};
use super::{descent, literal};
use crate::advise::site::Site;
use crate::advise::{Adviser, homes};
use crate::{Hook, Instead, Named};

const ENTRY_POINTS: [&str; 2] = ["bootstrap.py", "main.py"];

/// `None` if no code is sure to set it. One that an entry point or a set-up function must set is unset too often.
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
    let loader = adviser.bench.path(loader(adviser, site, first.home)?).to_owned();
    let set_in = adviser.bench.path(first.home).to_owned();
    let users = side::running(adviser, site, first);
    let home = match users[..] {
        [] | [_] => site.path().to_owned(),
        _ => side::file_in(adviser, site, &side::shared_folder(adviser, site, &users, false), "injected"),
    };
    let names = others.iter().map(|wanted| wanted.name.clone()).collect();
    Some(Hook {
        names,
        values,
        copies,
        home,
        files: users.len(),
        other_lines: site.twin_lines(adviser.bench),
        set_in,
        loader,
    })
}

/// The `__init__.py` of the site's package, which Python runs before any module in it, if that loads `home`.
fn loader(adviser: &Adviser, site: &Site, home: FileId) -> Option<FileId> {
    let bench = adviser.bench;
    let init = |folder: &str| bench.tree.source(&path::join(folder, "__init__.py"));
    let root = path::folders_above(site.path()).map_while(init).last()?;
    // Only a file that has put its import off is known to be able to wait.
    (root != site.file && !bench.is_eager(site.file, site.edge) && bench.loaded_with(root).contains(&home))
        .then_some(root)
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
