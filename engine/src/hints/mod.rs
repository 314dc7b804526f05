//! Hints inside a running game: a search that owns its rules, and is advanced in slices.
//!
//! `api` is the public type. It drives a search through the trait in `sliced`: `puzzle` is A* over
//! the states in `graph` with the queue in `open`, and `two_player` is alpha-beta. No step of either
//! takes long, not even when a table grows.

mod api;
mod graph;
mod open;
mod puzzle;
mod sliced;
mod two_player;

pub use api::{Hint, Hints};
