//! Pure code may need pure code of other forbidden files. Works out what would have to go down with it.

use std::sync::Arc;

use layerlint_check::ProposedImport;
use layerlint_graph::{Edge, FileId, path};
use layerlint_syntax::Language;
use layerlint_syntax::skeleton::StatementKind;

use super::descent_homes::{defined_in, folder_for_models, folder_of_need, new_home};
use super::side::{self, Wanted};
use super::stand_in::stand_in;
use super::{declared, literal};
use crate::advise::dependents::product_importers;
use crate::advise::move_down::{MAX_BYTES, forbidden_need};
use crate::advise::site::Site;
use crate::advise::{Adviser, purity};
use crate::moves::{Bundle, Need, Source, require_portable};
use crate::{Descent, LeftOut, MoveRequest, Named, Reason, Refusal};

/// With more than this, it is a package that would be moving.
const MAX_FILES: usize = 4;
const MAX_NAMES: usize = 16;
const MAX_LEFT_OUT: usize = 3;
/// A helper with more importers than this is not moved for the sake of one of them.
const MAX_IMPORTERS: usize = 30;
/// The base class of data models goes with them all the same, if it only holds their settings.
const MAX_BASE_LINES: usize = 25;

/// The code that goes down, so far.
#[derive(Clone, Default)]
struct Cargo {
    bundles: Vec<Arc<Bundle>>,
    /// The files that are imported as a whole, and so go whole.
    whole: Vec<FileId>,
    left_out: Vec<LeftOut>,
    through: Vec<FileId>,
}

/// Where it goes.
struct Place {
    folder: String,
    /// Set for a new package, in which the files are named as before.
    keeps_names: bool,
    is_for_types: bool,
    /// How many files of this side import it.
    files: usize,
}

struct Gatherer<'s, 'a> {
    adviser: &'s Adviser<'a>,
    site: &'s Site<'a>,
    /// The files that must be allowed all that the code needs.
    users: Vec<String>,
    /// Set for a React context or component, whose state is that of whoever renders it.
    is_for_view: bool,
    is_for_models: bool,
    cargo: Cargo,
}

/// The error is the deepest cause, which says more than the first need that is forbidden.
pub fn plan<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &[Wanted]) -> Result<Descent, Refusal> {
    Gatherer::new(adviser, site).plan(wanted)
}

/// For a React context, or a hook that reads one which its file makes.
pub fn of_context<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &Wanted) -> Option<Descent> {
    let skeleton = adviser.bench.skeleton(wanted.home).ok()?;
    let bundle = adviser.bundle(wanted.home, std::slice::from_ref(&wanted.name)).ok()?;
    let has = |words: &[&str]| {
        bundle.statements.iter().any(|&index| words.iter().any(|word| skeleton.code(index).contains(word)))
    };
    if !has(&["createContext"]) || has(&["useState", "useReducer", ".Provider"]) {
        return None;
    }
    Gatherer { is_for_view: true, ..Gatherer::new(adviser, site) }.plan(std::slice::from_ref(wanted)).ok()
}

/// For a component that several files of the lower layer show.
pub fn of_component<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &[Wanted]) -> Option<Descent> {
    Gatherer { is_for_view: true, ..Gatherer::new(adviser, site) }.plan(wanted).ok()
}

/// Why a name cannot go down, whatever goes with it.
pub fn blocker<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &Wanted) -> Option<Refusal> {
    Gatherer::new(adviser, site).take(wanted.home, std::slice::from_ref(&wanted.name), false).err()
}

/// Whether it is a constant, a type or a class without behaviour, which can go down alone.
pub fn is_plain_value<'a>(adviser: &Adviser<'a>, site: &Site<'a>, wanted: &Wanted) -> bool {
    let mut gatherer = Gatherer::new(adviser, site);
    let has_behaviour = adviser.bench.skeleton(wanted.home).is_ok_and(|skeleton| {
        let mut code = skeleton.defining(&wanted.name).into_iter().map(|index| skeleton.code(index));
        code.any(|code| code.contains("def ") || code.contains("this."))
    });
    !has_behaviour
        && !wanted.is(adviser.bench, StatementKind::Function)
        && gatherer.take(wanted.home, std::slice::from_ref(&wanted.name), false).is_ok()
        && gatherer.cargo.bundles.len() == 1
        && gatherer.cargo.left_out.is_empty()
}

impl<'s, 'a> Gatherer<'s, 'a> {
    fn new(adviser: &'s Adviser<'a>, site: &'s Site<'a>) -> Self {
        let users = site.restricted().into_iter().map(String::from).collect();
        Self { adviser, site, users, is_for_view: false, is_for_models: false, cargo: Cargo::default() }
    }

    fn plan(mut self, wanted: &[Wanted]) -> Result<Descent, Refusal> {
        let bench = self.adviser.bench;
        self.is_for_models = wanted.iter().any(|one| declared::is_data_model(bench, one));
        let place = self.choose_place(wanted);
        for Wanted { home, name } in wanted {
            match literal::by_convention(bench, *home, name) {
                Some(copy) => self.leave_out(LeftOut::Copied(copy)),
                None => self.take(*home, std::slice::from_ref(name), false)?,
            }
        }
        // With no member known, there is no telling what the code does with the object.
        for out in &self.cargo.left_out {
            if let LeftOut::Annotation { needed, members } = out
                && members.is_empty()
            {
                return Err(Refusal::new(&wanted[0].name, Reason::Needs(needed.name.clone())).at(needed.place.clone()));
            }
        }
        Ok(self.describe(&place))
    }

    /// Also adds a file there to the users, since the new files must be allowed what they need.
    fn choose_place(&mut self, wanted: &[Wanted]) -> Place {
        let (adviser, site, bench) = (self.adviser, self.site, self.adviser.bench);
        let mut users = side::paths(adviser, &side::side(adviser, site, &wanted[0]));
        let (files, is_for_types) = (users.len(), wanted.iter().all(|one| one.is_type(bench)));
        if let Some(folder) = self.is_for_models.then(|| folder_for_models(adviser, site, wanted[0].home)).flatten() {
            return Place { folder, keeps_names: true, is_for_types, files };
        }
        if self.is_for_view {
            // A context and its hooks agree on one home, whichever of them a file takes.
            let importers = product_importers(bench, wanted[0].home).unwrap_or_default();
            let is_bound = |user: &&str| !adviser.rules.all_may_import(&[user], bench.path(wanted[0].home));
            users.extend(importers.into_iter().map(|(file, _)| bench.path(file)).filter(is_bound));
        }
        let folder = folder_of_need(adviser, site, &wanted[0]);
        let folder = folder.unwrap_or_else(|| side::shared_folder(adviser, site, &users, is_for_types));
        // A folder in no layer is open to every layer, and so may need only what the lowest may.
        let file = side::file_in(adviser, site, &folder, "new_module");
        let layers = adviser.rules.layers_from(site.finding(), &site.finding().path);
        let lowest = layers.last().and_then(|(_, matcher)| matcher.only_path());
        self.users.push(match lowest.filter(|_| adviser.rules.layer_of(site.finding(), &file).is_none()) {
            Some(lowest) => path::join(lowest, path::split(&file).1),
            None => file,
        });
        Place { folder, keeps_names: false, is_for_types, files }
    }

    fn describe(self, place: &Place) -> Descent {
        let (adviser, site, bench) = (self.adviser, self.site, self.adviser.bench);
        let Cargo { bundles, whole, mut left_out, through } = self.cargo;
        // Something else may have needed it whole after all.
        left_out.retain(
            |out| !matches!(out, LeftOut::Picked(picked) if bundles.iter().any(|bundle| bundle.has(&picked.name))),
        );
        let stays = |name: &String| {
            left_out.iter().any(|out| matches!(out, LeftOut::Part { helper: Some(own), .. } if own == name))
        };
        let request = |bundle: &Arc<Bundle>| MoveRequest {
            from: bench.path(bundle.home).to_owned(),
            names: if whole.contains(&bundle.home) {
                Vec::new()
            } else {
                bundle.names.iter().filter(|name| !stays(name)).cloned().collect()
            },
            to: match place.keeps_names {
                true => path::join(&place.folder, path::split(bench.path(bundle.home)).1),
                false => new_home(adviser, site, &place.folder, bundle, place.is_for_types),
            },
        };
        let moves: Vec<_> = bundles.iter().map(request).collect();
        let wrapper = moves
            .first()
            .filter(|first| first.to == site.path())
            .and_then(|first| defined_in(bench, &first.to, &bundles[0]));
        let is_other_cause = |&(file, edge): &(FileId, &Edge)| {
            let layer = bench.graph.target_path(edge).and_then(|path| adviser.rules.layer_of(site.finding(), path));
            let is_moved = |name: &&str| bundles.iter().any(|bundle| bundle.has(name));
            layer == site.layer_of_target(adviser).as_deref() && !bench.graph.names(file, edge).iter().all(is_moved)
        };
        // A file that the site's own imports anyway brings it no new chain.
        let is_new =
            |file: &&FileId| bench.graph.edges(site.file).iter().all(|edge| edge.target.file() != Some(**file));
        let mut edges = through
            .iter()
            .filter(is_new)
            .flat_map(|&file| bench.graph.edges(file).iter().map(move |edge| (file, edge)));
        Descent {
            other_cause: edges.find(is_other_cause).map(|(file, edge)| bench.place_of(file, edge)),
            moves,
            wrapper,
            left_out,
            leads_on: !through.is_empty(),
            files: place.files,
        }
    }

    /// `is_needed` is set for what the import does not ask for itself.
    fn take(&mut self, home: FileId, names: &[String], is_needed: bool) -> Result<(), Refusal> {
        let (bench, skeleton) = (self.adviser.bench, self.adviser.bench.skeleton(home)?);
        let known = self.cargo.bundles.iter().position(|bundle| bundle.home == home);
        let old = known.map(|index| self.cargo.bundles[index].clone());
        if old.as_ref().is_some_and(|old| names.iter().all(|name| old.has(name))) {
            return Ok(());
        }
        let refuse = |reason| Err(Refusal::new(&names[0], reason).at(bench.place_of_definition(home, &names[0])));
        if is_needed && skeleton.defining(&names[0]).into_iter().any(|index| skeleton.code(index).len() > MAX_BYTES) {
            return refuse(Reason::TooLarge);
        }
        if !self.adviser.rules.only_order_forbids(&self.users, bench.path(home)) {
            return refuse(Reason::Guarded);
        }
        let all = [old.as_ref().map_or(&[][..], |old| &old.names[..old.wanted]), names].concat();
        let bundle = self.adviser.lean_bundle(home, &all)?;
        if self.is_for_view && (!is_needed || skeleton.jsx_tags().next().is_some()) {
            purity::require_no_traffic(bench, &bundle)?;
        } else {
            self.adviser.purity.require_pure_beside(bench, &bundle, is_needed, Some(self.site.file))?;
            purity::require_no_service_member(bench, &bundle)?;
            require_portable(bench, &bundle)?;
            purity::require_no_state(bench, &bundle)?;
        }
        let lines: usize = bundle.statements.iter().map(|&index| skeleton.code(index).lines().count()).sum();
        if is_needed && !bundle.is_types_only(skeleton) && !(self.is_for_models && lines <= MAX_BASE_LINES) {
            for name in &bundle.names {
                let importers = bench.users(home, name)?.len();
                if importers > MAX_IMPORTERS {
                    return Err(
                        Refusal::new(name, Reason::Popular(importers)).at(bench.place_of_definition(home, name))
                    );
                }
            }
        }
        match known {
            Some(index) => self.cargo.bundles[index] = bundle.clone(),
            None => self.cargo.bundles.push(bundle.clone()),
        }
        if self.is_full() {
            let first = &self.cargo.bundles[0];
            return Err(Refusal::new(&first.names[0], Reason::TooLarge).at(first.place(bench)));
        }
        for edge in bundle.inner_edges(bench)? {
            if !self.permits(ProposedImport::of(bench.graph, home, edge)) {
                return Err(forbidden_need(bench, &bundle, edge, None));
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        for need in &bundle.needs {
            let is_old = skeleton
                .statement_at(need.at)
                .is_some_and(|index| old.as_ref().is_some_and(|old| old.statements.contains(&index)));
            if !is_old && seen.insert((&need.name, skeleton.members(need.at + need.name.len()).next())) {
                self.supply_or_leave_out(&bundle, need)?;
            }
        }
        Ok(())
    }

    /// A type can do without a part that needs what must stay.
    fn supply_or_leave_out(&mut self, bundle: &Bundle, need: &Need) -> Result<(), Refusal> {
        let (bench, skeleton) = (self.adviser.bench, self.adviser.bench.skeleton(bundle.home)?);
        let statement = skeleton.statement_at(need.at).map(|index| &skeleton.statements[index]);
        let Some(statement) =
            statement.filter(|own| own.kind == StatementKind::Type && skeleton.language() == Language::TypeScript)
        else {
            return self.supply(bundle, need);
        };
        let helper = statement.defines.first().filter(|name| !bundle.names[..bundle.wanted].contains(name));
        if self
            .cargo
            .left_out
            .iter()
            .any(|out| matches!(out, LeftOut::Part { helper: Some(own), .. } if Some(own) == helper))
        {
            return Ok(());
        }
        let is_class = bench
            .origin_of_use(bundle.home, &need.name, need.at)
            .is_some_and(|(home, name)| Wanted { home, name: name.to_owned() }.is(bench, StatementKind::Class));
        let (before, named) =
            (self.cargo.clone(), Named { name: need.name.clone(), place: bench.place(bundle.home, need.at) });
        let result = self.supply(bundle, need);
        let is_indexed =
            |own: &Need| own.name != need.name || skeleton.text[own.at + own.name.len()..].starts_with("['");
        let is_picked = skeleton.text[..need.at].trim_end().ends_with("Pick<");
        let count = |cargo: &Cargo| cargo.bundles.iter().map(|bundle| bundle.names.len()).sum::<usize>();
        let left_out = match &result {
            // One member is not worth a whole type.
            _ if bundle.needs.iter().all(is_indexed) && count(&self.cargo) > count(&before) => LeftOut::Picked(named),
            Ok(()) => return Ok(()),
            Err(_) if before.left_out.len() >= MAX_LEFT_OUT => return result,
            // Only the last straw, and no cause in itself.
            Err(_) if self.is_full() && count(&self.cargo) <= count(&before) + 1 && !is_class => return result,
            Err(_) if is_class && is_picked => LeftOut::Picked(named),
            Err(_) => LeftOut::Part {
                needed: named,
                is_object: is_class || is_picked,
                helper: helper.filter(|_| is_picked).cloned(),
            },
        };
        self.cargo = before;
        self.cargo.left_out.push(left_out);
        Ok(())
    }

    /// Takes along what one use needs, unless the users may import that where it is.
    fn supply(&mut self, bundle: &Bundle, need: &Need) -> Result<(), Refusal> {
        let (bench, rules, home) = (self.adviser.bench, &self.adviser.rules, bundle.home);
        let (Source::Item(item) | Source::Star(item)) = need.source else {
            self.take_stand_in(home, need);
            return Ok(());
        };
        let item = &bench.skeleton(home)?.items[item];
        let Some(edge) = bench.edge_of(home, item) else { return Ok(()) };
        if self.permits(ProposedImport::of(bench.graph, home, edge)) {
            return Ok(());
        }
        let origin = bench.origin_of_use(home, &need.name, need.at);
        let refusal = || Err(forbidden_need(bench, bundle, edge, Some(need)));
        let Some(file) = origin.map(|(file, _)| file).or(edge.target.file()) else { return refusal() };
        if self.permits(ProposedImport::path(bench.path(file))) || self.take_stand_in(home, need) {
            return Ok(());
        }
        if rules.layer_of(self.site.finding(), bench.path(file)).is_none() {
            if !self.cargo.through.contains(&file) {
                self.cargo.through.push(file);
            }
            return Ok(());
        }
        let Some((_, name)) = origin else { return refusal() };
        let mut names = vec![name.to_owned()];
        if item.name.is_none() && edge.target.file() == Some(file) {
            names.extend(bench.skeleton(file)?.statements.iter().flat_map(|statement| &statement.defines).cloned());
            self.cargo.whole.push(file);
        }
        self.take(file, &names, true)
    }

    fn is_full(&self) -> bool {
        let apart = self.cargo.bundles.iter().filter(|bundle| !self.cargo.whole.contains(&bundle.home));
        self.cargo.bundles.len() > MAX_FILES || apart.map(|bundle| bundle.names.len()).sum::<usize>() > MAX_NAMES
    }

    /// Whether the need has one.
    fn take_stand_in(&mut self, file: FileId, need: &Need) -> bool {
        stand_in(self.adviser.bench, file, need).map(|left_out| self.leave_out(left_out)).is_some()
    }

    fn leave_out(&mut self, left_out: LeftOut) {
        match self.cargo.left_out.iter_mut().find(|known| known.name() == left_out.name()) {
            Some(LeftOut::Annotation { members, .. }) => {
                if let LeftOut::Annotation { members: more, .. } = left_out {
                    members.extend(more);
                    members.sort_unstable();
                    members.dedup();
                }
            }
            Some(_) => {}
            None => self.cargo.left_out.push(left_out),
        }
    }

    fn permits(&self, import: ProposedImport) -> bool {
        self.users.iter().all(|user| self.adviser.rules.permits(user, import))
    }
}
