use super::{Answer, Claim, Solvers};
use crate::input::decode::decode;
use crate::input::document::read_leniently;
use crate::input::{Cases, InputError, Reader};
use crate::{GameState, MemoryBudget, Random};
use std::fmt;

/// The rules of a problem's game.
pub type RulesOf<P> = <<P as Problem>::State as GameState>::Rules;
/// A move of a problem's game.
pub type MoveOf<P> = <<P as Problem>::State as GameState>::Move;

/// A game with an input format, a choice of solvers, and a way to print answers.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Problem`",
    note = "implement `Problem` for it: `type State`, `NAME`, `read` and `solvers`"
)]
pub trait Problem: Sized + 'static {
    /// The game.
    type State: GameState + 'static;

    /// The name for `--problem`.
    const NAME: &str;

    /// Reads one case.
    fn read(input: &mut Reader<'_>) -> Result<Case<Self::State>, InputError>;

    /// The kind of game and its solvers, the default first.
    fn solvers() -> Solvers<Self>;

    /// For `solve describe`: a one-line summary, then the rules, the format and the limits.
    const ABOUT: &str = "";

    /// A small input, for `solve describe` and the conformance kit.
    const SAMPLE: &str = "";

    /// How cases are laid out in one input.
    const CASES: Cases = Cases::One;

    /// Larger inputs are refused unread.
    const MOST_BYTES: u64 = 64 << 20;

    /// The judge's output for one case, with no final newline. Its moves begin at `start`.
    ///
    /// The default is the [value](super::Value), whose kind depends on the solver: a Grundy value,
    /// a score, or only who wins. [`Value::result`](super::Value::result) is the same for all.
    fn answer(
        _rules: &RulesOf<Self>,
        _start: &Self::State,
        answer: &Answer<MoveOf<Self>>,
    ) -> String {
        answer.value().to_string()
    }

    /// A state as lines of text, for replay, play and pictures.
    ///
    /// To show whose turn it is, keep that in the state, and let `canonical` forget it.
    fn draw(_rules: &RulesOf<Self>, state: &Self::State) -> String {
        format!("{state:?}")
    }

    /// A legal move as a person would say it. No two moves of a state may have the same name.
    /// People may type either this or the move's `Display` text.
    fn name_move(_rules: &RulesOf<Self>, _state: &Self::State, mv: MoveOf<Self>) -> String {
        mv.to_string()
    }

    /// Whether a state has too many moves to list. It is then refused to everything but
    /// [custom](Solvers::custom) solvers, and to replay through [`read_move`](Self::read_move).
    fn is_vast(_rules: &RulesOf<Self>, _state: &Self::State) -> bool {
        false
    }

    /// The legal move that `text` names, where that is known without listing the moves.
    fn read_move(
        _rules: &RulesOf<Self>,
        _state: &Self::State,
        _text: &str,
    ) -> Option<MoveOf<Self>> {
        None
    }

    /// Reads someone's output for one case, where more than one output can be right. `start` is the
    /// first. Return [`Claim::Text`] for all outputs or for none.
    fn read_claim(
        _rules: &RulesOf<Self>,
        _start: &Self::State,
        _output: &mut Reader<'_>,
    ) -> Result<Claim<MoveOf<Self>>, InputError> {
        Ok(Claim::Text)
    }

    /// The text of one valid case, for `solve generate`, `solve stress` and the conformance kit.
    /// `size` runs from 1, the smallest cases, to 100, the judge's largest.
    fn generate(_random: &mut Random, _size: u32) -> Option<String> {
        None
    }
}

/// One case of an input: the rules, and where play starts.
pub struct Case<S: GameState> {
    pub(crate) rules: S::Rules,
    pub(crate) starts: Vec<S>,
}

impl<S: GameState> fmt::Debug for Case<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Case").field("starts", &self.starts).finish_non_exhaustive()
    }
}

impl<S: GameState> Case<S> {
    /// A case with one start.
    pub fn new(rules: S::Rules, start: S) -> Self {
        Self { rules, starts: vec![start] }
    }

    /// A case with one start or more. A puzzle is solved from the best of them; a game for two is
    /// valued from each.
    pub fn with_starts(rules: S::Rules, starts: Vec<S>) -> Self {
        assert!(!starts.is_empty(), "a case needs a start");
        Self { rules, starts }
    }

    /// Reads the cases of an input as `solve` does, for a program that calls the solvers itself.
    pub fn read_all<P: Problem<State = S>>(input: &str) -> Result<Vec<Self>, InputError> {
        let memory = MemoryBudget::default();
        let text = decode(input.into(), &memory)?;
        let (cases, _) = read_leniently(&text, P::CASES, &memory, &|reader, _| P::read(reader))?;
        Ok(cases.into_iter().map(|(case, _)| case).collect())
    }

    /// The rules.
    pub fn rules(&self) -> &S::Rules {
        &self.rules
    }

    /// The starts; there is at least one.
    pub fn starts(&self) -> &[S] {
        &self.starts
    }
}
