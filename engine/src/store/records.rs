//! Packed states, one after another in a run of bytes.

use crate::game::Packer;
use crate::{GameState, Reason};

/// How records are delimited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    /// All have this many bytes.
    Fixed(usize),
    /// Each comes after its length, in LEB128.
    Prefixed,
}

impl Framing {
    pub(crate) fn of(width: Option<usize>) -> Self {
        width.filter(|&width| width > 0).map_or(Self::Prefixed, Self::Fixed)
    }

    /// Runs a hot loop. The usual widths get copies of it in which they are constants.
    #[inline(always)]
    pub(crate) fn tuned<T>(self, work: impl FnOnce(Self) -> T) -> T {
        match self {
            Self::Fixed(4) => work(Self::Fixed(4)),
            Self::Fixed(8) => work(Self::Fixed(8)),
            other => work(other),
        }
    }

    /// Starts a record of unknown length. Append its bytes, then pass the result to
    /// [`end`](Self::end).
    #[inline]
    pub(crate) fn begin(self, bytes: &mut Vec<u8>) -> usize {
        if self == Self::Prefixed {
            bytes.push(0);
        }
        bytes.len()
    }

    #[inline]
    pub(crate) fn end(self, bytes: &mut Vec<u8>, start: usize) {
        match (self, bytes.len() - start) {
            (Self::Fixed(_), _) => {}
            (_, len @ ..0x80) => bytes[start - 1] = len as u8,
            (_, len) => widen_prefix(bytes, start - 1, len),
        }
    }

    #[inline(always)]
    pub(crate) fn push(self, bytes: &mut Vec<u8>, record: &[u8]) {
        if self == Self::Prefixed {
            bytes.extend(prefix(record.len()));
        }
        bytes.extend_from_slice(record);
    }

    /// The first record, and the bytes after it.
    #[inline(always)]
    pub(crate) fn split_first(self, bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        let Self::Fixed(width) = self else {
            let (prefix, rest) = bytes.split_at(bytes.iter().position(|&byte| byte < 0x80)? + 1);
            let len = prefix.iter().rfold(0, |len, &byte| len << 7 | usize::from(byte & 0x7F));
            return rest.split_at_checked(len);
        };
        bytes.split_at_checked(width)
    }

    #[inline(always)]
    pub(crate) fn records(self, mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (record, rest) = self.split_first(bytes)?;
                bytes = rest;
                Some(record)
            },
        )
    }
}

/// Appends the records of `states`.
#[inline(never)]
pub(crate) fn pack_all<S: GameState>(
    packer: &Packer<'_, S>,
    states: &[S],
    bytes: &mut Vec<u8>,
) -> Result<(), Reason> {
    let framing = Framing::of(packer.width());
    for state in states {
        let start = framing.begin(bytes);
        packer.pack(state, bytes)?;
        framing.end(bytes, start);
    }
    Ok(())
}

/// Appends the states of some records.
#[inline(never)]
pub(crate) fn unpack_all<S: GameState>(
    packer: &Packer<'_, S>,
    mut bytes: &[u8],
    states: &mut Vec<S>,
) -> Result<(), Reason> {
    let framing = Framing::of(packer.width());
    while let Some((record, rest)) = framing.split_first(bytes) {
        states.push(packer.unpack(record)?);
        bytes = rest;
    }
    Ok(())
}

#[cold]
fn widen_prefix(bytes: &mut Vec<u8>, at: usize, len: usize) {
    bytes.splice(at..=at, prefix(len));
}

#[inline(always)]
fn prefix(len: usize) -> impl Iterator<Item = u8> {
    let rests = std::iter::successors(Some(len), |&rest| (rest >= 0x80).then_some(rest >> 7));
    rests.map(|rest| rest as u8 & 0x7F | u8::from(rest >= 0x80) << 7)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_of_any_length_come_back() {
        let records = [0, 1, 127, 128, 300, 16_383, 16_384].map(|len| vec![len as u8; len]);
        let (mut pushed, mut written) = (Vec::new(), Vec::new());
        for record in &records {
            Framing::Prefixed.push(&mut pushed, record);
            let start = Framing::Prefixed.begin(&mut written);
            written.extend_from_slice(record);
            Framing::Prefixed.end(&mut written, start);
        }
        assert_eq!(pushed, written);
        assert!(Framing::Prefixed.records(&pushed).eq(records.iter().map(Vec::as_slice)));
    }
}
