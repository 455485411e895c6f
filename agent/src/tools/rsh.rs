//! `berth-rsh HOST COMMAND`, which stands in for `ssh`.

use std::io;
use std::path::Path;

use super::remote::{self, Manner, Remote, Sink};
use crate::hosts;
use crate::launch::order::Order;
use crate::launch::peers::Peers;

/// Of the options of `ssh`, only `-n` means anything here. These have a value to skip.
const OPTIONS_WITH_VALUES: [&str; 6] = ["-o", "-p", "-l", "-i", "-F", "-c"];

pub fn main(arguments: &[String]) -> io::Result<i32> {
    let mut manner = Manner::default();
    let usage = || io::Error::other("write berth-rsh HOST COMMAND");
    let (host, rest) = skip_options(arguments, &mut manner).split_first().ok_or_else(usage)?;
    let script = skip_options(rest, &mut manner).join(" ");
    if script.is_empty() {
        return Err(usage());
    }
    let host = host.rsplit('@').next().unwrap_or_default();
    let rank = hosts::rank_of(host).or(Peers::read()?.rank_at(host));
    let rank = rank.ok_or_else(|| io::Error::other(format!("{host} is not one of this task's hosts")))?;
    let shell = ["/bin/bash", "/bin/sh"].into_iter().find(|shell| Path::new(shell).exists()).unwrap_or("/berth/bin/sh");
    let order = Order { words: [shell, "-c", &script].map(Into::into).to_vec(), ..Order::default() };
    let only = Remote { rank, order, output: Sink::new(io::stdout(), None), errors: Sink::new(io::stderr(), None) };
    Ok(remote::run_all(vec![only], &manner)?.into_iter().max().unwrap_or(0))
}

fn skip_options<'a>(mut words: &'a [String], manner: &mut Manner) -> &'a [String] {
    while let Some(option) = words.first().filter(|word| word.starts_with('-')) {
        manner.has_no_input |= option == "-n";
        let length = if OPTIONS_WITH_VALUES.contains(&option.as_str()) { 2 } else { 1 };
        words = words.get(length..).unwrap_or_default();
    }
    words
}
