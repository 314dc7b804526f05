//! Tablebases: the value of every state reachable from some starts, solved once and stored.
//!
//! A [`Spec`] names the rules and the values that are wanted, and builds or opens a [`Table`].
//! States need a rank or a [packing](crate::Packing). They are merged by `canonical`, and no other
//! hook is used, since the others hold only on the way to a goal or a win.
//!
//! ```
//! # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
//! # use {game::*, gamesearch::Limits};
//! # impl gamesearch::Ranked for Pile {
//! #     fn rank_count(_: &()) -> u64 { 100 }
//! #     fn rank(&self, _: &()) -> u64 { self.0 as u64 }
//! #     fn unrank(_: &(), rank: u64) -> Self { Pile(rank as _) }
//! # }
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("pile.table");
//! use gamesearch::table::{Spec, Value};
//! use gamesearch::Fate;
//!
//! let (spec, limits) = (Spec::outcomes(&()).ranked(), Limits::new());
//! let table = spec.build(&[Pile(99)], &limits).into_outcome()?;
//! table.save(&path, "take one to three", &limits).into_outcome()?;
//!
//! let table = spec.open(&path, "take one to three")?;
//! assert_eq!(table.value(&Pile(9))?, Some(Value::Fate(Fate::Win(5))));
//! assert_eq!(table.best_move(&Pile(9))?, Some(1));
//! table.verify(&[Pile(99)], &limits).into_outcome()?;
//! # Ok::<(), gamesearch::Stop>(())
//! ```

// `api` is the public interface, and `stored` does its work.
// `tabulation` presents a game as keys and values. `reach`
// enumerates the states, and `walker` visits them in parallel. `build` picks a solver: `backward`
// (retrograde analysis), `sweeps` (value iteration) or `post_order` (acyclic games). `closed_set`
// and `strategy` build proofs for puzzles and games, and `checker` verifies tablebases and proofs.
// `source` finds entries, `lookup` turns them into answers, `probe` serves a search with them, and
// `format/` stores them.
mod api;
mod backward;
mod build;
pub(crate) mod checker;
pub(crate) mod closed_set;
pub(crate) mod format;
pub(crate) mod lookup;
mod post_order;
mod probe;
mod reach;
pub(crate) mod source;
pub(crate) mod stored;
pub(crate) mod strategy;
mod sweeps;
mod tabulation;
mod walker;

pub use crate::value::Value;
pub use api::{Spec, Table};
pub(crate) use build::{Built, build, build_within};
pub(crate) use probe::Tablebase;
pub(crate) use source::EntrySource;
pub(crate) use tabulation::{Tabulation, hold_to_sample, lacks_bytes, resample};
pub(crate) use tabulation::{other_rules, other_version, outdated};
