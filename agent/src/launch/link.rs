//! A connection between two agents of one attempt. Each proves to the other that it has the key.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use hmac::{Hmac, Mac};
use sha2::Sha256;
use socket2::{SockRef, TcpKeepalive};

const GREETING_LIMIT: Duration = Duration::from_secs(10);
/// Linux gives up a link after nine probes without an answer.
const PROBE_PAUSE: Duration = Duration::from_secs(30);
/// Above Linux's limit on a command's words and variables.
const LARGEST_MESSAGE: usize = 4 << 20;

#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Kind {
    /// To rank 0: a rank, and the address at which it listens.
    Join,
    /// From rank 0: each rank's address, on a line of its own.
    Addresses,
    /// The answer to `Addresses`, `Input` and `Requeue`.
    Done,
    /// From rank 0: send the signal of `--signal`.
    Warn,
    /// From rank 0: stop all commands.
    Stop,
    /// To rank 0.
    Requeue,
    /// An [`Order`](super::order::Order). All below are about its command.
    Start,
    /// Empty at the end.
    Input,
    Signal,
    Output,
    Errors,
    Exit,
}

const KINDS: [Kind; 12] = {
    use Kind::*;
    [Join, Addresses, Done, Warn, Stop, Requeue, Start, Input, Signal, Output, Errors, Exit]
};

/// One thread may receive while any number send.
pub struct Link {
    pub stream: TcpStream,
    sending: Mutex<()>,
}

pub fn random_bytes() -> io::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    std::fs::File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(bytes)
}

impl Link {
    pub fn connect(address: SocketAddr, key: &[u8]) -> io::Result<Self> {
        Self::greet(TcpStream::connect_timeout(&address, GREETING_LIMIT)?, key, b"caller", b"listener")
    }

    pub fn accept(stream: TcpStream, key: &[u8]) -> io::Result<Self> {
        Self::greet(stream, key, b"listener", b"caller")
    }

    /// A proof names its side, so that it cannot be sent back as the other's.
    fn greet(mut stream: TcpStream, key: &[u8], own_side: &[u8], other_side: &[u8]) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        SockRef::from(&stream)
            .set_tcp_keepalive(&TcpKeepalive::new().with_time(PROBE_PAUSE).with_interval(PROBE_PAUSE))?;
        stream.set_read_timeout(Some(GREETING_LIMIT))?;
        let mut exchange = |ours: &[u8]| {
            let mut theirs = [0; 32];
            stream.write_all(ours)?;
            stream.read_exact(&mut theirs).map(|()| theirs)
        };
        let proof = |side: &[u8], challenges: [[u8; 32]; 2]| {
            let signer = Hmac::<Sha256>::new_from_slice(key).map_err(|_| io::Error::other("the key is unusable"))?;
            io::Result::Ok(signer.chain_update(side).chain_update(challenges.as_flattened()))
        };
        let own_challenge = random_bytes()?;
        let other_challenge = exchange(&own_challenge)?;
        let other_proof = exchange(&proof(own_side, [other_challenge, own_challenge])?.finalize().into_bytes())?;
        if proof(other_side, [own_challenge, other_challenge])?.verify_slice(&other_proof).is_err() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is not of this attempt"));
        }
        stream.set_read_timeout(None)?;
        Ok(Self { stream, sending: Mutex::new(()) })
    }

    pub fn send(&self, kind: Kind, content: &[u8]) -> io::Result<()> {
        let length = u32::try_from(content.len()).map_err(io::Error::other)?;
        let message = [&[kind as u8], &length.to_be_bytes()[..], content].concat();
        let _turn = self.sending.lock().unwrap_or_else(PoisonError::into_inner);
        (&self.stream).write_all(&message)
    }

    pub fn receive(&self) -> io::Result<(Kind, Vec<u8>)> {
        let mut head = [0; 5];
        (&self.stream).read_exact(&mut head)?;
        let [kind, length @ ..] = head;
        let length = u32::from_be_bytes(length) as usize;
        let kind = KINDS.into_iter().find(|known| *known as u8 == kind).filter(|_| length <= LARGEST_MESSAGE);
        let kind = kind.ok_or_else(|| io::Error::other("it sent what this agent cannot read"))?;
        let mut content = vec![0; length];
        (&self.stream).read_exact(&mut content)?;
        Ok((kind, content))
    }

    /// The next message's text, if it is of this kind.
    pub fn expect(&self, wanted: Kind) -> io::Result<String> {
        match self.receive()? {
            (kind, content) if kind == wanted => Ok(String::from_utf8_lossy(&content).into_owned()),
            (kind, _) => Err(io::Error::other(format!("it sent {kind:?} in place of {wanted:?}"))),
        }
    }

    pub fn finish_sending(&self) {
        let _ = self.stream.shutdown(Shutdown::Write);
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    fn meet(listeners_key: &'static [u8], callers_key: &[u8]) -> [io::Result<Link>; 2] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let accepting = std::thread::spawn(move || Link::accept(listener.accept().unwrap().0, listeners_key));
        let caller = Link::connect(address, callers_key);
        [accepting.join().unwrap(), caller]
    }

    #[test]
    fn only_those_with_one_key_can_talk() {
        let [listener, caller] = meet(b"one", b"one").map(Result::unwrap);
        for kind in KINDS {
            caller.send(kind, b"text").unwrap();
            assert_eq!(listener.expect(kind).unwrap(), "text");
        }
        (&caller.stream).write_all(&[0, 255, 255, 255, 255]).unwrap();
        assert!(listener.receive().is_err());

        let refusals = meet(b"one", b"other").map(|outcome| outcome.err().map(|error| error.kind()));
        assert_eq!(refusals, [Some(io::ErrorKind::PermissionDenied); 2]);
    }
}
