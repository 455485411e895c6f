//! Chooses nodes for all of a task's pods together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::calendar::Access;
use super::demand::{Demand, Time};
use super::fleet::{Fleet, NodeIndex, Pods, room_by_node};
use super::place::{Part, Score};
use super::pool::Pool;
use super::vector::Vector;

pub struct Gang<'a> {
    pub pool: &'a Pool,
    pub fleet: &'a Fleet,
    pub demand: &'a Demand,
    /// Those with the largest pods first, since they have the fewest nodes to choose from.
    pub parts: Vec<Part<'a>>,
}

impl<'a> Gang<'a> {
    /// It takes no heed of reserved nodes.
    pub fn new(pool: &'a Pool, fleet: &'a Fleet, demand: &'a Demand) -> Self {
        let mut parts: Vec<Part<'a>> =
            (0..demand.pod_sets.len()).map(|set| Part::new(pool, fleet, demand, set)).collect();
        parts.sort_by_key(|part| Reverse(demand.pod_sets[part.set].each));
        Self { pool, fleet, demand, parts }
    }

    /// It keeps off the nodes that are reserved for others by the time that it could be gone.
    pub fn starting_at(pool: &'a Pool, fleet: &'a Fleet, demand: &'a Demand, start: Time) -> Self {
        let mut gang = Self::new(pool, fleet, demand);
        let access = fleet.calendar.access(demand, start);
        gang.parts.iter_mut().for_each(|part| part.access = access);
        gang
    }

    pub fn access(&self) -> Access {
        self.parts.first().map(|part| part.access).unwrap_or_default()
    }

    /// What these pods of it take on each of their nodes.
    pub fn room_by_node(&self, pods: &Pods) -> BTreeMap<NodeIndex, Vector> {
        room_by_node(pods, &self.pool.needs(self.demand, &self.fleet.lanes))
    }

    /// Packs the gang tightly into `room` on `nodes`.
    pub fn place(&self, nodes: &[NodeIndex], room: impl Fn(NodeIndex) -> Vector) -> Option<Pods> {
        self.place_by(nodes, room, Part::packing)
    }

    pub fn place_by(
        &self,
        nodes: &[NodeIndex],
        room: impl Fn(NodeIndex) -> Vector,
        score: impl Fn(&Part<'a>, NodeIndex, &Vector) -> Score,
    ) -> Option<Pods> {
        if let [only] = &self.parts[..] {
            return only.place_by(nodes, room, |node, room| score(only, node, room));
        }
        // The large pods may take the only node that suits a small one, so the other order is tried too.
        let attempt = |together: &[NodeIndex]| {
            let in_order = |parts: Vec<&Part<'a>>| place_in_turn(&parts, [together, nodes], &room, &score);
            in_order(self.parts.iter().collect()).or_else(|| in_order(self.parts.iter().rev().collect()))
        };
        let in_one_domain = self.domains_among(nodes, &room).iter().find_map(|domain| attempt(domain));
        if self.parts.iter().any(Part::requires_one_domain) {
            return in_one_domain;
        }
        in_one_domain.or_else(|| attempt(nodes))
    }

    /// The domains of the task's level that could hold its largest pods, the tightest first.
    fn domains_among(&self, nodes: &[NodeIndex], room: impl Fn(NodeIndex) -> Vector) -> Vec<Vec<NodeIndex>> {
        let Some((largest, domains)) = self.parts.first().and_then(|part| Some((part, part.domains()?))) else {
            return Vec::new();
        };
        let mut grouped: BTreeMap<u32, (u64, Vec<NodeIndex>)> = BTreeMap::new();
        for (node, domain) in nodes.iter().filter_map(|node| Some((*node, (*domains.get(*node)?)?))) {
            let (slots, members) = grouped.entry(domain).or_default();
            *slots += u64::from(largest.slots(&room(node)));
            members.push(node);
        }
        let mut roomy: Vec<_> = grouped.into_values().filter(|(slots, _)| *slots >= largest.replicas.into()).collect();
        roomy.sort_by_key(|(slots, _)| *slots);
        roomy.into_iter().map(|(_, members)| members).collect()
    }
}

/// Parts that follow the topology choose among the first nodes, and the others among the second.
fn place_in_turn<'a>(
    parts: &[&Part<'a>],
    [together, anywhere]: [&[NodeIndex]; 2],
    room: impl Fn(NodeIndex) -> Vector,
    score: impl Fn(&Part<'a>, NodeIndex, &Vector) -> Score,
) -> Option<Pods> {
    let mut pods = Pods::new();
    let mut taken: HashMap<NodeIndex, Vector> = HashMap::new();
    for part in parts {
        let nodes = if part.follows_topology { together } else { anywhere };
        let left = |node| taken.get(&node).map_or_else(|| room(node), |taken| room(node) - *taken);
        for seats in part.place_by(nodes, left, |node, room| score(part, node, room))? {
            *taken.entry(seats.node).or_default() += part.need.times(seats.count);
            pods.push(seats);
        }
    }
    pods.sort_by_key(|seats| seats.set);
    Some(pods)
}
