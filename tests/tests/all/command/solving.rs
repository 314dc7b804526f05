use super::*;
use crate::{JUDGE_PROBLEMS, fixture};
use serde_json::json;

#[test]
fn every_fixture_is_right_with_every_exact_solver() {
    let desk = Desk::with(&[]);
    for problem in JUDGE_PROBLEMS {
        let solvers = crate::host(problem).solvers.into_iter().filter(|solver| solver.exact);
        for solver in solvers.filter(|solver| (problem, solver.name) != ("ring", "grundy")) {
            let mut command = desk.command(&format!("-p {problem} -s {} --expect -i", solver.name));
            command.args(["clean", "as-saved"].map(|kind| fixture(kind).join(problem)));
            finish(command, "").exits(0).says(" 0 not as expected");
        }
    }
}

#[test]
fn output_is_the_judges_to_the_byte() {
    for problem in JUDGE_PROBLEMS {
        let [input, answer] = ["in", "ans"].map(|ending| {
            std::fs::read_to_string(fixture(&format!("clean/{problem}/sample.{ending}"))).unwrap()
        });
        let ran = Desk::with(&[]).pipe(input, &format!("--problem {problem}")).exits(0);
        assert_eq!((ran.out, ran.err), (answer, String::new()));
    }
}

#[test]
fn bad_input_gets_a_place_a_caret_and_status_2() {
    for problem in JUDGE_PROBLEMS {
        for file in std::fs::read_dir(fixture("bad").join(problem)).unwrap() {
            let ran = Desk::with(&[])
                .pipe(std::fs::read(file.unwrap().path()).unwrap(), &format!("-p {problem}"));
            assert_eq!(
                ran.exits(2).says("line ").says(", column ").says("expected").says("^").out,
                ""
            );
        }
    }
}

#[test]
fn wrong_usage_says_what_is_right() {
    let desk = Desk::with(&[("map", MARINE)]);
    desk.run("-p marin").exits(2).says("Did you mean `marine`?");
    desk.run("-p marine -s dfs").exits(2).says("bfs, iddfs");
    desk.run("-p marine -i map --misere").exits(2).says("`Impartial`");
    desk.run("-p marine -i missing").exits(2).says("cannot read missing");
    desk.run("--plain explore -p marine").exits(2).says("--plain must come after `explore`");
    desk.run("-p marine -i map --time-limit soon").exits(2);
    desk.run("generate FAULTY").exits(2).says("`Problem::generate`");
    desk.run("completions bash").exits(0).prints("rush-hour");
}

#[test]
fn json_and_csv_have_the_same_fields() {
    let desk = Desk::with(&[("=1+1", "nim 3 1\n0.77 1 1\n"), ("bad", "nim 1\nnim x\n")]);
    let mut records = desk.run("-p heaps -i =1+1 bad --moves --format json").exits(2).records();
    assert!(
        records[0].as_object_mut().unwrap().insert("seconds".into(), json!(0)).unwrap().is_number()
    );
    let first = json!({
        "input": "=1+1", "case": 1, "problem": "heaps", "solver": "sequence", "status": "answered", "answer": "2",
        "optimal": true, "moves": ["take 2 from heap 1"], "reason": null, "nodes": 0, "seconds": 0,
        "title": null, "notes": [], "at_least": null, "at_most": null, "options": {}, "version": env!("CARGO_PKG_VERSION"),
    });
    assert_eq!(records[0], first);
    assert_eq!(
        (&records[2]["status"], &records[2]["case"], &records[2]["answer"]),
        (&json!("error"), &json!(2), &json!(null))
    );
    let csv = desk
        .run("-p heaps -i =1+1 --moves --format csv")
        .exits(0)
        .prints("\n\"'=1+1\",1,\"heaps\"");
    assert!(csv.out.lines().next().unwrap().split(',').eq(first.as_object().unwrap().keys()));
}

#[test]
fn a_stopped_case_is_unknown_and_says_what_is_known() {
    let desk = Desk::with(&[("both", &format!("{HARD_TILES}{EASY_TILES}"))]);
    for limit in ["--node-limit 1000", "--time-limit 50ms", "-s bfs --memory-limit 8MiB"] {
        assert_eq!(
            desk.run(&format!("-p tiles -i both {limit}")).exits(3).says("no solution within").out,
            "UNKNOWN\n1\n"
        );
    }
    desk.pipe("2 3 2 2 2 1 1\n1 1\n", "-p heroes -s evolve")
        .exits(3)
        .prints("UNKNOWN")
        .says("does not prove");
    desk.pipe("2 2\n1 2\n2 1\n", "-p graph -s grundy").exits(3).says("cycle").says("retrograde");
}

#[test]
fn games_show_every_move_on_request() {
    let desk = Desk::with(&[]);
    assert_eq!(desk.pipe("nim 7 5 4", "-p heaps --all-moves").exits(0).out.lines().count(), 4);
    let [by_period, searched] = ["sequence", "grundy"].map(|solver| {
        desk.pipe("0.77 400 3", &format!("-p heaps --all-moves -s {solver}")).exits(0).out
    });
    assert_eq!(by_period, searched);
    desk.pipe("nim 1 1", "-p heaps --misere").exits(0).prints("WIN\n");
    desk.pipe("2252576253462244111563365343671351441", "-p connect-four --all-moves")
        .exits(0)
        .prints("column 6: -1\ncolumn 7: -2\n");
    desk.pipe("3 3 1 2 2 1 2 3", "-p graph --all-moves")
        .exits(0)
        .prints("LWL\ngo to 2: loss in 2\n");
    let kayles = desk.run("sequence 0.77 --up-to 200 --format json").exits(0).records().remove(0);
    assert_eq!(
        (&kayles["period"], &kayles["preperiod"], kayles["values"].as_array().unwrap().len()),
        (&json!(12), &json!(71), 201)
    );
    assert_eq!(
        desk.run("sequence 0.77 --up-to 5 --format json").records()[0]["period"],
        json!(null)
    );
}
