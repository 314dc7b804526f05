//! The frames that a table's file is made of: a length, a checksum, and postcard's bytes of a value.

use crate::{Reason, Stop};
use serde::{Deserialize, Serialize};

/// The length and the checksum.
pub(super) const HEAD: usize = 8;

/// The error for a file that cannot be read as a tablebase.
pub(super) fn damaged(what: &str) -> Stop {
    Stop::explained(Reason::Table, format!("it is damaged: {what}"))
}

pub(super) fn unreadable(error: &std::io::Error) -> Stop {
    Stop::explained(Reason::Table, error.to_string())
}

pub(super) fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::new()).expect("numbers, strings and lists have bytes")
}

pub(super) fn from_bytes<'b, T: Deserialize<'b>>(bytes: &'b [u8], what: &str) -> Result<T, Stop> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(damaged(&format!("{what} is malformed"))),
    }
}

/// The length and the checksum of a payload in several pieces, unless it is too long for a frame.
pub(super) fn head(payload: &[&[u8]]) -> Option<[u8; HEAD]> {
    let len = u32::try_from(payload.iter().map(|piece| piece.len()).sum::<usize>()).ok()?;
    let mut checksum = crc32fast::Hasher::new();
    payload.iter().for_each(|piece| checksum.update(piece));
    Some((u64::from(len) | u64::from(checksum.finalize()) << 32).to_le_bytes())
}

pub(super) fn seal(value: &impl Serialize) -> Result<Vec<u8>, Reason> {
    let payload = to_bytes(value);
    Ok([&head(&[&payload]).ok_or(Reason::Memory)?[..], &payload].concat())
}

/// The length of the frame that begins with `head`.
pub(super) fn len_of(head: &[u8]) -> Option<u64> {
    Some(HEAD as u64 + u64::from(u32::from_le_bytes(*head.first_chunk()?)))
}

/// The value in a whole `frame`, which messages call `what`.
pub(super) fn open<'b, T: Deserialize<'b>>(frame: &'b [u8], what: &str) -> Result<T, Stop> {
    let is_intact = len_of(frame) == Some(frame.len() as u64)
        && frame[4..HEAD] == crc32fast::hash(&frame[HEAD..]).to_le_bytes();
    if !is_intact {
        return Err(damaged(&format!("{what} fails its checksum")));
    }
    from_bytes(&frame[HEAD..], what)
}
