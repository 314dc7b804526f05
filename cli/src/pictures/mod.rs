//! Pictures of a game.
//!
//! `dot` writes a graph for Graphviz, and `terminal` draws a board in colour. `page` writes the
//! HTML pages of `story` (solutions), `levels` (measures) and `audit`, from the files in `templates/`.
//! Boards share `sketch` and `palette`.

pub(crate) mod audit;
pub(crate) mod dot;
pub(crate) mod levels;
pub(crate) mod page;
mod palette;
mod sketch;
pub(crate) mod story;
pub(crate) mod terminal;
