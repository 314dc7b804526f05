//! Reads the inputs of every problem.
//!
//! A problem describes the format of one case, by calls on a [`Reader`]. For solving, the reader
//! forgives the ways in which people save and paste files, skips the titles and comments between
//! cases, and refuses what is ambiguous. For validating, the same calls demand the judge's exact
//! spacing and ranges.
//!
//! A problem whose files have a structure of their own, such as JSON, gets each one whole, as an
//! [`InputFile`].

// A file passes through these in turn. `decode` makes plain text of its bytes, and `split` cuts
// that into cases, each in a `record`. Between cases, `skip` passes the lines that `heading`
// recognises, `resemblance` makes sure that none was a mistyped case, and `titles` names the cases
// after them. A problem reads a case through `reader`, which `words`, `lines` and `grid` serve, or
// a whole file through `file`. `error` and `hints` explain faults, and `options` holds the values
// of `--option`.
pub(crate) mod decode;
pub(crate) mod error;
mod file;
mod grid;
mod heading;
mod hints;
mod lines;
pub(crate) mod options;
mod reader;
pub(crate) mod record;
mod resemblance;
pub(crate) mod skip;
pub(crate) mod split;
pub(crate) mod titles;
mod words;

pub use error::InputError;
pub use file::InputFile;
pub use grid::Grid;
pub use reader::Reader;
pub use split::Cases;
