//! The values of options, in Slurm's units.

use crate::Refusal;

/// Far above any real request, and low enough that products of two stay in range.
const MOST: u32 = 1_000_000;

/// From 1.
pub fn count(text: &str) -> Result<u32, Refusal> {
    let number = text.parse().ok().filter(|number| (1..=MOST).contains(number));
    number.ok_or_else(|| format!("`{text}` is not a whole number from 1 to {MOST}"))
}

/// The least and the most of `2` or `2-4`.
pub fn node_range(text: &str) -> Result<(u32, u32), Refusal> {
    let (least, most) = text.split_once('-').unwrap_or((text, text));
    let range = (count(least)?, count(most)?);
    if range.0 <= range.1 { Ok(range) } else { Err(format!("`{text}` runs backwards")) }
}

/// Rounded up to whole minutes. None is no limit.
pub fn time_limit_seconds(text: &str) -> Result<Option<u32>, Refusal> {
    if ["unlimited", "infinite", "-1"].contains(&text.to_lowercase().as_str()) {
        return Ok(None);
    }
    let seconds = seconds(text).and_then(|seconds| u32::try_from(seconds.next_multiple_of(60)).ok());
    let refusal = || format!("`{text}` is not a time; write minutes, HOURS:MINUTES:SECONDS or DAYS-HOURS");
    seconds.map(|seconds| (seconds > 0).then_some(seconds)).ok_or_else(refusal)
}

pub fn seconds(text: &str) -> Option<u64> {
    let number = |part: &str| part.parse::<u32>().ok().map(u64::from);
    let (days, clock) = text.split_once('-').map_or((None, text), |(days, clock)| (Some(days), clock));
    let clock = if days.is_some() && clock.is_empty() { "0" } else { clock };
    let parts: Vec<u64> = clock.split(':').map(number).collect::<Option<_>>()?;
    let [hours, minutes, seconds] = match (days, &parts[..]) {
        (_, &[hours, minutes, seconds]) => [hours, minutes, seconds],
        (Some(_), &[hours, minutes]) => [hours, minutes, 0],
        (Some(_), &[hours]) => [hours, 0, 0],
        (None, &[minutes, seconds]) => [0, minutes, seconds],
        (None, &[minutes]) => [0, minutes, 0],
        _ => return None,
    };
    Some(((days.map_or(Some(0), number)? * 24 + hours) * 60 + minutes) * 60 + seconds)
}

/// A bare number is megabytes, and each unit is 1,024 of the one before.
pub fn megabytes(text: &str) -> Result<u32, Refusal> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let kilobytes_each: Option<u64> = match text[digits.len()..].to_uppercase().as_str() {
        "K" | "KB" | "KIB" => Some(1),
        "" | "M" | "MB" | "MIB" => Some(1 << 10),
        "G" | "GB" | "GIB" => Some(1 << 20),
        "T" | "TB" | "TIB" => Some(1 << 30),
        _ => None,
    };
    let kilobytes = digits.parse::<u32>().ok().zip(kilobytes_each).map(|(number, each)| u64::from(number) * each);
    let megabytes = kilobytes.and_then(|kilobytes| u32::try_from(kilobytes.div_ceil(1024)).ok());
    megabytes.ok_or_else(|| format!("`{text}` is not a size; write a whole number of megabytes, or one such as 16G"))
}

/// The type and the count of `2`, `a100:2` or `a100`.
pub fn gpus(text: &str) -> Result<(Option<&str>, u32), Refusal> {
    let is_number = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (kind, number) = match text.rsplit_once(':') {
        Some((kind, number)) => (Some(kind), number),
        None if is_number(text) => (None, text),
        None => (Some(text), "1"),
    };
    if text.contains([',', '$']) {
        return Err(format!("`{text}` is not one kind of GPU; write a count, or TYPE:COUNT"));
    }
    Ok((kind.filter(|kind| !kind.is_empty()), if number == "0" { 0 } else { count(number)? }))
}

/// What follows `gpu` in one entry of `--gres`. None for any other resource.
pub fn gpus_in_gres(entry: &str) -> Option<&str> {
    let entry = entry.strip_prefix("gres/").or(entry.strip_prefix("gres:")).unwrap_or(entry);
    match entry.strip_prefix("gpu")? {
        "" => Some("1"),
        rest => rest.strip_prefix([':', '=']),
    }
}
