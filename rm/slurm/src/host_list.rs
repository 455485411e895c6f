//! Slurm's short forms for lists: `node[0-3,7]` for hosts, and `4(x2),3` for a number on each host.

use crate::Refusal;

const MOST_HOSTS: usize = 100_000;

pub fn expand(list: &str) -> Result<Vec<String>, Refusal> {
    let mut hosts = Vec::new();
    let mut is_in_brackets = false;
    let ends_a_name = |character: char| {
        is_in_brackets = character == '[' || (is_in_brackets && character != ']');
        !is_in_brackets && (character == ',' || character.is_whitespace())
    };
    for name in list.split(ends_a_name).filter(|name| !name.is_empty()) {
        let expanded = expand_name(name, MOST_HOSTS - hosts.len());
        hosts.extend(expanded.ok_or(format!("`{name}` is not a list of up to {MOST_HOSTS} hosts"))?);
    }
    Ok(hosts)
}

fn expand_name(mut rest: &str, most: usize) -> Option<Vec<String>> {
    let mut names = vec![String::new()];
    while let Some((prefix, after_prefix)) = rest.split_once('[') {
        let (ranges, after_ranges) = after_prefix.split_once(']')?;
        let mut longer = Vec::new();
        for name in &names {
            for range in ranges.split(',') {
                let (first, last) = range.split_once('-').unwrap_or((range, range));
                let width = first.len();
                let numbers = first.parse::<usize>().ok()?..=last.parse().ok()?;
                if width > 20 || numbers.end().checked_sub(*numbers.start())? >= most - longer.len() {
                    return None;
                }
                longer.extend(numbers.map(|number| format!("{name}{prefix}{number:0width$}")));
            }
        }
        names = longer;
        rest = after_ranges;
    }
    (names.len() <= most).then(|| names.into_iter().map(|name| name + rest).collect())
}

/// The list of hosts whose names are `prefix` and one of these rising numbers.
pub fn compress(prefix: &str, numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        single => single.iter().map(u32::to_string).collect(),
    };
    let ranges: Vec<String> = numbers.chunk_by(|one, next| one + 1 == *next).map(range).collect();
    if numbers.len() == 1 { format!("{prefix}{}", ranges.concat()) } else { format!("{prefix}[{}]", ranges.join(",")) }
}

pub fn compress_counts(counts: &[u32]) -> String {
    let part = |run: &[u32]| if run.len() == 1 { run[0].to_string() } else { format!("{}(x{})", run[0], run.len()) };
    counts.chunk_by(|one, next| one == next).map(part).collect::<Vec<_>>().join(",")
}

/// As even as it can be, with what is over on the first hosts.
pub fn spread(total: u32, hosts: u32) -> Vec<u32> {
    (0..hosts).map(|host| total / hosts + u32::from(host < total % hosts)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_expanded_or_refused() {
        for (list, expected) in [
            ("a-[0-2,7],b", Some("a-0 a-1 a-2 a-7 b")),
            ("n[09-10].x\nm", Some("n09.x n10.x m")),
            ("r[1-2]n[1,3]", Some("r1n1 r1n3 r2n1 r2n3")),
            ("", Some("")),
            ("n[2-1]", None),
            ("n[1", None),
            ("n[0-999][0-999]", None),
            ("n[0-18446744073709551615]", None),
        ] {
            assert_eq!(expand(list).ok().map(|hosts| hosts.join(" ")).as_deref(), expected, "{list}");
        }
    }

    #[test]
    fn any_set_of_hosts_comes_back_from_its_short_form() {
        for mask in 1..256 {
            let numbers: Vec<u32> = (0..8).filter(|bit| mask & (1 << bit) != 0).map(|bit| bit + 6).collect();
            let names: Vec<String> = numbers.iter().map(|number| format!("job-{number}")).collect();
            assert_eq!(expand(&compress("job-", &numbers)), Ok(names));
        }
    }
}
