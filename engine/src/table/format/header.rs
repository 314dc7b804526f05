//! The metadata of a tablebase file, and of each of its parts.

use super::ValueKind;
use super::frame::{self, damaged, unreadable};
use crate::persist::RulesId;
use crate::{Reason, Stop};
use postcard::take_from_bytes;
use std::io::{self, BufRead, BufReader, Read, Write};

pub(super) const MAGIC: &[u8; 16] = b"gamesearch table";
/// The latest version. Only an endgame table needs it. In version 1, the input is read as release 0.2
/// read it.
pub(super) const FORMAT_VERSION: u32 = 3;

/// The kinds of values, in the order of their numbers in a file. Endgames have the next number.
const KINDS: [ValueKind; 5] =
    [ValueKind::Cost, ValueKind::Outcome, ValueKind::Score, ValueKind::Grundy, ValueKind::Estimate];

/// The fields before the input take no more bytes than this.
const MOST_FIELD_BYTES: u64 = 1 << 20;

/// What a table is about. In the file, the text of its input follows these fields.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// The version of the file's format.
    pub version: u32,
    /// The problem's name. It is empty if a program made the table through the library.
    pub problem: String,
    /// The [identity](RulesId) of the rules that made the table, or that last checked it.
    pub rules: String,
    /// The name and value of each of the problem's options.
    pub options: Vec<(String, String)>,
    /// Whether the game is played so that whoever cannot move wins.
    pub is_misere: bool,
    /// Whether the file is a proof, with only the entries that some answers depend on.
    pub is_proof: bool,
    /// What its values are.
    pub kind: ValueKind,
}

/// After these come the size of an endgame table, and the length of the input.
type HeaderFields = (String, String, Vec<(String, String)>, bool, bool, u32);

impl Header {
    /// The header of a table that a program makes through the library.
    pub(crate) fn of_library(kind: ValueKind, rules: &RulesId) -> Self {
        let (problem, options, rules) = (String::new(), Vec::new(), rules.as_str().to_owned());
        let version = Self::version_for(kind, 1);
        Self { version, problem, rules, options, is_misere: false, is_proof: false, kind }
    }

    /// The oldest version from `least` on that can hold values of this `kind`.
    pub(crate) fn version_for(kind: ValueKind, least: u32) -> u32 {
        kind.endgame_size().map_or(least, |_| 3)
    }

    /// The options, as pairs of a name and a value.
    pub fn settings(&self) -> Vec<(&str, &str)> {
        self.options.iter().map(|(name, value)| (&**name, &**value)).collect()
    }

    /// Writes the header's frame, and returns its length. The `input` may be large, so it is not copied.
    pub(super) fn write(&self, input: &str, out: &mut dyn Write) -> io::Result<u64> {
        let Self { problem, rules, options, is_misere, is_proof, kind, .. } = self;
        let number = KINDS.iter().take_while(|&other| other != kind).count() as u32;
        let mut fields = frame::to_bytes(&(problem, rules, options, is_misere, is_proof, number));
        fields.extend(kind.endgame_size().iter().flat_map(frame::to_bytes));
        fields.extend(frame::to_bytes(&(input.len() as u64)));
        let payload = [&*fields, input.as_bytes()];
        let head = frame::head(&payload).filter(|_| payload[0].len() as u64 <= MOST_FIELD_BYTES);
        out.write_all(
            &head.ok_or_else(|| io::Error::other("the input is too large for a table"))?,
        )?;
        payload.iter().try_for_each(|piece| out.write_all(piece))?;
        Ok((frame::HEAD + payload[0].len() + input.len()) as u64)
    }

    /// Reads the frame that begins with `head` and goes on in `source`. Returns the length of the
    /// input too, which ends the frame and is not kept.
    pub(super) fn read(
        version: u32,
        head: &[u8],
        source: &mut dyn Read,
    ) -> Result<(Self, u64), Stop> {
        let len = frame::len_of(head).unwrap_or(0).saturating_sub(frame::HEAD as u64);
        let (mut payload, mut opening) = (BufReader::new(source.take(len)), Vec::new());
        let mut checksum = crc32fast::Hasher::new();
        while let piece @ [_, ..] = payload.fill_buf().map_err(|error| unreadable(&error))? {
            checksum.update(piece);
            if (opening.len() as u64) < MOST_FIELD_BYTES {
                opening.extend_from_slice(piece);
            }
            let count = piece.len();
            payload.consume(count);
        }
        if head[4..] != checksum.finalize().to_le_bytes() {
            return Err(damaged("the header fails its checksum"));
        }
        let malformed = || damaged("the header is malformed");
        let ((problem, rules, options, is_misere, is_proof, number), rest): (HeaderFields, _) =
            take_from_bytes(&opening).map_err(|_| malformed())?;
        let (kind, rest) = match KINDS.get(number as usize) {
            Some(&kind) => (kind, rest),
            None if number as usize == KINDS.len() && version >= 3 => {
                let (size, rest) = take_from_bytes(rest).map_err(|_| malformed())?;
                (ValueKind::Endgame(size), rest)
            }
            None => return Err(damaged("its values are of no known kind")),
        };
        let (input_len, rest): (u64, _) = take_from_bytes(rest).map_err(|_| malformed())?;
        if input_len != len - (opening.len() - rest.len()) as u64 {
            return Err(malformed());
        }
        Ok((Self { version, problem, rules, options, is_misere, is_proof, kind }, input_len))
    }
}

/// Describes a part of a file. Each part holds the entries of one set of rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PartLabel {
    /// The cases of the input whose starts it was solved from, numbered from 1.
    pub(crate) cases: Vec<u64>,
    /// How states become keys: `rank`, `postcard` or `encode`.
    pub(crate) packing: String,
    /// Whether states are keyed by their canonical forms.
    pub(crate) is_merged: bool,
    /// Whether every state that the starts can reach has an exact entry.
    pub(crate) is_whole: bool,
    /// The bytes of the state from which the rules were sampled.
    pub(crate) anchor: Vec<u8>,
    /// The number of moves in that sample, and its digest.
    pub(crate) fingerprint: (u64, u64),
}

/// A part's line in the directory.
#[derive(Clone, Debug)]
pub(super) struct Listing {
    pub(super) label: PartLabel,
    pub(super) entries: u64,
    /// The bytes of its blocks, and of the index that follows them.
    pub(super) lens: (u64, u64),
}

type ListingFields = (Vec<u64>, String, bool, bool, Vec<u8>, (u64, u64), u64, (u64, u64));

impl PartLabel {
    pub(crate) fn has_ranks(&self) -> bool {
        self.packing == "rank"
    }
}

pub(super) fn seal_directory(listings: Vec<Listing>) -> Result<Vec<u8>, Reason> {
    let fields = |Listing { label, entries, lens }| -> ListingFields {
        let PartLabel { cases, packing, is_merged, is_whole, anchor, fingerprint } = label;
        (cases, packing, is_merged, is_whole, anchor, fingerprint, entries, lens)
    };
    frame::seal(&listings.into_iter().map(fields).collect::<Vec<_>>())
}

pub(super) fn open_directory(frame: &[u8]) -> Result<Vec<Listing>, Stop> {
    let listing = |(cases, packing, is_merged, is_whole, anchor, fingerprint, entries, lens)| {
        let label = PartLabel { cases, packing, is_merged, is_whole, anchor, fingerprint };
        Listing { label, entries, lens }
    };
    Ok(frame::open::<Vec<ListingFields>>(frame, "the directory")?
        .into_iter()
        .map(listing)
        .collect())
}
