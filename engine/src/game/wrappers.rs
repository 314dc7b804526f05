//! Wrappers that derive a variant of any game: the game without hooks, or under misère play.

use super::{Encode, Fitness, Impartial, Puzzle, Ranked, Reversible, TwoPlayer, Weighted};

/// Implements `GameState` for a newtype around a state, forwarding the rules and optionally
/// `canonical`. The packing is kept for the disk, but is used in memory only along with
/// `canonical`.
macro_rules! wrap_rules {
    ($wrapper:ident $(, $canonical:ident)?) => {
        #[diagnostic::do_not_recommend]
        impl<S: crate::GameState> crate::GameState for $wrapper<S> {
            type Rules = S::Rules;
            type Move = S::Move;

            #[inline(always)]
            fn moves(&self, rules: &S::Rules, out: &mut crate::Moves<S::Move>) {
                self.0.moves(rules, out);
            }

            #[inline(always)]
            fn apply(&self, rules: &S::Rules, mv: S::Move) -> Self {
                Self(self.0.apply(rules, mv))
            }

            fn position_of(rules: &S::Rules, state: Self) -> Self {
                Self(S::position_of(rules, state.0))
            }

            fn packing() -> Option<crate::Packing<Self>> {
                fn codec<S: crate::GameState>() -> Result<crate::game::Codec<S>, crate::Reason> {
                    S::packing().and_then(|packing| packing.codec()).ok_or(crate::Reason::Packing)
                }
                let packing = S::packing()?.for_wrapper(
                    |state: &Self, bytes| (codec()?.pack)(&state.0, bytes),
                    |bytes| (codec()?.unpack)(bytes).map(Self),
                );
                let packing = packing.unwrap_or(crate::Packing::custom(
                    |state: &Self, rules, bytes| {
                        let packer = S::packing().and_then(|packing| packing.under(rules));
                        // An error can be ignored here: the round-trip check fails on the missing
                        // bytes.
                        let _ = packer.map(|packer| packer.pack(&state.0, bytes));
                    },
                    |bytes, rules| S::packing()?.under(rules)?.unpack(bytes).ok().map(Self),
                ));
                let is_plain = stringify!($($canonical)?).is_empty();
                Some(if is_plain { packing.only_on_disk() } else { packing })
            }

            $(
                #[inline(always)]
                fn $canonical(self, rules: &S::Rules) -> Self {
                    Self(self.0.$canonical(rules))
                }
            )?
        }
    };
}

/// A puzzle or impartial game with no merging, pruning or bounds: the literal rules.
///
/// Any solver gives the same answer for `Plain(state)` as for `state`, unless a hook is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Plain<S>(pub S);

/// [`Plain`] for [`Weighted`] puzzles and [`TwoPlayer`] games.
///
/// One type cannot serve all four kinds, as puzzles and impartial games get these two traits from
/// blanket implementations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PlainScored<S>(pub S);

wrap_rules!(Plain);
wrap_rules!(PlainScored);

#[diagnostic::do_not_recommend]
impl<S: Puzzle> Puzzle for Plain<S> {
    #[inline(always)]
    fn is_goal(&self, rules: &S::Rules) -> bool {
        self.0.is_goal(rules)
    }

    #[inline(always)]
    fn horizon(rules: &S::Rules) -> Option<u32> {
        S::horizon(rules)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Impartial> Impartial for Plain<S> {}

#[diagnostic::do_not_recommend]
impl<S: Reversible> Reversible for Plain<S> {
    fn goals(rules: &S::Rules) -> Vec<Self> {
        S::goals(rules).into_iter().map(Self).collect()
    }
}

#[diagnostic::do_not_recommend]
impl<S: Fitness> Fitness for Plain<S> {
    fn fitness(&self, rules: &S::Rules) -> i64 {
        self.0.fitness(rules)
    }

    fn features(&self, rules: &S::Rules) -> u64 {
        self.0.features(rules)
    }

    fn longest_plan(&self, rules: &S::Rules) -> u32 {
        self.0.longest_plan(rules)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Ranked> Ranked for Plain<S> {
    fn rank_count(rules: &S::Rules) -> u64 {
        S::rank_count(rules)
    }

    #[inline(always)]
    fn rank(&self, rules: &S::Rules) -> u64 {
        self.0.rank(rules)
    }

    #[inline(always)]
    fn unrank(rules: &S::Rules, rank: u64) -> Self {
        Self(S::unrank(rules, rank))
    }

    #[inline(always)]
    fn rank_after(&self, rules: &S::Rules, rank: u64, mv: S::Move, next: &Self) -> u64 {
        self.0.rank_after(rules, rank, mv, &next.0)
    }
}

#[diagnostic::do_not_recommend]
impl<S: Encode> Encode for Plain<S> {
    const BYTES: usize = S::BYTES;

    #[inline(always)]
    fn encode(&self, bytes: &mut [u8]) {
        self.0.encode(bytes);
    }

    #[inline(always)]
    fn decode(bytes: &[u8]) -> Self {
        Self(S::decode(bytes))
    }
}

#[diagnostic::do_not_recommend]
impl<S: Weighted> Weighted for PlainScored<S> {
    fn is_solved(&self, rules: &S::Rules) -> bool {
        self.0.is_solved(rules)
    }

    fn cost(&self, rules: &S::Rules, mv: S::Move) -> u32 {
        self.0.cost(rules, mv)
    }

    fn budget(rules: &S::Rules) -> Option<u64> {
        S::budget(rules)
    }
}

#[diagnostic::do_not_recommend]
impl<S: TwoPlayer> TwoPlayer for PlainScored<S> {
    fn final_score(&self, rules: &S::Rules) -> i32 {
        self.0.final_score(rules)
    }

    fn moves_again(&self, rules: &S::Rules, mv: S::Move) -> bool {
        self.0.moves_again(rules, mv)
    }
}

/// The score of a player who cannot move, under misère play.
pub(super) const MISERE_ENDING: i32 = 1;

/// An impartial game played so that whoever cannot move wins.
///
/// Grundy values do not add under misère play, so this is [`TwoPlayer`] and not [`Impartial`].
/// Of the game's hooks only `canonical` is kept: the others assume normal play.
///
/// ```
/// # mod game { include!(concat!(env!("CARGO_MANIFEST_DIR"), "/doc/pile.rs")); }
/// # use {game::*, gamesearch::Limits};
/// use gamesearch::{Misere, minimax};
///
/// // Taking the last stone now loses.
/// let verdict = minimax(&(), &Misere(Pile(1)), &Limits::new()).into_outcome().unwrap();
/// assert_eq!(verdict.score(), -1);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Misere<S>(pub S);

wrap_rules!(Misere, canonical);

#[diagnostic::do_not_recommend]
impl<S: Impartial> TwoPlayer for Misere<S> {
    #[inline]
    fn final_score(&self, _: &S::Rules) -> i32 {
        MISERE_ENDING
    }

    #[inline]
    fn score_bounds(&self, _: &S::Rules) -> (i32, i32) {
        (-MISERE_ENDING, MISERE_ENDING)
    }
}
