//! Finds the tasks that match a filter, the newest first.

use berth_model::TaskId;
use berth_model::api::State;
use itertools::Itertools;
use sqlx::postgres::PgRow;
use sqlx::{FromRow, Postgres, QueryBuilder};

use super::Store;
use super::calls::bounded;
use super::conditions::{Key, push_conditions};
use super::tasks::{TaskRow, select_tasks};
use crate::Result;
use crate::query::{Paging, TaskFilter};

/// As in the table `task_blocks`.
const IDS_IN_A_BLOCK: i64 = 256;
/// If this many blocks beyond a page's length leave the page short, the other filters are the better guide.
const SPARE_BLOCKS: i64 = 256;
/// For a name, and for labels. The rest of a filter is checked on the tasks themselves.
const MOST_TERMS: usize = 5;

/// Something that every matching task has, and that `task_blocks` knows.
enum Term<'a> {
    /// `key`, or `key=value`.
    Label(String),
    /// Up to three letters of a part of the name, from a place that is counted from 1.
    Letters { of: &'a str, at: i32 },
}

fn terms_of(filter: &TaskFilter) -> Vec<Term<'_>> {
    let label = |(key, value): &(String, Option<String>)| {
        Term::Label(value.as_ref().map_or_else(|| key.clone(), |value| format!("{key}={value}")))
    };
    let mut terms: Vec<Term<'_>> = filter.labels.iter().map(label).take(MOST_TERMS).collect();
    if let Some(part) = filter.search.as_deref().filter(|part| !part.is_empty()) {
        let length = i32::try_from(part.chars().count()).unwrap_or(0);
        let last = (length - 2).max(1);
        // Names that begin alike tend to differ at their ends.
        terms.extend((1..=last).rev().step_by(3).take(MOST_TERMS).map(|at| Term::Letters { of: part, at }));
    }
    terms
}

#[derive(FromRow)]
pub struct Found {
    pub id: TaskId,
    /// The leader has yet to act on its user's last wish.
    pub is_pending: bool,
}

impl Store {
    pub async fn list_tasks(&self, filter: &TaskFilter, paging: &Paging<i64>) -> Result<Vec<TaskRow>> {
        self.find(select_tasks!(""), filter, paging).await
    }

    pub async fn find_tasks(&self, filter: &TaskFilter, paging: &Paging<i64>) -> Result<Vec<Found>> {
        self.find("SELECT id, generation > observed_generation AS is_pending FROM tasks ", filter, paging).await
    }

    async fn find<T>(&self, select: &'static str, filter: &TaskFilter, paging: &Paging<i64>) -> Result<Vec<T>>
    where
        T: for<'row> FromRow<'row, PgRow> + Send + Unpin,
    {
        let mut before = paging.cursor.unwrap_or(TaskId::MAX);
        let terms = terms_of(filter);
        if !terms.is_empty() {
            let most_blocks = paging.fetch() + SPARE_BLOCKS;
            let blocks = self.blocks_with(&terms, before, most_blocks).await?;
            let Some(newest) = blocks.first() else { return Ok(Vec::new()) };
            before = before.min((newest + 1) * IDS_IN_A_BLOCK);
            let found = self.fetch(among_blocks(select, &blocks, filter, before, paging.fetch())).await?;
            if found.len() as i64 == paging.fetch() || (blocks.len() as i64) < most_blocks {
                return Ok(found);
            }
        }
        self.fetch(along_indexes(select, filter, before, paging.fetch())).await
    }

    /// The newest first. The terms need not be those of the same task of a block.
    async fn blocks_with(&self, terms: &[Term<'_>], before: TaskId, limit: i64) -> Result<Vec<i64>> {
        let mut query = QueryBuilder::new("");
        for (index, term) in terms.iter().enumerate() {
            query.push(if index == 0 { "" } else { " INTERSECT " });
            query.push("SELECT DISTINCT block FROM task_blocks WHERE block <= ").push_bind(before / IDS_IN_A_BLOCK);
            query.push(" AND term = md5(");
            match term {
                Term::Label(label) => query.push("'label:' || ").push_bind(label),
                Term::Letters { of, at } => {
                    query.push("'name:' || substr(lower(").push_bind(*of).push("), ").push_bind(at).push(", 3)")
                }
            };
            query.push(")::uuid");
        }
        query.push(" ORDER BY block DESC LIMIT ").push_bind(limit);
        Ok(self.fetch::<(i64,)>(query).await?.into_iter().map(|(block,)| block).collect())
    }

    async fn fetch<T>(&self, mut query: QueryBuilder<Postgres>) -> Result<Vec<T>>
    where
        T: for<'row> FromRow<'row, PgRow> + Send + Unpin,
    {
        // The best plan depends on the values.
        bounded(query.build_query_as().persistent(false).fetch_all(&self.api())).await
    }
}

/// Reads block after block, until the page is full.
fn among_blocks(
    select: &'static str,
    blocks: &[i64],
    filter: &TaskFilter,
    before: TaskId,
    limit: i64,
) -> QueryBuilder<Postgres> {
    let first_ids: Vec<TaskId> = blocks.iter().map(|block| block * IDS_IN_A_BLOCK).collect();
    let mut query = QueryBuilder::new(select);
    query.push("WHERE id = ANY(ARRAY(SELECT id FROM unnest(").push_bind(first_ids);
    query.push(") WITH ORDINALITY AS blocks(first_id, place), LATERAL (SELECT id FROM (SELECT * FROM tasks");
    query.push(" WHERE id >= first_id AND id < first_id + ").push_bind(IDS_IN_A_BLOCK).push(") AS tasks ");
    push_conditions(&mut query, filter, before, None);
    query
        .push(" ORDER BY id DESC LIMIT ")
        .push_bind(limit)
        .push(") AS found ORDER BY place, id DESC LIMIT ")
        .push_bind(limit)
        .push(")) ORDER BY id DESC");
    query
}

/// Walks an index until the page is full. Each state has its own walk, since only one value gives the order by id.
fn along_indexes(select: &'static str, filter: &TaskFilter, before: TaskId, limit: i64) -> QueryBuilder<Postgres> {
    let of_state = |state: &State| TaskFilter { states: vec![*state], ..filter.clone() };
    let walks: Vec<TaskFilter> = match filter.states[..] {
        [] => vec![filter.clone()],
        _ => filter.states.iter().unique().map(of_state).collect(),
    };
    let mut query = QueryBuilder::new(select);
    query.push("WHERE id = ANY(ARRAY(SELECT id FROM (");
    for (index, walk) in walks.iter().enumerate() {
        let guide = Key::guide_for(walk);
        query.push(if index == 0 { "" } else { " UNION ALL " }).push("(SELECT id FROM tasks ");
        push_conditions(&mut query, walk, before, guide);
        query.push(" ORDER BY ");
        if let Some(guide) = guide {
            query.push(guide.sql()).push(" DESC, ");
        }
        query.push("id DESC LIMIT ").push_bind(limit).push(")");
    }
    query.push(") AS found ORDER BY id DESC LIMIT ").push_bind(limit).push(")) ORDER BY id DESC");
    query
}
