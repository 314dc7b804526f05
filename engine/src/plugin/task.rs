//! A case as a solver gets it.

use super::Answer;
use super::request::Request;
use crate::game::{EndgameHooks, Game, Pack, Referee};
use crate::table::format::TableFile;
use crate::table::{lacks_bytes, other_rules};
use crate::view::{Retract, TypedGame};
use crate::{Census, GameState, Guide, Meter, Reason, Report, Solutions, Stop};

pub(crate) type Answered<S> = Report<Answer<<S as GameState>::Move>>;

/// What a problem's states offer beyond the rules.
pub(crate) struct Abilities<S: GameState> {
    pub(crate) ranks: Pack<S>,
    pub(crate) bytes: Pack<S>,
    pub(crate) retract: Option<Retract<S>>,
    pub(crate) endgames: Option<EndgameHooks<S>>,
    pub(crate) has_too_many_moves: fn(&S::Rules, &S) -> bool,
    pub(crate) guide: Guide<S>,
    /// The two functions of [`Mechanics`](crate::Mechanics).
    pub(crate) mechanics: (ListMechanics<S>, UsesMechanic<S>),
    pub(crate) count_solutions: Option<CountSolutions<S>>,
}

type ListMechanics<S> = fn(&<S as GameState>::Rules) -> Vec<String>;
type UsesMechanic<S> = fn(&S, &<S as GameState>::Rules, <S as GameState>::Move, &str) -> bool;
type CountSolutions<S> =
    fn(Game<'_, S>, &[S], u64, &Meter<'_>) -> Result<Solutions<<S as GameState>::Move>, Stop>;

pub(crate) struct Task<'t, S: GameState> {
    /// The game, with the hooks that `--plain` and `--misere` leave.
    pub(crate) game: Game<'t, S>,
    pub(crate) referee: Referee<'t, S>,
    pub(crate) starts: &'t [S],
    pub(crate) abilities: &'t Abilities<S>,
}

impl<'t, S: GameState> Task<'t, S> {
    /// The game whose states are counted and measured.
    pub(crate) fn counted(&self, is_merged: bool) -> Game<'t, S> {
        if is_merged { self.game.only_canonical() } else { self.game.unmerged() }
    }

    /// The depth at which a count ends.
    pub(crate) fn depth_for(&self, request: &Request<'_>) -> Option<u64> {
        self.referee.horizon().into_iter().chain(request.max_depth).min()
    }

    /// A `game` with the starts and the objective of this case, ready to be erased.
    #[inline(never)]
    pub(crate) fn typed(&self, game: Game<'t, S>) -> TypedGame<'t, S> {
        let mut typed = TypedGame::new(game, self.referee.objective, self.starts.into());
        typed.has_too_many_moves = self.abilities.has_too_many_moves;
        typed
    }

    /// The game as a tablebase with these `keys` sees it.
    #[inline(never)]
    pub(crate) fn for_table(&self, keys: Keys<'_>) -> Result<TypedGame<'t, S>, Stop> {
        let (&Abilities { ranks, bytes, retract, endgames, .. }, is_plain) =
            (self.abilities, !keys.is_merged);
        let (packing, game) =
            (keys.packing, if is_plain { self.game.plain() } else { self.game.merged() });
        if keys.is_endgame && endgames.is_none() {
            return Err(lacks_endgames());
        }
        for pack in &if is_plain { [bytes, ranks] } else { [ranks, bytes] } {
            let game = game.with_packing(*pack);
            if game.packer().is_some_and(|packer| packing.is_none_or(|name| name == packer.name()))
            {
                let mut typed = self.typed(game);
                typed.set_retract(if is_plain { None } else { retract });
                typed.endgames = endgames.filter(|_| keys.is_endgame);
                return Ok(typed);
            }
        }
        Err(lacks_keys(packing))
    }
}

/// How a tablebase turns states into keys.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'k> {
    /// The name of the packing, or `None` for the best that the game has.
    pub(crate) packing: Option<&'k str>,
    /// True if a state's key is that of its canonical form.
    pub(crate) is_merged: bool,
    /// True if points are banked out of a state first.
    pub(crate) is_endgame: bool,
}

impl<'k> Keys<'k> {
    /// The keys for a new tablebase.
    pub(crate) fn best(is_merged: bool) -> Self {
        Self { packing: None, is_merged, is_endgame: false }
    }

    /// The keys that a `part` of a saved tablebase uses.
    pub(crate) fn of(file: &'k TableFile, part: usize) -> Self {
        let (label, is_endgame) = (file.label(part), file.header.kind.endgame_size().is_some());
        Self { packing: Some(&label.packing), is_merged: label.is_merged, is_endgame }
    }
}

fn lacks_endgames() -> Stop {
    let advice = "the problem cannot list its endgames: implement `Endgames`, and add `.endgames()` to the solvers";
    Stop::explained(Reason::Table, advice.to_owned())
}

fn lacks_keys(packing: Option<&str>) -> Stop {
    packing.map_or_else(lacks_bytes, |_| other_rules("it files its states in another way"))
}

/// Where the bytes of states come from. If a plugin offers several packings, serde (`packed`) is
/// preferred, then the game's own, then `Encode`, then ranks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ByteSource {
    None,
    Ranks,
    Encode,
    Game,
    Serde,
}

pub(crate) type Run<S> = dyn Fn(&Task<'_, S>, &mut Request<'_>) -> Answered<S> + Send + Sync;
pub(crate) type Formula<S> =
    dyn Fn(&Task<'_, S>, &Request<'_>) -> Option<Answered<S>> + Send + Sync;
/// One way to count states. It gives `None` where it does not apply.
pub(crate) type Count<S> =
    fn(&Task<'_, S>, &mut Request<'_>, &Meter<'_>) -> Option<Result<Census, Stop>>;
pub(crate) type Equality<R> = fn(&R, &R) -> bool;
