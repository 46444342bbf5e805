//! A file may import a whole class or namespace for one constant or type in it. Only that has to go down.

use layerlint_syntax::skeleton::Skeleton;

use super::{Case, literal, side};
use crate::advise::members::{members, range_of};
use crate::advise::purity;
use crate::advise::usage::{is_in_name, last_word};
use crate::effects::is_write;
use crate::workbench::is_top_level;
use crate::{Instead, Named};

const MAX_MEMBERS: usize = 8;

/// The members that the file reads of its one imported name. `None` if it also uses that as a whole.
pub fn members_read(case: &Case) -> Option<Vec<String>> {
    let (bench, [_]) = (case.adviser.bench, &case.wanted[..]) else { return None };
    let (skeleton, mut read) = (bench.skeleton(case.site.file).ok()?, Vec::new());
    if case.site.edge.submodule.is_some() || case.names.len() > 1 || case.names.first()?.contains('.') {
        return None;
    }
    for at in case.site.uses(bench).ok()? {
        let end = skeleton.text.len() - skeleton.text[at..].trim_start_matches(is_in_name).len();
        let member = skeleton.members(end).next()?;
        if read.iter().all(|known| known != member) {
            read.push(member.to_owned());
        }
    }
    Some(read).filter(|read| !read.is_empty())
}

pub fn extract(case: &Case) -> Option<Instead> {
    let (adviser, site, bench) = (case.adviser, case.site, case.adviser.bench);
    let (mut names, wanted) = (members_read(case)?, &case.wanted[0]);
    let skeleton = bench.skeleton(wanted.home).ok()?;
    let owners: Vec<_> = skeleton.defining(&wanted.name).into_iter().map(|index| &skeleton.statements[index]).collect();
    let is_enum = owners.iter().flat_map(|owner| &owner.signature).any(|word| word.to_lowercase().ends_with("enum"));
    if is_enum || !adviser.rules.only_order_forbids(&site.restricted(), bench.path(wanted.home)) {
        return None;
    }
    let (mut found, mut are_types) = (Vec::new(), true);
    while let Some(name) = names.get(found.len()).filter(|_| names.len() <= MAX_MEMBERS).cloned() {
        let (owner, range) = owners.iter().find_map(|owner| Some((owner, range_of(skeleton, owner, &name)?)))?;
        let is_type = is_type(&skeleton.text[range.clone()]);
        if !is_type && !is_constant(skeleton, &name, range.start) {
            return None;
        }
        for (at, word) in skeleton.words(range.clone()).into_iter().filter(|_| is_type) {
            let is_sibling = |(start, own): (usize, &str)| own == word && self::is_type(&skeleton.text[start..]);
            if members(skeleton, owner).any(is_sibling) {
                names.extend(names.iter().all(|known| known != word).then(|| word.to_owned()));
            } else if is_top_level(skeleton, word, at) {
                let (file, _) = bench.origin(wanted.home, word, at)?;
                adviser.rules.all_may_import(&site.restricted(), bench.path(file)).then_some(())?;
            }
        }
        are_types &= is_type;
        found.push(Named { name: format!("{}.{name}", wanted.name), place: bench.place(wanted.home, range.start) });
    }
    let folder =
        side::shared_folder(adviser, site, &side::paths(adviser, &side::side(adviser, site, wanted)), are_types);
    let stem = format!("{}_{}", wanted.name, if are_types { "types" } else { "constants" });
    (found.len() == names.len())
        .then(|| Instead::Extract { members: found, home: side::file_in(adviser, site, &folder, &stem) })
}

fn is_type(code: &str) -> bool {
    matches!(code.trim_start().trim_start_matches("export ").split(' ').next(), Some("type" | "interface"))
}

/// `DIR = ".cache"` or `MAX = 8`, where that is all of the value, and nothing assigns another.
fn is_constant(skeleton: &Skeleton, name: &str, at: usize) -> bool {
    let line = skeleton.text[at..].lines().next().unwrap_or_default();
    let value = line.split_once('=').map_or("", |(_, value)| value.trim().trim_end_matches(';'));
    let is_assigned = |(at, access): (usize, &str)| {
        let owner = last_word(&skeleton.text[..at]);
        !skeleton.text[at + access.len()..].starts_with(is_in_name) && is_write(skeleton, at - owner.len(), owner)
    };
    !name.contains(char::is_lowercase)
        && !purity::is_named_as_secret(name)
        && (literal::is_string(value) || value.replace('_', "").parse::<f64>().is_ok())
        && !skeleton.text.match_indices(&format!(".{name}")).any(is_assigned)
}
