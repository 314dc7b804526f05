//! A `solve` with plugins as newcomers write them: moves that are numbers, solvers that give
//! different kinds of value, and an answer that packs its plan into one line.

#[path = "../src/harvest.rs"]
#[allow(unreachable_pub)]
mod harvest;

use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Answer, Case, Claim, Plugin, Problem, Query, Solvers, Value};
use gamesearch::{GameState, Impartial, Moves, Puzzle, Random, Summarize, Weighted};
use std::process::ExitCode;
use std::sync::LazyLock;

static EITHER_WAY: LazyLock<bool> = LazyLock::new(|| std::env::var_os("EITHER_WAY").is_some());
static HASTY: LazyLock<bool> = LazyLock::new(|| std::env::var_os("HASTY").is_some());
static PICKY: LazyLock<bool> = LazyLock::new(|| std::env::var_os("PICKY").is_some());

/// A pile from which a move takes 2 or 3 stones.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
struct Pile(u32);

impl GameState for Pile {
    type Rules = ();
    type Move = u32;

    fn moves(&self, (): &(), out: &mut Moves<u32>) {
        out.extend(2..=self.0.min(3));
    }

    fn apply(&self, (): &(), taken: u32) -> Self {
        Self(self.0 - taken)
    }
}

impl Impartial for Pile {}

impl Summarize for Pile {
    type Summary = Self;

    fn summary(&self, (): &()) -> Self {
        Self(if self.0 > 55 { 50 + self.0 % 5 } else { self.0 })
    }
}

impl Weighted for Pile {
    fn is_solved(&self, (): &()) -> bool {
        assert!(self.0 != 20, "a round number");
        self.0 == 0
    }

    fn cost(&self, (): &(), taken: u32) -> u32 {
        taken * taken
    }
}

/// For two players.
struct Duel;

impl Problem for Duel {
    type State = Pile;
    const NAME: &str = "duel";

    fn read(input: &mut Reader<'_>) -> Result<Case<Pile>, InputError> {
        let stones = input.number("the stones", 0..=100)?;
        input.end_line()?;
        Ok(Case::new((), Pile(stones)))
    }

    fn solvers() -> Solvers<Self> {
        let names_no_move = |query: &Query<'_, Pile>| {
            Ok(Answer::new(Value::Wins(query.starts()[0].0 % 5 > 1))).into()
        };
        let score = |query: &Query<'_, Pile>| {
            Ok(Answer::new(Value::Score(if query.starts()[0].0 % 5 > 1 { 2 } else { -2 }))).into()
        };
        let solvers = Solvers::impartial().grundy().minimax().retrograde();
        let solvers = solvers.custom("rule", names_no_move);
        if std::env::args().any(|word| word == "score") {
            solvers.custom("score", score)
        } else {
            solvers
        }
    }

    fn generate(random: &mut Random, size: u32) -> Option<String> {
        Some(format!("{}\n", random.number(size - 1..=size)))
    }
}

/// For one player, who prints the least cost and then a digit for each move.
struct Clear;

impl Problem for Clear {
    type State = Pile;
    const NAME: &str = "clear";

    fn read(input: &mut Reader<'_>) -> Result<Case<Pile>, InputError> {
        Duel::read(input)
    }

    fn solvers() -> Solvers<Self> {
        Solvers::weighted().astar()
    }

    fn answer((): &(), _: &Pile, answer: &Answer<u32>) -> String {
        let digits: String = answer.moves().iter().map(u32::to_string).collect();
        format!("{}\n{digits}", answer.value())
    }

    fn read_claim((): &(), _: &Pile, output: &mut Reader<'_>) -> Result<Claim<u32>, InputError> {
        if output.keyword("UNSOLVABLE")? {
            return Ok(Claim::NoPlan);
        }
        let cost = Some(output.number("the cost", 0..=u64::MAX)?);
        let digits = if cost == Some(0) { "" } else { output.word("the moves")? };
        let moves = digits.chars().map(|digit| digit.to_digit(10).unwrap_or(0)).collect();
        Ok(Claim::BestPlan { moves, cost })
    }

    fn generate(random: &mut Random, size: u32) -> Option<String> {
        Duel::generate(random, size)
    }
}

/// The same, with a move a line.
struct Listed;

impl Problem for Listed {
    type State = Pile;
    const NAME: &str = "listed";

    fn read(input: &mut Reader<'_>) -> Result<Case<Pile>, InputError> {
        Duel::read(input)
    }

    fn solvers() -> Solvers<Self> {
        Solvers::weighted().astar()
    }

    fn answer((): &(), _: &Pile, answer: &Answer<u32>) -> String {
        answer
            .moves()
            .iter()
            .fold(answer.moves().len().to_string(), |text, mv| format!("{text}\n{mv}"))
    }

    fn read_claim((): &(), _: &Pile, output: &mut Reader<'_>) -> Result<Claim<u32>, InputError> {
        let moves =
            (0..output.number("the count", 0..=50)?).map(|_| output.number("a move", 2..=3));
        moves.collect::<Result<_, _>>().map(Claim::Plan)
    }
}

/// Two games at once, whose answer needs the value of each.
struct Both;

impl Problem for Both {
    type State = Pile;
    const NAME: &str = "both";
    const SAMPLE: &str = "4 6\n";

    fn read(input: &mut Reader<'_>) -> Result<Case<Pile>, InputError> {
        let piles = [(); 2].map(|()| input.number("the stones", 0..=100).map(Pile));
        Ok(Case::with_starts((), piles.into_iter().collect::<Result<_, _>>()?))
    }

    fn solvers() -> Solvers<Self> {
        let remainder = |query: &Query<'_, Pile>| {
            let values = query.starts().iter().map(|pile| Value::Wins(pile.0 % 5 > 1));
            Ok(Answer::of_each(values.collect())).into()
        };
        Solvers::impartial().grundy_on_summary().packed().custom("rule", remainder)
    }

    fn answer((): &(), _: &Pile, answer: &Answer<u32>) -> String {
        format!("{} {}", answer.values()[0], answer.values()[1])
    }

    fn draw((): &(), pile: &Pile) -> String {
        assert!(pile.0 != 13, "an unlucky number");
        pile.0.to_string()
    }
}

/// A stack of pancakes to sort by flipping its top. Variables stand in for edits of the source: with
/// `BURNT`, no flip may take exactly two; with `EITHER_WAY`, a stack may also be sorted from the
/// largest down; with `HASTY`, the heuristic overestimates; with `PICKY`, no large flip is a candidate.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
struct Pancakes(Vec<u8>);

impl GameState for Pancakes {
    type Rules = usize;
    type Move = usize;

    fn moves(&self, &fewest: &usize, out: &mut Moves<usize>) {
        out.extend(fewest..=self.0.len());
    }

    fn candidates(&self, fewest: &usize, out: &mut Moves<usize>) {
        self.moves(fewest, out);
        out.retain(|&count| !*PICKY || count < self.0.len());
    }

    fn apply(&self, _: &usize, count: usize) -> Self {
        let mut next = self.clone();
        next.0[..count].reverse();
        next
    }
}

impl Puzzle for Pancakes {
    fn is_goal(&self, _: &usize) -> bool {
        self.0.is_sorted() || (*EITHER_WAY && self.0.iter().rev().is_sorted())
    }

    fn lower_bound(&self, _: &usize) -> u32 {
        let gaps = self.0.windows(2).filter(|pair| pair[0].abs_diff(pair[1]) > 1).count();
        if *HASTY { 2 * gaps as u32 } else { 0 }
    }
}

impl Problem for Pancakes {
    type State = Self;
    const NAME: &str = "pancakes";
    const CASES: gamesearch::input::Cases = gamesearch::input::Cases::UntilEnd;

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let sizes: u64 = input.number("the sizes", 1..=9_999_999_999)?;
        let fewest = if std::env::var_os("BURNT").is_some() { 3 } else { 2 };
        Ok(Case::new(fewest, Self(sizes.to_string().into_bytes())))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().packed().bfs().astar().iddfs()
    }
}

fn main() -> ExitCode {
    if std::env::args().any(|word| word == "kit") {
        println!("{:?}", gamesearch::testing::check::<Both>(&[]).map(|coverage| coverage.whole));
        return ExitCode::SUCCESS;
    }
    gamesearch_cli::run([
        Plugin::new::<Duel>(),
        Plugin::new::<Clear>(),
        Plugin::new::<Listed>(),
        Plugin::new::<Both>(),
        Plugin::new::<Pancakes>(),
        Plugin::new::<harvest::Harvest>(),
    ])
}
