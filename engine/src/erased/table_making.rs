//! Builds the table of an input, says what it holds for each case, and writes tables and proofs.

use super::{ErasedProblem, Excerpt, Position};
use crate::Stop;
use crate::game::KeyList;
use crate::limits::Meter;
use crate::plugin::task::Keys;
use crate::plugin::{Value, solver_list};
use crate::table::format::{
    EncodedPart, Entry, Header, PartLabel, TimedValue, ValueKind, counted_moves, write_table,
};
use crate::table::lookup::AnswerKind;
use crate::table::{Built, Tabulation, build};
use crate::view::AnyGame;
use std::io::{self, Write};

/// A case joins one of this many latest groups at most, so that grouping takes linear time.
const OPEN_GROUPS: usize = 64;

/// The entries of one set of rules, ready to be written.
pub struct NewPart {
    encoded: EncodedPart,
    pub(super) kind: ValueKind,
    /// What it says of each of its cases.
    pub claims: Vec<CaseClaim>,
}

impl NewPart {
    pub(super) fn new(
        game: Tabulation<'_>,
        built: &Built,
        claims: Vec<CaseClaim>,
        meter: &Meter<'_>,
    ) -> Result<Self, Stop> {
        let cases = claims.iter().map(|claim| claim.case as u64).collect();
        let encoded = EncodedPart::of(
            PartLabel { cases, ..game.label(built.entries.len(), built.is_whole)? },
            &built.entries,
            meter,
        )?;
        Ok(Self { encoded, kind: game.kind, claims })
    }

    /// How many states it holds.
    pub fn states(&self) -> u64 {
        self.encoded.entries()
    }
}

impl ErasedProblem {
    /// The kind of values that a tablebase gives in place of the solver with this name.
    pub(super) fn answer_kind(&self, solver: &str) -> AnswerKind {
        solver_list::model(
            &self.solvers,
            solver_list::choose(&self.solvers, Some(solver), false),
            self.usual_values,
        )
        .1
    }

    /// Returns true if the game has values of this kind.
    pub(super) fn has_values(&self, kind: ValueKind, is_misere: bool) -> bool {
        let mut told =
            self.solvers.iter().filter_map(|solver| solver.answer_kind).chain([self.usual_values]);
        match kind {
            ValueKind::Cost => !self.two_players,
            ValueKind::Outcome | ValueKind::Score | ValueKind::Endgame(_) => self.two_players,
            ValueKind::Grundy => {
                !is_misere && told.any(|answer_kind| answer_kind == AnswerKind::Grundy)
            }
            ValueKind::Estimate => false,
        }
    }

    fn option_list(&self) -> Vec<(String, String)> {
        self.options.iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }
}

/// Solves every state that some `cases` can reach, each given with its number. Those with the same
/// rules share a part. Its values are of the kind that `solver` gives. With a size of `endgames`,
/// it solves all positions up to that size instead, under the rules of the cases.
///
/// # Errors
///
/// Why it stopped, if it did.
pub fn build_table(
    problem: &ErasedProblem,
    cases: &[(usize, &dyn Position)],
    solver: &str,
    plain: bool,
    endgames: Option<u32>,
    meter: &Meter<'_>,
) -> Result<Vec<NewPart>, Stop> {
    let kind = endgames.map_or(problem.answer_kind(solver).table_kind(), ValueKind::Endgame);
    let keys = Keys { is_endgame: endgames.is_some(), ..Keys::best(!plain) };
    let mut groups: Vec<(Vec<usize>, Vec<&dyn Position>)> = Vec::new();
    for (step, &(number, case)) in cases.iter().enumerate() {
        meter.check_step(step)?;
        let mut open = groups.iter_mut().rev().take(OPEN_GROUPS);
        match open.find(|group| group.1[0].has_rules_of(case) == Some(true)) {
            Some((numbers, cases)) => {
                numbers.push(number);
                cases.push(case);
            }
            None => groups.push((vec![number], vec![case])),
        }
    }
    let part = |(numbers, cases): &(Vec<usize>, Vec<&dyn Position>)| {
        let (games, mut starts) = (games_of(cases, keys)?, KeyList::default());
        let games = tabulations(&games, kind);
        games.iter().try_for_each(|game| game.push_start_keys(&mut starts, meter))?;
        let built = build(games[0], &starts, meter)?;
        let entries: Vec<_> =
            starts.iter().map(|key| built.entries.find(key).unwrap_or(kind.unknown())).collect();
        NewPart::new(games[0], &built, claims_of(numbers, &games, &entries), meter)
    };
    groups.iter().map(part).collect()
}

/// The rules and starts of some `cases`, with states that have such `keys`.
pub(super) fn games_of<'c>(
    cases: &[&'c dyn Position],
    keys: Keys<'_>,
) -> Result<Vec<Box<dyn AnyGame + 'c>>, Stop> {
    cases.iter().map(|case| case.for_table(keys)).collect()
}

pub(super) fn tabulations<'g>(
    games: &'g [Box<dyn AnyGame + '_>],
    kind: ValueKind,
) -> Vec<Tabulation<'g>> {
    games.iter().map(|game| Tabulation { game: &**game, kind }).collect()
}

/// Deals the `entries` of all starts out to their `cases`, which have these `numbers`.
pub(super) fn claims_of(
    numbers: &[usize],
    cases: &[Tabulation<'_>],
    mut entries: &[Entry],
) -> Vec<CaseClaim> {
    let claim = |(&number, case): (&usize, &Tabulation<'_>)| {
        let own = entries.split_off(..case.facts().starts).unwrap_or_default();
        CaseClaim::new(number, case.kind, case.facts().budget, own)
    };
    numbers.iter().zip(cases).map(claim).collect()
}

/// Writes the file of some `parts`. If `input` holds no other cases, the file
/// numbers theirs from 1, whatever their numbers were.
///
/// # Errors
///
/// Those of `out`, or if the parts have values of several kinds, as a custom solver's may.
pub fn write_parts(
    out: &mut dyn Write,
    problem: &ErasedProblem,
    (is_misere, is_proof): (bool, bool),
    input: &Excerpt<'_>,
    parts: &mut [NewPart],
) -> io::Result<()> {
    let kind = parts.first().map_or(problem.usual_values.table_kind(), |part| part.kind);
    if parts.iter().any(|part| part.kind != kind) {
        return Err(io::Error::other("the solver gave values of several kinds"));
    }
    let header = Header {
        version: Header::version_for(kind, input.version),
        problem: problem.name.to_owned(),
        rules: problem.rules_id.as_str().to_owned(),
        options: problem.option_list(),
        is_misere,
        is_proof,
        kind,
    };
    let mut numbers: Vec<u64> =
        parts.iter().flat_map(|part| &part.encoded.label.cases).copied().collect();
    numbers.sort_unstable();
    for number in parts
        .iter_mut()
        .filter(|_| !input.has_other_cases)
        .flat_map(|part| &mut part.encoded.label.cases)
    {
        *number = numbers.partition_point(|other| other <= number) as u64;
    }
    write_table(
        out,
        &header,
        &input.text,
        &parts.iter().map(|part| &part.encoded).collect::<Vec<_>>(),
    )
}

/// What a table says of one case.
#[derive(Clone, Debug)]
pub struct CaseClaim {
    /// The number of the case, from 1.
    pub case: usize,
    kind: ValueKind,
    budget: Option<u64>,
    /// The entry of each start, or in a puzzle of the best.
    entries: Vec<Entry>,
}

impl CaseClaim {
    pub(super) fn new(case: usize, kind: ValueKind, budget: Option<u64>, starts: &[Entry]) -> Self {
        let best = || Entry::best_of(starts.iter().copied());
        let entries = if kind == ValueKind::Cost { vec![best()] } else { starts.to_vec() };
        Self { case, kind, budget, entries }
    }

    /// The value that an entry settles. Short of that, it may settle who wins.
    fn value(&self, entry: Entry) -> Option<Value> {
        let is_scored = matches!(self.kind, ValueKind::Outcome | ValueKind::Score);
        let winner = || AnswerKind::Winner.value(self.kind, entry, None).filter(|_| is_scored);
        AnswerKind::all_of(self.kind).value(self.kind, entry, self.budget).or_else(winner)
    }

    /// Returns true if the entries settle the case.
    pub(super) fn is_decisive(&self) -> bool {
        self.entries.iter().all(|&entry| self.value(entry).is_some())
    }

    pub(super) fn agrees_with(&self, values: &[Value]) -> bool {
        let agrees = |(&entry, value): (&Entry, &Value)| {
            self.value(entry).is_some_and(|own| own.agrees_with(*value))
        };
        self.entries.iter().zip(values).all(agrees)
    }

    /// A sentence for each start of a game, or one for a puzzle.
    pub fn sentences(&self) -> impl ExactSizeIterator<Item = String> {
        self.entries.iter().map(|&entry| match self.value(entry) {
            None => "nothing is settled".to_owned(),
            Some(Value::Unsolvable) => {
                match self.budget.filter(|_| entry.high != TimedValue::WORST) {
                    Some(budget) => {
                        format!("there is no solution within the {budget} that the rules allow")
                    }
                    None => "there is no solution".to_owned(),
                }
            }
            Some(Value::Solved(cost)) if cost == entry.low.moves() => {
                format!("the best solution takes {}", counted_moves(cost))
            }
            Some(Value::Solved(cost)) => format!("the best solution costs {cost}"),
            Some(Value::Grundy(0)) => "the Grundy value is 0, so the second player wins".to_owned(),
            Some(Value::Grundy(value)) => {
                format!("the Grundy value is {value}, so the first player wins")
            }
            Some(_) => self.ending(entry),
        })
    }

    fn ending(&self, entry: Entry) -> String {
        let (winner, end) = match entry {
            Entry { low, .. } if low.amount > 0 => ("first", low),
            Entry { high, .. } if high.amount < 0 => ("second", high),
            _ => return "the game is a draw".to_owned(),
        };
        let when = if entry.is_exact() { "in" } else { "within" };
        let length = format!("{when} {}", counted_moves(end.moves()));
        match (self.kind, entry.is_exact()) {
            (ValueKind::Outcome, _) => format!("the {winner} player wins {length}"),
            (_, true) => {
                format!(
                    "the {winner} player wins {length}; the first player's score is {}",
                    end.amount
                )
            }
            _ => format!(
                "the {winner} player wins; the first player's score is {}",
                self.kind.split(entry).0
            ),
        }
    }
}
