//! Reports the exceptions and ignore comments that a whole run did not need.

use std::sync::atomic::Ordering;

use layerlint_syntax::Excuse;

use super::built_in::BuiltIn;
use super::{Instance, Run};
use crate::wording::nearest;
use crate::{Error, Kind};

pub fn report(run: &Run, instances: &[Instance]) -> Result<(), Error> {
    for of_rule in instances.chunk_by(|a, b| std::ptr::eq(a.rule, b.rule)) {
        let Instance { rule, config, .. } = of_rule[0];
        for (index, exception) in rule.except.iter().enumerate().filter(|(_, exception)| !exception.optional) {
            if !of_rule.iter().any(|instance| instance.exceptions[index].was_used.load(Ordering::Relaxed)) {
                let patterns = exception.from.0.iter().chain(&exception.to.0).map(|pattern| pattern.text.as_str());
                let detail = &format!("{}: {}", rule.name, patterns.collect::<Vec<_>>().join(" "));
                let message = format!("this exception to `{}` allows no import that the rule forbids", rule.name);
                let (path, span) = (exception.origin.path(), exception.origin.span());
                BuiltIn {
                    kind: Kind::UnusedException,
                    path,
                    span,
                    detail,
                    message,
                    fix: "Delete the exception.".into(),
                }
                .report(run, config);
            }
        }
    }

    let tree = run.graph.tree;
    let used = std::mem::take(&mut run.results().used_excuses);
    for &file in &run.selection.files {
        for (index, excuse) in run.graph.facts(file).excuses.iter().enumerate() {
            let configs = run.configs.around(tree, tree.dir_of(file))?;
            let Some(config) = configs.last().filter(|config| config.has_file(tree, file)) else { continue };
            let rules = configs.iter().flat_map(|config| &config.rules).map(|rule| rule.name.as_str());
            let rules: Vec<_> = rules.chain([Kind::UnreadableFile, Kind::UnresolvedImport].map(Kind::name)).collect();
            let mut unused = excuse.rules.iter().filter(|&rule| !used.contains(&(file, index, rule.clone())));
            let detail = match unused.next() {
                None if !excuse.rules.is_empty() => continue,
                rule => rule.map_or("", String::as_str),
            };
            let (message, fix) = word(excuse, detail, &rules);
            BuiltIn { kind: Kind::UnusedException, path: tree.path(file), span: excuse.span, detail, message, fix }
                .report(run, config);
        }
    }
    Ok(())
}

fn word(excuse: &Excuse, rule: &str, rules: &[&str]) -> (String, String) {
    let fault = match nearest(rule, rules.iter().copied()) {
        _ if rule.is_empty() => "it names no rule in square brackets".to_owned(),
        Some(meant) if meant != rule => format!("there is no rule `{rule}`, though there is `{meant}`"),
        None => format!("there is no rule `{rule}`"),
        Some(_) if !excuse.has_reason => "it gives no reason".to_owned(),
        Some(_) => format!("its line does not break `{rule}`"),
    };
    (format!("this ignore comment excuses nothing: {fault}"), "Delete the comment.".to_owned())
}
