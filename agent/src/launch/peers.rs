//! Where each rank listens. `launch` leaves this in files, for the tools that its commands call.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::net::SocketAddr;

use super::link::Link;
use crate::environment::KEY_FILE;
use crate::hosts;

const ADDRESS_FILE: &str = "/berth/bin/addresses";

pub struct Peers {
    key: Vec<u8>,
    /// By rank.
    addresses: Vec<SocketAddr>,
}

/// `addresses` has a line for each rank.
pub fn publish(addresses: &str) -> io::Result<()> {
    fs::write(ADDRESS_FILE, addresses)?;
    let mut names = String::new();
    for (rank, address) in (0..).zip(parse(addresses)).filter(|(_, address)| !address.ip().is_loopback()) {
        names += &format!("{} {} {}\n", address.ip(), hosts::short_name(rank), hosts::name(rank));
    }
    // Only root may. For any other user, the cluster's DNS serves.
    let _ = OpenOptions::new().append(true).open("/etc/hosts").and_then(|mut file| file.write_all(names.as_bytes()));
    Ok(())
}

fn parse(addresses: &str) -> impl Iterator<Item = SocketAddr> {
    addresses.lines().map_while(|line| line.parse().ok())
}

impl Peers {
    pub fn read() -> io::Result<Self> {
        let unready = |_| io::Error::other("it works only in a task with `launch: leader`, once all ranks are there");
        let addresses = parse(&fs::read_to_string(ADDRESS_FILE).map_err(unready)?).collect();
        Ok(Self { key: fs::read(KEY_FILE)?, addresses })
    }

    pub fn connect(&self, rank: u32) -> io::Result<Link> {
        let address =
            self.addresses.get(rank as usize).ok_or_else(|| io::Error::other(format!("there is no rank {rank}")))?;
        Link::connect(*address, &self.key)
            .map_err(|error| io::Error::other(format!("cannot reach rank {rank}: {error}")))
    }

    /// For a host that is given as an IP address.
    pub fn rank_at(&self, host: &str) -> Option<u32> {
        (0..).zip(&self.addresses).find(|(_, address)| host.parse() == Ok(address.ip())).map(|(rank, _)| rank)
    }
}
