//! The command around someone else's plugins.

use super::*;

pub(super) fn outside(desk: &Desk, stdin: &str, words: &str) -> Ran {
    let mut command = Command::new(crate::program("outside"));
    command.current_dir(desk.path("")).args(words.split(' '));
    finish(command, stdin)
}

#[test]
fn help_speaks_of_this_program_and_its_problems() {
    let desk = Desk::with(&[("case", "7")]);
    let help = outside(&desk, "", "--help").exits(0).prints("outside -p duel case.in --moves");
    assert!(!help.out.contains("marine"));
    outside(&desk, "", "--version").prints("outside (gamesearch) 0.");
    outside(&desk, "", "describe duel").exits(0).prints("duel\n\nSolvers: grundy (default)");
    outside(&desk, "", "-p duel solve case").exits(2).says("solving needs no subcommand");
    outside(&desk, "", "solve -p duel").exits(2).says("solving needs no subcommand");
}

#[test]
fn a_number_that_names_a_move_is_that_move() {
    let desk = Desk::with(&[("case", "9")]);
    outside(&desk, "1\n2\n", "play -p duel -i case")
        .exits(0)
        .prints("`1` is not a legal move")
        .prints("You play: 2");
}

#[test]
fn play_finds_the_winning_move_where_a_solver_gives_only_values() {
    let desk = Desk::with(&[("case", "9")]);
    outside(&desk, "hint\n", "play -p duel -s rule -i case").prints("Hint: 3 (it wins)");
    outside(&desk, "", "play -p duel -s rule -i case --second").prints("The machine plays: 3");
    outside(&desk, "", "stress -p duel -s rule --node-limit 0 -i case").exits(3).prints("0 passed");
}

#[test]
fn moves_are_found_for_a_solver_that_gives_only_values() {
    let desk = Desk::with(&[("case", "9")]);
    for (flags, printed) in [
        ("-s rule --moves", "WIN\n3\n"),
        ("-s rule --all-moves", "WIN\n3: win\n"),
        ("-s score --moves", "2\n3\n"),
        ("-s score --all-moves", "2\n2: -2\n3: 2\n"),
    ] {
        assert_eq!(outside(&desk, "", &format!("-p duel -i case {flags}")).exits(0).out, printed);
    }
}

#[test]
fn the_output_of_moves_replays_even_where_the_answer_is_a_legal_move() {
    let desk = Desk::with(&[]);
    for problem in ["duel", "duel -s minimax", "clear", "listed"] {
        for stones in 2..=14 {
            desk.write("case", stones.to_string());
            let solve = format!("-p {problem} -i case --moves");
            let solved = outside(&desk, "", &format!("{solve} --format json")).records();
            let replay = format!("replay -p {problem} -i case --moves-file - --format json");
            let replayed = outside(&desk, &outside(&desk, "", &solve).out, &replay).exits(0);
            assert_eq!(replayed.records()[0]["moves"], solved[0]["moves"], "{problem} {stones}");
        }
    }
    // The Grundy value of 9 is 2, but no winning move follows it here.
    desk.write("case", "9");
    outside(&desk, "2\n2\n", "replay -p duel -i case --moves-file -")
        .prints("1. 2 (first player)")
        .prints("2. 2 (second player)");
}

#[test]
fn a_best_plan_must_be_cheapest_and_state_its_true_cost() {
    let desk = Desk::with(&[("case", "7\n"), ("six", "6\n"), ("dear", "18\n33\n")]);
    let check =
        |output: &str, files: &str| outside(&desk, output, &format!("check -p clear {files}"));
    check("17\n322\n", "case -").exits(0);
    check("17\n232\n", "case -").exits(0);
    check("16\n322\n", "case -").exits(1).says("the plan takes 17, and not 16");
    check("18\n33\n", "six -").exits(1).says("the plan takes 18, and the expected one 12");
    check("12\n222\n", "six - dear").exits(3);
}

#[test]
fn stress_compares_values_and_saves_the_input_of_a_panic() {
    let desk = Desk::with(&[]);
    outside(&desk, "", "stress -p duel --seed 1 --count 20 --time-limit 1m")
        .exits(0)
        .prints("20 passed");
    outside(&desk, "", "stress -p clear --seed 1").exits(1).prints("a round number");
    assert_eq!(desk.read("stress-clear-1.in"), "20\n");
}

#[test]
fn an_answer_always_gets_the_value_of_every_start() {
    let desk = Desk::with(&[("case", "4 6"), ("moves", "3\n")]);
    assert_eq!(outside(&desk, "", "-p both -i case --html page.html").exits(0).out, "2 0\n");
    outside(&desk, "hint\n3\n", "play -p both").exits(0).prints("Hint: 3").prints("You win.");
    outside(&desk, "", "replay -p both -i case --moves-file moves").exits(0);
    outside(&desk, "", "kit").prints("Ok(1)");
}

#[test]
fn a_panic_in_a_plugin_is_a_failure_in_every_subcommand() {
    let desk = Desk::with(&[("case", "13 6"), ("moves", "3\n")]);
    for words in ["play", "replay --moves-file moves", "explore --dot graph.dot"] {
        outside(&desk, "", &format!("{words} -p both -i case"))
            .exits(2)
            .says("the plugin panicked: an unlucky number");
    }
}

#[test]
fn a_record_names_the_solver_that_ran() {
    let desk = Desk::with(&[("case", "0.77 5")]);
    for (flags, solver) in [("", "sequence"), (" --plain", "grundy")] {
        let ran = desk.run(&format!("-p heaps -i case --format json{flags}")).exits(0);
        assert_eq!(ran.records()[0]["solver"], solver);
    }
}
