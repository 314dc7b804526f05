//! The traits through which a game gives its rules and hooks, and the wrappers around any game.

mod hooked;
mod keys;
mod list;
mod misere;
mod packing;
mod plain;
mod puzzle;
mod referee;
mod state;
mod two_player;
mod typed_view;
mod view;
mod wrapper;

pub(crate) use hooked::{Game, Pack, itself};
pub(crate) use keys::{KeyList, StateKey};
pub use list::{List, Moves};
pub use misere::Misere;
pub use packing::Packing;
pub(crate) use packing::{Codec, Packer, is_bulky};
pub use plain::{Plain, PlainScored};
pub use puzzle::{Fitness, Puzzle, Reversible, UNREACHABLE, Weighted};
pub(crate) use referee::{Objective, Referee};
pub use state::{Encode, GameState, Move, Ranked, Retractable};
pub use two_player::{Impartial, Summarize, TwoPlayer};
pub(crate) use typed_view::{Retract, TypedGame, retract};
pub(crate) use view::{AnyGame, AnyMove, Ending, Facts, State, Steps, View};
use wrapper::wrap_rules;
