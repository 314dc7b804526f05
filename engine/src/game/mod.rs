//! The traits through which a game gives its rules and hooks, and the wrappers around any game.

mod hooked;
mod keys;
mod list;
mod packing;
mod puzzle;
mod referee;
mod state;
mod two_player;
mod wrappers;

pub(crate) use hooked::{Game, Pack, itself};
pub(crate) use keys::{KeyList, StateKey};
pub use list::{List, Moves};
pub(crate) use packing::{Packer, is_bulky};
pub use puzzle::{Fitness, Puzzle, Reversible, UNREACHABLE, Weighted};
pub(crate) use referee::{Objective, Referee};
pub(crate) use state::Codec;
pub use state::{Encode, GameState, Move, Packing, Ranked, Retractable};
pub use two_player::{Impartial, Summarize, TwoPlayer};
pub use wrappers::Misere;
pub use wrappers::{Plain, PlainScored};
