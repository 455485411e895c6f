//! A pool's guarantees and limits, set against what is used of them.

use berth_model::{Amount, Dimension, Quota};

use super::books::Account;
use super::demand::Demand;
use super::pool::{Block, Pool};

#[derive(Clone, Copy)]
pub struct Quotas<'a> {
    pub pool: &'a Pool,
    pub account: &'a Account,
}

impl Quotas<'_> {
    pub fn team_used(&self, team: &str) -> Amount {
        self.account.teams.get(team).map(|team| team.used).unwrap_or_default()
    }

    /// What the user holds for the team.
    pub fn member_used(&self, team: &str, user: &str) -> Amount {
        self.account.teams.get(team).and_then(|team| team.users.get(user)).copied().unwrap_or_default()
    }

    fn user_used(&self, user: &str) -> Amount {
        let in_teams = self.account.teams.values().filter_map(|team| team.users.get(user));
        in_teams.fold(Amount::default(), |sum, used| sum + *used)
    }

    /// Whether the task would use guaranteed room, and no more than that.
    pub fn is_guaranteed(&self, demand: &Demand) -> bool {
        self.pool.is_within_guarantee(&demand.team, self.team_used(&demand.team), demand.total())
    }

    /// One of the quotas that bind such a task, and what is used of it.
    pub fn quota(&self, demand: &Demand, block: Block) -> (Quota, Amount) {
        let team = &demand.team;
        let spec = &self.pool.spec;
        let member_limit = || spec.team(team).user_limit;
        match block {
            Block::Guarantee if !demand.preemptible => (
                *self.pool.guarantee(team),
                self.account.teams.get(team).map(|team| team.unpreemptible).unwrap_or_default(),
            ),
            Block::MemberLimit if !member_limit().is_empty() => (member_limit(), self.member_used(team, &demand.user)),
            Block::UserLimit if !spec.user_limit.is_empty() && member_limit().is_empty() => {
                (spec.user_limit, self.user_used(&demand.user))
            }
            Block::TeamLimit => (spec.team(team).limit, self.team_used(team)),
            Block::PoolLimit => (spec.limit, self.account.used),
            _ => Default::default(),
        }
    }

    /// The quota that keeps such a task from starting now, with its dimension and its size.
    pub fn quota_block(&self, demand: &Demand) -> Option<(Block, Dimension, i64)> {
        Block::QUOTAS.into_iter().find_map(|block| {
            let (quota, used) = self.quota(demand, block);
            quota.shortfall(used, demand.total()).map(|(dimension, most)| (block, dimension, most))
        })
    }

    /// Whether `other` would take the part of a team's or a user's quota that `first` needs.
    pub fn crowds_out(&self, other: &Demand, first: &Demand) -> bool {
        let below_pool = Block::QUOTAS.into_iter().filter(|block| *block != Block::PoolLimit);
        below_pool.filter(|block| block.counts(first, other)).any(|block| {
            let (quota, used) = self.quota(first, block);
            quota.shortfall(used + first.total(), other.total()).is_some()
        })
    }
}
