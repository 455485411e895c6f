//! Brings all ranks together before the command starts. The links to rank 0 then stay open.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};
use std::thread;
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use super::link::{Kind, Link};
use super::peers;
use crate::pipes::becomes_ready;
use crate::{environment, hosts};

const BUSYBOX: &str = "/berth/bin/busybox";
const QUIET_WAIT: Duration = Duration::from_secs(60);
/// A refusal does not count, since it only shows that rank 0 is still in its `setup`.
const UNREACHABLE_LIMIT: Duration = Duration::from_secs(300);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// Only rank 0 has a fixed port, so that several ranks can share a node's network.
pub fn listen() -> io::Result<TcpListener> {
    if !environment::has_peers() {
        return TcpListener::bind((Ipv4Addr::LOCALHOST, 0));
    }
    let port = if environment::rank() == 0 { leaders_port() } else { 0 };
    TcpListener::bind((Ipv6Addr::UNSPECIFIED, port)).or_else(|_| TcpListener::bind((Ipv4Addr::UNSPECIFIED, port)))
}

fn leaders_port() -> u16 {
    environment::number("BERTH_LAUNCH_PORT").unwrap_or_default()
}

/// The address by which the other end reaches this pod, with the listener's port.
fn own_address(link: &Link, listener: &TcpListener) -> io::Result<SocketAddr> {
    Ok(SocketAddr::new(link.stream.local_addr()?.ip().to_canonical(), listener.local_addr()?.port()))
}

/// For rank 0. Returns the links to the others, in the order of their ranks.
pub fn await_others(listener: &TcpListener, key: &[u8]) -> io::Result<Vec<Link>> {
    let others = 1..environment::replicas();
    let mut joined: BTreeMap<u32, (String, Link)> = BTreeMap::new();
    let mut has_said_so = false;
    while let Some(missing) = others.clone().find(|rank| !joined.contains_key(rank)) {
        if !has_said_so && !becomes_ready(listener, PollFlags::IN, QUIET_WAIT) {
            println!("[berth: rank 0 waits for rank {missing} to finish its setup and call]");
            has_said_so = true;
        }
        let Ok(link) = Link::accept(listener.accept()?.0, key) else { continue };
        let Ok(greeting) = link.expect(Kind::Join) else { continue };
        let (rank, address) = greeting.split_once(' ').unwrap_or_default();
        if let Some(rank) = rank.parse().ok().filter(|rank| others.contains(rank)) {
            joined.insert(rank, (address.to_owned(), link));
        }
    }
    let own = joined.values().next().map_or_else(|| listener.local_addr(), |(_, link)| own_address(link, listener))?;
    let (addresses, links): (Vec<String>, Vec<Link>) = joined.into_values().unzip();
    let addresses = format!("{own}\n{}", addresses.join("\n"));
    peers::publish(&addresses)?;
    // A rank that has gone meanwhile is noticed when the command ends, if the task is not stopped before.
    links.iter().for_each(|link| drop(link.send(Kind::Addresses, addresses.as_bytes())));
    links.iter().for_each(|link| drop(link.expect(Kind::Done)));
    Ok(links)
}

/// For any other rank.
pub fn join_leader(listener: &TcpListener, key: &[u8]) -> io::Result<Link> {
    let name = hosts::with_domain(&hosts::name(0));
    let mut last_sign_of_life = Instant::now();
    let mut pause = FIRST_PAUSE;
    loop {
        let error = match try_to_join(&name, listener, key) {
            Ok(link) => return Ok(link),
            Err(error) => error,
        };
        if error.kind() == ErrorKind::ConnectionRefused {
            last_sign_of_life = Instant::now();
        } else if last_sign_of_life.elapsed() > UNREACHABLE_LIMIT {
            let port = leaders_port();
            let fix = "an admin should check the namespace's network policies";
            return Err(io::Error::other(format!("cannot reach rank 0 at {name}:{port} ({error}); {fix}")));
        }
        thread::sleep(pause);
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

fn try_to_join(name: &str, listener: &TcpListener, key: &[u8]) -> io::Result<Link> {
    // Looked up each time, since the name may still lead to the pod of an earlier run.
    let host = hosts::look_up(BUSYBOX, name).ok_or_else(|| io::Error::other("the name does not resolve"))?;
    let link = Link::connect(SocketAddr::new(host, leaders_port()), key)?;
    link.send(Kind::Join, format!("{} {}", environment::rank(), own_address(&link, listener)?).as_bytes())?;
    peers::publish(&link.expect(Kind::Addresses)?)?;
    link.send(Kind::Done, &[])?;
    Ok(link)
}
