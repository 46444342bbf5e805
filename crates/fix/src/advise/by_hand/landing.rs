//! Chooses the file for code that goes up by hand.

use layerlint_graph::path;

use super::side;
use crate::advise::dependents::{Dependents, MAX_USERS};
use crate::advise::site::{self, Site};
use crate::advise::{Adviser, homes};
use crate::moves::{is_scanned, require_free};
use crate::{Named, Usage};

/// So many definitions have a job of their own, and do not join a layer that has no use for them.
const MIN_FOR_OWN_MODULE: usize = 8;

pub struct Landing {
    pub file: String,
    /// Set if that is beside the callers, outside the layers.
    pub is_by_callers: bool,
}

pub fn find<'a>(
    adviser: &Adviser<'a>,
    site: &Site<'a>,
    usage: &Usage,
    found: &Dependents,
    is_whole_file: bool,
) -> Option<Landing> {
    let (bench, target) = (adviser.bench, site.highest_target(adviser)?);
    let (_, layer) = *adviser.rules.layers_from(site.finding(), target).first()?;
    let (root, is_at_end) = (layer.unit(target)?, site.hop == site::cause(site.finding()));
    let callers: Vec<_> = found.allowed_uses.iter().map(|place| place.path.as_str()).collect();
    let common = homes::common_folder(&callers);
    let in_common = path::join(common, path::split(site.path()).1);
    let is_layered = |file: &str| adviser.rules.layer_of(site.finding(), file).is_some();
    let is_own_job = found.names().len() >= MIN_FOR_OWN_MODULE && !callers.iter().any(|caller| layer.covers(caller));
    let is_by_callers = !callers.is_empty()
        && !is_layered(&in_common)
        && (path::below(common, site.path()).is_none() || (is_own_job && site.is_in_order(adviser)))
        && !is_scanned(callers[0])
        // What its package offers is one of a family.
        && (is_at_end || found.barrel.is_none())
        && (site.finding().chain.len() <= 2 || is_at_end);
    let is_higher_still = || {
        is_layered(&in_common)
            && !layer.covers(&in_common)
            && homes::has_modules(bench.tree, common)
            && !is_scanned(&in_common)
    };
    let folder = if is_by_callers {
        common
    } else if !is_at_end {
        // What a chain ends in is no guide to where its start belongs.
        return None;
    } else if root == target {
        // A layer that is one file has no room for another.
        return Some(Landing { file: target.to_owned(), is_by_callers });
    } else if !callers.is_empty() && is_higher_still() {
        common
    } else if homes::has_modules(bench.tree, root) {
        root
    } else {
        // Among plug-ins, code belongs to one if it is built on that one, or if no other uses it.
        let own = path::folders_above(target).take_while(|folder| *folder != root).last()?;
        let is_built_on = usage.is_base || usage.is_decorator || usage.users.len() > MAX_USERS;
        let home = if is_built_on { root } else { own };
        (!callers.is_empty() && callers.iter().all(|caller| path::below(home, caller).is_some())).then_some(own)?
    };
    Some(Landing { file: file_in(adviser, site, folder, found, is_whole_file)?, is_by_callers })
}

/// Named after the old file, or else the one definition, or else the old folder and file.
fn file_in(adviser: &Adviser, site: &Site, folder: &str, found: &Dependents, is_whole_file: bool) -> Option<String> {
    let (bench, (old_folder, name)) = (adviser.bench, path::split(site.path()));
    let (stem, extension) = name.split_once('.')?;
    let in_style = |stem: &str| homes::in_style(bench.tree, folder, bench.tree.language(site.file), stem);
    let mut stems = Vec::new();
    if is_whole_file || !homes::is_role(stem) {
        stems.push(stem.to_owned());
    }
    if let [only] = &found.users[..] {
        stems.push(in_style(only));
    }
    stems.push(in_style(&format!("{}_{stem}", path::split(old_folder).1)));
    let mut files = stems.iter().map(|stem| path::join(folder, &format!("{stem}.{extension}")));
    files.find(|file| bench.tree.source(file).is_none() && require_free(bench, site.file, file).is_ok())
}

/// A file in the folder of all that import a definition of another file, if that is one part of the program outside the layers.
pub fn of_follower(adviser: &Adviser, site: &Site, follower: &Named) -> Option<String> {
    let bench = adviser.bench;
    let mut users = bench.users(bench.tree.source(&follower.place.path)?, &follower.name).ok()?;
    users.retain(|&(file, _)| !bench.is_test_file(file));
    let paths: Vec<_> = users.iter().map(|&(file, _)| bench.path(file)).collect();
    let folder = homes::common_folder(&paths);
    let is_apart =
        path::below(folder, site.path()).is_none() && adviser.rules.layer_of(site.finding(), paths.first()?).is_none();
    is_apart.then(|| side::file_in(adviser, site, folder, &follower.name))
}
