use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use berth_master::UsageQuery;
use berth_model::api::{Page, Usage, usage_table, usage_table_with_use};
use berth_model::{Invalid, to_csv};
use jiff::Timestamp;
use jiff::civil::Date;
use utoipa_axum::routes;

use crate::extract::{Auth, Params, accepts};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(read_usage))
}

/// A time with its offset, or a day's start in UTC.
struct Moment(Timestamp);

impl std::str::FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let day = || Some(Date::strptime("%Y-%m-%d", text).ok()?.to_zoned(jiff::tz::TimeZone::UTC).ok()?.timestamp());
        text.parse()
            .ok()
            .or_else(day)
            .map(Self)
            .ok_or("write a day, as in 2026-03-01, or a time, as in 2026-03-01T09:00:00Z")
    }
}

/// Sum the GPU-hours and CPU-hours that pods have held
///
/// Any user may read usage. To group by a label, you must filter by a team of yours or by your own user, unless you are
/// an admin.
///
/// An hour after a pod ends, Berth adds it to the sums for its days, and most reports read those sums. A report by
/// label still reads every pod in its period. So does one whose period does not begin at midnight UTC, or ends at a
/// past time other than midnight.
///
/// A report may have 100,000 rows and take 10 s. Each replica works on two reports at a time, and answers 429 to one
/// that has waited 10 s for its turn.
#[utoipa::path(
    get, path = "/usage", tag = "usage",
    params(
        ("group_by" = Option<String>, Query, description = "Any of `user`, `team`, `pool`, `cluster`, `day` and one `label:KEY`, with commas between."),
        ("from" = Option<String>, Query, description = "A day in UTC, or a time. Default: the start of this month."),
        ("to" = Option<String>, Query, description = "Not itself included. Default: now."),
        ("user" = Option<String>, Query, description = "Only this user's tasks."),
        ("team" = Option<String>, Query, description = "Only this team's tasks."),
        ("pool" = Option<String>, Query, description = "Only what was held in this pool."),
        ("cluster" = Option<String>, Query, description = "Only what was held in this cluster."),
        ("format" = Option<String>, Query, description = "`json`, the default, or `csv`."),
        ("used" = Option<bool>, Query, description = "Give CSV the columns `gpu_hours_measured` and `gpu_hours_used` too."),
    ),
    responses((status = 200, description = "Every row, on one page.", content((Page<Usage> = "application/json"), (String = "text/csv")))),
)]
async fn read_usage(
    State(master): State<Shared>,
    Auth(actor): Auth,
    headers: HeaderMap,
    mut params: Params,
) -> ApiResult<Response> {
    let month = UsageQuery::this_month(params.list("group_by")?);
    let query = UsageQuery {
        from: params.get("from")?.map_or(month.from, |Moment(time)| time),
        to: params.get("to")?.map_or(month.to, |Moment(time)| time),
        cluster: params.get("cluster")?,
        pool: params.get("pool")?,
        team: params.get("team")?,
        user: params.get("user")?,
        ..month
    };
    let format = params.get("format")?.unwrap_or(if accepts(&headers, "text/csv") { "csv" } else { "json" }.to_owned());
    Invalid::unless(format == "json" || format == "csv", "format", || "use `json` or `csv`".into())?;
    let table = if params.flag("used")? { usage_table_with_use } else { usage_table };
    params.finish()?;
    let items = master.usage.usage(&actor, &query).await?;
    if format == "json" {
        return Ok(Json(Page { items, next_cursor: None }).into_response());
    }
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=usage.csv"),
    ];
    Ok((headers, to_csv(table(&query.groups, &items, 6))).into_response())
}
