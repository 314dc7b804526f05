//! Searches and hints for JavaScript to call. Each gives its answer, or why it stopped, as text.

use gamesearch::table::Spec;
use gamesearch::{
    Cancel, GameState, Guide, Hints, Impartial, Limits, MemoryBudget, Moves, Puzzle, Ranked, Report,
};
use std::time::Duration;
use wasm_bindgen::prelude::wasm_bindgen;

/// The README's dial. The rules are its number of marks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Dial(i64);

impl GameState for Dial {
    type Rules = i64;
    type Move = i32;

    fn moves(&self, _: &i64, out: &mut Moves<i32>) {
        out.extend([1, -1, 10, -10]);
    }

    fn apply(&self, marks: &i64, turn: i32) -> Self {
        Self((self.0 + i64::from(turn)).rem_euclid(*marks))
    }
}

impl Puzzle for Dial {
    fn is_goal(&self, _: &i64) -> bool {
        self.0 == 0
    }
}

impl Ranked for Dial {
    fn rank_count(marks: &i64) -> u64 {
        marks.unsigned_abs()
    }

    fn rank(&self, _: &i64) -> u64 {
        self.0.unsigned_abs()
    }

    fn unrank(_: &i64, rank: u64) -> Self {
        Self(rank.cast_signed())
    }
}

/// Take one, two or three counters.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Pile(u32);

impl GameState for Pile {
    type Rules = ();
    type Move = u32;

    fn moves(&self, _: &(), out: &mut Moves<u32>) {
        out.extend(1..=self.0.min(3));
    }

    fn apply(&self, _: &(), take: u32) -> Self {
        Self(self.0 - take)
    }
}

impl Impartial for Pile {}

fn limits(name: &str) -> Limits {
    let (limits, cancel) = (Limits::new(), Cancel::new());
    match name {
        "time" => limits.time(Duration::from_millis(50)),
        "nodes" => limits.nodes(1000),
        "memory" => limits.memory(MemoryBudget::for_process(1 << 20)),
        "cancel" => limits.cancel_on(cancel.clone()).on_progress(move |_, _| cancel.cancel()),
        "threads" => limits.threads(4),
        _ => limits,
    }
}

fn told<T>(report: Report<T>, tell: impl FnOnce(T) -> String) -> String {
    report.into_outcome().map_or_else(|stop| format!("{:?}", stop.reason()), tell)
}

/// The moves that a `solver` finds for a dial, under the `limit` of that name.
#[wasm_bindgen]
pub fn turn(solver: &str, limit: &str, marks: i64, mark: i64) -> String {
    let (starts, limits) = (&[Dial(mark)], &limits(limit));
    let report = match solver {
        "ranked" => gamesearch::bfs_ranked(&marks, starts, limits),
        "iddfs" => gamesearch::iddfs(&marks, starts, limits),
        "astar" => gamesearch::astar(&marks, starts, limits),
        "anytime" => gamesearch::anytime(&marks, starts, Guide::bound(), limits),
        _ => gamesearch::bfs(&marks, starts, limits),
    };
    told(report, |plan| plan.map_or("null".to_owned(), |plan| format!("{:?}", plan.moves())))
}

/// Whether the player to move wins a pile, by a `solver`.
#[wasm_bindgen]
pub fn wins(solver: &str, limit: &str, counters: u32) -> String {
    let (pile, limits) = (&Pile(counters), &limits(limit));
    match solver {
        "grundy" => {
            told(gamesearch::grundy(&(), pile, limits), |nimber| (nimber.value() != 0).to_string())
        }
        "dfpn" => told(gamesearch::dfpn(&(), pile, limits), |best| (best.score() > 0).to_string()),
        _ => told(gamesearch::minimax(&(), pile, limits), |best| (best.score() > 0).to_string()),
    }
}

/// A game that lives in JavaScript's memory, and thinks a little in each frame.
#[wasm_bindgen]
pub struct DialGame(Hints<Dial>);

#[wasm_bindgen]
impl DialGame {
    /// A dial with so many `marks`, set to one of them.
    #[wasm_bindgen(constructor)]
    pub fn new(marks: i64, mark: i64) -> Self {
        Self(Hints::puzzle(marks, Dial(mark), MemoryBudget::for_tables(64 << 20)))
    }

    /// The same game with the `bytes` of a table that was baked for it, if they are sound.
    pub fn with_table(self, bytes: Vec<u8>) -> Option<DialGame> {
        self.0.with_table(baked, bytes, "dial").ok().map(Self)
    }

    /// Thinks for some `milliseconds`, and returns the hint.
    pub fn frame(&mut self, milliseconds: u32) -> String {
        let _ = self.0.advance(&Limits::new().time(Duration::from_millis(milliseconds.into())));
        format!("{:?}", self.0.hint())
    }

    /// Makes the player's move, if it is legal.
    pub fn play(&mut self, turn: i32) -> bool {
        self.0.play(turn)
    }
}

fn baked(marks: &i64) -> Spec<'_, Dial> {
    Spec::distances(marks).ranked().rules_version("1")
}

/// Bakes the hints for a dial into a file, before the game ships.
///
/// # Errors
///
/// If the file cannot be written.
pub fn bake(marks: i64, path: &std::path::Path) -> Result<(), gamesearch::Stop> {
    let table = baked(&marks).build(&[Dial(0)], &Limits::new()).into_outcome()?;
    table.save(path, "dial", &Limits::new()).into_outcome()
}

/// The hint for a pile once it is proved, in slices of so many `nodes`.
#[wasm_bindgen]
pub fn take(counters: u32, nodes: u32) -> String {
    let mut hints = Hints::two_player((), Pile(counters), MemoryBudget::for_tables(8 << 20));
    let slice = Limits::new().nodes(nodes.into());
    while hints.is_thinking() {
        let _ = hints.advance(&slice);
    }
    format!("{:?}", hints.hint())
}
