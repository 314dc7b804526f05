//! `validate` and `check`, called as testlib and Kattis call theirs.

use super::*;

#[test]
fn validate_speaks_both_protocols() {
    let desk = Desk::with(&[]);
    desk.pipe(MARINE, "validate -p marine").exits(0);
    desk.pipe(MARINE.trim(), "validate -p marine").exits(3).says("the end of the line");
    desk.pipe(MARINE.replace("15 15", "17 15"), "validate -p marine --testset tests")
        .exits(3)
        .says("1 to 16");
    desk.pipe(MARINE, "validate -p marine --protocol kattis some --flag").exits(42);
    desk.pipe("", "validate -p marine --protocol kattis").exits(43);
    desk.pipe(MARINE, "validate -p mariner").exits(3);
}

#[test]
fn check_judges_any_plan_under_both_protocols() {
    let desk = Desk::with(&[
        ("in", "4 4 4 1 4 1 1\n3 1 1 1\n"),
        ("ans", "VICTORIOUS\nL\nT 1\nL\n"),
        ("none", "DEFEATED\n"),
        ("feedback/.keep", ""),
    ]);
    let outputs: [(&[u8], i32, &str); 9] = [
        (b"VICTORIOUS  T 4 L T\n1 L", 0, "ok"),
        (b"VICTORIOUS L T 5 L", 1, "move 2, `T 5`, is not legal"),
        (b"VICTORIOUS L T 1 L L", 1, "move 4, `L`, comes after the win"),
        (b"VICTORIOUS L", 1, "not won"),
        (b"VICTORIOUS L X", 1, "found `X`"),
        (b"DEFEATED", 1, "there is a winning plan"),
        (b"", 1, "empty"),
        (b"\0\xFF\x01", 1, "binary"),
        (b"VICTORIOUS T 99999999999999999999", 1, "a square"),
    ];
    for (output, code, words) in outputs {
        desk.write("out", output);
        desk.run("check -p heroes in out ans report").exits(code).says(words);
        desk.run("check -p heroes in out").exits(code);
        desk.pipe(
            output,
            "check -p heroes --protocol kattis in ans feedback float_tolerance 1e-6 --more",
        )
        .exits(42 + code);
        assert!(
            desk.read("report").contains(words)
                && desk.read("feedback/judgemessage.txt").contains(words)
        );
    }
    desk.run("check -p heroes in ans none").exits(3).says("FAIL");
    desk.run("check -p heroes in missing ans").exits(2);
    [
        "check -p heroes in",
        "-p heroes check",
        "check -p heroes missing ans ans",
        "check in ans ans",
    ]
    .iter()
    .for_each(|words| drop(desk.run(words).exits(3)));
}

/// `words` with `flags` put in at each place after the first.
fn with_flags_anywhere(words: &[&str], flags: &str) -> Vec<String> {
    let with_flags_at = |at: usize| [&words[..at], &[flags], &words[at..]].concat().join(" ");
    (1..=words.len()).map(with_flags_at).collect()
}

fn ring_desk() -> Desk {
    Desk::with(&[("in", "2\n1 0\n"), ("ans", "YES\n"), ("wrong", "<NO>\n"), ("feedback/.keep", "")])
}

#[test]
fn flags_may_stand_anywhere() {
    let desk = ring_desk();
    for flags in ["--testset tests --group 1", "--group=-1", "-j 1", "--time-limit=1m"] {
        for words in with_flags_anywhere(&["check", "-p ring", "in", "ans", "ans", "report"], flags)
        {
            desk.run(&words).exits(0);
            desk.run(&words.replacen(" ans", " wrong", 1)).exits(1);
            assert!(desk.read("report").starts_with("wrong answer"), "{words}");
        }
        for words in
            with_flags_anywhere(&["validate", "-p=ring", "--protocol kattis", "-i in"], flags)
        {
            desk.run(&words).exits(42);
        }
    }
    desk.run("validate --any judge flag -p ring --protocol kattis -i wrong --jobs 1").exits(43);
}

#[test]
fn appes_writes_the_report_as_xml() {
    let desk = ring_desk();
    for (files, code, outcome) in [
        ("in ans ans", 0, "accepted"),
        ("in wrong ans", 1, "wrong-answer"),
        ("in missing ans", 2, "presentation-error"),
        ("wrong ans ans", 3, "fail"),
    ] {
        desk.run(&format!("check -p ring {files} report -appes")).exits(code);
        let start = format!(
            r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">"#
        );
        let report = desk.read("report");
        let message = report.strip_prefix(&start).unwrap().strip_suffix("</result>\n").unwrap();
        assert!(message.is_ascii() && !message.contains(['<', '>']), "{report}");
    }
}

#[test]
fn an_output_is_judged_as_bytes() {
    let desk = ring_desk();
    let utf_16 = b"\xFF\xFEY\0E\0S\0\n\0";
    let unlike = ["ＹＥＳ\n", "```\nYES\n```\n", "YES\u{A0}\n", "Y\u{200B}ES\n", "# answer\nYES\n"];
    for output in unlike.map(str::as_bytes).into_iter().chain([&utf_16[..]]) {
        desk.write("out", output);
        desk.run("check -p ring in out ans").exits(1);
        desk.pipe(output, "check -p ring --protocol kattis in ans feedback").exits(43);
    }
    // Testlib skips this mark, and Kattis does not.
    desk.write("out", "\u{FEFF}YES\r\n");
    desk.run("check -p ring in out ans").exits(0);
    desk.pipe(desk.read("out"), "check -p ring --protocol kattis in ans feedback").exits(43);
    desk.write("saved", utf_16);
    desk.run("check -p ring in ans saved").exits(0);
}

#[test]
fn flags_and_problems_say_whether_case_and_spacing_count() {
    let desk = ring_desk();
    for (output, flags, code) in [
        ("yes\n", "", 42),
        ("yes\n", " case_sensitive", 43),
        ("YES\x0C\n", "", 42),
        ("yes\n", " --ignore-case", 42),
        ("yes\n", " --ignore-case case_sensitive", 43),
        (" YES\n\n", "", 42),
        (" YES\n", " space_change_sensitive", 43),
        ("YES", " space_change_sensitive", 43),
        ("YES\n", " case_sensitive space_change_sensitive", 42),
    ] {
        desk.pipe(output, &format!("check -p ring --protocol kattis in ans feedback{flags}"))
            .exits(code);
    }
    desk.write("start", "3\n");
    desk.pipe("yes\n", "check FAULTY --protocol kattis start ans feedback").exits(42);
    desk.pipe("yes\n", "check FAULTY --protocol kattis start ans feedback case_sensitive")
        .exits(43);
}

#[test]
fn testlib_knows_only_four_blanks() {
    let desk = Desk::with(&[("ring", "4\n2 5 3 0\n"), ("ans", "YES\n")]);
    desk.pipe(" \tYES\r\n", "check -p ring ring - ans").exits(0);
    for output in ["YES\x0C\n", "YES\x0B\n", "yes\n"] {
        desk.pipe(output, "check -p ring ring - ans").exits(1);
    }
}

#[test]
fn a_value_that_spells_a_subcommand_is_a_value() {
    let desk = Desk::with(&[("check", "4\n2 5 3 0\n")]);
    desk.run("-p ring -i check --bogus").exits(2);
    desk.run("-p ring -i check check --moves").exits(0).prints("YES");
}
