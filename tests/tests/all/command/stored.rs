//! What is stored, after the plugin has been edited and rebuilt; and answers that are shown to be wrong.

use super::outside::outside;
use super::*;
use std::os::unix::fs::PermissionsExt;

/// It takes 7 flips to sort, and 6 if it may end either way up.
const STACK: &str = "27345861\n";

/// Runs the outside plugins with the variables that `edits` sets. With `is_rebuilt`, the program's
/// bytes differ too.
fn edited(desk: &Desk, edits: &str, is_rebuilt: bool, words: &str) -> Ran {
    let original = crate::program("outside").display().to_string();
    let rebuild = format!("[ -e rebuilt ] || {{ cp '{original}' rebuilt; echo >> rebuilt; }};");
    let (rebuild, program) = if is_rebuilt { (&*rebuild, "./rebuilt") } else { ("", &*original) };
    finish(desk.shell(&format!("{rebuild} {edits} '{program}' -p pancakes {words}")), "")
}

fn stack() -> (Desk, String, String) {
    let desk = Desk::with(&[("d/a.in", STACK)]);
    let [old, new] = ["", "EITHER_WAY=1"].map(|edit| edited(&desk, edit, false, "-i d/a.in").out);
    assert_ne!(old, new);
    (desk, old, new)
}

#[test]
fn a_table_or_proof_of_other_rules_gives_no_answer() {
    let (desk, ..) = stack();
    for make in ["table build -i d/a.in --output t", "-i d/a.in --proof t"] {
        edited(&desk, "", false, make).exits(0);
        let bytes = std::fs::read(desk.path("t")).unwrap();
        let refused = edited(&desk, "EITHER_WAY=1", true, "-i d/a.in --table t");
        assert_eq!(refused.exits(2).says("made for other rules").says("build it again").out, "");
        assert_eq!(std::fs::read(desk.path("t")).unwrap(), bytes);
    }
}

#[test]
fn a_table_that_is_still_right_is_checked_once() {
    let (desk, answer, _) = stack();
    edited(&desk, "", false, "table build -i d/a.in --output t").exits(0);
    let look_up = |flags: &str| {
        edited(&desk, "", true, &format!("-i d/a.in --table t --node-limit 0 {flags}"))
    };
    look_up("--memory-limit 64KiB").exits(3).says("could not be checked: the memory limit");

    std::fs::set_permissions(desk.path("t"), PermissionsExt::from_mode(0o444)).unwrap();
    look_up("").exits(0).prints(&answer).says("will be checked again");
    std::fs::set_permissions(desk.path("t"), PermissionsExt::from_mode(0o640)).unwrap();
    look_up("").exits(0).prints(&answer).says("checked against the rules");
    assert_eq!(look_up("").exits(0).prints(&answer).err, "");
    assert_eq!(desk.path("t").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    outside(&desk, "", "table verify t").exits(0);
}

#[test]
fn outputs_and_finished_cases_of_another_build_are_made_again() {
    let (desk, _, new) = stack();
    let words = "-i d --output-dir o --resume";
    edited(&desk, "", false, words).exits(0);
    edited(&desk, "", false, words).exits(0).says("1 skipped");
    edited(&desk, "EITHER_WAY=1", true, words).exits(0).says("1 answered");
    assert_eq!(desk.read("o/a.out"), new);
}

#[test]
fn an_answer_from_a_table_does_not_outlive_the_table() {
    let desk =
        Desk::with(&[("d/a.in", EASY_TILES), ("d/b.in", "2 2 1 1 1 1"), ("c", "2 2 0 1 3 2")]);
    desk.run("table build -p tiles -i d/a.in --output t").exits(0);
    desk.run("table build -p tiles -i c --output other").exits(0);
    for flags in ["--output-dir o --resume", "--work-dir w"] {
        let is_kept = |table: &str| {
            let err = desk.run(&format!("-p tiles -i d {flags}{table}")).exits(2).err;
            err.contains("1 skipped") || err.contains("1 finished case")
        };
        let runs = [" --table t", " --table t", "", "", " --table other"].map(is_kept);
        assert_eq!(runs, [false, true, false, true, false], "{flags}");
    }
}

#[test]
fn an_answer_that_is_shown_to_be_wrong_has_status_1() {
    let (desk, ..) = stack();
    for solver in ["astar", "iddfs", "anytime"] {
        edited(&desk, "HASTY=1", false, &format!("-i d -s {solver}"))
            .exits(1)
            .prints("UNKNOWN")
            .says("the heuristic")
            .says("1 shown to be wrong");
    }
    edited(&desk, "HASTY=1", false, "-i d -s bfs").exits(0);

    desk.write("upside-down", "4321\n");
    desk.write("flip", "4\n");
    edited(&desk, "PICKY=1", false, "-i upside-down --proof p").exits(1).says("p is not written");
    edited(&desk, "PICKY=1", false, "replay -i upside-down --moves-file flip")
        .exits(1)
        .prints("hooks is wrong");
}
