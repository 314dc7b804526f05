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

// `problem` has the trait that a plugin implements, with its types in `case`, `answer` and
// `picture`. `syntax` reads its inputs. `solvers` is the builder of its solvers: `puzzles`, `games`,
// `custom` and `formula` add methods to it, and `solver_list` records the result. A solver gets a
// `task` and a `request`. `game_runs` runs the solvers of games for two, `from_table` answers from
// a tablebase, and `link` joins a cluster.
mod answer;
pub(crate) mod case;
mod custom;
mod formula;
pub(crate) mod from_table;
mod game_runs;
mod games;
pub(crate) mod link;
pub(crate) mod picture;
mod problem;
mod puzzles;
pub(crate) mod refusal;
#[allow(missing_debug_implementations)]
pub(crate) mod request;
pub(crate) mod solver_list;
pub(crate) mod solvers;
pub(crate) mod syntax;
pub(crate) mod task;

pub use crate::erased::Plugin;
pub use crate::input::options::{OptionSpec, Options};
pub use crate::value::Value;
pub use answer::Answer;
pub use answer::Claim;
pub use case::Case;
pub use custom::Query;
pub use picture::{Colour, Picture, Side, Sprite, Square};
pub use problem::{MoveOf, Problem, RulesOf, Solvers};
pub use refusal::refuse;
