//! Builds and checks the proof of an answer, whichever solver gave it.

use super::table_making::claims_of;
use super::{Detail, ErasedProblem, NewPart, PlayState, Position, Request, Solution};
use crate::limits::Meter;
use crate::plugin::Value;
use crate::plugin::task::Keys;
use crate::table::checker::check;
use crate::table::closed_set::{self, Path};
use crate::table::format::{KeyList, StateKey, TimedValue, ValueKind};
use crate::table::lookup::AnswerKind;
use crate::table::strategy::{Aim, Strategy};
use crate::table::{Built, Tabulation, build, build_within};
use crate::{Reason, Stop};

/// The loser's strategy, which shows that a score is exact, may bring a proof to this many states,
/// or to this many times the winner's.
const EXACT_STATES: usize = 200_000;
const EXACT_GROWTH: usize = 4;

/// The proof of one case.
pub struct Proof {
    /// Its entries.
    pub part: NewPart,
    /// Whether it shows only that the winner gets a score, and not that they can get no more.
    pub lacks_exactness: bool,
}

/// Proves the `solution` that `request` gave for the case with this `number`. The solution of a
/// puzzle must include its moves.
///
/// # Errors
///
/// [`Reason::Refuted`] if the solution is wrong, and else why the proof stopped.
pub fn prove(
    problem: &ErasedProblem,
    (number, case): (usize, &dyn Position),
    solution: &Solution,
    request: &mut Request<'_>,
    meter: &Meter<'_>,
) -> Result<Proof, Stop> {
    let answer_kind = match AnswerKind::of(solution.value) {
        AnswerKind::Grundy if !problem.has_values(ValueKind::Grundy, false) => AnswerKind::Winner,
        // A solver that knows no distances also reports a draw as a `Fate`.
        AnswerKind::Fate
            if request
                .solver
                .is_some_and(|solver| problem.answer_kind(solver) == AnswerKind::Winner) =>
        {
            AnswerKind::Winner
        }
        answer_kind => answer_kind,
    };
    let keys = Keys::best(!request.plain);
    let game = Tabulation { game: &*case.for_table(keys)?, kind: answer_kind.table_kind() };
    let detail = std::mem::replace(&mut request.detail, Detail::Value);
    let proof = meter.delegate(|limits| {
        Meter::run(&limits.clone().without_work(), |meter| {
            let starts = game.start_keys(meter)?;
            Prover { game, keys, number, case, starts, solution, answer_kind, request, meter }.run()
        })
    });
    (request.detail, request.threshold) = (detail, None);
    proof.map_err(|stop| match stop.reason() {
        Reason::UnsoundHook => Reason::Refuted.into(),
        Reason::FalseTable | Reason::Packing => Stop::explained(Reason::Refuted, stop.cause()),
        _ => stop,
    })
}

struct Prover<'p, 'r> {
    game: Tabulation<'p>,
    keys: Keys<'p>,
    number: usize,
    case: &'p dyn Position,
    starts: KeyList,
    solution: &'p Solution,
    answer_kind: AnswerKind,
    request: &'p mut Request<'r>,
    meter: &'p Meter<'p>,
}

impl Prover<'_, '_> {
    fn run(mut self) -> Result<Proof, Stop> {
        let (game, meter) = (self.game, self.meter);
        let built = match (self.answer_kind, self.solution.value) {
            (AnswerKind::Grundy, _) => build(game, &self.starts, meter)?,
            (_, Value::Unsolvable) => closed_set::prove(game, &self.starts, None, meter)?,
            (_, Value::Solved(cost)) => match self.path()? {
                Some(path) => closed_set::prove(game, &self.starts, Some(&path), meter)?,
                None => build_within(game, &self.starts, Some(cost), meter)?,
            },
            _ => self.strategy(false, usize::MAX)?.ok_or(Reason::Memory)?,
        };
        let (states, part) = (built.entries.len(), self.checked(built)?);
        let is_won = |value: &Value| matches!(value, Value::Score(score) if *score != 0);
        if !self.solution.values.iter().any(is_won) {
            return Ok(Proof { part, lacks_exactness: false });
        }
        let exact = self.strategy(true, EXACT_STATES.max(EXACT_GROWTH * states));
        match exact.and_then(|built| built.map(|built| self.checked(built)).transpose()) {
            Ok(Some(part)) => Ok(Proof { part, lacks_exactness: false }),
            Err(stop)
                if !matches!(
                    stop.reason(),
                    Reason::Time | Reason::Nodes | Reason::Memory | Reason::Cycle
                ) =>
            {
                Err(stop)
            }
            _ => Ok(Proof { part, lacks_exactness: true }),
        }
    }

    fn checked(&self, built: Built) -> Result<NewPart, Stop> {
        let cases = [self.game];
        let checked = check(self.game, (&built.entries, built.is_whole), Some(&cases), self.meter)?;
        let claims = claims_of(&[self.number], &cases, &checked.starts);
        if !claims[0].agrees_with(&self.solution.values) {
            let truth = claims[0].sentences().next().filter(|_| self.solution.values.len() == 1);
            return Err(truth
                .map_or(Reason::Refuted.into(), |truth| Stop::explained(Reason::Refuted, truth)));
        }
        NewPart::new(self.game, &built, claims, self.meter)
    }

    /// The states of the solution, unless a custom solver gave only its cost.
    fn path(&self) -> Result<Option<Path>, Stop> {
        let mut path = Path { keys: KeyList::default(), costs: Vec::new() };
        let (mut now, mut moves) =
            (self.case.at_start(self.solution.start), self.solution.moves.iter());
        loop {
            self.meter.check_step(path.costs.len())?;
            Tabulation { game: &*now.for_table(self.keys)?, ..self.game }
                .push_start_keys(&mut path.keys, self.meter)?;
            let Some((_, next)) = moves.next().and_then(|name| now.play(name)) else {
                return Ok((now.play_state() == PlayState::Solved).then_some(path));
            };
            path.costs.push((next.spent() - now.spent()) as u32);
            now = next;
        }
    }

    /// The winner's strategy from each start, or both players' in a draw or if it `is_exact`. It is
    /// `None` if that takes more than `most` states.
    fn strategy(&mut self, is_exact: bool, most: usize) -> Result<Option<Built>, Stop> {
        let Self { game, case, keys, answer_kind, meter, ref mut request, .. } = *self;
        let mut oracle = |key: StateKey<'_>, aim: Aim| {
            request.threshold = match aim {
                _ if answer_kind != AnswerKind::Score => Some(0),
                Aim::AtLeast(score) => {
                    i32::try_from(score - 1).ok().filter(|&below| below > i32::MIN)
                }
                Aim::AtMost(score) => i32::try_from(score).ok().filter(|&score| score < i32::MAX),
            };
            let position = case.at_key(keys, key)?;
            Ok(timed_value_of(request.within(meter, |request| position.solve(request))?.value))
        };
        let mut strategy = Strategy::new(game, answer_kind == AnswerKind::Fate, meter);
        for (key, &value) in self.starts.iter().zip(&self.solution.values) {
            let score = timed_value_of(value).amount;
            for (aim, is_needed) in
                [(Aim::AtLeast(score), score >= 0), (Aim::AtMost(score), score <= 0)]
            {
                if (is_needed || is_exact) && !strategy.prove(key, aim, most, &mut oracle)? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(strategy.finish()?))
    }
}

fn timed_value_of(value: Value) -> TimedValue {
    match value {
        Value::Score(score) => TimedValue::of(score.into()),
        Value::Fate(fate) => fate.into(),
        _ => TimedValue::of(value.result() as i64),
    }
}
