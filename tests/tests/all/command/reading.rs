//! Files as people keep them, collections and options, through the real binary.

use super::*;
use crate::fixture;
use serde_json::json;

/// Runs `solve` on each fixture of a kind, with the flags in the file beside it.
fn each_fixture(kind: &str, format: &str, check: impl Fn(Ran, &Path)) {
    let problems = std::fs::read_dir(fixture(kind)).unwrap().map(|folder| folder.unwrap().path());
    let files = problems
        .flat_map(|folder| std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()));
    let inputs: Vec<PathBuf> = files.filter(|path| path.extension().unwrap() == "in").collect();
    assert!(inputs.len() >= 4);
    for input in inputs {
        let problem = input.parent().unwrap().file_name().unwrap().display();
        let flags = std::fs::read_to_string(input.with_extension("flags")).unwrap_or_default();
        let words = format!("-p {problem} --format {format} {flags}");
        check(Desk::with(&[]).pipe(std::fs::read(&input).unwrap(), words.trim()), &input);
    }
}

fn answer_beside(input: &Path) -> String {
    std::fs::read_to_string(input.with_extension("ans")).unwrap()
}

#[test]
fn puzzles_as_people_keep_them_get_their_answers() {
    each_fixture("as-kept", "judge", |ran, input| {
        assert_eq!(ran.exits(0).out, answer_beside(input), "{input:?}")
    });
}

#[test]
fn doubtful_inputs_keep_their_answers_and_get_a_note_everywhere() {
    each_fixture("doubtful", "judge", |ran, input| {
        assert_eq!(ran.exits(0).says("note: stdin").out, answer_beside(input))
    });
    each_fixture("doubtful", "json", |ran, input| {
        assert!(ran.records()[0]["notes"][0].is_string(), "{input:?}")
    });
}

#[test]
fn ambiguous_inputs_are_refused_with_their_cause() {
    let causes = [
        ("first-case-in-quotes", "found `“"),
        ("three-numbers-a-line", "too many values"),
        ("decimal-heap", "a whole number"),
        ("first-case-fused", "found `nim3`"),
        ("first-case-mistyped", "looks like a case"),
        (
            "unknown-rule-between-cases",
            "`Kayles 7` looks like a case; if it is a title, start it with `# `",
        ),
        ("a-is-not-in-the-exit-row", "--option car=LETTER"),
        ("capital-b-may-be-a-loose-crate", "write `$` for a loose crate"),
        ("first-case-with-commas", "found `nim,3,4,5`"),
        ("first-board-with-a-short-row", "with 6 squares, found 5"),
        ("first-board-with-a-stray-space", "with 6 squares, found 3"),
        ("ragged-rows", "a row of 3 tiles, found 4"),
        ("rows-and-columns-swapped", "may be swapped"),
    ];
    each_fixture("ambiguous", "judge", |ran, input| {
        let (_, cause) =
            causes.iter().find(|(name, _)| input.file_stem().unwrap() == *name).unwrap();
        assert_eq!(ran.exits(2).says(cause).out, "");
    });
}

#[test]
fn stored_solutions_replay_as_people_keep_them() {
    let folder = fixture("replay/sokoban");
    for name in ["current-position-mark", "lower-case", "notes-below", "title-above"] {
        let [level, moves] = ["in", "moves"].map(|ending| {
            std::fs::read_to_string(folder.join(name).with_extension(ending)).unwrap()
        });
        let desk = Desk::with(&[
            ("a.xsb", &level),
            ("moves", &moves),
            ("wrong", &moves.replace('u', "x")),
        ]);
        let ran = desk.run("replay a.xsb --moves-file moves").exits(0);
        assert!(ran.out.ends_with(&answer_beside(&folder.join(name))), "{ran:?}");
        desk.run("replay a.xsb --moves-file wrong").exits(1);
    }
}

const TWO_LEVELS: &str = "; Short\n5#|#@$.#|5#\n\n6#|#@$-.#|6#\n";

#[test]
fn files_need_no_flag_and_sokoban_files_no_problem() {
    let desk = Desk::with(&[
        ("d/a.XSB", TWO_LEVELS),
        ("d/cover.png", "\0"),
        ("check", MARINE),
        ("a.txt", TWO_LEVELS),
    ]);
    assert_eq!(desk.run("d/a.XSB").exits(0).out, "1\n2\n");
    desk.run("explore d/a.XSB --case 2").exits(0).prints("a.XSB, case 2");
    desk.run("-p marine ./check --moves").exits(0).prints("WIN");
    desk.run("-p sokoban d").exits(0).prints("1\n2\n").says("left out: d/cover.png");
    desk.run("-p sokoban a.txt -i d/a.XSB").exits(0).says("4 answered");
    desk.run("a.txt d/a.XSB").exits(2).says("name a problem");
    desk.run("explor d/a.XSB").exits(2).says("did you mean `explore`?");
    desk.run("d/a.XSB explore").exits(2).says("must come after `explore`");
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_shows_the_numbers_and_titles_of_cases() {
    let desk = Desk::with(&[("a.sok", TWO_LEVELS)]);
    let on_terminal = |words: &str| {
        let ran =
            finish(desk.shell(&format!("TERM=dumb script -qec \"'$0' {words}\" /dev/null")), "");
        ran.exits(0).out.replace('\r', "")
    };
    assert_eq!(on_terminal("a.sok"), "case 1 (Short): 1\ncase 2: 2\n");
    on_terminal("a.sok --output-dir o");
    assert_eq!(desk.read("o/a.out"), "1\n2\n");
}

#[test]
fn a_proof_of_one_level_of_an_xml_collection_holds_no_other() {
    let level = |id: &str, row: &str| {
        format!("<Level Id=\"{id}\"><L>6#</L><L>{row}</L><L>6#</L></Level>\n")
    };
    let file = format!(
        "<SokobanLevels>\n{}{}</SokobanLevels>",
        level("Secret", "#@ $.#"),
        level("Open", "#@$ .#")
    );
    let desk = Desk::with(&[("a.slc", &file)]);
    desk.run("a.slc --case 2 --proof p").exits(0);
    assert!(!desk.run("table verify p").exits(0).prints("Open").out.contains("Secret"));
    desk.run("table build a.slc --output t").exits(0);
    desk.run("a.slc --table t --node-limit 0").exits(0).prints("1\n2\n");
}

#[test]
fn a_table_of_a_text_that_was_misread_opens_but_never_answers_for_the_right_reading() {
    for (problem, old_answer) in [
        ("rush-hour", "takes 0 moves"),
        ("sokoban", "case 1: there is no solution"),
        ("tiles", "case 2"),
        ("heaps", "case 2"),
    ] {
        let desk = Desk::with(&[]);
        for ending in ["in", "table"] {
            desk.write(
                ending,
                std::fs::read(fixture(&format!("tables/misread/{problem}.{ending}"))).unwrap(),
            );
        }
        desk.run("table info ./table").exits(0).prints("version 1");
        desk.run("table verify ./table").exits(0).prints(old_answer).prints("release 0.2");
        let [searched, looked_up] =
            ["", " --table ./table"].map(|flag| desk.run(&format!("-p {problem} in{flag}")));
        assert!(looked_up.code == 2 || looked_up.out == searched.out, "{looked_up:?}");
        if searched.code == 0 {
            desk.run(&format!("table build -p {problem} in --output new")).exits(0);
            desk.run("table info new").prints("version 2");
            let again = desk.run(&format!("-p {problem} in --table new --node-limit 0"));
            assert_eq!(again.exits(0).out, searched.out);
        }
        if problem == "rush-hour" {
            assert_eq!(searched.out, "2\n");
            looked_up.exits(2).says("read as another case");
            desk.run("-p rush-hour in --table ./table -o car=A --node-limit 0")
                .exits(0)
                .prints("0\n");
        }
    }
}

#[test]
fn json_levels_work_in_every_subcommand() {
    let levels = r#"[{"name": "Ten", "target": 10},
        {"name": "Été", "target": 27}]"#;
    let desk = Desk::with(&[
        ("d/a.json", levels),
        ("d/tiles.png", "\0"),
        ("bad.json", &levels.replace("27", "-1")),
    ]);
    let run = |words: &str| {
        let mut command = Command::new(crate::program("reach-levels"));
        command.current_dir(desk.path("")).args(words.split(' '));
        finish(command, "")
    };
    assert_eq!(run("d --format json").exits(0).records()[1]["title"], "Été");
    run("bad.json").exits(2).says("line 2, column 36: invalid value");
    run("validate -i d/a.json").exits(0);
    run("explore d/a.json --case 2").exits(0).prints("case 2 (Été)");
    run("table build d/a.json --case 2 --output t").exits(0).says("holds all the text");
    run("d/a.json --case 2 --table t --node-limit 0").exits(0).prints("3\n");
    run("table verify t").exits(0).prints("case 2");
    run("d/a.json --case 2 --proof p").exits(2).says("leave out --case");
    run("d/a.json --proof p").exits(0);
}

#[test]
fn comments_take_no_memory_and_keep_to_the_time_limit() {
    let desk = Desk::with(&[("a", &("# c\n".repeat(2_000_000) + "nim 3\n"))]);
    desk.run("-p heaps a --memory-limit 50MiB").exits(0).prints("3\n");
    desk.run("-p heaps a --time-limit 5ms").exits(3).says("time limit");
}

#[test]
fn a_title_names_its_case_in_every_output() {
    let desk =
        Desk::with(&[("set", "# =Easy <b>\nnim 1\n\nnim 2\nLast one\nnim 3\n"), ("out", "1 2 3")]);
    let ran = desk.run("-p heaps -i set --format json --html page.html --stats").exits(0);
    let ran =
        ran.says("set, case 3 (Last one): ").says("note: set: skipped the heading `Last one`\n");
    let named: Vec<_> =
        ran.records().iter().map(|record| json!([record["title"], record["notes"]])).collect();
    assert_eq!(
        named[1..],
        [json!([null, []]), json!(["Last one", ["skipped the heading `Last one`"]])]
    );
    assert!(desk.read("page.html").contains(r"set, case 1 (=Easy \u003cb\u003e)"));
    desk.run("-p heaps -i set --format csv").prints(",title,notes,").prints(",\"'=Easy <b>\",");
    desk.run("explore -p heaps -i set --case 3 --dot graph.dot")
        .exits(0)
        .prints("set, case 3 (Last one)");
    assert!(desk.read("graph.dot").contains("case 3 (Last one)"));
    desk.run("check -p heaps set out out report")
        .exits(0)
        .says("ok\nnote: set, case 3 (Last one): skipped");
    assert!(desk.read("report").contains("`Last one`"));
    let bad = desk.pipe("Mine\nnim 1 -2", "-p heaps --format json").exits(2).records();
    assert_eq!(bad[0]["status"], "error");
}

#[test]
fn case_picks_one_a_range_or_a_share() {
    let heaps: String = (1..=9).map(|heap| format!("nim {heap}\n")).collect();
    let answers: String = (1..=9).map(|heap| format!("{heap}\n")).collect();
    let desk =
        Desk::with(&[("a.in", &heaps), ("a.ans", &answers.replace('9', "0")), ("b.in", "nim 7")]);
    for (cases, answers) in [
        ("5", "5"),
        ("3-5", "3 4 5"),
        ("8-20", "8 9"),
        ("7-", "7 8 9"),
        ("2/4", "2 6"),
        ("10/10", ""),
    ] {
        let ran = desk.run(&format!("-p heaps -i a.in --case {cases}")).exits(0);
        assert_eq!(ran.out.trim().replace('\n', " "), answers);
    }
    let explored = desk.run("explore -p heaps -i a.in --case 2/4 --format json").exits(0).records();
    assert_eq!([&explored[1]["case"], &explored[1]["states"]], [6, 7]);
    desk.pipe("2 1 1 1 2", "-p stones --case 2").prints("Case #2");
    desk.run("-p heaps -i a.in b.in --case 2")
        .exits(2)
        .prints("2\n")
        .says("there is no case 2: b.in has 1 case");
    for cases in ["0", "5-3", "0/2", "x"] {
        desk.run(&format!("-p heaps -i a.in --case {cases}")).exits(2).says("expected");
    }
    desk.run("-p heaps -i a.in --case 1-8 --expect").exits(0);
    desk.run("-p heaps -i a.in --case 9 --expect").exits(1);
    desk.run("-p heaps -i a.in --case 2 --output-dir o").exits(0);
    desk.run("-p heaps -i a.in --output-dir o --resume").exits(0);
    assert_eq!(desk.read("o/a.out"), answers);
}

#[test]
fn options_are_listed_set_anywhere_and_checked() {
    let desk = Desk::with(&[("board", "2 2\n0 1\n2 3\n"), ("zero", "0\n"), ("empty", "-\n")]);
    desk.run("describe tiles").prints("goal=last|first|snail (default last)");
    assert_eq!(desk.run("describe graph --format json").records()[0]["options"][0]["default"], "1");
    desk.run("-p tiles -i board").prints("UNSOLVABLE").says("--option goal=first");
    desk.run("-p tiles -i board -o goal=first").prints("0\n");
    desk.run("-p tiles -o goal=first check board zero").exits(0);
    desk.run("-o size=2x2 explore -p connect-four -i empty").exits(0).prints(" 18 ");
    desk.run("-o size=9x9 explore -p connect-four -i empty -o size=2x2").exits(0).prints(" 18 ");
    desk.run("-p tiles -i board -o goal=middle").exits(2).says("last, first, snail");
    desk.run("-p tiles -i board -o gaol=first").exits(2).says("goal=last|first|snail");
    desk.run("-p tiles -i board -o goal").exits(2).says("NAME=VALUE");
    desk.run("-p ring -o a=b check board zero").exits(3).says("has none");
    desk.run("-p connect-four -o size=20x20").exits(2).says("too large");
    desk.pipe("2 1\n0 1", "-p graph -o first-node=0 --misere --moves")
        .exits(0)
        .prints("LW\ngo to 1");
}
