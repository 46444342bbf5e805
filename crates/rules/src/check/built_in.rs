//! The findings that keep a check from passing by checking nothing.

use layerlint_graph::{FileId, Node, SourceTree, Target, path};
use layerlint_syntax::Span;

use super::{Instance, Run};
use crate::pattern::{Matcher, Pattern, nearest_path};
use crate::rule::{Rule, Skip};
use crate::{Config, Entry, EntryKind, Error, Finding, Hop, Kind};

/// A built-in finding, before the config says how severe it is.
pub struct BuiltIn<'a> {
    pub kind: Kind,
    pub path: &'a str,
    pub span: Span,
    /// Tells it from others of its kind in the file.
    pub detail: &'a str,
    pub message: String,
    pub fix: String,
}

impl BuiltIn<'_> {
    fn finding(self, config: &Config) -> Option<Finding> {
        let Self { kind, path, span, detail, message, fix } = self;
        let (rule, path) = (kind.name().to_owned(), path.to_owned());
        let identity = Entry {
            root: config.root.clone(),
            rule: rule.clone(),
            kind: EntryKind::File,
            path: path.clone(),
            target: String::new(),
            detail: detail.to_owned(),
        };
        let severity = config.severity(kind)?;
        Some(Finding {
            rule,
            kind,
            severity,
            path,
            span,
            message,
            target: None,
            order: None,
            chain: Vec::new(),
            why: None,
            fix,
            own_fix_length: 0,
            remedy: None,
            identity,
        })
    }

    pub fn report(self, run: &Run, config: &Config) {
        self.finding(config).into_iter().for_each(|finding| run.report(finding));
    }
}

/// Gives each rule of a config its folders, and reports the patterns that name nothing.
///
/// They are reported whatever the scope, since such a rule would pass every file.
pub fn instantiate<'a>(run: &'a Run<'a>, config: &'a Config) -> Vec<Instance<'a>> {
    let tree = run.graph.tree;
    let bind = |pattern: &Pattern, folder: &str| Matcher::new(tree, [pattern], &config.root, folder);
    if run.options.only_rule.is_none() && !run.is_only_asking {
        report_untranslated(run, config);
    }
    let mut instances = Vec::new();
    // A `private` rule may look at which names are used, and `skip = "local"` at where a call stands.
    let sees_code = |rule: &Rule| {
        matches!(rule.kind, Kind::Layout | Kind::Syntax | Kind::Private)
            || rule.skip.unwrap_or(config.skip).has(Skip::Local)
    };
    let is_wanted = |rule: &&Rule| {
        run.options.only_rule.is_none_or(|name| name == rule.name) && (!run.options.trusts_imports || sees_code(rule))
    };
    for rule in config.rules.iter().filter(is_wanted) {
        let folders = folders(tree, config, rule);
        if !rule.optional && run.options.only_rule.is_none() && !run.is_only_asking {
            let names_folder = |pattern| {
                bind(pattern, &config.root).matches(tree).iter().any(|found| matches!(found.node, Node::Dir(_)))
            };
            for pattern in rule.within.adding().filter(|pattern| folders.is_empty() || !names_folder(pattern)) {
                report_unmatched(run, config, rule, pattern, std::slice::from_ref(&config.root));
            }
            for pattern in rule.body.naming().into_iter().flat_map(|patterns| patterns.adding()) {
                if !folders.is_empty()
                    && !folders
                        .iter()
                        .any(|folder| bind(pattern, folder).names_anything(tree, rule.kind == Kind::Layout))
                {
                    report_unmatched(
                        run,
                        config,
                        rule,
                        pattern,
                        if pattern.is_anchored { std::slice::from_ref(&config.root) } else { &folders },
                    );
                }
            }
        }
        if !rule.optional && run.is_whole() && !run.is_only_asking {
            rule.body
                .naming()
                .into_iter()
                .flat_map(|patterns| patterns.adding())
                .for_each(|pattern| report_slips(run, config, rule, pattern, &folders));
        }
        instances.extend(folders.into_iter().map(|folder| Instance::new(run, config, rule, folder)));
    }
    instances
}

pub fn folders(tree: &SourceTree, config: &Config, rule: &Rule) -> Vec<String> {
    if rule.within.is_empty() {
        return vec![config.root.clone()];
    }
    let mut matches = Matcher::new(tree, &rule.within.0, &config.root, &config.root).matches(tree);
    matches.retain(|found| {
        matches!(found.node, Node::Dir(dir) if tree.includes_dir(dir)) && !config.exclude.covers_all_of(&found.path)
    });
    matches.into_iter().map(|found| found.path).collect()
}

fn report_untranslated(run: &Run, config: &Config) {
    for part in &config.untranslated {
        let (path, span, message) = (part.origin.path(), part.origin.span(), part.message.clone());
        let fix =
            "Correct it here, or run `layerlint init --from import-linter` and write it as a rule of layerlint.toml."
                .to_owned();
        let finding =
            BuiltIn { kind: Kind::Untranslated, path, span, detail: &part.message, message, fix }.finding(config);
        finding.into_iter().for_each(|finding| run.report(Finding { severity: part.severity, ..finding }));
    }
}

/// An alternative in braces may well name nothing, so only one that looks like a slip is reported, as a warning.
fn report_slips(run: &Run, config: &Config, rule: &Rule, pattern: &Pattern, folders: &[String]) {
    let tree = run.graph.tree;
    let alternatives = crate::pattern::expand_braces(&pattern.text).unwrap_or_default();
    let exists = |text: &str| {
        let named = Pattern::new(text, pattern.origin.clone());
        named.is_ok_and(|named| {
            folders.iter().any(|folder| Matcher::new(tree, [&named], &config.root, folder).names_anything(tree, false))
        })
    };
    for missing in alternatives.iter().filter(|text| alternatives.len() > 1 && exists(&pattern.text) && !exists(text)) {
        let meant = folders
            .iter()
            .take(3)
            .find_map(|folder| crate::pattern::respelt(tree, tree.lookup_dir(SourceTree::ROOT, folder)?, missing));
        let Some(meant) = meant.filter(|meant| !alternatives.contains(meant)) else { continue };
        let (message, fix) =
            (format!("`{missing}` in rule `{}` names nothing", rule.name), format!("Did you mean `{meant}`?"));
        let (path, span, detail) = (pattern.origin.path(), pattern.origin.span(), &format!("{}: {missing}", rule.name));
        let finding = BuiltIn { kind: Kind::UnmatchedPattern, path, span, detail, message, fix }.finding(config);
        finding.into_iter().for_each(|finding| run.report(Finding { severity: crate::Severity::Warning, ..finding }));
    }
}

fn report_unmatched(run: &Run, config: &Config, rule: &Rule, pattern: &Pattern, folders: &[String]) {
    let tree = run.graph.tree;
    let nearest =
        folders.iter().find_map(|folder| nearest_path(tree, tree.lookup_dir(SourceTree::ROOT, folder)?, &pattern.text));
    let fix = match nearest {
        Some(meant) => format!("Did you mean `{}{meant}`?", if pattern.is_anchored { "/" } else { "" }),
        None => {
            let folder = if folders[0].is_empty() { "the config's folder" } else { &folders[0] };
            format!("Correct the path, which starts from {folder}, or restore what it named.")
        }
    };
    let message = format!("`{}` in rule `{}` names nothing", pattern.text, rule.name);
    let (path, span, detail) =
        (pattern.origin.path(), pattern.origin.span(), &format!("{}: {}", rule.name, pattern.text));
    BuiltIn { kind: Kind::UnmatchedPattern, path, span, detail, message, fix }.report(run, config);
}

/// Reports the source files and imports in scope that cannot be read, or that lead nowhere.
pub fn report_files(run: &Run, is_covered: &dyn Fn(FileId) -> bool) -> Result<(), Error> {
    let (graph, tree) = (run.graph, run.graph.tree);
    for &file in &run.selection.files {
        let problems = &graph.facts(file).problems;
        let faults = graph.edges(file).iter().filter_map(|edge| match &edge.target {
            Target::Place(place) => Some((edge, place.path.as_deref(), place.fault.as_deref()?)),
            _ => None,
        });
        // A missing file that git would ignore is one that a build generates.
        let faults: Vec<_> =
            faults.filter(|(_, place, _)| !place.is_some_and(|place| is_generated(tree, place))).collect();
        if problems.is_empty() && faults.is_empty() {
            continue;
        }
        let Some(config) = run.configs.around(tree, tree.dir_of(file))?.last() else { continue };
        let (path, is_covered) = (tree.path(file), is_covered(file));
        let is_excused = |kind: Kind, span, specifier| {
            run.excuse(file, span, specifier, kind.name())
                .inspect(|&index| run.use_excuse(file, index, kind.name()))
                .is_some()
        };

        for problem in problems.iter().filter(|_| is_covered || config.has_file(tree, file)) {
            let (message, fix, detail) = match problem.span {
                Some(span) if is_excused(Kind::UnreadableFile, span, "") => continue,
                Some(_) => (
                    format!("this import cannot be checked: {}", problem.cause),
                    "Finish or correct the statement.",
                    "import",
                ),
                None => (
                    format!("{path} cannot be read: {}", problem.cause),
                    "Make it a readable text file, or delete it.",
                    "",
                ),
            };
            BuiltIn {
                kind: Kind::UnreadableFile,
                path,
                span: problem.span.unwrap_or(Span::FILE),
                detail,
                message,
                fix: fix.to_owned(),
            }
            .report(run, config);
        }
        for (edge, place, fault) in faults.into_iter().filter(|_| is_covered) {
            let (span, specifier) = (graph.import(file, edge).span, graph.specifier(file, edge));
            if is_excused(Kind::UnresolvedImport, span, specifier) {
                continue;
            }
            let fix = match place.map(|place| nearest_sibling(tree, place)) {
                Some(Some(meant)) => format!("Did you mean {meant}? Otherwise create the file."),
                Some(None) => "Correct the import, or create what it names.".to_owned(),
                None => "Correct the import, or declare its alias in the tsconfig's `paths`.".to_owned(),
            };
            let message = format!("`{specifier}` leads nowhere: {fault}");
            if let Some(finding) =
                (BuiltIn { kind: Kind::UnresolvedImport, path, span, detail: specifier, message, fix }).finding(config)
            {
                let chain = vec![Hop { path: path.to_owned(), line: span.start.line }];
                run.report(Finding { target: place.map(String::from), chain, ..finding });
            }
        }
    }
    Ok(())
}

fn is_generated(tree: &SourceTree, place: &str) -> bool {
    ["", ".ts", "/index.ts"].iter().any(|ending| tree.would_leave_out(&format!("{place}{ending}")))
}

fn nearest_sibling(tree: &SourceTree, place: &str) -> Option<String> {
    let (folder, name) = path::split(place);
    let stem = layerlint_syntax::Language::split(name).map_or(name, |(stem, _)| stem);
    let dir = tree.lookup_dir(SourceTree::ROOT, folder)?;
    let names = tree
        .entries(dir)
        .filter(|(_, node)| *node != Node::Asset)
        .map(|(name, _)| layerlint_syntax::Language::split(name).map_or(name, |(stem, _)| stem));
    let meant =
        crate::wording::nearest(stem, names).filter(|meant| *meant != stem && meant.len().abs_diff(stem.len()) <= 2)?;
    Some(path::join(folder, meant))
}

/// Reports the folders and manifests that the run needed and could not read, whatever the scope.
pub fn report_manifests(run: &Run) {
    for unreadable in run.graph.tree.unreadable() {
        let mut around =
            run.selection.configs.iter().filter(|config| path::below(&config.root, &unreadable.path).is_some());
        if around.clone().next().is_some_and(|outermost| outermost.exclude.covers(&unreadable.path)) {
            continue;
        }
        let config = around.next_back().unwrap_or(&run.selection.configs[0]);
        let message = format!("{} cannot be read: {}", unreadable.path, unreadable.cause);
        let fix = "Repair it. Until then, imports may be missed or resolved wrongly.".to_owned();
        BuiltIn { kind: Kind::UnreadableFile, path: &unreadable.path, span: unreadable.span, detail: "", message, fix }
            .report(run, config);
    }
}
