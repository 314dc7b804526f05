//! The algorithms that work on a graph of numbered states, and so are compiled once for all games.
//!
//! `best_first/` is one search that `astar`, `greedy`, `beam` and `anytime` run in different orders.
//! `retrograde`, `analysis` and `measure` list a whole graph and then work backwards from its ends.
//! `solutions/` counts the shortest solutions, and `without` solves under a ban on some mechanics.
//! `distances` makes pattern databases. Each has a thin generic part that numbers the states.

pub(crate) mod analysis;
pub(crate) mod anytime;
pub(crate) mod astar;
pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod distances;
pub(crate) mod greedy;
pub(crate) mod measure;
pub(crate) mod retrograde;
pub(crate) mod solutions;
pub(crate) mod without;
