//! Judges the folders of a `[[layout]]` rule.

use std::sync::atomic::Ordering;

use layerlint_graph::{DirId, Node, SourceTree, path};
use layerlint_syntax::Span;

use super::{Bound, case};
use crate::EntryKind;
use crate::check::Instance;
use crate::pattern::Matcher;
use crate::rule::Fill;
use crate::wording::{nearest, quoted_list};

/// An entry in or below a folder of `in`.
struct Item<'a> {
    dir: DirId,
    name: &'a str,
    node: Node,
    /// The path from that folder.
    inner: &'a str,
}

impl Item<'_> {
    fn is_file(&self) -> bool {
        !matches!(self.node, Node::Dir(_))
    }
}

impl Bound<'_> {
    pub(super) fn inspect(&self, instance: &Instance) {
        let (run, tree) = (instance.run, instance.tree());
        let mut dirs = if run.is_whole() && !instance.rule.within.is_empty() {
            self.matching_dirs(instance)
        } else {
            run.selection.dirs.clone()
        };
        if !run.is_whole() {
            dirs = dirs
                .into_iter()
                .flat_map(|dir| tree.ancestors(dir))
                .collect::<rustc_hash::FxHashSet<_>>()
                .into_iter()
                .collect();
        }
        for dir in
            dirs.into_iter().filter(|&dir| self.folders.names(tree.dir_path(dir), false) && instance.counts_dir(dir))
        {
            self.inspect_entries(instance, dir, "");
            if run.has_folder_in_scope(tree.dir_path(dir)) {
                self.inspect_required(instance, dir);
            }
        }
        let is_expected = self.rule.judges_files() && !instance.rule.optional && instance.rule.within.is_empty();
        if is_expected && !self.has_chosen.load(Ordering::Relaxed) {
            instance.note("`files` matches nothing".into());
        }
    }

    pub(super) fn matching_dirs(&self, instance: &Instance) -> Vec<DirId> {
        let tree = instance.tree();
        let outermost = self
            .folders
            .outermost(tree)
            .into_iter()
            .filter_map(|found| if let Node::Dir(dir) = found.node { Some(dir) } else { None });
        let dirs =
            outermost.flat_map(|dir| tree.walk(dir, &|dir| self.folders.may_name_at_or_below(tree.dir_path(dir))).dirs);
        dirs.filter(|&dir| self.folders.names(tree.dir_path(dir), false)).collect()
    }

    /// `way` leads from the folder of `in` to `dir`.
    fn inspect_entries(&self, instance: &Instance, dir: DirId, way: &str) {
        let tree = instance.tree();
        if self.allow.is_none() && self.deny.is_empty() && !self.rule.judges_files() {
            return;
        }
        for (name, node) in tree.starting_with(dir, "") {
            let joined = (!way.is_empty()).then(|| path::join(way, name));
            let item = Item { dir, name, node, inner: joined.as_deref().unwrap_or(name) };
            self.inspect_item(instance, &item);
            if let Node::Dir(child) = node
                && (self.deny.may_name_below(item.inner)
                    || (self.rule.judges_files() && self.files.may_name_below(item.inner)))
                && tree.parent(child) == Some(dir)
                && instance.run.leads_to_scope(tree.dir_path(child))
                && tree.includes_dir(child)
            {
                self.inspect_entries(instance, child, item.inner);
            }
        }
    }

    fn inspect_item(&self, instance: &Instance, item: &Item) {
        let (tree, is_file) = (instance.tree(), item.is_file());
        let is_stray = item.inner == item.name
            && !matches!(item.name, "layerlint.toml" | crate::baseline::FILE)
            && self
                .allow
                .as_ref()
                .is_some_and(|allow| !allow.names(item.name, is_file) && (is_file || !allow.may_name_below(item.name)));
        let (is_denied, is_chosen) =
            (self.deny.names(item.inner, is_file), self.rule.judges_files() && self.files.names(item.inner, is_file));
        if !is_stray && !is_denied && !is_chosen {
            return;
        }
        let (folder, path) = (tree.dir_path(item.dir), path::join(tree.dir_path(item.dir), item.name));
        let is_in_scope =
            if is_file { instance.run.has_in_scope(&path) } else { instance.run.has_folder_in_scope(&path) };
        let counts = || is_in_scope && instance.counts_entry(item.dir, item.name, item.node);
        let report = |key: &str, target: &str, message: String, advice: String| {
            if counts() {
                report(instance, &path, key, target, message, &advice);
            }
        };
        let shown = if folder.is_empty() { "the root".to_owned() } else { format!("{folder}/") };
        if is_denied {
            let advice = "Move what it holds to files that are named for their job, and delete it.".to_owned();
            report("deny", "", format!("`{}` is not allowed in {shown}", item.name), advice);
        } else if let Some(allow) = self.rule.allow.as_ref().filter(|_| is_stray) {
            let listed: Vec<_> = allow.adding().map(|pattern| pattern.text.as_str()).collect();
            let is_free = |name: &&str| !name.contains(['*', '{']) && !tree.has(item.dir, name.trim_end_matches('/'));
            let advice = match nearest(item.name, listed.iter().copied().filter(is_free)) {
                Some(meant) => {
                    format!("Rename it to {}, or move it to the folder that it belongs in.", path::join(folder, meant))
                }
                None => format!(
                    "Move it to the folder that it belongs in, or delete it: {shown} holds only {}.",
                    if listed.is_empty() { "what is required".into() } else { quoted_list(&listed, "and") }
                ),
            };
            report("allow", "", format!("`{}` does not belong in {shown}", item.name), advice);
        }
        if !is_chosen {
            return;
        }
        self.has_chosen.store(true, Ordering::Relaxed);
        if let Some(right) = case::corrected(&self.rule.cases, item.name) {
            let cases: Vec<_> = self.rule.cases.iter().map(|case| case.name()).collect();
            let right = path::join(folder, &right);
            report(
                "case",
                &right,
                format!("`{}` is not {}", item.name, cases.join(" or ")),
                format!("Rename it to {right}, and update what refers to it."),
            );
        }
        for companion in self
            .rule
            .companions
            .iter()
            .filter(|_| is_file && !self.rule.companions.iter().any(|companion| companion.is_one(&path)))
        {
            let wanted = companion.paths(&path, &instance.config.root, &instance.folder);
            if wanted.iter().all(|wanted| tree.lookup(SourceTree::ROOT, wanted).is_none()) {
                report(
                    &companion.text,
                    &wanted[0],
                    format!("`{}` has no {}", item.name, path::split(&wanted[0]).1),
                    format!("Create {}.", wanted[0]),
                );
            }
        }
        if let Some(most) = self.rule.max_lines.filter(|_| is_file && counts()) {
            let lines = match item.node {
                Node::Source(file) => instance.graph().facts(file).lines,
                _ => tree
                    .with_file(&path, |bytes| {
                        if bytes.iter().take(8000).any(|&byte| byte == 0) {
                            0
                        } else {
                            layerlint_syntax::line_count(bytes)
                        }
                    })
                    .unwrap_or(0),
            };
            if lines > most {
                let advice = "Split it by job: move one responsibility, whole, to a file of its own that is named for it. Do not just pack the lines tighter.";
                report(
                    "max_lines",
                    "",
                    format!("`{}` has {lines} lines, over the limit of {most}", item.name),
                    advice.to_owned(),
                );
            }
        }
    }

    fn inspect_required(&self, instance: &Instance, dir: DirId) {
        let folder = instance.tree().dir_path(dir);
        for (matcher, pattern) in self.require.iter().zip(&self.rule.require.0) {
            if found_in(instance, matcher, dir, "").is_empty() {
                let wanted = path::join(folder, &pattern.text);
                let misspelt = instance
                    .tree()
                    .entries(dir)
                    .map(|(name, _)| name)
                    .find(|name| name.eq_ignore_ascii_case(&pattern.text));
                let advice = match misspelt {
                    Some(name) if name != pattern.text => format!("Rename {} to {wanted}.", path::join(folder, name)),
                    _ if pattern.text.contains(['*', '{']) => format!("Create a file that matches {wanted}."),
                    _ => format!("Create {wanted}."),
                };
                let place = if folder.is_empty() { "." } else { folder };
                report(
                    instance,
                    place,
                    &format!("require {}", pattern.text),
                    &wanted,
                    format!("{place}/ has no {}", pattern.text),
                    &advice,
                );
            }
        }
    }
}

/// The paths of the entries that a pattern names, relative to a folder that `way` leads from.
pub(super) fn found_in(instance: &Instance, matcher: &Matcher, dir: DirId, way: &str) -> Vec<String> {
    let tree = instance.tree();
    let mut found = Vec::new();
    for (name, node) in tree.starting_with(dir, "") {
        let inner = if way.is_empty() { std::borrow::Cow::Borrowed(name) } else { path::join(way, name).into() };
        match node {
            // What git ignores is not there in a fresh clone.
            _ if matcher.names(&inner, !matches!(node, Node::Dir(_))) && tree.includes_entry(dir, name) => {
                found.push(path::join(tree.dir_path(dir), name))
            }
            Node::Dir(child)
                if matcher.may_name_below(&inner) && tree.parent(child) == Some(dir) && tree.includes_dir(child) =>
            {
                found.extend(found_in(instance, matcher, child, &inner));
            }
            _ => {}
        }
    }
    found
}

fn report(instance: &Instance, path: &str, key: &str, target: &str, message: String, advice: &str) {
    let fill = Fill { file: path, target, ..Fill::default() };
    let mut finding =
        instance.finding(instance.entry(EntryKind::File, path, "", key), Span::FILE, message, &fill, advice);
    finding.target = Some(target.to_owned()).filter(|target| !target.is_empty());
    instance.run.report(finding);
}
