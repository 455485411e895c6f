//! A filter of tasks as SQL.

use berth_model::TaskId;
use berth_model::api::State;
use sqlx::{Encode, Postgres, QueryBuilder, Type};

use crate::query::TaskFilter;

/// What an index of the tasks begins with. The id comes next, and then other keys.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    User,
    State,
    Team,
    Pool,
    IsNoElement,
}

impl Key {
    /// The key whose index has all the filter's other keys, and is likely to have the fewest tasks to walk over.
    pub fn guide_for(filter: &TaskFilter) -> Option<Self> {
        // It has an index of its own.
        if filter.experiment.is_some() {
            return None;
        }
        let has_state = !filter.states.is_empty();
        // Most stored tasks have succeeded.
        let has_usual_state = filter.states.contains(&State::Succeeded);
        let keys = [
            (Self::User, filter.user.is_some()),
            (Self::State, has_state && !has_usual_state),
            (Self::Team, filter.team.is_some()),
            (Self::Pool, filter.pool.is_some()),
            (Self::State, has_state),
            (Self::IsNoElement, filter.without_elements),
        ];
        keys.into_iter().find(|(_, is_in_filter)| *is_in_filter).map(|(key, _)| key)
    }

    /// Spelt as in the indexes.
    pub fn sql(self) -> &'static str {
        match self {
            Self::User => "user_name",
            Self::State => "state",
            Self::Team => "team",
            Self::Pool => "pool",
            Self::IsNoElement => "num_nulls(trial -> 'index')",
        }
    }

    /// Postgres drops a key that has one value from an ORDER BY. It then walks over all tasks by id if it expects many
    /// to match, which is slow when none does. So the guide is compared with a list, even if that has one value.
    fn push_test<T>(self, query: &mut QueryBuilder<Postgres>, values: &[T], guide: Option<Self>)
    where
        T: Type<Postgres> + for<'q> Encode<'q, Postgres> + sqlx::postgres::PgHasArrayType,
    {
        match values {
            [] => query,
            [value] if guide != Some(self) => query.push(" AND ").push(self.sql()).push(" = ").push_bind(value),
            _ => query.push(" AND ").push(self.sql()).push(" = ANY(").push_bind(values).push(")"),
        };
    }
}

/// Writes the whole WHERE clause. With a `guide`, the caller must order by that before the id.
pub(super) fn push_conditions(
    query: &mut QueryBuilder<Postgres>,
    filter: &TaskFilter,
    before: TaskId,
    guide: Option<Key>,
) {
    query.push("WHERE id < ").push_bind(before);
    let states: Vec<&str> = filter.states.iter().map(|state| state.as_str()).collect();
    Key::User.push_test(query, filter.user.as_slice(), guide);
    Key::State.push_test(query, &states, guide);
    Key::Team.push_test(query, filter.team.as_slice(), guide);
    Key::Pool.push_test(query, filter.pool.as_slice(), guide);
    if filter.without_elements {
        Key::IsNoElement.push_test(query, &[1_i32], guide);
    }
    if filter.after_work > 0 {
        query.push(" AND coalesce((trial ->> 'experiment')::bigint, id) > ").push_bind(filter.after_work);
    }
    if let Some(experiment) = filter.experiment {
        query.push(" AND trial IS NOT NULL AND (trial ->> 'experiment')::bigint = ").push_bind(experiment);
    }
    if let Some(part) = &filter.search {
        query.push(" AND strpos(lower(spec ->> 'name'), lower(").push_bind(part).push(")) > 0");
    }
    if filter.is_idle {
        query.push(" AND attention AND status ? 'idleness'");
    }
    for (key, value) in &filter.labels {
        match value {
            Some(value) => query.push(" AND labels ->> ").push_bind(key).push(" = ").push_bind(value),
            None => query.push(" AND labels ? ").push_bind(key),
        };
    }
}
