//! What a program such as `solve` needs to run any plugin: the one place where states and moves lose
//! their types.
//!
//! This module serves `gamesearch-cli`, which pins this crate's exact version. It is not part of
//! the compatibility promise.

mod analysis;
mod best_line;
mod claims;
mod compare;
mod cross_check;
mod excerpt;
mod finished;
mod form;
pub(super) mod handle;
mod judge;
mod move_names;
mod panics;
mod position;
mod private_parts;
mod problem;
mod proofs;
mod saved_table;
mod solving;
mod table_in_use;
mod table_making;
mod typed;

pub use super::cluster::Link;
pub use super::picture::{Ground, Look, Scene, Shape};
pub use super::request::{Detail, Request, TablePart, Tables};
pub use super::roster::{Mode, SolverInfo};
pub use crate::input::decode::{decode, looks_binary};
pub use crate::input::error::case_name;
pub use crate::input::record::Remarks;
pub use crate::solver::analysis::{Figures, NodeClass, PuzzleFigures};
pub use crate::store::table::{Header, ValueKind};
pub use crate::work::{Durability, RulesId, behind_links, is_stream, write_atomically};
pub use analysis::{Analysed, Drawing, View};
pub use best_line::{Step, best_line, best_move};
pub use claims::CaseClaim;
pub use compare::{Comparison, LetterCase};
pub use cross_check::{Agreement, Disagreement, Expected, Variant, cross_check};
pub use excerpt::Excerpt;
pub use finished::FinishedCases;
pub(crate) use form::Form;
pub use judge::{Judgement, judge, judge_one, read_claim};
pub(crate) use move_names::find_move;
pub use panics::catch_panic;
pub use position::{Claimed, Position, RatedMoves, Solution, Standing};
pub use private_parts::{
    after_reading, among_rivals, cause, excerpt, has_room, last_in_process, peak_memory,
    shows_a_fault, stop_of, title,
};
pub use problem::{ErasedProblem, InputCase};
pub use proofs::{Proof, prove};
pub use saved_table::{SavedTable, Tally, Verified};
pub use table_in_use::{Fit, TableInUse};
pub use table_making::{NewPart, build_table, write_parts};
pub(crate) use typed::TypedPosition;
