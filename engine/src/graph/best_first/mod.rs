//! Best-first search (Pearl, "Heuristics", 1984), with its order as a policy, as in Fast Downward.
//!
//! It keeps the cheapest known route to every state, and always expands the open state that its
//! policy puts first. A*, greedy search and beam search differ in nothing else.
//!
//! The search sees states only as numbers, at one dynamic call per node, so it is compiled once.
//! `search` is the loop, `open` has the open list and the policies, `novelty` rates states for one
//! of them, and `space` adapts a puzzle.

mod novelty;
mod open;
mod search;
mod space;

pub(super) use open::Policy;
pub(super) use search::{BestFirst, Step};
pub use space::Guide;
pub(super) use space::{By, Planner, plan_with};
