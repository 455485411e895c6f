//! Chooses nodes for pods that are all alike.

use std::collections::BTreeMap;

use super::calendar::Access;
use super::demand::Demand;
use super::fleet::{Fleet, NodeIndex, Pods, Seats};
use super::pool::Pool;
use super::vector::{CPU, MEMORY, Vector};

/// Lower is better. The first part is also summed to choose among domains.
pub type Score = [i64; 4];

/// One pod set of a task.
pub struct Part<'a> {
    pub pool: &'a Pool,
    pub fleet: &'a Fleet,
    pub demand: &'a Demand,
    /// Its position among the task's.
    pub set: usize,
    /// The task's topology holds for it.
    pub follows_topology: bool,
    /// How many pods it has, and what each takes on its node.
    pub replicas: u32,
    pub need: Vector,
    pub access: Access,
}

/// Nodes, each with its number of pods.
type Counts = Vec<(NodeIndex, u32)>;

struct Offer {
    node: NodeIndex,
    slots: u32,
    score: Score,
}

impl<'a> Part<'a> {
    pub fn new(pool: &'a Pool, fleet: &'a Fleet, demand: &'a Demand, set: usize) -> Self {
        let pods = &demand.pod_sets[set];
        let follows_topology = pods.each.gpus > 0 || demand.total().gpus == 0;
        Self {
            pool,
            fleet,
            demand,
            set,
            follows_topology,
            replicas: pods.replicas,
            need: pool.need(pods, &fleet.lanes),
            access: Access::default(),
        }
    }

    pub fn slots(&self, room: &Vector) -> u32 {
        room.slots(&self.need, self.replicas)
    }

    /// The domains of the level that the task names. The pool may have dropped that level since.
    pub fn domains(&self) -> Option<&'a [Option<u32>]> {
        let topology = self.demand.topology.as_ref().filter(|_| self.follows_topology)?;
        let level = self.pool.spec.level(topology.level()?);
        Some(level.and_then(|level| self.pool.domains.get(level)).map_or(&[], Vec::as_slice))
    }

    pub fn requires_one_domain(&self) -> bool {
        self.follows_topology && self.demand.topology.as_ref().is_some_and(|topology| topology.required.is_some())
    }

    pub fn may_use(&self, node: NodeIndex) -> bool {
        self.pool.lets_on(node, &self.demand.pod_sets[self.set])
            && self.fleet.calendar.on(node) & self.access.barred == 0
    }

    /// The part of the pool that all its pods must share. None if they cannot use the node.
    pub fn region(&self, node: NodeIndex) -> Option<u32> {
        if !self.may_use(node) {
            return None;
        }
        match self.domains().filter(|_| self.requires_one_domain()) {
            Some(domains) => domains.get(node).copied().flatten(),
            None => Some(0),
        }
    }

    /// The ready nodes whose taints let its pods on.
    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.pool.usable.iter().copied().filter(|node| self.may_use(*node))
    }

    /// Packs its pods tightly into `room` on `nodes`.
    pub fn place(&self, nodes: &[NodeIndex], room: impl Fn(NodeIndex) -> Vector) -> Option<Pods> {
        self.place_by(nodes, room, |node, room| self.packing(node, room))
    }

    pub fn place_by(
        &self,
        nodes: &[NodeIndex],
        room: impl Fn(NodeIndex) -> Vector,
        score: impl Fn(NodeIndex, &Vector) -> Score,
    ) -> Option<Pods> {
        let offers = nodes.iter().filter_map(|&node| {
            let room = room(node);
            let slots = self.slots(&room);
            (slots > 0 && self.region(node).is_some()).then(|| Offer { node, slots, score: score(node, &room) })
        });
        let mut pods = match self.domains() {
            None if self.replicas == 1 => vec![(offers.min_by_key(|offer| offer.score)?.node, 1)],
            None => fill(&mut offers.collect::<Vec<_>>(), self.replicas)?.1,
            Some(domains) => self.place_in_domains(offers, domains)?,
        };
        let path = |node: NodeIndex| self.pool.domains.iter().map(|level| level.get(node).copied()).collect::<Vec<_>>();
        pods.sort_by_cached_key(|(node, _)| (path(*node), &self.fleet.nodes[*node].name));
        Some(pods.into_iter().map(|(node, count)| Seats { node, set: self.set, count }).collect())
    }

    /// Takes whole domains, the largest first, until the rest fits in one; then the tightest such.
    fn place_in_domains(&self, offers: impl Iterator<Item = Offer>, domains: &[Option<u32>]) -> Option<Counts> {
        let mut grouped: BTreeMap<Result<u32, NodeIndex>, (u64, Vec<Offer>)> = BTreeMap::new();
        for offer in offers {
            let domain = grouped.entry(domains.get(offer.node).copied().flatten().ok_or(offer.node)).or_default();
            domain.0 += u64::from(offer.slots);
            domain.1.push(offer);
        }
        let mut grouped: Vec<(u64, Vec<Offer>)> = grouped.into_values().rev().collect();
        grouped.sort_by_key(|(slots, _)| *slots);
        let (mut pods, mut left) = (Counts::new(), self.replicas);
        while grouped.last()?.0 < u64::from(left) {
            let (slots, offers) = grouped.pop().filter(|_| !self.requires_one_domain())?;
            pods.extend(offers.iter().map(|offer| (offer.node, offer.slots)));
            left -= slots as u32;
        }
        let fitting = grouped.iter_mut().rev().take_while(|(slots, _)| *slots >= u64::from(left));
        let filled = fitting.filter_map(|(slots, offers)| fill(offers, left).map(|(cost, pods)| (cost, *slots, pods)));
        pods.extend(filled.min_by_key(|(cost, slots, _)| (*cost, *slots))?.2);
        Some(pods)
    }

    /// Prefers, in order: nodes where the task has not failed; nodes that it need not leave for a reservation;
    /// its team's reserved nodes; stranding no GPUs; nodes already in use; the fewest free GPUs; the least free CPU.
    pub fn packing(&self, node: NodeIndex, room: &Vector) -> Score {
        let (info, gpus) = (&self.fleet.nodes[node], self.pool.amount(room).gpus);
        let capacity = self.pool.amount(&info.capacity).gpus;
        let is_avoided = self.demand.avoid.contains(&info.name);
        let stranding = (self.stranded(&(*room - self.need)) - self.stranded(room)).max(0);
        let breaks_into = if gpus > 0 && gpus == capacity { 1 << 32 } else { 0 };
        let reservations = self.fleet.calendar.on(node);
        let is_cut_short = reservations & self.access.cut_short != 0;
        let spares_own = self.access.own != 0 && reservations & self.access.own == 0;
        let drawbacks = 4 * i64::from(is_avoided) + 2 * i64::from(is_cut_short) + i64::from(spares_own);
        [drawbacks, stranding, breaks_into + gpus, room[CPU]]
    }

    /// Thousandths of the free GPUs that lack the CPU or memory to go with them.
    fn stranded(&self, room: &Vector) -> i64 {
        let (pool, defaults) = (self.pool, &self.pool.spec.defaults);
        let gpus = pool.amount(room).gpus.saturating_mul(1000);
        let served = |lane: usize, stated: Option<i64>, whole: i64| {
            let per_gpu = stated.unwrap_or(whole / pool.capacity.gpus.max(1) / 2);
            if per_gpu > 0 { room[lane].max(0).saturating_mul(1000) / per_gpu } else { gpus }
        };
        let by_cpu = served(CPU, defaults.cpu_per_gpu.map(|cpu| cpu.0), pool.capacity.cpu_millis);
        let by_memory = served(MEMORY, defaults.memory_per_gpu.map(|memory| memory.0), pool.capacity.memory_bytes);
        (gpus - by_cpu.min(by_memory)).max(0)
    }
}

/// Fills the best nodes with `count` pods, and returns the sum of their scores' first parts.
fn fill(offers: &mut [Offer], count: u32) -> Option<(i64, Counts)> {
    offers.sort_by_key(|offer| offer.score);
    let (mut cost, mut pods, mut left) = (0, Counts::new(), count);
    for offer in offers {
        let taken = offer.slots.min(left);
        pods.push((offer.node, taken));
        (cost, left) = (cost + offer.score[0], left - taken);
        if left == 0 {
            return Some((cost, pods));
        }
    }
    None
}
