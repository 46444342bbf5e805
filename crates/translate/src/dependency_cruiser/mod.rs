//! dependency-cruiser's rules.
//!
//! A regular expression becomes patterns only if they select the same files of the tree.

mod allowed;
mod conditions;
mod forbidden;
mod globs;
mod read;
mod select;

use layerlint_graph::SourceTree;
use serde_json::Value;

use crate::files::{self, is_source};
use crate::rule::Rule;
use crate::{Fault, Loss, Source, Translation};
use read::Object;
pub use read::find;
pub use select::Covers;
use select::{Filter, Selected, Test, Universe};

/// Options that shape only reports, speed, or resolution that we work out from the project itself.
const HARMLESS_OPTIONS: [&str; 16] = [
    "cache",
    "collapse",
    "combinedDependencies",
    "doNotFollow",
    "enhancedResolveOptions",
    "experimentalStats",
    "forceDeriveDependents",
    "includeOnly",
    "metrics",
    "parser",
    "prefix",
    "progress",
    "reporterOptions",
    "skipAnalysisNotInRules",
    "suffix",
    "tsPreCompilationDeps",
];

/// Runs Node if the config, or one that it extends, is JavaScript.
pub fn translate(tree: &SourceTree, source: Source, covers: Covers) -> Result<Translation, Fault> {
    let config = Value::Object(read::load(&tree.root_path().join(&source.path), 0)?);
    let options = config["options"].as_object().cloned().unwrap_or_default();
    let option = |key: &str| Filter::option(options.get(key));
    let seen = Filter { path: option("includeOnly"), path_not: option("exclude") };
    let followed = Filter { path_not: [option("exclude"), option("doNotFollow")].concat(), ..seen.clone() };
    let compile = |filter: &Filter| filter.compile().map_err(|cause| source.fault(&source.find("options"), cause));
    let (is_seen, is_followed) = (compile(&seen)?, compile(&followed)?);

    let all = files::all(tree);
    let sources = Universe { files: all.iter().filter(|file| is_source(file)).cloned().collect(), covers };
    let is_script = |file: &str| !file.ends_with(".py") && !file.ends_with(".pyi");
    let importers = sources.matching(|file| is_script(file) && is_followed.matches(file));
    let mut cruiser = Cruiser {
        importers: Universe { files: importers.iter().map(|&file| file.to_owned()).collect(), covers },
        targets: Universe { files: all.into_iter().filter(|file| is_script(file)).collect(), covers },
        manifest: tree
            .read_text("package.json")
            .ok()
            .and_then(|text| serde_json::from_str(&text).ok())
            .unwrap_or_default(),
        seen,
        is_seen,
        out: Translation::new("dependency-cruiser", source),
    };
    cruiser.leave_out(&sources, &followed, &is_followed, is_script);
    cruiser.list_options(&options);
    let has_reference = |file: &&String| tree.read_text(file).is_ok_and(|text| text.contains("/// <reference"));
    if let Some(file) = cruiser.importers.files.iter().find(has_reference) {
        cruiser.out.gap(Loss::Differs, &(0..0), format!("a `/// <reference>`, as in {file}, is not an import"));
    }
    let rules = |section: &str| config[section].as_array().cloned().unwrap_or_default();
    for (section, rule) in
        ["forbidden", "required"].iter().flat_map(|section| rules(section).into_iter().map(move |rule| (section, rule)))
    {
        let Some(base) = cruiser.base(rule["name"].as_str().unwrap_or("unnamed"), &rule["severity"], &rule["comment"])
        else {
            continue;
        };
        let outcome = if *section == "forbidden" {
            cruiser.forbidden(&base, &rule)
        } else {
            Err("no rule requires an import".to_owned())
        };
        outcome.unwrap_or_else(|cause| cruiser.gap(Loss::Unchecked, &base, &cause));
    }
    if let Some(base) = cruiser
        .base("not-in-allowed", &config["allowedSeverity"], &Value::Null)
        .filter(|_| !rules("allowed").is_empty())
    {
        let base = Rule { place: cruiser.out.source.find("allowed"), ..base };
        cruiser.allowed(&base, &rules("allowed")).unwrap_or_else(|cause| cruiser.gap(Loss::Unchecked, &base, &cause));
    }
    Ok(cruiser.out)
}

struct Cruiser<'a> {
    importers: Universe<'a>,
    targets: Universe<'a>,
    manifest: Value,
    /// `includeOnly` and `exclude`, which also drop the imports of what they leave out.
    seen: Filter,
    is_seen: Test,
    out: Translation,
}

impl Cruiser<'_> {
    /// `None` for a rule that is switched off.
    fn base(&self, name: &str, severity: &Value, comment: &Value) -> Option<Rule> {
        let base = Rule::named(name, &self.out.source.find(name));
        (severity != "ignore").then(|| Rule {
            is_warning: severity != "error",
            why: comment.as_str().map(String::from),
            ..base
        })
    }

    fn gap(&mut self, loss: Loss, rule: &Rule, cause: &str) {
        let name = rule.name.split('/').next().unwrap_or_default();
        self.out.gap(loss, &rule.place, format!("`{name}`: {cause}"));
    }

    /// Gives the rule a key, and says so if its patterns are only a list.
    fn with(&mut self, mut rule: Rule, key: &'static str, selected: Selected) -> Rule {
        if selected.is_listed {
            self.gap(
                Loss::Listed,
                &rule,
                &format!("no pattern says what its expression does, so `{key}` names the files that match"),
            );
        }
        rule.optional |= selected.has_idle_pattern;
        rule.with_any(key, selected.patterns)
    }

    fn leave_out(
        &mut self,
        sources: &Universe,
        followed: &Filter,
        is_followed: &Test,
        is_script: impl Fn(&str) -> bool,
    ) {
        let unwanted = sources.matching(|file| !is_followed.matches(file));
        let guess = match followed.path.is_empty() {
            true => Filter { path: followed.path_not.clone(), path_not: Vec::new() },
            false => Filter { path: Vec::new(), path_not: followed.path.clone() },
        };
        if !followed.is_empty() {
            let selected = sources.select(&[&guess], &unwanted, false);
            if selected.is_listed && !unwanted.is_empty() {
                self.out.gap(
                    Loss::Listed,
                    &self.out.source.find("options"),
                    "`exclude` names the files that the options leave out",
                );
            }
            self.out.exclude = selected.patterns;
        }
        self.out.exclude.extend(sources.files.iter().any(|file| !is_script(file)).then(|| "**/*.{py,pyi}".to_owned()));
    }

    fn list_options(&mut self, options: &Object) {
        let mut gap = |key: &str, cause: &str| {
            self.out.gap(Loss::Differs, &self.out.source.find(key), format!("`{key}`: {cause}"))
        };
        let skips_types = options.get("tsPreCompilationDeps").is_none_or(|value| value == false);
        if skips_types && self.importers.files.iter().any(|file| file.ends_with("ts") || file.ends_with("tsx")) {
            gap("tsPreCompilationDeps", "type imports are skipped only where they are written with `type`");
        }
        for (key, value) in options {
            let is_usual_tsconfig = value["fileName"].as_str().is_none_or(|name| name.ends_with("tsconfig.json"));
            match key.as_str() {
                "exclude" | "doNotFollow"
                    if value.as_object().is_some_and(|keys| keys.keys().any(|key| key != "path")) =>
                {
                    gap(key, "only its `path` is carried over");
                }
                "tsConfig" if !is_usual_tsconfig => {
                    gap(key, "each file is resolved with the tsconfig that includes it")
                }
                "webpackConfig" | "babelConfig" => {
                    gap(key, "aliases that only it holds belong in `typescript.aliases`")
                }
                "exclude" | "tsConfig" => {}
                _ if HARMLESS_OPTIONS.contains(&key.as_str()) => {}
                _ => gap(key, "this option has no counterpart"),
            }
        }
        self.out.skip.extend(skips_types.then(|| "type".to_owned()));
    }
}
