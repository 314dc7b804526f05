//! Turns a game into a problem that the `solve` command can run.
//!
//! Implement [`Problem`], and hand [`Plugin::new`] of it to `gamesearch_cli::run`.
//!
//! ```
//! # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
//! # use {game::*, gamesearch::Limits};
//! use gamesearch::input::{InputError, Reader};
//! use gamesearch::plugin::{Case, Plugin, Problem, Solvers};
//!
//! impl Problem for Dial {
//!     type State = Dial;
//!     const NAME: &str = "dial";
//!
//!     fn read(input: &mut Reader) -> Result<Case<Dial>, InputError> {
//!         let mark = input.number("the mark", 0..=99)?;
//!         input.end_line()?;
//!         Ok(Case::new((), Dial(mark)))
//!     }
//!
//!     fn solvers() -> Solvers<Self> {
//!         Solvers::puzzle().bfs().iddfs()
//!     }
//! }
//!
//! assert_eq!(Plugin::new::<Dial>().name(), "dial");
//! ```

mod answer;
mod case;
mod claim;
mod cluster;
mod custom;
#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub mod erased;
mod formula;
mod from_table;
mod game_runs;
mod games;
mod picture;
mod problem;
mod puzzles;
#[allow(missing_debug_implementations)]
mod request;
mod retrograde_run;
mod roster;
mod solvers;
mod syntax;
mod task;

pub use crate::input::options::{OptionSpec, Options};
pub use crate::solver::value::Value;
pub use answer::Answer;
pub use case::Case;
pub use claim::Claim;
pub use custom::Query;
pub use erased::handle::Plugin;
pub use picture::{Colour, Picture, Square};
pub use problem::{MoveOf, Problem, RulesOf};
pub use solvers::Solvers;
