//! The conformance kit: one call that checks a plugin's rules, hooks and solvers.
//!
//! It enumerates the states of each case, computes their true values with a simple loop, and checks
//! each hook and each normal-play solver against them. If a case has too many states, it checks
//! that `canonical` merges only equivalent states, and enumerates the merged game. If that is still
//! too large, it checks the opening and states along some lines of play, and compares the answers
//! with and without hooks wherever both searches finish.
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

// `kit` gathers the inputs, and `case` checks one case. `solvers` compares each solver with the
// true values, and `against_plain` with a search without hooks where the case is too large.
// `findings` has the results. The checks of single hooks are in `check/hooks/`.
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
