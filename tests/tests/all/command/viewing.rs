use super::*;

#[test]
fn replay_judges_a_list_of_moves() {
    let desk = Desk::with(&[
        ("map", MARINE),
        ("heroes", "4 4 3 1 4 1 1\n3 1 1 1\n"),
        ("tiles", EASY_TILES),
        ("nim", "nim 1 2"),
    ]);
    let replay =
        |moves: &str, input: &str| desk.pipe(moves, &format!("replay -p {input} --moves-file -"));
    let solution = desk.run("-p marine -i map --moves").out;
    replay(&solution, "marine -i map")
        .exits(0)
        .prints("health: M 15, Z 15, z 15")
        .prints("A win in 30 moves. That is the shortest.");
    replay("VICTORIOUS\nL\nTeleport  to 1\r\nlightning", "heroes -i heroes")
        .exits(0)
        .prints("2. teleport to 1");
    replay("shoot Z\n\nstep up\n", "marine -i map")
        .exits(1)
        .says("line 3: `step up` is not a legal move")
        .says("shoot Z; shoot z; step left");
    replay("shoot z\n", "marine -i map").exits(1).prints("Not a win");
    replay("left\nright\nslide 3 left\n", "tiles -i tiles")
        .exits(0)
        .prints("not the shortest: the best is 1");
    replay("take 1 from heap 1\ntake 2 from heap 2", "heaps -i nim")
        .exits(0)
        .prints("The second player wins");
    replay("take 1 from heap 1\ntake 2 from heap 2", "heaps -i nim --misere")
        .exits(0)
        .prints("The first player wins");
}

#[test]
fn play_gives_hints_notices_and_undo() {
    let desk = Desk::with(&[("nim", "nim 2 2"), ("walled", "Z1111 11111 1M011 11111 1111z 1 17")]);
    let played = desk
        .pipe("nonsense\nheal\nundo\nhint\n1\nT 1\nlightning\n", "play -p heroes")
        .exits(0)
        .prints("`nonsense` is not a legal move");
    played
        .prints("can no longer be solved")
        .prints("Hint: lightning (3 moves to go)")
        .prints("A win in 3 moves. That is the shortest.");
    // The state is as good as before, but a round of the 34 is gone.
    desk.pipe("step right\nquit\n", "play -p marine -i walled")
        .exits(0)
        .prints("can no longer be solved");
    desk.pipe("1\nundo\nundo\n2\n1\n", "play -p heaps -i nim")
        .exits(0)
        .prints("plays: take 1 from heap 2")
        .prints("nothing to undo")
        .prints("The machine wins.");
    // With the first column full, 3 is not the third choice.
    desk.write("full", "111111");
    desk.pipe("3\n", "play -p connect-four -i full --node-limit 1").prints("You play: column 3");
    desk.pipe("hint\n", "play -p heaps -i nim --second").exits(0).prints("(it wins)");
}

#[test]
fn explore_measures_a_directory_and_refuses_to_draw_a_large_graph() {
    let desk = Desk::with(&[
        ("d/1", EASY_TILES),
        ("d/2", "2 2 2 1 3 0"),
        ("large", "3 3 1 2 3 4 5 6 7 8 0"),
    ]);
    let records = desk.run("explore -p tiles -i d --measures --format json").exits(0).records();
    let measures = |record: &serde_json::Value| {
        ["states", "depth", "shortest", "solutions", "dead_ends", "best_moves"]
            .map(|key| record[key].to_string())
            .join(" ")
    };
    assert_eq!(
        records.iter().map(measures).collect::<Vec<_>>(),
        [r#"12 6 1 "1" 0 ["slide 3 left"]"#, r#"12 6 null "0" 12 []"#]
    );
    desk.run("explore -p tiles -i d/1 --dot small.dot").exits(0);
    let dot = desk.read("small.dot");
    assert_eq!([" -> ", "palegreen", "weight=4"].map(|text| dot.matches(text).count()), [24, 1, 1]);
    desk.run("explore -p tiles -i large --dot large.dot").exits(2).says("too large to draw");
    assert!(!desk.path("large.dot").exists());
}

#[test]
fn text_stays_text_in_pictures() {
    let desk = Desk::with(&[("<i>&'\"", "2")]);
    desk.run("FAULTY -i <i>&'\" --html page.html").exits(0);
    let page = desk.read("page.html");
    assert!(
        ["<i>", "<img", "<b>", "<!--", "http"]
            .iter()
            .all(|markup| !page.replace("http-equiv", "").contains(markup))
    );
    assert_eq!(page.matches("</script>").count(), 2);
    desk.run("explore FAULTY -i <i>&'\" --dot graph.dot").exits(0);
    assert!(
        desk.read("graph.dot")
            .contains(r#"label="<img src=x onerror=alert(1)> &amp;amp; \"2\" \\l <!--\l""#)
    );
}
