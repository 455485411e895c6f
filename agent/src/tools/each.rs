//! `berth-each [--ranks LIST] -- COMMAND`.

use std::collections::BTreeSet;
use std::io;

use berth_slurm::host_list;

use super::remote::{self, Manner, Remote, Sink};
use crate::environment;
use crate::launch::order::Order;

const USAGE: &str = "write berth-each [--ranks 0,2-3] -- COMMAND [ARG…]";

/// Returns the highest exit code.
pub fn main(arguments: &[String]) -> io::Result<i32> {
    let (list, rest) = match arguments {
        [flag, list, rest @ ..] if flag == "--ranks" => (Some(list.as_str()), rest),
        [flag, rest @ ..] if flag.starts_with("--ranks=") => (flag.strip_prefix("--ranks="), rest),
        _ => (None, arguments),
    };
    let words = rest.strip_prefix(&["--".to_owned()]).unwrap_or(rest);
    if words.first().is_none_or(|program| program.starts_with('-')) {
        return Err(io::Error::other(USAGE));
    }
    let ranks: BTreeSet<u32> = match list {
        Some(list) => {
            let numbers = host_list::expand(&format!("[{list}]")).map_err(|_| io::Error::other(USAGE))?;
            numbers
                .iter()
                .map(|number| number.parse().map_err(|_| io::Error::other(USAGE)))
                .collect::<io::Result<_>>()?
        }
        None => (0..environment::replicas()).collect(),
    };
    let order = Order {
        folder: std::env::current_dir()?.into(),
        variables: remote::changed_variables(),
        words: words.iter().map(Into::into).collect(),
    };
    let whole_lines = (ranks.len() > 1).then(String::new);
    let on_rank = |rank: &u32| Remote {
        rank: *rank,
        order: order.clone(),
        output: Sink::new(io::stdout(), whole_lines.clone()),
        errors: Sink::new(io::stderr(), whole_lines.clone()),
    };
    let codes = remote::run_all(ranks.iter().map(on_rank).collect(), &Manner::default())?;
    for (rank, code) in ranks.iter().zip(&codes).filter(|(_, code)| **code != 0) {
        eprintln!("berth-each: rank {rank} exited with code {code}");
    }
    Ok(codes.into_iter().max().unwrap_or(0))
}
