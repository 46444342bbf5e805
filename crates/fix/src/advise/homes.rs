//! Proposes the files that a definition could move to, the best first.
//!
//! An existing module that fits comes before a new file, and a folder near the users before a far one. The rules are
//! only asked afterwards, so a proposal may well be forbidden.

use heck::{ToKebabCase, ToLowerCamelCase, ToSnakeCase, ToUpperCamelCase};
use layerlint_check::violation::Boundary;
use layerlint_graph::{FileId, Node, SourceTree, path};
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::{Skeleton, StatementKind};

use super::Adviser;
use super::site::Site;
use crate::Refusal;
use crate::effects::lists;
use crate::moves::{Bundle, is_module, is_scanned, require_free};
use crate::workbench::Workbench;

/// The names of folders in which projects keep what both sides of a boundary use.
const SHARED_FOLDERS: [&str; 8] = ["shared", "common", "core", "lib", "utils", "util", "helpers", "domain"];
/// A file of such a name is named for its role, which says nothing about one definition in it.
const ROLE_NAMES: &str = "__init__ index main app api base common core const constants consts errors exceptions helper helpers \
    lib misc model models routes server service services settings config shared types typing util utils views cli page handler handlers";

/// So many of a folder's names show its style.
const MAX_NAMES_COMPARED: usize = 100;
/// So many constants with the same first word make a module the home of the next.
const MIN_KIN: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Constant,
    Type,
    Error,
    Code,
}

impl Sort {
    /// The usual names of a module for such definitions. A new one gets the first.
    fn stems(self) -> &'static [&'static str] {
        match self {
            Self::Constant => &["constants", "const", "consts"],
            Self::Type => &["types", "typing", "interfaces"],
            Self::Error => &["errors", "exceptions"],
            Self::Code => &[],
        }
    }
}

pub fn is_role(stem: &str) -> bool {
    lists(ROLE_NAMES, stem.trim_matches('_')) || lists(ROLE_NAMES, stem) || stem.contains('.')
}

/// A folder of nothing but packages is no place for a loose module.
pub fn has_modules(tree: &SourceTree, folder: &str) -> bool {
    let is_module = |(name, node): (&str, Node)| matches!(node, Node::Source(_)) && !path::is_index(name);
    tree.lookup_dir(SourceTree::ROOT, folder).is_some_and(|dir| tree.entries(dir).any(is_module))
}

/// The deepest folder that holds all these files.
pub fn common_folder<'p>(files: &[&'p str]) -> &'p str {
    let holds_all = |folder: &&str| files.iter().all(|file| path::below(folder, file).is_some());
    files.first().and_then(|first| path::folders_above(first).find(holds_all)).unwrap_or_default()
}

/// Where to look for a home for what `users` take from `home`: folders, and files that are a layer by themselves.
pub fn places(adviser: &Adviser, site: &Site, users: &[&str], home: FileId) -> Vec<String> {
    let (bench, tree, finding) = (adviser.bench, adviser.bench.tree, site.finding());
    let common = common_folder(users);
    let near = || std::iter::once(common).chain(path::folders_above(common)).map(String::from);
    let mut places = Vec::new();
    match site.boundary() {
        None => places.push(path::split(bench.path(home)).0.to_owned()),
        Some(Boundary::Layers { .. }) => {
            // A folder in no layer would pass the check only by being outside the order.
            let layer_of =
                |folder: &String| adviser.rules.layer_of(finding, &path::join(folder, path::split(site.path()).1));
            let is_unlayered = adviser.rules.layer_of(finding, site.path()).is_none();
            // The old home's layer will import it too, and should not have to reach into one corner of this one.
            let is_kept =
                |folder: &String| tree.lookup_dir(SourceTree::ROOT, folder).is_some() && layer_of(folder).is_some();
            let around = near().take_while(|folder| layer_of(folder).is_some());
            places.extend(
                around.flat_map(|folder| ["shared", "common"].map(|name| path::join(&folder, name))).filter(is_kept),
            );
            // Nor should it have to load all that a subpackage's `__init__.py` does.
            let is_quiet = |folder: &String| {
                let init = tree.source(&path::join(folder, "__init__.py"));
                layer_of(&path::split(folder).0.to_owned()).is_none()
                    || init.is_none_or(|init| bench.loads(init).is_empty())
            };
            let own = near().take_while(|folder| {
                layer_of(folder).is_some() || (is_unlayered && folder == path::split(site.path()).0)
            });
            places.extend(own.filter(is_quiet));
            let lowest = users
                .iter()
                .copied()
                .chain([finding.path.as_str()])
                .map(|user| adviser.rules.layers_from(finding, user))
                .filter(|layers| !layers.is_empty())
                .min_by_key(Vec::len);
            for (_, matcher) in lowest.unwrap_or_default() {
                let mut found: Vec<_> = matcher.matches(tree).into_iter().map(|found| found.path).collect();
                found.sort_by_key(|place| std::cmp::Reverse(common_folder(&[place, site.path()]).len()));
                places.extend(found.into_iter().take(2));
            }
        }
        Some(boundary) => {
            // A folder that one side imports from already is where shared code lives.
            let targets = [site.file, home]
                .into_iter()
                .flat_map(|file| bench.graph.edges(file))
                .filter_map(|edge| edge.target.file());
            let is_shared = |folder: &&str| SHARED_FOLDERS.contains(&path::split(folder).1);
            places.extend(
                targets.filter_map(|file| path::folders_above(bench.path(file)).find(is_shared)).map(String::from),
            );
            let both = common_folder(&[users, &[bench.path(home)]].concat());
            for folder in std::iter::once(both).chain(path::folders_above(both)) {
                let shared = SHARED_FOLDERS.iter().map(|name| path::join(folder, name));
                places.extend(shared.filter(|shared| tree.lookup_dir(SourceTree::ROOT, shared).is_some()));
            }
            if let Boundary::Allow { places: listed, .. } = boundary {
                places.extend(listed.iter().filter(|place| tree.lookup(SourceTree::ROOT, place).is_some()).cloned());
            }
            // Code that goes from one side into the other is not shared.
            places.retain(|place| {
                path::below(place, bench.path(home)).is_none() || path::below(place, site.path()).is_some()
            });
            places.extend(
                std::iter::once(both)
                    .chain(path::folders_above(both))
                    .take(2)
                    .map(|folder| path::join(folder, "shared")),
            );
            places.extend(near().take(1));
        }
    }
    places
}

/// The folder of `home`, unless importing from it has `user` run an `__init__.py` that loads more.
pub fn beside<'a>(bench: &Workbench<'a>, home: FileId, user: &str) -> Option<&'a str> {
    let is_quiet = bench.packages_entered(user, bench.path(home)).into_iter().all(|init| bench.loads(init).is_empty());
    is_quiet.then(|| path::split(bench.path(home)).0)
}

/// The files in these places that suit the definitions.
pub fn files(bench: &Workbench, places: &[String], bundle: &Bundle, users: &[&str]) -> Result<Vec<String>, Refusal> {
    let (tree, home) = (bench.tree, bench.path(bundle.home));
    let skeleton = bench.skeleton(bundle.home)?;
    let (sort, name) = (sort_of(skeleton, bundle), bundle.names[0].trim_start_matches('_'));
    let (stem, parent) = (path::without_extension(path::split(home).1), path::split(path::split(home).0).1);
    let is_role = is_role(stem);
    // A file that is named after one of its definitions gives its name to that one alone.
    let namesake = skeleton
        .statements
        .iter()
        .flat_map(|statement| &statement.defines)
        .find(|own| own.to_snake_case() == stem.to_snake_case());
    let topic = Some(stem).filter(|_| !is_role && namesake.is_none_or(|own| bundle.has(own)));
    // `DOMAIN` means nothing in a file of everyone's constants.
    let needs_context =
        sort == Sort::Constant && !name.trim_matches('_').contains('_') && name.to_snake_case() == name.to_lowercase();
    let is_enum = sort == Sort::Constant && name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let new_stem = match (topic, sort.stems().first()) {
        (Some(topic), _) => topic.to_owned(),
        (None, Some(usual)) if needs_context && is_role => format!("{parent}_{usual}").trim_matches('_').to_owned(),
        (None, Some(_)) if needs_context || is_enum => name.to_owned(),
        (None, Some(usual)) => (*usual).to_owned(),
        (None, None) => name.to_owned(),
    };
    let in_context = (sort == Sort::Constant && bundle.wanted > 1)
        .then(|| format!("{}_constants", if is_role { parent } else { stem }).trim_matches('_').to_owned());
    let has_jsx = bundle
        .statements
        .iter()
        .any(|&index| skeleton.code(index).contains("</") || skeleton.code(index).contains("/>"));
    let extension = match home.rsplit('.').next().unwrap_or_default() {
        "tsx" if !has_jsx => "ts",
        "jsx" if !has_jsx => "js",
        own => own,
    };

    // `INTENT_OPEN` is at home in `intent.py`.
    let snake_name = name.to_snake_case();
    let family = snake_name.split_once('_').map(|(first, _)| first).filter(|_| sort == Sort::Constant);

    // A constant that is made of one module's names is at home there.
    let needed: Vec<_> = bundle.edges(bench)?.into_iter().filter_map(|edge| edge.target.file()).collect();
    let made_of = match needed[..] {
        [only] if sort == Sort::Constant && !path::is_index(bench.path(only)) => Some(bench.path(only)),
        _ => None,
    };

    // The users' module of constants is where shared ones are kept, if the old home imports it too or it has their kin.
    let imports = |file: FileId| bench.graph.edges(file).iter().filter_map(|edge| edge.target.file());
    let has_kin = |module: FileId| {
        let prefix = name.split_inclusive('_').next().filter(|prefix| prefix.ends_with('_'));
        let bindings = bench.graph.name_table(module).bindings();
        prefix.is_some_and(|prefix| bindings.filter(|own| own.name.starts_with(prefix)).count() >= MIN_KIN)
    };
    let is_shared = |&module: &FileId| {
        sort.stems().contains(&path::without_extension(path::split(bench.path(module)).1))
            && (imports(bundle.home).any(|own| own == module) || has_kin(module))
    };
    let first_user =
        users.first().and_then(|user| tree.source(user)).filter(|_| sort == Sort::Constant && !needs_context);
    let shared = first_user.into_iter().flat_map(imports).filter(is_shared);
    let mut files: Vec<_> = shared.map(|module| bench.path(module).to_owned()).collect();
    for place in places {
        if tree.source(place).is_some() {
            files.push(place.clone());
            continue;
        }
        let usual = if needs_context { &[] } else { sort.stems() };
        // Only a module of the same topic can be trusted with code.
        let fitting = topic
            .into_iter()
            .chain(family)
            .chain(usual.iter().copied())
            .map(|stem| path::join(place, &format!("{stem}.{extension}")));
        files.extend(fitting.filter(|file| tree.source(file).is_some()));
        files.extend(made_of.filter(|file| path::split(file).0 == place).map(String::from));
        // `types/types.ts` says nothing, and a file of several constants is not named after the first.
        let stems = [Some(new_stem.as_str()), in_context.as_deref(), Some(name)].into_iter().flatten();
        for stem in stems.filter(|stem| *stem != path::split(place).1 || *stem == name) {
            let file = path::join(place, &format!("{}.{extension}", in_style(tree, place, skeleton.language(), stem)));
            if tree.source(&file).is_none() || stem == new_stem {
                files.push(file);
            }
        }
    }
    // With nowhere else to go, the one file that needs it takes it.
    if let [only] = users {
        files.push((*only).to_owned());
    }
    let mut seen = rustc_hash::FxHashSet::default();
    files.retain(|file| {
        let is_off_limits = bench.is_test(file) != bench.is_test(home)
            || (is_scanned(file) && !users.contains(&file.as_str()))
            || (is_for_server(file) && !is_for_server(home))
            || is_standard_name(tree, file)
            || (tree.source(file).is_none() && is_listed_by_project(bench, file));
        seen.insert(file.clone())
            && file.replace("/_", "/") != home.replace("/_", "/")
            && is_module(file)
            && Language::of(file) == Some(skeleton.language())
            && !is_off_limits
            && require_free(bench, bundle.home, file).is_ok()
    });
    Ok(files)
}

/// Frameworks refuse to ship what is in such a folder, and the code's other users may be in the browser.
fn is_for_server(file: &str) -> bool {
    Language::of(file) == Some(Language::TypeScript)
        && path::split(file).0.split('/').any(|folder| matches!(folder, "server" | ".server"))
}

/// Whether code in a Python file's package, or in the one around it, loads each module that it finds as a plug-in.
fn is_listed_by_project(bench: &Workbench, file: &str) -> bool {
    let lists_modules = |(_, node): (&str, Node)| {
        let Node::Source(other) = node else { return false };
        let facts = bench.graph.facts(other);
        facts.imports.iter().any(|import| facts.specifier(import) == "pkgutil")
            && bench
                .skeleton(other)
                .is_ok_and(|own| own.text.contains("iter_modules(") || own.text.contains("walk_packages("))
    };
    let mut packages =
        path::folders_above(file).take(2).filter_map(|folder| bench.tree.lookup_dir(SourceTree::ROOT, folder));
    Language::of(file) == Some(Language::Python) && packages.any(|dir| bench.tree.entries(dir).any(lists_modules))
}

/// Outside a regular package, a new `types.py` could hide the standard library's.
fn is_standard_name(tree: &SourceTree, file: &str) -> bool {
    let (folder, name) = path::split(file);
    tree.source(file).is_none()
        && matches!(name, "types.py" | "typing.py")
        && tree.source(&path::join(folder, "__init__.py")).is_none()
}

fn sort_of(skeleton: &Skeleton, bundle: &Bundle) -> Sort {
    let sort = |name: &String| {
        let Some(&index) = skeleton.defining(name).first() else { return Sort::Code };
        let statement = &skeleton.statements[index];
        let has = |words: &[&str]| statement.signature.iter().any(|own| words.contains(&own.as_str()));
        match statement.kind {
            StatementKind::Type => Sort::Type,
            StatementKind::Class
                if statement.signature.iter().any(|word| word.ends_with("Error") || word.ends_with("Exception")) =>
            {
                Sort::Error
            }
            _ if has(&["TypedDict", "NamedTuple", "Protocol", "TypeAlias", "TypeVar", "NewType", "type"]) => Sort::Type,
            _ if has(&["Enum", "StrEnum", "IntEnum", "enum"]) => Sort::Constant,
            StatementKind::Variable if name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) => {
                if skeleton.language() == Language::Python {
                    Sort::Type
                } else {
                    Sort::Code
                }
            }
            StatementKind::Variable if !skeleton.code(index).contains("=>") && !has(&["function", "lambda"]) => {
                Sort::Constant
            }
            _ => Sort::Code,
        }
    };
    let sorts: Vec<_> = bundle.names[..bundle.wanted].iter().map(sort).collect();
    if sorts.iter().all(|own| *own == sorts[0]) || !sorts.contains(&Sort::Code) { sorts[0] } else { Sort::Code }
}

/// A file's stem, spelt as most of the names in the folder and those above it are.
pub fn in_style(tree: &SourceTree, folder: &str, language: Language, stem: &str) -> String {
    match language {
        Language::Python => {
            let entries = tree.lookup_dir(SourceTree::ROOT, folder).into_iter().flat_map(|dir| tree.entries(dir));
            let modules = entries.filter(|(name, node)| matches!(node, Node::Source(_)) && !name.starts_with("__"));
            let (private, public): (Vec<_>, Vec<_>) =
                modules.take(MAX_NAMES_COMPARED).partition(|(name, _)| name.starts_with('_'));
            let mark = if private.len() > public.len() + 1 { "_" } else { "" };
            format!("{mark}{}", stem.to_snake_case())
        }
        Language::TypeScript => {
            let dirs = std::iter::once(folder)
                .chain(path::folders_above(folder))
                .filter_map(|folder| tree.lookup_dir(SourceTree::ROOT, folder));
            for dir in dirs {
                let names: Vec<_> = tree
                    .entries(dir)
                    .filter(|(_, node)| matches!(node, Node::Source(_)))
                    .filter_map(|(name, _)| name.split('.').next())
                    .take(MAX_NAMES_COMPARED)
                    .collect();
                let count = |fits: fn(&str) -> bool| names.iter().filter(|name| fits(name)).count();
                let (kebab, snake) =
                    (count(|name| name.contains('-')), count(|name| name.trim_matches('_').contains('_')));
                let mixed = count(|name| name.contains(char::is_uppercase));
                if mixed > kebab.max(snake) {
                    let is_capitalised = stem.starts_with(char::is_uppercase)
                        && stem.contains(char::is_lowercase)
                        && count(|name| name.starts_with(char::is_uppercase)) > 0;
                    return if is_capitalised { stem.to_upper_camel_case() } else { stem.to_lower_camel_case() };
                } else if kebab + snake > 0 {
                    return if snake > kebab { stem.to_snake_case() } else { stem.to_kebab_case() };
                }
            }
            stem.to_kebab_case()
        }
    }
}
