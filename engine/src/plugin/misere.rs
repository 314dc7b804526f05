use super::games::who_wins;
use super::{Answer, Case, MoveOf, Problem, RulesOf, Solvers};
use crate::input::{Cases, InputError, Reader};
use crate::{Impartial, Misere, Random};
use std::marker::PhantomData;

/// The problem `P` under misère play: the same format, and other solvers.
pub(super) struct MisereOf<P>(PhantomData<P>);

impl<P: Problem<State: Impartial>> Problem for MisereOf<P> {
    type State = Misere<P::State>;
    const NAME: &str = P::NAME;
    const ABOUT: &str = P::ABOUT;
    const SAMPLE: &str = P::SAMPLE;
    const CASES: Cases = P::CASES;
    const MOST_BYTES: u64 = P::MOST_BYTES;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self::State>, InputError> {
        let Case { rules, starts } = P::read(input)?;
        Ok(Case { rules, starts: starts.into_iter().map(Misere).collect() })
    }

    fn solvers() -> Solvers<Self> {
        let mut solvers = Solvers::unchecked_game().minimax_giving(who_wins).retrograde();
        // A game that defaults to `retrograde` has cycles.
        if P::solvers().list.first().is_some_and(|solver| solver.name == "retrograde") {
            solvers.list.reverse();
        }
        solvers
    }

    fn answer(rules: &RulesOf<P>, answer: &Answer<MoveOf<P>>) -> String {
        P::answer(rules, answer)
    }

    fn draw(rules: &RulesOf<P>, state: &Self::State) -> String {
        P::draw(rules, &state.0)
    }

    fn name_move(rules: &RulesOf<P>, state: &Self::State, mv: MoveOf<P>) -> String {
        P::name_move(rules, &state.0, mv)
    }

    fn is_vast(rules: &RulesOf<P>, state: &Self::State) -> bool {
        P::is_vast(rules, &state.0)
    }

    fn read_move(rules: &RulesOf<P>, state: &Self::State, text: &str) -> Option<MoveOf<P>> {
        P::read_move(rules, &state.0, text)
    }

    fn generate(random: &mut Random, size: u32) -> Option<String> {
        P::generate(random, size)
    }
}
