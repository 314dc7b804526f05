//! The trait that every game implements, and the traits for ranking, serializing and unmaking
//! moves.

use super::{List, Moves};
use crate::Reason;
use std::fmt::{Debug, Display};
use std::hash::Hash;

/// One move of a game. Its [`Display`] text is what people read and type.
///
/// Integers, `char` and `&'static str` are moves already.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a move yet",
    note = "derive `Clone, Copy, Debug, PartialEq, Eq`, implement `Display`, and add `impl Move for {Self} {{}}`",
    note = "integers, `char` and `&'static str` are moves already; a tuple or an array needs a struct of your own around it"
)]
pub trait Move: Copy + Eq + Debug + Display + Send + Sync {}

macro_rules! moves {
    ($($kind:ty),*) => { $(#[diagnostic::do_not_recommend] impl Move for $kind {})* };
}
moves!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, char, &'static str);

/// A position of a puzzle or game, with the rules for moving on from it.
///
/// Solvers store millions of states, so keep them small, and put whatever never changes in
/// [`Rules`](Self::Rules). The optional methods are speed hooks: they may change the work, never
/// the answer. [`testing`](crate::testing) checks that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no rules yet",
    note = "implement `GameState` for it: `type Rules`, `type Move`, `moves` and `apply`"
)]
pub trait GameState: Clone + Eq + Hash + Debug + Send + Sync {
    /// The map or parameters that all states of one game share; `()` if there are none.
    type Rules: Send + Sync;
    /// What leads from one state to the next.
    type Move: Move;

    /// Lists every legal move, always in the same order. A finished game has none.
    #[doc(alias("successors", "legal_moves"))]
    fn moves(&self, rules: &Self::Rules, out: &mut Moves<Self::Move>);

    /// The state after a legal move.
    #[must_use]
    fn apply(&self, rules: &Self::Rules, mv: Self::Move) -> Self;

    /// Hook: the legal moves that need searching, the most promising first.
    ///
    /// At least one best move must remain. A puzzle may list none where it cannot be solved.
    #[inline(always)]
    #[doc(alias("move ordering", "pruning"))]
    fn candidates(&self, rules: &Self::Rules, out: &mut Moves<Self::Move>) {
        if !out.declines_default::<Self>() {
            self.moves(rules, out);
        }
    }

    /// Hook: every legal move with the state after it, in the order of [`moves`](Self::moves).
    ///
    /// Give it if a move must be played to learn whether it is legal. Searches then play each move
    /// once, and not in both `moves` and `apply`.
    #[inline(always)]
    fn children(&self, rules: &Self::Rules, out: &mut List<(Self::Move, Self)>) {
        if !out.declines_default::<Self>() {
            let mut moves = Moves::new();
            self.moves(rules, &mut moves);
            out.extend(moves.iter().map(|&mv| (mv, self.apply(rules, mv))));
        }
    }

    /// Hook: the canonical form, which is one representative of all equivalent states, such as
    /// mirror images.
    ///
    /// Two states are equivalent if the game ends in both in the same way or in neither, and each
    /// move of one has a matching move of the other that leads to an equivalent state.
    #[inline(always)]
    #[must_use]
    #[doc(alias = "symmetry")]
    fn canonical(self, _rules: &Self::Rules) -> Self {
        self
    }

    /// Hook: how states become bytes. With bytes, a search can use a [`WorkDir`](crate::WorkDir) or
    /// several machines, and its results can be saved as a [`table`](crate::table).
    #[inline(always)]
    fn packing() -> Option<Packing<Self>> {
        None
    }

    /// The position that a `state` stands for, where states have a detail that no move depends on.
    /// In Sokoban by pushes, it has the keeper's region and not the keeper's square.
    ///
    /// [`solutions`](crate::solutions) uses it to decide whether two orders of moves lead to the same
    /// position. The result must have the very same moves as `state`, which lead to the same positions.
    #[inline(always)]
    fn position_of(_rules: &Self::Rules, state: Self) -> Self {
        state
    }
}

/// How the states of a game become bytes. A game gives it in [`GameState::packing`]. Work folders,
/// saved tables, proofs and searches on several machines then need nothing more.
///
/// Bytes stand for the state, so equal states must give equal bytes, which must give that state
/// back. [`testing`](crate::testing) checks both.
///
/// ```
/// use gamesearch::{GameState, Limits, Moves, Packing};
///
/// #[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
/// struct Pancakes(Vec<u8>);
///
/// impl GameState for Pancakes {
///     type Rules = ();
///     type Move = usize;
///     fn moves(&self, _: &(), out: &mut Moves<usize>) { out.extend(2..=self.0.len()) }
///     fn apply(&self, _: &(), count: usize) -> Self {
///         let mut next = self.clone();
///         next.0[..count].reverse();
///         next
///     }
///     fn packing() -> Option<Packing<Self>> { Some(Packing::serde()) }
/// }
///
/// let census = gamesearch::explore(&(), &[Pancakes(vec![1, 2, 3, 4, 5])], None, &Limits::new());
/// assert_eq!(census.into_outcome()?.states(), 120);
/// # Ok::<(), gamesearch::Stop>(())
/// ```
#[doc(alias("packed", "serialization", "codec"))]
pub struct Packing<S: GameState> {
    pub(super) form: Form<S>,
    pub(super) in_memory: bool,
}

pub(super) enum Form<S: GameState> {
    Codec(Codec<S>),
    Custom {
        pack: fn(&S, &S::Rules, &mut Vec<u8>),
        unpack: fn(&[u8], &S::Rules) -> Option<S>,
    },
    Ranks {
        count: fn(&S::Rules) -> u64,
        rank: fn(&S, &S::Rules) -> u64,
        unrank: fn(&S::Rules, u64) -> S,
        rank_all: RankAll<S>,
    },
}

/// Appends the ranks of some predecessors, at one dynamic call for all.
pub(super) type RankAll<S> =
    fn(&<S as GameState>::Rules, &[(S, <S as GameState>::Move)], &mut Vec<u64>);

/// A packing that does not depend on the rules, as the in-memory containers require.
pub(crate) struct Codec<S> {
    pub(super) name: &'static str,
    /// The length of every state's bytes, if they all have the same.
    pub(super) width: Option<usize>,
    /// Appends the bytes of a state.
    pub(crate) pack: fn(&S, &mut Vec<u8>) -> Result<(), Reason>,
    pub(crate) unpack: fn(&[u8]) -> Result<S, Reason>,
}

/// A game whose states can be numbered, so that a search needs a few bits for each.
///
/// Unused numbers are allowed, and cost two bits each.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no rank",
    note = "implement `Ranked` for it, or use `bfs` and `explore`, which hash states instead"
)]
#[doc(alias = "perfect hash")]
pub trait Ranked: GameState {
    /// A number above every rank. `u64::MAX` says that these rules have too many states to rank.
    fn rank_count(rules: &Self::Rules) -> u64;

    /// The number of this state, which no other reachable state has.
    fn rank(&self, rules: &Self::Rules) -> u64;

    /// The state with a number that [`rank`](Self::rank) gave.
    fn unrank(rules: &Self::Rules, rank: u64) -> Self;

    /// Hook: the rank of `next`, the state after `mv`, worked out from this state's `rank`.
    #[inline(always)]
    fn rank_after(&self, rules: &Self::Rules, _rank: u64, _mv: Self::Move, next: &Self) -> u64 {
        next.rank(rules)
    }
}

/// A game whose moves can be made backwards, so that a [table](crate::table) is solved in one pass,
/// and with no edges in memory.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot make its moves backwards",
    note = "implement `Retractable` for it, or leave this out: tables are then solved forwards"
)]
#[doc(alias("unmove", "retro move", "parents"))]
pub trait Retractable: GameState {
    /// Hook: each state and legal move of it that lead to this state, once each and in any order.
    ///
    /// It may also list unreachable states, if they have ranks and bytes of their own. Where
    /// [`canonical`](GameState::canonical) merges states, every state with a move to any equivalent
    /// of this one must be listed, itself or as an equivalent. A symmetry satisfies this
    /// automatically.
    fn predecessors(&self, rules: &Self::Rules, out: &mut List<(Self, Self::Move)>);
}

/// A state with bytes of a fixed length, which can go to the disk or to another process.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be sent to another process",
    note = "implement `Encode` for it: `BYTES`, `encode` and `decode`"
)]
pub trait Encode: GameState {
    /// The length of an encoded state, at least 1.
    const BYTES: usize;

    /// Fills `bytes`, in the same way on every machine.
    fn encode(&self, bytes: &mut [u8]);

    /// The state that [`encode`](Self::encode) wrote.
    fn decode(bytes: &[u8]) -> Self;
}
