//! Keeps tests that replace things by way of the home module doing what they did.
//!
//! `patch("cli.utils.setting")` changes what the code *in* `cli/utils.py` sees. If the only code that read `setting`
//! moves, the string must follow it. If code on both sides reads it, no one string will do.

use layerlint_graph::{Edge, FileId, SourceChange, TextEdit};
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::Skeleton;

use super::strings::ModuleString;
use super::{Bundle, DefinitionMove};
use crate::rewrite::{Speller, module_members};
use crate::{Reason, Refusal};

/// Whether a Python string names the definition, so that its home must go on offering it.
pub fn names_it(strings: &[ModuleString], name: &str) -> bool {
    strings.iter().any(|string| string.member.as_deref() == Some(name))
}

pub fn follow(arranged: &DefinitionMove, strings: &[ModuleString], change: &mut SourceChange) -> Result<(), Refusal> {
    let DefinitionMove { bench, bundle, layout, to, .. } = *arranged;
    let skeleton = bench.skeleton(bundle.home)?;
    // The names that the moved code looks up in its module each time that it runs.
    let mut read: Vec<&str> =
        bundle.needs.iter().filter(|need| !need.is_in_type).map(|need| need.name.as_str()).collect();
    read.extend(bundle.globals.iter().map(|(name, _)| name.as_str()));
    for name in &bundle.names {
        let is_in_other = |at: &usize| {
            skeleton.statement_at(*at).is_some_and(|index| {
                bundle.statements.contains(&index) && !skeleton.statements[index].defines.contains(name)
            })
        };
        if skeleton.mentions(name).iter().any(is_in_other) {
            read.push(name);
        }
    }
    let patched = |name: &str, file, at| Err(Refusal::new(name, Reason::Patched).at(bench.place(file, at)));

    for string in strings {
        let test = bench.skeleton(string.file)?;
        let Some(member) = string.member.as_deref() else {
            // These name the module in one place, and its members in another.
            let before = test.text[..string.range.start - 1].trim_end();
            if let Some(name) = bundle.names.iter().find(|name| test.text.contains(*name))
                && before.ends_with("declare module")
            {
                return Err(Refusal::new(name, Reason::CannotRewrite).at(bench.place(string.file, string.range.start)));
            }
            let mut replaceable = read.iter().copied().chain(bundle.names.iter().map(String::as_str));
            if let Some(name) = replaceable.find(|name| test.text.contains(&format!("{name}=")))
                && before.ends_with("patch.multiple(")
            {
                return patched(name, string.file, string.range.start);
            }
            // A mock of the whole module no longer stands in for what the followers import.
            let is_mock = test.language() == Language::TypeScript
                && !bundle.is_types_only(skeleton)
                && !test.is_prose(string.range.start);
            if is_mock
                && !arranged.followers.is_empty()
                && (is_code(skeleton, bundle) || bundle.names.iter().any(|name| test.text.contains(name)))
            {
                return patched(&bundle.names[0], string.file, string.range.start);
            }
            continue;
        };
        // A follower that read the name through the module, or imports it late, saw the patch.
        let sees_patch = |&(file, edge): &(FileId, &Edge)| {
            let is_late = !bench.is_eager(file, edge) || !bench.graph.names(file, edge).contains(&member);
            is_late && bundle.has(member) && bench.may_take(file, edge, member)
        };
        if arranged.followers.iter().any(sees_patch)
            || (read.contains(&member) && bundle.is_used_by_rest(bench, member)?)
        {
            return patched(member, string.file, string.range.start);
        }
        if read.contains(&member) {
            let speller = Speller::new(bench, layout, bundle.home, None);
            let edit = TextEdit { range: string.range.clone(), text: speller.absolute(to)? };
            if !change.edit(bench.path(string.file), &test.text, vec![edit]) {
                return patched(member, string.file, string.range.start);
            }
        }
    }

    // `patch.object(utils, "setting")`, `vi.spyOn(utils, 'load')` and `utils.setting = fake`.
    for (file, edge) in bench.importers(bundle.home)? {
        let names = bench.graph.names(file, edge);
        if edge.submodule.is_none() && !names.is_empty() && !names.contains(&"*") {
            continue;
        }
        let importer = bench.skeleton(file)?;
        for item in bench.items_of(file, edge)?.into_iter().map(|item| &importer.items[item]) {
            if item.name.is_some() && edge.submodule.is_none() {
                continue;
            }
            for (range, member) in module_members(bench, file, item)? {
                let rest = importer.text[range.end..].trim_start();
                let replaced = match member {
                    Some(member) => rest.strip_prefix('=').filter(|value| !value.starts_with('=')).map(|_| member),
                    None => rest
                        .strip_prefix(',')
                        .and_then(|rest| rest.trim_start().strip_prefix(['"', '\''])?.split(['"', '\'']).next()),
                };
                if let Some(name) = replaced.filter(|name| read.contains(name) || bundle.has(name))
                    && !importer.is_in_type(range.start)
                {
                    return patched(name, file, range.start);
                }
            }
        }
    }
    Ok(())
}

fn is_code(skeleton: &Skeleton, bundle: &Bundle) -> bool {
    bundle.statements.iter().any(|&index| skeleton.code(index).contains('('))
}
