//! Who is served next.
//!
//! Teams that are owed their guarantee go first, then those with the least weighted share of the spare
//! capacity. Within a team: priority, then the user with the least share, then service, then age.
//! Unless past use is remembered, a task that is owed a turn goes before either share is looked at.
//! A pool that Berth does not place goes by tickets alone.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use berth_model::TaskId;

use super::demand::{Candidate, Demand, Ticket};
use super::quotas::Quotas;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum TeamRank {
    Owed { share: u64, task: TaskId },
    Sharing { stands_back: bool, share: u64, task: TaskId },
    Unshared(Ticket),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct UserRank {
    priority: Reverse<u8>,
    stands_back: bool,
    share: u64,
    ticket: Ticket,
}

struct Team {
    name: String,
    share: u64,
    users: BTreeMap<UserRank, User>,
}

struct User {
    name: String,
    share: u64,
    tasks: BTreeMap<Ticket, Arc<Demand>>,
}

/// Waiting tasks in the order of service. Each rank holds the id of a task, so no two are equal.
#[derive(Default)]
pub struct Lineup {
    teams: BTreeMap<TeamRank, Team>,
}

impl Lineup {
    /// `tasks` should come user by user.
    pub fn new(quotas: Quotas<'_>, tasks: &[Candidate]) -> Self {
        let mut lineup = Self::default();
        lineup.extend(quotas, tasks);
        lineup
    }

    pub fn extend(&mut self, quotas: Quotas<'_>, tasks: &[Candidate]) {
        let is_same_user =
            |a: &Candidate, b: &Candidate| a.demand.user == b.demand.user && a.demand.team == b.demand.team;
        for of_user in tasks.chunk_by(is_same_user) {
            self.update(quotas, &of_user[0].demand, of_user);
        }
    }

    /// Ranks the team and the user of `owner` afresh, since what they use has changed, and adds their `tasks`.
    pub fn update(&mut self, quotas: Quotas<'_>, owner: &Demand, tasks: &[Candidate]) {
        let known_team = self.teams.extract_if(.., |_, team| team.name == owner.team).next();
        let mut users = known_team.map(|(_, team)| team.users).unwrap_or_default();
        let known_user = users.extract_if(.., |_, user| user.name == owner.user).next();
        let mut own_tasks = known_user.map(|(_, user)| user.tasks).unwrap_or_default();
        own_tasks.extend(tasks.iter().map(|task| (task.ticket, Arc::clone(&task.demand))));

        let share = if quotas.pool.places() { quotas.user_share(&owner.team, &owner.user) } else { 0 };
        let mut team = Team { name: owner.team.clone(), share: quotas.team_share(&owner.team), users };
        team.seat(quotas, User { name: owner.user.clone(), share, tasks: own_tasks });
        self.seat(quotas, team);
    }

    pub fn pop(&mut self, quotas: Quotas<'_>) -> Option<Candidate> {
        let (_, mut team) = self.teams.pop_first()?;
        let (_, mut user) = team.users.pop_first()?;
        let (ticket, demand) = user.tasks.pop_first()?;
        team.seat(quotas, user);
        self.seat(quotas, team);
        Some(Candidate { demand, ticket })
    }

    fn seat(&mut self, quotas: Quotas<'_>, team: Team) {
        let Some((ticket, demand)) = team.users.values().next().and_then(|user| user.tasks.first_key_value()) else {
            return;
        };
        let rank = if !quotas.pool.places() {
            TeamRank::Unshared(*ticket)
        } else if quotas.is_guaranteed(demand) {
            TeamRank::Owed { share: team.share, task: ticket.task }
        } else {
            TeamRank::Sharing { stands_back: quotas.stands_back(ticket), share: team.share, task: ticket.task }
        };
        self.teams.insert(rank, team);
    }
}

impl Team {
    fn seat(&mut self, quotas: Quotas<'_>, user: User) {
        if let Some(&ticket) = user.tasks.keys().next() {
            self.users.insert(
                UserRank {
                    priority: ticket.priority,
                    stands_back: quotas.stands_back(&ticket),
                    share: user.share,
                    ticket,
                },
                user,
            );
        }
    }
}

impl Quotas<'_> {
    /// Whether the task has had a turn, and so goes after the tasks of any team or user that have not.
    /// Where past use is remembered, that settles who has had more.
    fn stands_back(&self, ticket: &Ticket) -> bool {
        !ticket.is_owed_a_turn() && self.pool.spec.half_life().is_none()
    }

    /// Whether `challenger` may take room that is reserved for `holder`.
    pub fn outranks(&self, challenger: &Candidate, holder: &Candidate) -> bool {
        if challenger.demand.team == holder.demand.team {
            // Without the second part, two teams' tasks could outrank each other in a ring.
            challenger.ticket.priority < holder.ticket.priority
                && (self.is_guaranteed(&challenger.demand) || !self.is_guaranteed(&holder.demand))
        } else {
            self.is_guaranteed(&challenger.demand) && !self.is_guaranteed(&holder.demand)
        }
    }
}
