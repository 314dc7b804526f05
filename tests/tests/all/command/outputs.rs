//! The files that the command writes, and `--resume`.

use super::*;
use std::time::{Duration, SystemTime};

fn set_date(desk: &Desk, name: impl AsRef<Path>, day: u64) {
    let file = std::fs::File::options().append(true).open(desk.path(name)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(day * 86_400)).unwrap();
}

#[test]
fn resume_redoes_what_is_missing_stale_or_unknown() {
    let desk = Desk::with(&[
        ("d/a.in", EASY_TILES),
        ("d/sub/b.in", EASY_TILES),
        ("d/c.in", "3 3 8 6 7 2 5 4 3 0 1\n2 2 1 2 3 0"),
    ]);
    let first = desk.run("-p tiles -i d --output-dir o --node-limit 50").exits(3);
    assert_eq!(
        (first.out.as_str(), desk.read("o/sub/b.out"), desk.path("o/c.out").exists()),
        ("==> d/c.in <==\nUNKNOWN\n0\n", "1\n".into(), false)
    );
    desk.run("-p tiles -i d --output-dir o --resume").exits(0).says("2 answered").says("2 skipped");
    assert_eq!(desk.read("o/c.out"), "31\n0\n");

    desk.write("d/a.in", "2 2 1 2 3 0");
    desk.write("o/c.out", "UNKNOWN\n0\n");
    desk.run("-p tiles -i d --output-dir o --resume").exits(0).says("1 skipped");
    assert_eq!([desk.read("o/a.out"), desk.read("o/c.out")], ["0\n", "31\n0\n"]);
}

#[test]
fn clashing_files_are_refused_before_work_starts() {
    let desk = Desk::with(&[("x/a.in", MARINE), ("y/a.txt", MARINE), ("b.out", MARINE)]);
    desk.run("-p marine -i x y --output-dir o").exits(2).says("would both write o/a.out");
    desk.run("-p marine -i b.out --output-dir x/..").exits(2).says("overwrite the input b.out");
    desk.run("-p marine -i b.out --html b.out").exits(2).says("overwrite");
    desk.run("-p marine -i x --output-dir o --html x/../o/a.out")
        .exits(2)
        .says("would both write o/a.out");
    assert_eq!((desk.path("o").exists(), desk.read("b.out").as_str()), (false, MARINE));
}

#[test]
fn resume_notices_every_setting_that_changes_the_output() {
    let desk =
        Desk::with(&[("rings/1.in", "1 0\n"), ("boards/1.in", "2 2\n0 1\n2 3\n2 2\n1 2\n0 3\n")]);
    let runs = [
        "-p ring -i rings",
        "-p ring -i rings --misere",
        "-p graph -i rings",
        "-p tiles -i boards",
        "-p tiles -i boards --moves",
        "-p tiles -i boards --moves -s bfs",
        "-p tiles -i boards --option goal=first",
        "-p tiles -i boards --case 2",
        "explore -p tiles -i boards",
        "explore -p tiles -i boards --measures",
    ];
    for words in runs {
        desk.run(&format!("{words} --output-dir fresh")).exits(0);
        desk.run(&format!("{words} --output-dir o --resume")).exits(0).says("answered");
        assert_eq!(desk.read("o/1.out"), desk.read("fresh/1.out"), "{words}");
        let other_limits = "-j 1 --time-limit 1h --stats";
        desk.run(&format!("{words} --output-dir o --resume {other_limits}")).says("1 skipped");
    }
}

#[test]
fn resume_goes_by_contents_and_not_by_dates() {
    let desk = Desk::with(&[("d/a.in", EASY_TILES)]);
    let resume = || desk.run("-p tiles -i d --output-dir o --resume").exits(0);
    resume();
    desk.write("d/a.in", "2 2 1 2 3 0");
    set_date(&desk, "d/a.in", 1);
    resume().says("1 answered");
    assert_eq!(desk.read("o/a.out"), "0\n");
    set_date(&desk, "d/a.in", 90_000);
    resume().says("1 skipped");
    for (damaged, text) in [("o/a.out", "7\n"), ("o/.solve/a.stamp", "{\"format\":1,")] {
        desk.write(damaged, text);
        resume().says("1 answered");
        assert_eq!(desk.read("o/a.out"), "0\n");
    }
}

#[test]
fn an_output_that_is_no_longer_the_answer_is_set_aside() {
    for (changed, code) in [(HARD_TILES, 3), ("2 2 1 1 1 1", 2)] {
        let desk = Desk::with(&[("a.in", EASY_TILES)]);
        desk.run("-p tiles -i a.in --output-dir o").exits(0);
        desk.run("-p tiles -i a.in --output-dir o --node-limit 0").exits(3);
        assert_eq!(desk.read("o/a.out"), "1\n");
        desk.write("a.in", changed);
        desk.run("-p tiles -i a.in --output-dir o --node-limit 99")
            .exits(code)
            .says("is not the answer any more");
        assert_eq!(
            (desk.path("o/a.out").exists(), &*desk.read("o/.solve/a.stale")),
            (false, "1\n")
        );
    }
}

/// Release 0.2 wrote this folder, so it must never be written again.
#[test]
fn an_output_that_cannot_show_its_rules_is_made_again() {
    let (desk, fixtures) = (Desk::with(&[]), crate::fixture("output-folders"));
    for file in walkdir::WalkDir::new(&fixtures).into_iter().map(Result::unwrap) {
        if file.file_type().is_file() {
            let name = file.path().strip_prefix(&fixtures).unwrap();
            desk.write(name, std::fs::read(file.path()).unwrap());
        }
    }
    let resume = || desk.run("-p tiles -i inputs --output-dir stamp-format-1 --resume").exits(0);
    let old = desk.read("stamp-format-1/a.out");
    assert!(!resume().err.contains("skipped"));
    assert_eq!(desk.read("stamp-format-1/a.out"), old);
    resume().says("2 skipped");

    let stamp = desk.read("stamp-format-1/.solve/a.stamp");
    desk.write("stamp-format-1/.solve/a.stamp", stamp.replace(r#""rules":"1""#, r#""rules":"0""#));
    resume().says("1 skipped");
    std::fs::remove_dir_all(desk.path("stamp-format-1/.solve")).unwrap();
    assert!(!resume().err.contains("skipped"));
}

#[test]
fn some_cases_never_replace_the_answers_to_others() {
    let desk = Desk::with(&[("a.in", "2 2 1 2 3 0\n2 2 1 2 0 3\n3 3 8 6 7 2 5 4 3 0 1\n")]);
    desk.run("-p tiles -i a.in --output-dir o").exits(0);
    desk.run("-p tiles -i a.in --output-dir o --case 2")
        .exits(0)
        .says("these are in o/a.case-2.out");
    desk.run("-p tiles -i a.in --output-dir o --case 2 --resume --node-limit 0").exits(0);
    desk.run("-p tiles -i a.in --output-dir o --case 3 --node-limit 0").exits(3);
    desk.run("-p tiles -i a.in --output-dir o --case 9").exits(2);
    assert_eq!([desk.read("o/a.out"), desk.read("o/a.case-2.out")], ["0\n1\n31\n", "1\n"]);

    for share in ["1/2", "2/2", "1/2"] {
        desk.run(&format!("-p tiles -i a.in --output-dir new --case {share}")).exits(0);
    }
    assert_eq!([desk.read("new/a.out"), desk.read("new/a.case-2-of-2.out")], ["0\n31\n", "1\n"]);
}

#[test]
fn resume_skips_no_input_that_has_not_passed_expect() {
    let desk = Desk::with(&[("d/a.in", EASY_TILES), ("d/a.ans", "7\n")]);
    let resume = || desk.run("-p tiles -i d --output-dir o --resume --expect");
    resume().exits(1);
    resume().exits(1);
    desk.write("d/a.ans", "1\n");
    resume().exits(0).says("1 answered");
    resume().exits(0).says("1 skipped");
    desk.write("d/a.ans", "2\n");
    resume().exits(1);
    std::fs::remove_file(desk.path("d/a.ans")).unwrap();
    desk.run("-p tiles -i d --output-dir d --expect").exits(2).says("has no .ans");
}

#[test]
fn a_whole_page_is_never_replaced_by_a_part() {
    let desk = Desk::with(&[("d/a.in", EASY_TILES), ("d/b.in", EASY_TILES)]);
    let words = "-p tiles -i d --output-dir o --resume --html p.html";
    desk.run(words).exits(0);
    desk.write("d/b.in", "3 3 8 6 7 2 5 4 3 0 1");
    desk.run(words).exits(0);
    let whole = desk.read("p.html");
    assert!(whole.contains("d/a.in") && whole.contains(r#""answer":"31""#));
    for _ in 0..2 {
        desk.run(&format!("{words} --node-limit 99")).exits(3).says("that is in p.partial.html");
    }
    assert_eq!(desk.read("p.html"), whole);
    assert!(desk.read("p.partial.html").contains("d/a.in"));
}

#[test]
fn files_that_a_folder_leaves_out_are_named() {
    let desk = Desk::with(&[("d/a.in", EASY_TILES), ("d/a.ans", "1"), ("d/b.txt", EASY_TILES)]);
    desk.run("-p tiles -i d").exits(0).says("left out: d/b.txt\n");
}

#[cfg(unix)]
#[test]
fn csv_leaves_numbers_bare_and_keeps_text_text() {
    let desk =
        Desk::with(&[("a\x1B[2J\n.in", "# Title: 007\n2252576253462244111563365343671351441\n")]);
    let mut command = desk.command("-p connect-four --format csv -i");
    command.arg("a\x1B[2J\n.in");
    finish(command, "").exits(0).prints(r#""a\u{1b}[2J\n.in",1,"#).prints(r#","007","#);
    desk.write("case", "6");
    super::outside::outside(&desk, "", "-p duel -s score -i case --format csv").prints(",-2,");
    let stopped = desk.run("sequence 0.007 --up-to 100000000 --node-limit 9 --format csv").exits(3);
    assert_eq!(stopped.out, "heap,value,period,preperiod\n");
}

#[cfg(unix)]
#[test]
fn a_file_keeps_its_mode_and_a_link_stays_a_link() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk =
        Desk::with(&[("a.in", EASY_TILES), ("b.in", EASY_TILES), ("o/a.out", ""), ("far/b", "")]);
    std::fs::set_permissions(desk.path("o/a.out"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("../far/b", desk.path("o/b.out")).unwrap();
    symlink("far/new.html", desk.path("page.html")).unwrap();
    desk.run("-p tiles -i a.in b.in --output-dir o --html page.html").exits(0);
    assert_eq!(desk.path("o/a.out").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!([desk.read("o/a.out"), desk.read("far/b")], ["1\n", "1\n"]);
    assert!(desk.path("o/b.out").is_symlink() && desk.read("far/new.html").contains("</html>"));
}
