//! tach's modules, layers and interfaces.

mod dependencies;
mod directives;
mod interfaces;
mod layout;
mod read;

use layerlint_graph::SourceTree;

use crate::files::{self, literal};
use crate::rule::{Exception, Rule};
use crate::{Fault, Loss, Source, Translation};
use layout::Layout;
pub use read::find;
use read::{Project, Rest};

pub fn translate(tree: &SourceTree, source: Source) -> Result<Translation, Fault> {
    let mut project = Project::read(&source)?;
    let mut out = Translation::new("tach", source);
    let all = files::all(tree);
    let layout = Layout::new(tree, &all, &mut project, &mut out)?;
    out.exclude = layout.exclude(&all);
    out.python_roots = layout.roots.iter().map(|root| literal(root)).collect();
    let skips = [
        ("type", project.ignore_type_checking_imports.unwrap_or(true)),
        ("dynamic", !project.include_string_imports),
        ("local", project.rules.get("local_imports").is_some_and(|level| level == "off")),
    ];
    out.skip = skips.iter().filter(|(_, is_skipped)| *is_skipped).map(|(kind, _)| (*kind).to_owned()).collect();

    let ignored = directives::exceptions(tree, &layout, &mut out);
    let mut tach = Tach { project: &project, layout: &layout, ignored, out };
    tach.layers()?;
    for (name, module) in layout.modules.iter().filter(|(_, module)| !module.unchecked) {
        tach.dependencies(name, module)?;
        tach.externals(name, module);
    }
    tach.interfaces()?;
    tach.list_the_rest();
    Ok(tach.out)
}

struct Tach<'a> {
    project: &'a Project,
    layout: &'a Layout,
    /// What `tach-ignore` comments allow, with the module of each.
    ignored: Vec<(&'a str, Exception)>,
    out: Translation,
}

impl Tach<'_> {
    /// `importers` are the modules whose imports the rule judges.
    fn add(&mut self, mut rule: Rule, importers: &[&str]) {
        let own = self.ignored.iter().filter(|(module, _)| importers.contains(module));
        rule.except = own.map(|(_, exception)| exception.clone()).collect();
        // A module of stubs, or one whose every file belongs to another inside it, has nothing to judge.
        if importers.iter().any(|module| self.layout.files_of(module).any(|file| file.path.ends_with(".py"))) {
            self.out.add(rule);
        }
    }

    fn gap(&mut self, loss: Loss, word: &str, message: impl Into<String>) {
        self.out.gap(loss, &self.out.source.find(word), message);
    }

    fn list_the_rest(&mut self) {
        let project = self.project;
        let tables =
            project.modules.iter().map(|module| &module.rest).chain(project.interfaces.iter().map(|each| &each.rest));
        for (key, value) in tables.chain([&project.rest]).flat_map(Rest::iter) {
            let cause = match (key.as_str(), value.as_bool(), value.as_str()) {
                ("respect_gitignore", Some(false), _) => "files that git ignores are never read",
                ("cache" | "map" | "respect_gitignore", ..) | (_, Some(false), _) | ("data_types", _, Some("all")) => {
                    continue;
                }
                ("exact", ..) => "a dependency that is allowed and not used is not reported",
                ("forbid_circular_dependencies", ..) => "it judges tach's own lists, which are now fixed in the rules",
                ("data_types", ..) => "the types of exposed names are not checked",
                ("strict", ..) => "`__all__` is not read; run `tach check` once to turn it into an interface",
                _ => "no rule stands for it",
            };
            self.gap(Loss::Unchecked, key, format!("`{key}`: {cause}"));
        }
        for (key, level) in &project.rules {
            let cause = match (key.as_str(), level.as_str()) {
                (_, "off") | ("local_imports", "error") => continue,
                ("local_imports", _) => "imports inside functions are errors like any other",
                ("unused_ignore_directives", _) => "an ignore comment that allows nothing is a warning",
                ("require_ignore_directive_reasons", _) => continue,
                _ => "the dependencies in pyproject.toml are not compared with the imports",
            };
            self.gap(Loss::Differs, key, format!("`{key}`: {cause}"));
        }
        if project.include_string_imports {
            let message = "`include_string_imports`: only strings passed to `import_module` or `__import__` count";
            self.gap(Loss::Differs, "include_string_imports", message);
        }
        if project.root_module.as_deref() == Some("forbid") {
            self.gap(
                Loss::Differs,
                "root_module",
                "`root_module`: code in no module is cut off from the modules, but may exist",
            );
        }
        if !project.external.exclude.is_empty() || !project.external.rename.is_empty() {
            self.gap(
                Loss::Unchecked,
                "external",
                "`tach check-external`: imports are not compared with pyproject.toml",
            );
        }
    }
}
