//! Games of points: `banked`, endgame tables, and alpha-beta's searches without a table.

use super::*;
use gamesearch::table::{Spec, Value};
use gamesearch::{Reason, minimax};
use gamesearch_tests::harvest::{Harvest, Orchard};

/// Alpha-beta on the literal rules, with no table.
fn score(orchard: &Orchard, state: &Harvest, mut alpha: i32, beta: i32) -> i32 {
    let mut moves = Moves::new();
    state.moves(orchard, &mut moves);
    if moves.is_empty() {
        return state.final_score(orchard);
    }
    for &mv in moves.iter() {
        let next = &state.apply(orchard, mv);
        alpha = alpha.max(match state.moves_again(orchard, mv) {
            _ if alpha >= beta => break,
            true => score(orchard, next, alpha, beta),
            false => -score(orchard, next, -beta, -alpha),
        });
    }
    alpha
}

fn truth(orchard: &Orchard, state: &Harvest) -> i32 {
    score(orchard, state, -1000, 1000)
}

#[test]
fn banked_points_change_no_score_and_are_searched_once() {
    for seed in 0..200 {
        let orchard = &Orchard { seed, places: 1 + seed % 9, fault: "" };
        let start = Harvest { place: 0, left: 9, lead: seed as i32 % 7 - 3 };
        let report = minimax(orchard, &start, &one_thread());
        assert_eq!(report.into_outcome().unwrap().score(), truth(orchard, &start), "seed {seed}");
    }
    let (orchard, start) =
        (Orchard { seed: 0, places: 50, fault: "" }, Harvest { place: 0, left: 30, lead: 0 });
    let nodes = minimax(&orchard, &start, &one_thread()).stats().nodes();
    assert!(nodes < 20_000, "{nodes}");
}

#[test]
fn a_tree_too_large_for_its_table_to_pay_keeps_its_score_and_line() {
    for seed in 0..3 {
        let (orchard, start) = (
            &Orchard { seed, places: 1 << 30, fault: "" },
            Harvest { place: 0, left: 15, lead: 0 },
        );
        let [one, three] =
            [1, 3].map(|threads| minimax(orchard, &start, &Limits::new().threads(threads)));
        assert_eq!(one.outcome(), three.outcome());
        assert_eq!(one.into_outcome().unwrap().score(), truth(orchard, &start), "seed {seed}");
    }
}

#[test]
fn an_endgame_table_is_true_and_ends_every_line_that_reaches_it() {
    let (folder, limits) = (tempfile::tempdir().unwrap(), &one_thread());
    let (mut with, mut without) = (0, 0);
    for seed in 0..40 {
        let orchard = &Orchard { seed, places: 30, fault: "" };
        let spec = Spec::<Harvest>::endgames(orchard, 6);
        let spec = if seed % 2 == 0 { spec.ranked() } else { spec };
        let mut table = spec.build(&[], limits).into_outcome().unwrap();
        table.verify(&[], limits).into_outcome().unwrap();
        if seed % 4 < 2 {
            table.save(folder.path().join("table"), "", limits).into_outcome().unwrap();
            table = spec.open(folder.path().join("table"), "").unwrap();
        }
        let (small, start) =
            (Harvest { place: 7, left: 6, lead: -11 }, Harvest { place: 0, left: 9, lead: 2 });
        assert_eq!(table.value(&small), Ok(Some(Value::Score(truth(orchard, &small)))));
        assert_eq!(table.value(&start), Ok(None));
        let (report, score) = (table.minimax(&start, limits), truth(orchard, &start));
        with += report.stats().nodes();
        without += minimax(orchard, &start, limits).stats().nodes();
        assert_eq!(report.into_outcome().unwrap().score(), score, "seed {seed}");
        assert_eq!(table.dfpn(&start, limits).into_outcome().unwrap().score(), score.signum());
    }
    assert!(3 * with < without, "{with} of {without}");
}

#[test]
fn a_wrong_hook_is_named_by_the_kit_and_by_the_checker() {
    use gamesearch::testing::check;
    check::<Harvest>(&["9 5 0"]).unwrap();
    for (case, hook) in [("9 5 1", "`banked`"), ("9 5 2", "`children`")] {
        let fault = check::<Harvest>(&[case]).unwrap_err().to_string();
        assert!(fault.contains(hook), "{fault}");
    }
    // The checker relies on `banked`, as it does on `canonical`, but not on `children`.
    let orchard = Orchard { seed: 0, places: 9, fault: "children" };
    let table = Spec::<Harvest>::endgames(&orchard, 5).build(&[], &one_thread()).into_outcome();
    let stop = table.unwrap().verify(&[], &one_thread()).into_outcome().unwrap_err();
    assert_eq!(stop.reason(), Reason::FalseTable);
}
