//! The files or folders of an `[[acyclic]]` rule with the imports between them, and its findings.

use layerlint_graph::{Edge, FileId, Target, path};
use layerlint_syntax::{ImportKind, Language};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Between, cycles};
use crate::check::{Breach, Exemption, Instance};
use crate::pattern::{Matcher, stands_for_its_folder};
use crate::rule::Fill;
use crate::{EntryKind, Finding, Hop, count};

/// One import, between the nodes that it joins.
#[derive(Clone, Copy)]
struct Link<'a> {
    from: usize,
    to: usize,
    file: FileId,
    edge: &'a Edge,
    exemption: Option<Exemption>,
}

pub struct Network<'a> {
    instance: &'a Instance<'a>,
    between: Between,
    nodes: Vec<&'a str>,
    links: Vec<Link<'a>>,
}

impl<'a> Network<'a> {
    /// Takes in what can be reached from `starts`.
    pub fn build(instance: &'a Instance<'a>, paths: &Matcher, between: Between, starts: Vec<FileId>) -> Self {
        let (graph, tree) = (instance.graph(), instance.tree());
        let mut network = Self { instance, between, nodes: Vec::new(), links: Vec::new() };
        let mut numbers = FxHashMap::default();
        let mut is_member: FxHashMap<FileId, bool> = starts.iter().map(|&file| (file, instance.reads(file))).collect();
        let mut frontier: Vec<_> = starts.into_iter().filter(|file| is_member[file]).collect();
        while !frontier.is_empty() {
            graph.load(&frontier);
            for file in std::mem::take(&mut frontier) {
                for edge in graph.edges(file) {
                    let Target::File(target) = edge.target else { continue };
                    let is_new_member = || {
                        (paths.covers(tree.path(target)) && instance.reads(target))
                            .then(|| frontier.push(target))
                            .is_some()
                    };
                    if !*is_member.entry(target).or_insert_with(is_new_member) || instance.skips(file, edge) {
                        continue;
                    }
                    let Some(ends) = network.ends(tree.path(file), tree.path(target)) else { continue };
                    let [from, to] = ends.map(|node| {
                        *numbers.entry(node).or_insert_with(|| {
                            network.nodes.push(node);
                            network.nodes.len() - 1
                        })
                    });
                    network.links.push(Link { from, to, file, edge, exemption: instance.exemption(file, edge) });
                }
            }
        }
        network
    }

    /// The nodes that an import joins: its files, or the siblings that hold them.
    fn ends(&self, file: &'a str, target: &'a str) -> Option<[&'a str; 2]> {
        if self.between == Between::Files {
            return Some([file, target]);
        }
        let shared = file.bytes().zip(target.bytes()).take_while(|(a, b)| a == b).count();
        let parent = file.as_bytes()[..shared].iter().rposition(|&byte| byte == b'/').map_or(0, |slash| slash + 1);
        let ends =
            [file, target].map(|path| &path[..path[parent..].find('/').map_or(path.len(), |slash| parent + slash)]);
        // A folder's own `__init__.py` or `index.ts` is the parent, not a sibling.
        let is_parent = |end: &&str| stands_for_its_folder(&end[parent..]);
        (!ends.iter().any(is_parent)).then_some(ends)
    }

    /// The links of each strongly connected component.
    fn tangles(&self, is_kept: impl Fn(&Link) -> bool) -> Vec<Vec<Link<'a>>> {
        let mut graph = vec![Vec::new(); self.nodes.len()];
        self.links.iter().filter(|link| is_kept(link)).for_each(|link| graph[link.from].push(link.to));
        let mut components = cycles::components(&graph);
        let folders =
            |members: &Vec<usize>| members.iter().filter(|&&node| Language::of(self.nodes[node]).is_none()).count();
        components.retain(|members| self.between != Between::Folders || folders(members) > 1);
        let mut home = vec![None; self.nodes.len()];
        components
            .iter()
            .enumerate()
            .for_each(|(index, members)| members.iter().for_each(|&node| home[node] = Some(index)));
        let mut tangles = vec![Vec::new(); components.len()];
        for link in self.links.iter().filter(|link| is_kept(link) && home[link.from] == home[link.to]) {
            home[link.from].inspect(|&index| tangles[index].push(*link));
        }
        tangles
    }

    pub fn report(&self) {
        let (instance, tree) = (self.instance, self.instance.tree());
        if self.links.iter().any(|link| link.exemption.is_some()) {
            for link in self.tangles(|_| true).into_iter().flatten() {
                link.exemption.inspect(|&exemption| instance.use_exemption(link.file, exemption));
            }
        }
        for links in self.tangles(|link| link.exemption.is_none()) {
            if links.iter().any(|link| instance.run.has_in_scope(tree.path(link.file))) {
                self.report_tangle(links);
            }
        }
    }

    fn report_tangle(&self, mut links: Vec<Link<'a>>) {
        let run = self.instance.run;
        // Numbered by path, so that the result does not depend on where the search began.
        let mut members: Vec<_> = links.iter().map(|link| link.from).collect::<FxHashSet<_>>().into_iter().collect();
        members.sort_by_key(|&node| self.nodes[node]);
        let rank: FxHashMap<_, _> = members.iter().enumerate().map(|(rank, &node)| (node, rank)).collect();
        links.iter_mut().for_each(|link| (link.from, link.to) = (rank[&link.from], rank[&link.to]));
        links.sort_by_key(|link| (link.from, link.to));
        let arrows: Vec<&[Link]> = links.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)).collect();
        let name = |node: usize| self.nodes[members[node]];
        let entries: Vec<_> = links.iter().map(|link| self.entry(link)).collect();
        let index_of = |from, to| arrows.partition_point(|arrow| (arrow[0].from, arrow[0].to) < (from, to));
        let is_known = entries.iter().all(|entry| run.knows(entry));
        let is_new = |link: &Link| !run.has_debt() || !run.knows(&self.entry(link));
        let wanted: Vec<_> = arrows.iter().map(|arrow| is_known || arrow.iter().any(is_new)).collect();
        let is_wanted = |arrow: usize| wanted[arrow];

        let mut graph = vec![Vec::new(); members.len()];
        arrows.iter().for_each(|arrow| graph[arrow[0].from].push(arrow[0].to));
        let Some(cycle) = cycles::shortest_cycle(&graph, |from, to| is_wanted(index_of(from, to))) else { return };
        let mut route: Vec<_> =
            (0..cycle.len()).map(|step| index_of(cycle[step], cycle[(step + 1) % cycle.len()])).collect();
        let cheapest =
            (0..route.len()).filter(|&step| is_wanted(route[step])).min_by_key(|&step| self.cost(arrows[route[step]]));
        route.rotate_left(cheapest.unwrap_or(0));

        let names: Vec<_> = route.iter().chain(&route[..1]).map(|&arrow| name(arrows[arrow][0].from)).collect();
        // Of the imports that one arrow stands for, the new ones are those to cut.
        let mut route: Vec<_> = route.into_iter().map(|arrow| arrows[arrow].to_vec()).collect();
        route[0].retain(|link| is_known || is_new(link));
        run.report_as(self.finding(&route, &names, members.len()), is_known);
        run.results().outcome.supporting.extend(entries);
    }

    fn entry(&self, link: &Link) -> crate::Entry {
        let graph = self.instance.graph();
        self.instance.entry(
            EntryKind::Cycle,
            graph.tree.path(link.file),
            graph.target_path(link.edge).unwrap_or_default(),
            "",
        )
    }

    /// How much has to move to do without these imports: the names that they take.
    fn cost(&self, links: &[Link]) -> usize {
        let graph = self.instance.graph();
        let cost = |link: &Link| match (graph.import(link.file, link.edge).kind, &graph.names(link.file, link.edge)[..])
        {
            (ImportKind::Type, _) => 1,
            (_, [] | ["*"]) => 8,
            (_, _) if link.edge.submodule.is_some() => 8,
            (_, names) => 2 * names.len(),
        };
        links.iter().map(cost).sum()
    }

    fn finding(&self, route: &[Vec<Link<'a>>], names: &[&str], members: usize) -> Finding {
        let (instance, graph) = (self.instance, self.instance.graph());
        let first = |links: &[Link<'a>]| {
            *links
                .iter()
                .min_by_key(|link| (graph.tree.path(link.file), link.edge.import))
                .expect("an arrow has a link")
        };
        let hop = |link: Link| Hop {
            path: graph.tree.path(link.file).to_owned(),
            line: graph.import(link.file, link.edge).span.start.line,
        };
        let (to_cut, last) = (&route[0][..], first(&route[route.len() - 1]));
        let cut = Breach::direct(instance, first(to_cut).file, first(to_cut).edge, false);

        let short = |name: &&str| {
            if self.between == Between::Files { path::split(name).1.to_owned() } else { (*name).to_owned() }
        };
        let mut shown: Vec<_> = names.iter().map(short).collect();
        if shown.len() > 8 {
            shown.splice(4..shown.len() - 3, ["…".to_owned()]);
        }
        let noun = self.between.noun();
        let others = if members > route.len() {
            format!(", among {members} {noun} that all depend on each other")
        } else {
            String::new()
        };
        let message = format!("{} {noun} form a cycle: {}{others}", route.len(), shown.join(" -> "));
        let more = if to_cut.len() > 1 {
            format!(" (and {} of `{}` in `{}`)", count(to_cut.len() - 1, "more import"), names[1], names[0])
        } else {
            String::new()
        };
        let advice = format!(
            "The cheapest import to cut is this one{more}. Move {} to `{}` or to a module that imports neither side, or pass {} in.",
            cut.names_or_part(),
            names[0],
            cut.pronoun()
        );
        let taken = cut.names_for_template();
        let fill = Fill { file: cut.path, target: cut.target, names: &taken, from_layer: names[0], to_layer: names[1] };
        let span = graph.import(cut.hops[0].0, cut.hops[0].1).span;
        Finding {
            path: cut.path.to_owned(),
            target: graph.target_path(last.edge).map(String::from),
            chain: route.iter().map(|links| hop(first(links))).collect(),
            ..instance.finding(self.entry(&first(to_cut)), span, message, &fill, &advice)
        }
    }
}
