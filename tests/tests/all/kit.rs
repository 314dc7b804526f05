//! How much the kit can see: merged games, sizes, options, and whether anything was compared.

use gamesearch::input::{InputError, Reader};
use gamesearch::plugin::{Answer, Case, OptionSpec, Problem, Query, Solvers, Value};
use gamesearch::testing::{Kit, check};
use gamesearch::{GameState, Moves, Puzzle, Reason, TwoPlayer};
use std::cell::Cell;

thread_local!(static FAULT: Cell<&'static str> = const { Cell::new("") });

/// Some dials with ten marks, of which a move turns one by a step. Play never ends, so no late
/// position is smaller than the start. Five dials have 100,000 states, and 2,002 up to their order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Dials(Vec<u8>);

impl GameState for Dials {
    type Rules = ();
    type Move = i8;

    fn moves(&self, _: &(), out: &mut Moves<i8>) {
        if !self.is_goal(&()) {
            out.extend((1..=self.0.len() as i8).flat_map(|dial| [dial, -dial]));
        }
    }

    fn apply(&self, _: &(), mv: i8) -> Self {
        let mut marks = self.0.clone();
        let mark = &mut marks[usize::from(mv.unsigned_abs()) - 1];
        *mark = (*mark + if mv > 0 { 1 } else { 9 }) % 10;
        Self(marks)
    }

    fn canonical(mut self, _: &()) -> Self {
        if FAULT.get() != "no symmetry" {
            self.0.sort_unstable();
        }
        // Both faults lie far from the start, where no opening reaches.
        if FAULT.get() == "canonical" && self.0 == [0, 0, 0, 0, 2] {
            self.0[4] = 1;
        }
        self
    }
}

impl Puzzle for Dials {
    fn is_goal(&self, _: &()) -> bool {
        self.0.iter().all(|&mark| mark == 0)
    }

    fn lower_bound(&self, _: &()) -> u32 {
        let is_wrong = FAULT.get() == "lower_bound" && self.0 == [0, 0, 0, 1, 0];
        self.0.iter().map(|&mark| u32::from(mark.min(10 - mark))).sum::<u32>() + u32::from(is_wrong)
    }
}

impl TwoPlayer for Dials {
    fn final_score(&self, _: &()) -> i32 {
        -1
    }
}

/// The puzzle, and with `PLAYERS` 2 the game in which whoever reaches the goal wins.
struct Turning<const PLAYERS: u8>;

impl<const PLAYERS: u8> Problem for Turning<PLAYERS> {
    type State = Dials;
    const NAME: &str = "turning";
    const OPTIONS: &[OptionSpec] =
        &[OptionSpec::number("mark", 5, 0..=9, "where each dial starts")];

    fn read(input: &mut Reader<'_>) -> Result<Case<Dials>, InputError> {
        let mark = input.options().get("mark");
        Ok(Case::new((), Dials(vec![mark; input.number("the dials", 1..=9)?])))
    }

    fn solvers() -> Solvers<Self> {
        let answering = |value: Value| move |_: &Query<'_, Dials>| Ok(Answer::new(value)).into();
        match (PLAYERS, FAULT.get()) {
            (1, "gives up") => {
                Solvers::puzzle().custom("own", |_| Err(Reason::GaveUp.into()).into())
            }
            (1, "only custom") => Solvers::puzzle().custom("own", answering(Value::Solved(11))),
            (1, _) => Solvers::puzzle().bfs(),
            (_, "only minimax") => Solvers::two_player().minimax(),
            (_, "only custom") => Solvers::two_player().custom("own", answering(Value::Wins(true))),
            _ => Solvers::two_player().retrograde(),
        }
    }
}

#[test]
fn a_game_that_is_too_large_is_checked_whole_once_canonical_has_merged_it() {
    let kit = Kit::new().max_states(3000);
    let coverage = kit.check::<Turning<1>>(&["5"]).unwrap();
    assert_eq!((coverage.whole, coverage.compared, coverage.stopped), (1, 2, 0));
    assert_eq!(kit.check::<Turning<2>>(&["5"]).unwrap().whole, 1);
    for hook in ["canonical", "lower_bound"] {
        FAULT.set(hook);
        assert_eq!(kit.check::<Turning<1>>(&["5"]).unwrap_err().hook(), hook);
    }
    FAULT.set("canonical");
    assert_eq!(kit.check::<Turning<2>>(&["5"]).unwrap_err().hook(), "canonical");
}

#[test]
fn the_caller_sets_the_size_and_the_options() {
    FAULT.set("no symmetry");
    let fault = Kit::new().max_states(999).check::<Turning<2>>(&["3"]).unwrap_err();
    assert_eq!(fault.hook(), "SAMPLE");
    let report = fault.to_string();
    assert!(report.starts_with("no case is small enough"), "{report}");
    assert!(
        report.contains("at most 999 states") && report.ends_with("Dials([5, 5, 5])"),
        "{report}"
    );
    assert_eq!(Kit::new().max_states(1000).check::<Turning<2>>(&["3"]).unwrap().whole, 1);
    // At 0 the game is over, and has one state.
    assert_eq!(
        Kit::new().max_states(1).option("mark", "0").check::<Turning<2>>(&["9"]).unwrap().whole,
        1
    );
    assert_eq!(
        Kit::new().option("mark", "10").check::<Turning<2>>(&["3"]).unwrap_err().hook(),
        "OPTIONS"
    );
}

#[test]
fn the_default_size_grows_if_no_case_fits_it() {
    FAULT.set("no symmetry");
    assert_eq!(check::<Turning<2>>(&["5"]).unwrap().whole, 1);
}

#[test]
fn the_kit_never_passes_with_nothing_compared() {
    FAULT.set("gives up");
    let fault = check::<Turning<1>>(&["2"]).unwrap_err().to_string();
    assert!(
        fault.contains("no solver gave an answer that could be compared; own: no plan"),
        "{fault}"
    );
    FAULT.set("only minimax");
    let fault = check::<Turning<2>>(&["2"]).unwrap_err().to_string();
    assert!(fault.contains("the game has a cycle"), "{fault}");
}

#[test]
fn a_lone_custom_solver_is_held_against_the_true_value() {
    FAULT.set("only custom");
    let fault = check::<Turning<1>>(&["2"]).unwrap_err().to_string();
    assert!(fault.contains("own against the true value: expected `10`, found `11`"), "{fault}");
    let fault = check::<Turning<2>>(&["2"]).unwrap_err().to_string();
    assert!(fault.contains("expected `DRAW`, found `WIN`"), "{fault}");
}

/// A row of coins, from either end of which the players take one in turn. The state holds the lead
/// of the player to move, so the literal game is far too large to list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Row {
    left: u8,
    right: u8,
    lead: i32,
}

fn coin(place: u8) -> i32 {
    (i32::from(place) + 3).pow(3) % 101
}

impl Row {
    fn is_spoilt(&self, hook: &str) -> bool {
        // Neither the opening nor a listed ending has so many coins.
        FAULT.get() == hook && (13..=15).contains(&(self.right - self.left))
    }
}

impl GameState for Row {
    type Rules = ();
    type Move = u8;

    fn moves(&self, _: &(), out: &mut Moves<u8>) {
        out.extend((self.left..self.right).filter(|&at| at == self.left || at + 1 == self.right));
    }

    fn candidates(&self, _: &(), out: &mut Moves<u8>) {
        self.moves(&(), out);
        out.retain(|&at| at == self.left || !self.is_spoilt("candidates"));
    }

    fn apply(&self, _: &(), at: u8) -> Self {
        let (left, right) = if at == self.left { (at + 1, self.right) } else { (self.left, at) };
        Self { left, right, lead: -self.lead - coin(at) }
    }
}

impl TwoPlayer for Row {
    fn final_score(&self, _: &()) -> i32 {
        self.lead
    }

    fn score_bounds(&self, _: &()) -> (i32, i32) {
        let open: i32 = (self.left..self.right).map(coin).sum();
        let open = if self.is_spoilt("score_bounds") { 0 } else { open };
        (self.lead - open, self.lead + open)
    }
}

impl Problem for Row {
    type State = Self;
    const NAME: &str = "row";

    fn read(input: &mut Reader<'_>) -> Result<Case<Self>, InputError> {
        Ok(Case::new((), Self { left: 0, right: input.number("the coins", 1..=200)?, lead: 0 }))
    }

    fn solvers() -> Solvers<Self> {
        Solvers::two_player().minimax()
    }
}

#[test]
fn a_hook_that_is_wrong_only_in_the_middle_of_a_large_game_is_named() {
    let kit = Kit::new().max_states(4000);
    // The first is solved from its start, and the second is too large for that.
    for coins in ["26", "200"] {
        FAULT.set("");
        assert_eq!(kit.check::<Row>(&[coins]).unwrap().in_part, 1);
        for hook in ["score_bounds", "candidates"] {
            FAULT.set(hook);
            assert_eq!(kit.check::<Row>(&[coins]).unwrap_err().hook(), hook, "{coins}");
        }
    }
}
