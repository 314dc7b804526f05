//! Connects every process to every other, and makes sure that all were given the same saved_search.
//! Timely's own set-up would wait for ever, and compares nothing.

use crate::limits::Meter;
use crate::store::hash_of;
use crate::{Limits, Reason};
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::Duration;

const MAGIC: u64 = u64::from_le_bytes(*b"gamesrch");
const GREETING_TIME: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(20);
const MOST_FACTS: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("there is no process {0}: processes are numbered from 0, one for each host")]
    NoSuchProcess(usize),
    #[error("cannot listen on {0}: {1}")]
    Listen(String, #[source] io::Error),
    #[error("process {0} was given a different {1}")]
    Differs(usize, String),
    #[error("process {0} at {1} never arrived")]
    Absent(usize, String),
    #[error("the wait for the other processes was cancelled")]
    Cancelled,
    #[error("cannot set up the connections: {0}")]
    Network(#[source] io::Error),
}

/// A socket to each other process. This one dials those before it, and answers those after.
pub(super) fn connect(
    hosts: &[String],
    me: usize,
    facts: &[(&str, &str)],
    limits: &Limits,
) -> Result<Vec<Option<TcpStream>>, Refusal> {
    let address = hosts.get(me).ok_or(Refusal::NoSuchProcess(me))?;
    let listener =
        TcpListener::bind(address).map_err(|error| Refusal::Listen(address.clone(), error))?;
    listener.set_nonblocking(true).map_err(Refusal::Network)?;
    // The hash functions must agree too, since they assign states to processes.
    let version = concat!(
        env!("CARGO_PKG_VERSION"),
        cfg!(target_endian = "big"),
        cfg!(target_pointer_width = "64")
    );
    let host_list = hosts.join("\n");
    let facts = [&[("version", version), ("list of hosts", &host_list)], facts].concat();
    let digests: Vec<u64> = facts.iter().map(hash_of).collect();

    let mut sockets: Vec<Option<TcpStream>> = hosts.iter().map(|_| None).collect();
    let missing = |sockets: &[Option<TcpStream>]| {
        (0..hosts.len()).find(|&peer| peer != me && sockets[peer].is_none())
    };
    // A mismatch is reported only after a delay, so that every process learns of it.
    let (mut difference, mut patience) = (None, 100);
    let waited = Meter::run(limits, |meter| {
        while missing(&sockets).is_some() && patience > 0 {
            meter.check()?;
            let dialled =
                (0..me).filter(|&peer| sockets[peer].is_none()).find_map(|peer| dial(&hosts[peer]));
            let Some(socket) = dialled.or_else(|| Some(listener.accept().ok()?.0)) else {
                patience -= usize::from(difference.is_some());
                std::thread::sleep(RETRY);
                continue;
            };
            // Whatever else connects to the port is dropped.
            let Ok((peer, theirs)) = greet(&socket, me, &digests) else { continue };
            if theirs != digests {
                let fact = (0..facts.len()).find(|&fact| theirs.get(fact) != Some(&digests[fact]));
                difference.get_or_insert(Refusal::Differs(
                    peer,
                    fact.map_or("saved_search", |fact| facts[fact].0).to_owned(),
                ));
            }
            if let Some(place) = sockets.get_mut(peer).filter(|_| peer != me) {
                *place = Some(socket);
            }
        }
        Ok(())
    });
    match (difference, missing(&sockets), waited.into_outcome()) {
        (_, _, Err(stop)) if stop.reason() == Reason::Cancelled => Err(Refusal::Cancelled),
        (Some(difference), ..) => Err(difference),
        (_, Some(peer), _) => Err(Refusal::Absent(peer, hosts[peer].clone())),
        _ => Ok(sockets),
    }
}

fn dial(host: &str) -> Option<TcpStream> {
    host.to_socket_addrs()
        .ok()?
        .find_map(|address| TcpStream::connect_timeout(&address, GREETING_TIME).ok())
}

/// Swaps process numbers and the digests of the facts.
fn greet(mut socket: &TcpStream, me: usize, digests: &[u64]) -> io::Result<(usize, Vec<u64>)> {
    socket.set_nonblocking(false)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(GREETING_TIME))?;
    let words = [&[MAGIC, me as u64, digests.len() as u64], digests].concat();
    socket.write_all(&words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<u8>>())?;
    let mut word = || {
        let mut bytes = [0; 8];
        socket.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    };
    let (magic, peer, count) = (word()?, word()?, word()?);
    if magic != MAGIC || count > MOST_FACTS {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let theirs = (0..count).map(|_| word()).collect::<io::Result<_>>()?;
    socket.set_read_timeout(None)?;
    Ok((peer as usize, theirs))
}
