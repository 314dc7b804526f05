//! A case as a solver gets it.

use super::Answer;
use super::request::Request;
use crate::game::{Game, Pack, Referee, Retract, TypedGame};
use crate::table::{lacks_bytes, other_rules};
use crate::{GameState, Guide, Report, Stop};

pub(super) type Answered<S> = Report<Answer<<S as GameState>::Move>>;

/// What a problem's states offer beyond the rules.
pub(super) struct Abilities<S: GameState> {
    pub(super) ranks: Pack<S>,
    pub(super) bytes: Pack<S>,
    pub(super) retract: Option<Retract<S>>,
    pub(super) is_vast: fn(&S::Rules, &S) -> bool,
    pub(super) guide: Guide<S>,
}

pub(super) struct Task<'t, S: GameState> {
    /// The game, with the hooks that `--plain` and `--misere` leave.
    pub(super) game: Game<'t, S>,
    pub(super) referee: Referee<'t, S>,
    pub(super) starts: &'t [S],
    pub(super) abilities: &'t Abilities<S>,
}

impl<'t, S: GameState> Task<'t, S> {
    /// The game whose states are counted and measured.
    pub(super) fn counted(&self, is_merged: bool) -> Game<'t, S> {
        if is_merged { self.game.only_canonical() } else { self.game.plain() }
    }

    /// The depth at which a count ends.
    pub(super) fn depth_for(&self, request: &Request<'_>) -> Option<u64> {
        self.referee.horizon().into_iter().chain(request.max_depth).min()
    }

    /// A `game` with the starts and the objective of this case, ready to be erased.
    #[inline(never)]
    pub(super) fn typed(&self, game: Game<'t, S>) -> TypedGame<'t, S> {
        let mut typed = TypedGame::new(game, self.referee.objective, self.starts.into());
        typed.has_too_many_moves = self.abilities.is_vast;
        typed
    }

    /// The game as a table sees it. Its keys are those of the `packing` with this name, or else the
    /// best that it has.
    #[inline(never)]
    pub(super) fn for_table(&self, packing: Option<&str>) -> Result<TypedGame<'t, S>, Stop> {
        let (&Abilities { ranks, bytes, retract, .. }, is_plain) =
            (self.abilities, self.game.is_plain());
        for pack in &if is_plain { [bytes, ranks] } else { [ranks, bytes] } {
            let game = self.game.only_canonical().with_packing(*pack);
            if game.packer().is_some_and(|packer| packing.is_none_or(|name| name == packer.name()))
            {
                let mut typed = self.typed(game);
                typed.set_retract(if is_plain { None } else { retract });
                return Ok(typed);
            }
        }
        Err(lacks_keys(packing))
    }
}

fn lacks_keys(packing: Option<&str>) -> Stop {
    packing.map_or_else(lacks_bytes, |_| other_rules("it files its states in another way"))
}
