//! The value of `--begin`.

use berth_slurm::Refusal;
use jiff::civil::{Date, DateTime, Time};
use jiff::{ToSpan, Zoned};

use crate::{Seconds, StartAfter};

const UNITS: [(&str, u32); 5] =
    [("seconds", 1), ("minutes", 60), ("hours", 3600), ("days", 86_400), ("weeks", 604_800)];
const NAMED_HOURS: [(&str, i8); 5] = [("midnight", 0), ("elevenses", 11), ("noon", 12), ("fika", 15), ("teatime", 16)];

pub fn read(text: &str, now: &Zoned) -> Result<StartAfter, Refusal> {
    let lower_case = text.to_lowercase();
    let start = match lower_case.strip_prefix("now") {
        Some("") => Some(StartAfter::Delay(Seconds(0))),
        Some(delay) => delay.strip_prefix('+').and_then(seconds).map(StartAfter::Delay),
        None => local_time(&lower_case, now.datetime())
            .and_then(|time| now.time_zone().to_timestamp(time).ok())
            .map(StartAfter::Time),
    };
    start.ok_or_else(|| format!("`{text}` is not a time; write 16:00, now+2hours or 2027-01-05T22:00"))
}

fn seconds(text: &str) -> Option<Seconds> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let (_, unit) = UNITS.iter().find(|(name, _)| name.starts_with(&text[digits.len()..]))?;
    digits.trim().parse::<u32>().ok()?.checked_mul(*unit).map(Seconds)
}

fn local_time(text: &str, now: DateTime) -> Option<DateTime> {
    if let Some(time) = time_of_day(text) {
        let today = now.date().to_datetime(time);
        return if today > now { Some(today) } else { today.checked_add(1.day()).ok() };
    }
    let date = match text {
        "today" => now.date(),
        "tomorrow" => now.date().tomorrow().ok()?,
        _ if text.contains('/') => Date::strptime("%m/%d/%y", text).ok()?,
        _ => return text.parse().ok(),
    };
    Some(date.to_datetime(Time::midnight()))
}

fn time_of_day(text: &str) -> Option<Time> {
    if let Some((_, hour)) = NAMED_HOURS.iter().find(|(name, _)| *name == text) {
        return Time::new(*hour, 0, 0, 0).ok();
    }
    let unspaced = text.replace(' ', "");
    ["%H:%M", "%H:%M:%S", "%I:%M%p", "%I:%M:%S%p"].iter().find_map(|format| Time::strptime(format, &unspaced).ok())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn each_spelling_gives_its_time_on_the_users_clock() {
        let now = "2027-01-05T13:00:00+01:00[+01:00]".parse().unwrap();
        for (text, expected) in [
            ("now+90", json!(crate::Seconds(90))),
            ("NOW+2hour", json!(crate::Seconds(7200))),
            ("16:00", json!("2027-01-05T15:00:00Z")),
            ("4:00 PM", json!("2027-01-05T15:00:00Z")),
            ("noon", json!("2027-01-06T11:00:00Z")),
            ("tomorrow", json!("2027-01-05T23:00:00Z")),
            ("02/03/27", json!("2027-02-02T23:00:00Z")),
            ("2027-02-03T10:30", json!("2027-02-03T09:30:00Z")),
            ("now+1year", json!(null)),
            ("soon", json!(null)),
        ] {
            assert_eq!(json!(super::read(text, &now).ok()), expected, "{text}");
        }
    }
}
