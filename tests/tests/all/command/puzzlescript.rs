//! A PuzzleScript game through the whole command.

use super::*;
use crate::puzzlescript::game;

#[test]
fn a_game_is_recognised_solved_replayed_proved_and_drawn() {
    let text = game(
        "title </script><b>",
        "[ > Player | Crate ] -> [ > Player | > Crate ]",
        "all Goal on Crate",
        "P.C.G\n\nmessage <b>\n\nCP.G",
    );
    let desk = Desk::with(&[("game.txt", &text)]);
    assert_eq!(desk.run("game.txt").exits(0).out, "3\nUNSOLVABLE\n");
    desk.run("game.txt --case 1 --any --moves --work-dir work").exits(0).prints("right");
    desk.pipe("RRR", "replay game.txt --case 1 --moves-file -")
        .exits(0)
        .prints("That is the shortest");
    desk.run("game.txt --case 2 --proof proof").exits(0);
    desk.run("table verify proof").exits(0).prints("sound");
    desk.run("table build game.txt --output table").exits(0);
    assert_eq!(desk.run("game.txt --table table").exits(0).out, "3\nUNSOLVABLE\n");
    desk.run("game.txt --html page.html").exits(0);
    assert!(
        desk.read("page.html").contains("<svg") && !desk.read("page.html").contains("</script><b>")
    );
}

#[test]
fn a_move_that_takes_too_long_is_an_error_of_its_level() {
    let rule = format!("{} -> {}", "[ Crate ]".repeat(8), "[ Crate Dust ]".repeat(8));
    let desk =
        Desk::with(&[("game.txt", &game("", &rule, "no Player", &format!("P{}", "C".repeat(60))))]);
    desk.run("game.txt").exits(2).says("too many steps");
}
