//! Neither side can move. The lower one then declares a variable, and the higher one sets it.

use heck::ToUpperCamelCase;
use layerlint_graph::{FileId, path};
use layerlint_syntax::Language;
use rustc_hash::FxHashSet;

use super::side::{self, Wanted};
use super::{Case, descent, literal, part};
use crate::advise::site::Site;
use crate::advise::{Adviser, homes};
use crate::{Hook, Instead, Named, Setter};

const ENTRY_POINTS: [&str; 4] = ["bootstrap.py", "main.py", "main.ts", "main.tsx"];

/// `None` if no code is sure to set it.
pub fn plan(case: &Case) -> Option<Hook> {
    let (adviser, site, mut wanted) = (case.adviser, case.site, case.wanted.clone());
    let setter = setter(adviser, site, wanted.first()?.home)?;
    // One port serves all the file's imports of the module.
    for twin in site.twins(adviser.bench) {
        let more = side::wanted(adviser, &site.beside(site.file, twin)).unwrap_or_default();
        let new: Vec<_> = more.into_iter().filter(|one| !wanted.contains(one)).collect();
        wanted.extend(new);
    }
    let (mut copies, mut values, mut others) = (Vec::new(), Vec::new(), Vec::new());
    for one in &wanted {
        match literal::by_convention(adviser.bench, one.home, &one.name) {
            Some(copy) => copies.push(copy),
            None if wanted.len() > 1 && descent::is_plain_value(adviser, site, one) => values.push(one.name.clone()),
            None if one.is_type(adviser.bench) => {}
            None => others.push(one),
        }
    }
    let first = *others.first()?;
    let (folder, file) = path::split(adviser.bench.path(first.home));
    let stem = path::without_extension(file);
    let topic = if homes::is_role(stem) { path::split(folder).1 } else { stem };
    let name = format!("{}_port", side::plug_in(adviser, site, first.home).unwrap_or(topic));
    let mut users = side::running(adviser, site, first);
    users.retain(|user| {
        adviser.rules.layer_of(site.finding(), user) == adviser.rules.layer_of(site.finding(), site.path())
    });
    let home = match users[..] {
        [] | [_] => site.path().to_owned(),
        _ => side::file_in(adviser, site, &side::shared_folder(adviser, site, &users, false), &name),
    };
    let names = match part::members_read(case).filter(|_| wanted.len() == 1) {
        Some(members) => members.iter().map(|member| format!("{}.{member}", first.name)).collect(),
        None => others.iter().map(|wanted| wanted.name.clone()).collect(),
    };
    let (name, other_lines) = (name.to_upper_camel_case(), site.twin_lines(adviser.bench));
    let other_files = users.into_iter().filter(|user| *user != site.path()).map(String::from).collect();
    Some(Hook { name, names, values, copies, home, other_files, other_lines, setter })
}

fn setter(adviser: &Adviser, site: &Site, home: FileId) -> Option<Setter> {
    let bench = adviser.bench;
    let is_django_app = |file: &String| {
        let skeleton = bench.tree.source(file).and_then(|file| bench.skeleton(file).ok());
        skeleton.is_some_and(|skeleton| skeleton.text.contains("(AppConfig)"))
    };
    let apps = path::folders_above(bench.path(home)).map(|folder| path::join(folder, "apps.py"));
    let app = || apps.take_while(|file| adviser.rules.layer_of(site.finding(), file).is_some()).find(is_django_app);
    let loaded = || {
        let loader = bench.path(loader(adviser, site, home)?).to_owned();
        Some(Setter::Home { file: bench.path(home).to_owned(), loader })
    };
    entry_point(adviser, site).map(Setter::EntryPoint).or_else(|| app().map(Setter::App)).or_else(loaded)
}

/// The `__init__.py` of the site's package, which Python runs before any module in it, if that loads `home`.
fn loader(adviser: &Adviser, site: &Site, home: FileId) -> Option<FileId> {
    let bench = adviser.bench;
    let init = |folder: &str| bench.tree.source(&path::join(folder, "__init__.py"));
    let root = path::folders_above(site.path()).map_while(init).last()?;
    // Only a file that has put its import off is known to be able to wait.
    if root == site.file || bench.is_eager(site.file, site.edge) {
        return None;
    }
    // An import that breaks the order will go, and so cannot be counted on.
    let height = |file: FileId| adviser.rules.height(site.finding(), bench.path(file));
    let (mut seen, mut open) = (FxHashSet::from_iter([root]), vec![root]);
    while let Some(file) = open.pop().filter(|_| !seen.contains(&home)) {
        let is_sound = |next: &FileId| height(file) == 0 || height(*next) <= height(file);
        open.extend(bench.loads(file).iter().copied().filter(is_sound).filter(|&next| seen.insert(next)));
    }
    seen.contains(&home).then_some(root)
}

/// A file that starts the program, beside the layers, and that may make the site's import.
pub fn entry_point(adviser: &Adviser, site: &Site) -> Option<String> {
    let (tree, target) = (adviser.bench.tree, site.finding().target.as_deref()?);
    let common = homes::common_folder(&[site.path(), target]);
    let folders = std::iter::once(common).chain(path::folders_above(common));
    let mut files = folders.flat_map(|folder| ENTRY_POINTS.iter().map(move |name| path::join(folder, name)));
    let is_outside = |file: &String| file != site.path() && adviser.rules.layer_of(site.finding(), file).is_none();
    let starts_program = |file: &String| {
        let Some(skeleton) = tree.source(file).and_then(|file| adviser.bench.skeleton(file).ok()) else { return false };
        // A library may have a module of such a name too, which its users need not load.
        match (skeleton.language(), tree.language(site.file)) {
            (Language::Python, Language::Python) => {
                let is_beside_main = tree.source(&path::join(path::split(file).0, "__main__.py")).is_some();
                let has_main_block = skeleton.statements.iter().any(|own| skeleton.is_in_main_block(own.range.start));
                has_main_block
                    || !skeleton.defining("app").is_empty()
                    || (is_beside_main && file.ends_with("bootstrap.py"))
            }
            (Language::TypeScript, Language::TypeScript) => skeleton.mentions("export").is_empty(),
            _ => false,
        }
    };
    files.find(|file| is_outside(file) && starts_program(file) && adviser.rules.all_may_import(&[file], target))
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
