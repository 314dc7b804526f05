//! For each kind of fault, a plugin that has it, and the kit's catching it.

use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Answer, Case, Claim, Problem, Solvers, Value};
use gamesearch::testing::{Coverage, Fault, check};
use gamesearch::{
    Encode, GameState, Impartial, Limits, List, Moves, Puzzle, Random, Ranked, Reversible,
    Summarize, TwoPlayer, Weighted,
};
use std::cell::Cell;
use std::hash::{Hash, Hasher};

thread_local! {
    /// The hook that is broken.
    static BROKEN: Cell<&'static str> = const { Cell::new("") };
    static SHARPENED: Cell<bool> = const { Cell::new(false) };
    static CALLS: Cell<u8> = const { Cell::new(0) };
}

fn broken(hook: &str) -> bool {
    BROKEN.get() == hook
}

/// 1 and 0 by turns, if `hook` is broken.
fn flicker(hook: &str) -> u8 {
    u8::from(broken(hook)) & CALLS.replace(CALLS.get() ^ u8::from(broken(hook)))
}

/// A number from 0 to 12 that goes up or down by 1 or 3, to 0. The second field is no part of it.
#[derive(Clone, Debug, Eq)]
struct Slider(u8, i8);

impl PartialEq for Slider {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Hash for Slider {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0, broken("Hash").then_some(self.1)).hash(hasher);
    }
}

impl GameState for Slider {
    type Rules = ();
    type Move = i8;

    fn moves(&self, _: &(), out: &mut Moves<i8>) {
        out.extend(
            [-3, -1, 1, 3].into_iter().filter(|step| (0..=12).contains(&(self.0 as i8 + step))),
        );
        out.retain(|&step| step != 3 || !broken("Reversible"));
        out.rotate_left(flicker("moves").into());
    }

    fn apply(&self, _: &(), step: i8) -> Self {
        Self(self.0.wrapping_add_signed(step) ^ flicker("apply"), step)
    }

    fn candidates(&self, _: &(), out: &mut Moves<i8>) {
        self.moves(&(), out);
        out.retain(|&step| step != -3 || !broken("candidates"));
    }

    fn canonical(self, _: &()) -> Self {
        if broken("canonical") { Self(self.0.min(9), 0) } else { self }
    }
}

impl Puzzle for Slider {
    fn is_goal(&self, _: &()) -> bool {
        self.0 == 0
    }

    fn lower_bound(&self, _: &()) -> u32 {
        u32::from(self.0) / if broken("lower_bound") || SHARPENED.get() { 2 } else { 3 }
    }

    fn sharpen_bound(_: &(), _: u64, _: &Limits) {
        SHARPENED.set(broken("sharpen_bound"));
    }

    fn bound_after(&self, _: &(), bound: u32, _: i8, next: &Self) -> u32 {
        if broken("bound_after") { bound } else { next.lower_bound(&()) }
    }

    fn undoes(_: &(), step: i8, last: i8) -> bool {
        step == -last || (broken("undoes") && step.signum() != last.signum())
    }

    fn redundant(_: &(), step: i8, last: i8) -> bool {
        step == -last || (broken("redundant") && step == last)
    }

    fn dominance(&self, _: &()) -> Option<(Self, u32)> {
        broken("dominance").then(|| (Self(0, 0), 12 - u32::from(self.0)))
    }
}

impl Reversible for Slider {
    fn goals(_: &()) -> Vec<Self> {
        vec![Self(broken("goals").into(), 0)]
    }
}

impl Ranked for Slider {
    fn rank_count(_: &()) -> u64 {
        13 - u64::from(broken("rank_count"))
    }

    fn rank(&self, _: &()) -> u64 {
        u64::from(self.0) % if broken("rank") { 12 } else { 13 }
    }

    fn unrank(_: &(), rank: u64) -> Self {
        Self(rank as u8 | u8::from(broken("unrank")), 0)
    }

    fn rank_after(&self, _: &(), rank: u64, _: i8, next: &Self) -> u64 {
        if broken("rank_after") { rank } else { next.rank(&()) }
    }
}

impl Encode for Slider {
    const BYTES: usize = 1;

    fn encode(&self, bytes: &mut [u8]) {
        bytes[0] = self.0 % if broken("encode") { 8 } else { 13 };
    }

    fn decode(bytes: &[u8]) -> Self {
        Self(bytes[0], 0)
    }
}

impl Problem for Slider {
    type State = Self;
    const NAME: &str = "slider";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        Ok(Case::new((), Self(input.number("the start", 0..=12)?, 0)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs_ranked().bidirectional().cluster()
    }

    fn name_move(_: &(), _: &Self, step: i8) -> String {
        format!("go {}", if broken("name_move") { step.abs() } else { step })
    }

    fn read_claim(_: &(), _: &Self, output: &mut Reader<'_>) -> Result<Claim<i8>, InputError> {
        if broken("answer") { Err(output.expected("a plan")) } else { Ok(Claim::Text) }
    }
}

/// A road of some length, on which waiting is free, a step of 1 costs 3 and a step of 2 costs 4.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Tolls(u8);

impl GameState for Tolls {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        out.extend(0..=self.0.min(2));
    }

    fn candidates(&self, _: &(), out: &mut Moves<u8>) {
        self.moves(&(), out);
        out.retain(|&step| (step == 0) == (broken("candidates") && self.0 == 3));
    }

    fn children(&self, _: &(), out: &mut List<(u8, Self)>) {
        let most = if broken("children") { 1 } else { 2 };
        out.extend((0..=self.0.min(2)).map(|step| (step, Self(self.0 - step.min(most)))));
    }

    fn apply(&self, _: &(), step: u8) -> Self {
        Self(self.0 - step)
    }
}

impl Weighted for Tolls {
    fn is_solved(&self, _: &()) -> bool {
        self.0 == 0
    }

    fn cost(&self, _: &(), step: u8) -> u32 {
        [0, 3, 4][usize::from(step)]
    }

    fn cost_bound(&self, _: &()) -> Option<u64> {
        Some(u64::from(self.0) * if broken("cost_bound") || SHARPENED.get() { 3 } else { 2 })
    }

    fn sharpen_cost_bound(_: &(), _: u64, _: &Limits) {
        SHARPENED.set(broken("sharpen_cost_bound"));
    }
}

impl Problem for Tolls {
    type State = Self;
    const NAME: &str = "tolls";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        Ok(Case::new((), Self(input.number("the length", 0..=99)?)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::weighted().astar()
    }
}

/// Two heaps, from either of which a move takes one or two.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Pair([u8; 2]);

impl GameState for Pair {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        out.extend((0..4).filter(|mv| self.0[usize::from(mv / 2)] > mv % 2));
    }

    fn apply(&self, _: &(), mv: u8) -> Self {
        let mut heaps = self.0;
        heaps[usize::from(mv / 2)] -= 1 + mv % 2;
        Self(heaps)
    }

    fn candidates(&self, _: &(), out: &mut Moves<u8>) {
        self.moves(&(), out);
        out.retain(|mv| mv % 2 == 0 || !broken("candidates"));
    }

    fn canonical(self, _: &()) -> Self {
        let [one, other] = self.0;
        Self(if broken("canonical") { [one + other, 0] } else { [one.max(other), one.min(other)] })
    }
}

impl Impartial for Pair {
    fn components(self, _: &(), out: &mut List<Self>) {
        let [one, other] = self.0;
        let parts =
            if broken("components") { [one / 2, one - one / 2, other] } else { [one, other, 0] };
        out.extend(parts.map(|heap| Self([heap, 0])));
    }

    fn difficulty(&self, _: &()) -> u32 {
        flicker("difficulty").into()
    }
}

impl Summarize for Pair {
    type Summary = Self;

    fn summary(&self, _: &()) -> Self {
        Self(self.0.map(|heap| heap % if broken("summary") { 4 } else { 3 }))
    }
}

impl Problem for Pair {
    type State = Self;
    const NAME: &str = "pair";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        Ok(Case::new((), Self([input.number("a heap", 0..=99)?, 5])))
    }

    fn solvers() -> Solvers<Self> {
        let solvers = Solvers::impartial().formula(|_, &Pair([one, other]): &Pair| {
            (one % 3 != other % 3) != (broken("solvers") || (broken("ending") && one < 4))
        });
        let solvers = solvers.misere_formula(|query| {
            // Alone, a heap is lost if it is one more than a multiple of three.
            let Pair([heap @ (1..), 0]) = query.starts()[0] else { return None };
            let take = (heap + 2 + u8::from(broken("misere_formula"))) % 3;
            let answer = Answer::new(Value::Wins(take > 0));
            Some(Ok(answer.with_winning_moves(take.checked_sub(1))).into())
        });
        if broken("ending") { solvers } else { solvers.grundy_on_summary() }
    }
}

/// The same game, with a score of 5 for a win.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Scored(Pair);

impl GameState for Scored {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        self.0.moves(&(), out);
    }

    fn apply(&self, _: &(), mv: u8) -> Self {
        Self(self.0.apply(&(), mv))
    }
}

impl TwoPlayer for Scored {
    fn final_score(&self, _: &()) -> i32 {
        -5
    }

    fn banked(&self, _: &()) -> Option<(Self, i32)> {
        Some((self.clone(), broken("banked").into()))
    }

    fn score_bounds(&self, _: &()) -> (i32, i32) {
        match self.0.0 {
            [250, _] if broken("opening") => (9, 9),
            _ => (-5, if broken("score_bounds") { 4 } else { 5 }),
        }
    }
}

impl Problem for Scored {
    type State = Self;
    const NAME: &str = "scored";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let heap = input.number("a heap", 0..=250)?;
        Ok(Case::new((), Self(Pair([heap, heap]))))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::two_player().minimax()
    }
}

/// A number with no end of states, that goes to 0 by steps of 1 and 3.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Endless(i32);

impl GameState for Endless {
    type Rules = ();
    type Move = i32;

    fn moves(&self, _: &(), out: &mut Moves<i32>) {
        out.extend([-3, -1, 1, 3]);
    }

    fn apply(&self, _: &(), step: i32) -> Self {
        Self(self.0 + step)
    }
}

impl Puzzle for Endless {
    fn is_goal(&self, _: &()) -> bool {
        self.0 == 0
    }

    fn lower_bound(&self, _: &()) -> u32 {
        self.0.unsigned_abs() / if broken("lower_bound") { 2 } else { 3 }
    }
}

impl Problem for Endless {
    type State = Self;
    const NAME: &str = "endless";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        let start = input.number("the start", 0..=input.cap(100, 1_000_000))?;
        input.end_line()?;
        Ok(Case::new((), Self(start)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs()
    }

    fn draw(_: &(), state: &Self) -> String {
        assert!(!broken("draw"), "no picture");
        state.0.to_string()
    }

    fn generate(_: &mut Random, size: u32) -> Option<String> {
        broken("generate").then(|| format!("{}\n", size + 1))
    }
}

/// Some plates, taken one or two at a time, and how many were taken last, which is no part of it.
#[derive(Clone, Debug, Eq, serde::Serialize, serde::Deserialize)]
#[serde(into = "(Vec<u8>, u8)", from = "(Vec<u8>, u8)")]
struct Stack(Vec<u8>, u8);

impl PartialEq for Stack {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Hash for Stack {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl From<Stack> for (Vec<u8>, u8) {
    fn from(Stack(mut plates, last): Stack) -> Self {
        plates.truncate(if broken("packing") { 8 } else { 10 });
        (plates, if broken("splitting") { last } else { 0 })
    }
}

impl From<(Vec<u8>, u8)> for Stack {
    fn from((plates, last): (Vec<u8>, u8)) -> Self {
        Self(plates, last)
    }
}

impl GameState for Stack {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        out.extend(1..=self.0.len().min(2) as u8);
    }

    fn apply(&self, _: &(), taken: u8) -> Self {
        Self(self.0[usize::from(taken)..].to_vec(), taken)
    }
}

impl Impartial for Stack {}

impl Problem for Stack {
    type State = Self;
    const NAME: &str = "stack";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        Ok(Case::new((), Self(vec![1; input.number("the plates", 0..=10)?], 0)))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::impartial().grundy().packed().minimax().retrograde()
    }
}

#[test]
fn the_kit_says_whether_a_packing_loses_or_splits_states() {
    for (fault, words) in [("packing", "it loses something"), ("splitting", "it splits a state")] {
        BROKEN.set(fault);
        let fault = check::<Stack>(&["10"]).unwrap_err();
        assert!(fault.hook() == "packing" && fault.to_string().contains(words), "{fault}");
    }
}

type Kit = fn(&[&str]) -> Result<Coverage, Fault>;

fn catches(check: Kit, hooks: &[&'static str]) {
    check(&["10"]).unwrap();
    for &hook in hooks {
        BROKEN.set(hook);
        SHARPENED.set(false);
        let fault = check(&["10"]).expect_err(hook);
        assert_eq!(fault.hook(), hook, "{fault}");
        assert!(fault.to_string().contains("in the state\n"), "{fault}");
    }
    BROKEN.set("");
    SHARPENED.set(false);
}

/// Each plugin above, with the faults that it can be given.
const FAULTS: [(Kit, &[&str]); 8] = [
    (
        check::<Slider>,
        &["moves", "apply", "Hash", "name_move", "answer", "canonical", "candidates"],
    ),
    (
        check::<Slider>,
        &["lower_bound", "bound_after", "undoes", "redundant", "dominance", "sharpen_bound"],
    ),
    (
        check::<Slider>,
        &["rank", "rank_count", "rank_after", "unrank", "goals", "Reversible", "encode"],
    ),
    (check::<Stack>, &["packing"]),
    (check::<Tolls>, &["cost_bound", "children", "sharpen_cost_bound", "candidates"]),
    (check::<Pair>, &["canonical", "candidates", "components", "difficulty", "summary", "solvers"]),
    (check::<Pair>, &["misere_formula"]),
    (check::<Scored>, &["score_bounds", "banked"]),
];

#[test]
fn the_kit_names_the_broken_hook() {
    for (check, hooks) in FAULTS {
        catches(check, hooks);
    }
}

#[test]
fn no_hook_goes_without_a_check() {
    let hooks = crate::layout::hooks();
    assert!(hooks.len() >= 12, "{hooks:?}");
    for hook in hooks {
        let is_caught = FAULTS.iter().any(|(_, faults)| faults.contains(&&*hook));
        assert!(is_caught, "give `{hook}` a check in `check/hooks`, and a fault here to catch");
    }
}

/// `Pair` with its solvers chained on a kind of game that does not use their hooks.
struct Chained;

impl Problem for Chained {
    type State = Pair;
    const NAME: &str = "chained";

    fn read(input: &mut Reader<'_>) -> Result<Case<Pair>, InputError> {
        Pair::read(input)
    }

    fn solvers() -> Solvers<Self> {
        Solvers::two_player().grundy()
    }
}

#[test]
fn a_solver_brings_the_checks_of_its_own_hooks() {
    catches(check::<Chained>, &["components"]);
}

#[test]
fn a_formula_is_tried_beyond_the_start() {
    // A formula with no other solver beside it, and right at the start.
    BROKEN.set("ending");
    assert_eq!(check::<Pair>(&["10"]).unwrap_err().hook(), "solvers");
}

#[test]
fn the_kit_checks_the_opening_of_a_large_game_and_says_what_it_saw() {
    catches(check::<Endless>, &["lower_bound"]);
    let coverage = check::<Endless>(&["10", "20", "999999"]).unwrap();
    assert_eq!(coverage.to_string(), "cases checked whole: 0; in part: 2; too large: 1");
    assert_eq!(check::<Endless>(&["999999"]).unwrap_err().hook(), "SAMPLE");

    assert_eq!(check::<Scored>(&["10", "250"]).unwrap().whole, 1);
    BROKEN.set("opening");
    assert_eq!(check::<Scored>(&["10", "250"]).unwrap_err().hook(), "score_bounds");
}

#[test]
fn the_kit_shows_the_input_of_a_panic_or_a_bad_generator() {
    for (fault, report) in [
        ("draw", "it panicked: no picture\nin the input\n10"),
        ("generate", "found `101`\nin the input\n101\n"),
    ] {
        BROKEN.set(fault);
        let fault = check::<Endless>(&["10"]).unwrap_err().to_string();
        assert!(fault.ends_with(report), "{fault}");
    }
}

#[test]
fn the_kit_does_not_pass_with_nothing_to_check() {
    assert_eq!(check::<Slider>(&[]).unwrap_err().hook(), "SAMPLE");
    assert_eq!(check::<Slider>(&["13"]).unwrap_err().hook(), "read");
}

#[test]
fn a_line_that_an_unsound_hook_found_is_never_reported() {
    BROKEN.set("canonical");
    let stop =
        gamesearch::bfs(&(), &[Slider(12, 0)], &Default::default()).into_outcome().unwrap_err();
    assert_eq!(stop.reason(), gamesearch::Reason::UnsoundHook);
    BROKEN.set("");
}

#[test]
fn every_built_in_problem_passes_the_kit() {
    use gamesearch_problems::rules::*;
    use rayon::prelude::*;

    fn kit<P: Problem>(inputs: &'static [&str]) -> (&'static str, Kit, &'static [&'static str]) {
        (P::NAME, check::<P>, inputs)
    }
    // Each also gets its sample and its generated cases.
    let tiles = &["3 2 1 2 3 4 5 0 goal 3 0 2 1 5 4", "3 1 1 0 2", "1 1 0"];
    let kits = [
        kit::<Marine>(&["Z1000 11000 00M00 00011 0001z 1 17"]),
        kit::<Kid>(&["1 3 4 30 JJJJ JSEJ JJJJ", "1 1 4 9 JSEJ"]),
        kit::<Heroes>(&[]),
        kit::<Stones>(&["2 5 2 2 2 1 1 6 1 1 1 1 1 2"]),
        kit::<Ring>(&["6 2 3 1 0 2 2", "1 0", "2 3 0"]),
        kit::<Tiles<Nibbles>>(tiles),
        kit::<Tiles<Bytes>>(tiles),
        kit::<RushHour>(&[]),
        kit::<Sokoban>(&[]),
        kit::<PuzzleScript>(&[]),
        kit::<ConnectFour<Standard>>(&[]),
        kit::<ConnectFour<AnySize<u64>>>(&[]),
        kit::<Cram<u64, 8>>(&["2 7", "3 4", "5 5 #.#.# ..... #.#.# ..... ##.##"]),
        kit::<Cram<u64, 4>>(&[
            "1 16",
            "4 16 ..############.. ...##########... #.############.. ###############.",
        ]),
        kit::<Cram<u128>>(&[
            "1 12",
            "1 70 ........######################################################........",
            "2 40 .....###############################.... ...#################################....",
            "3 17 ...###########... ...###########.#. #..############..",
            "5 9 #######.. #######.. ......... .######.# ..#######",
        ]),
        kit::<Heaps>(&["4.3 7", "0.137 11"]),
        kit::<Graph>(&[]),
    ];
    assert!(crate::hosts().iter().all(|host| kits.iter().any(|kit| kit.0 == host.name)));
    kits.par_iter().for_each(|(name, check, inputs)| {
        check(inputs).unwrap_or_else(|fault| panic!("{name}: {fault}"));
    });
}
