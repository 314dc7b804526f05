//! The storage of tablebases, in memory and in files. States are only keys here, so this code is
//! compiled once for all games. `docs/table-format.md` specifies the file.
//!
//! `entry` defines what is stored for a state. In memory, `index` numbers the keys,
//! `values` holds the entries, and `marks` tracks a traversal. A file consists of a `header` and
//! compressed `block`s, in checksummed `frame`s; `writer` and `reader` write and read it.

mod block;
mod entry;
mod frame;
mod header;
mod index;
mod marks;
mod reader;
mod values;
mod writer;

pub(crate) use crate::game::{KeyList, StateKey};
pub(crate) use crate::store::KeySet;
pub use entry::ValueKind;
pub(crate) use entry::counted_moves;
pub(crate) use entry::{Entry, TimedValue};
pub use header::Header;
pub(crate) use header::PartLabel;
pub(crate) use index::{Index, KeyCursor, MISSING, RankSet, is_worth_a_bitmap};
pub(crate) use marks::{Marks, Visit};
pub(crate) use reader::TableFile;
pub(crate) use values::Entries;
pub(crate) use values::{Cell, PaletteCache, Values};
pub(crate) use writer::{EncodedPart, save_for_library, write_table};
