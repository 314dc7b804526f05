//! Pictures of a game.

pub(crate) mod dot;
pub(crate) mod page;
