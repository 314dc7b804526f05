//! Problems and positions with their types erased, so that `solve` can run any plugin.
//!
//! - `problem` and `position` are the interface, and `results` has what it returns.
//! - `typed_problem`, `typed_position`, `solving`, `analysis` and `move_names` implement it for one
//!   plugin's types.
//! - `table_making` and `proofs` make tablebases and proofs, and `excerpt` copies their input.
//! - `saved_table` opens and verifies such a file, and `table_in_use` matches it to cases.
//! - `judge` judges outputs, `cross_check` compares solvers, and `best_line` follows best play.
//! - `audit` answers a designer's questions about a level.
//! - `finished_cases` saves a batch's results, and `accessors` exposes crate-private helpers.
//!
//! This module serves `gamesearch-cli`, which pins this crate's exact version. It is not part of
//! the compatibility promise.

mod accessors;
mod analysis;
mod audit;
mod best_line;
mod cross_check;
mod excerpt;
mod finished_cases;
mod judge;
mod move_names;
mod position;
mod problem;
mod proofs;
mod results;
mod saved_table;
mod solving;
mod table_in_use;
mod table_making;
mod typed_position;
mod typed_problem;

pub use crate::graph::analysis::{Figures, NodeClass, PuzzleFigures};
pub use crate::input::decode::{decode, looks_binary};
pub use crate::input::error::case_name;
pub use crate::input::record::Remarks;
pub use crate::persist::{Durability, RulesId, behind_links, is_stream, write_atomically};
pub use crate::plugin::link::Link;
pub use crate::plugin::picture::{Ground, Look, Scene, Shape};
pub use crate::plugin::refusal::catch_refusal;
pub use crate::plugin::request::{Detail, Request, SolverCache, TablePart};
pub use crate::plugin::solver_list::{Mode, SolverInfo};
pub use crate::table::format::{Header, ValueKind};
pub use accessors::catch_panic;
pub use accessors::{
    after_reading, among_rivals, cause, excerpt, has_room, last_in_process, peak_memory,
    shows_a_fault, stop_of, title,
};
pub use audit::{Audit, Par};
pub use best_line::{Step, best_line, best_move};
pub use cross_check::{Agreement, Disagreement, Expected, Variant, cross_check};
pub use excerpt::Excerpt;
pub use finished_cases::FinishedCases;
pub use judge::{Comparison, LetterCase};
pub use judge::{Judgement, judge, judge_one, read_claim};
pub(crate) use move_names::find_move;
pub use position::{InputCase, Position};
pub use problem::{ErasedProblem, Plugin};
pub use proofs::{Proof, prove};
pub use results::{Analysed, Claimed, Counted, Drawing, PlayState, Portrait, RatedMoves, Solution};
pub use saved_table::{SavedTable, Tally, Verified};
pub use table_in_use::{Dumped, Fit, TableInUse};
pub use table_making::CaseClaim;
pub use table_making::{NewPart, build_table, write_parts};
pub(crate) use typed_position::TypedPosition;
pub(crate) use typed_problem::TypedProblem;
