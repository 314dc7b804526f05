//! Tables of values by state, in memory and in files. States are only keys here, so all of this is
//! compiled once. `docs/table-format.md` specifies the file.

mod block;
mod entry;
mod frame;
mod header;
mod index;
mod key_set;
mod marks;
mod reader;
mod values;
mod writer;

pub(crate) use crate::game::{KeyList, StateKey};
pub use entry::ValueKind;
pub(crate) use entry::counted_moves;
pub(crate) use entry::{Entry, TimedValue};
pub use header::Header;
pub(crate) use header::PartLabel;
pub(crate) use index::{Index, KeyCursor, MISSING, RankSet, is_worth_a_bitmap};
pub(crate) use key_set::KeySet;
pub(crate) use marks::{Marks, Visit};
pub(crate) use reader::TableFile;
pub(crate) use values::Entries;
pub(crate) use values::{Cell, PaletteCache, Values};
pub(crate) use writer::{EncodedPart, save_for_library, write_table};
