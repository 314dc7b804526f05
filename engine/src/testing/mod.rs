//! The conformance kit: one call that checks a plugin's rules, hooks and solvers.
//!
//! It lists the literal game of each case, works out the true value of every state with a plain
//! loop, and holds each hook, and the solvers of normal play, against that. Where a case has too many states, it
//! checks that `canonical` merges only states that play alike, and lists the merged game. If that
//! is still too large, it checks the opening and states from all stages of some lines of play, and
//! compares the answers with hooks and without wherever both searches finish.
//!
//! ```
//! # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/dial.rs")); }
//! # use {game::*, gamesearch::Limits};
//! # use gamesearch::input::{InputError, Reader};
//! # use gamesearch::plugin::{Case, Problem, Solvers};
//! # impl Problem for Dial {
//! #     type State = Dial;
//! #     const NAME: &str = "dial";
//! #     fn read(input: &mut Reader) -> Result<Case<Dial>, InputError> {
//! #         Ok(Case::new((), Dial(input.number("the mark", 0..=99)?)))
//! #     }
//! #     fn solvers() -> Solvers<Self> { Solvers::puzzle().bfs().iddfs() }
//! # }
//! let coverage = gamesearch::testing::check::<Dial>(&["28", "55"])?;
//! assert_eq!(coverage.whole, 2);
//! # Ok::<(), gamesearch::testing::Fault>(())
//! ```

mod against_plain;
mod case;
mod findings;
mod kit;
mod solvers;

pub use findings::{Coverage, Fault};
pub use kit::Kit;

use crate::plugin::Problem;

/// Checks a problem on `inputs`, on its sample, and on small generated cases if it has a generator.
/// A [`Kit`] does the same with another size or with options.
///
/// # Errors
///
/// The first rule, hook or solver that is wrong. It is also an error if no case is small enough to
/// check even in part, or if no solver gives an answer that can be compared.
pub fn check<P: Problem>(inputs: &[&str]) -> Result<Coverage, Fault> {
    Kit::new().check::<P>(inputs)
}
