//! Problems that read a whole file at once.

use crate::*;
use gamesearch::input::{Cases, InputError, InputFile};
use gamesearch::plugin::{Case, Plugin, Problem, Solvers};
use gamesearch_tests::hanoi::Hanoi;
use std::path::Path;
use std::sync::Arc;

/// The number of discs, and then the title of a case on each line.
struct Towers;

impl Problem for Towers {
    type State = Hanoi;
    const NAME: &str = "towers";
    const CASES: Cases = Cases::WholeFile;

    fn read_file(file: &InputFile<'_>) -> Result<Vec<Case<Hanoi>>, InputError> {
        let (discs, titles) = file.text().split_once('\n').unwrap_or_default();
        let discs = Arc::new(discs.trim().parse().map_err(|error| file.error_at(1, 1, error))?);
        if let Some(column) = titles.find('!') {
            return Err(file.error_at(
                2,
                column + 1,
                format!("too loud at line 2 column {}", column + 1),
            ));
        }
        let mut at = file.text().len() - titles.len();
        let case = |title: &str| {
            at += title.len();
            let case = Case::sharing(&discs, Hanoi(0)).titled(title).spanning(at - title.len()..at);
            case.noting(format!("{title:?} from {:?}", file.path()))
        };
        Ok(titles.split_inclusive('\n').map(case).collect())
    }

    fn solvers() -> Solvers<Self> {
        Solvers::puzzle().bfs()
    }
}

#[test]
fn the_text_arrives_untouched_with_its_path() {
    let host = ErasedProblem::from(Plugin::new::<Towers>());
    let saved = "\u{FEFF}3\r\n# Ａ\u{A0}\u{1B}b\r\n```\n";
    let text = host.decode(saved.into(), &MemoryBudget::default()).unwrap();
    let cases = host.read(&text, Some(Path::new("a.set")), &Limits::new()).unwrap();
    assert_eq!(cases[0].remarks().title.as_deref(), Some("# Ａ\u{A0} b"));
    assert_eq!(cases[1].remarks().doubts, [r#""```\n" from Some("a.set")"#]);
}

#[test]
fn cases_share_their_rules() {
    let cases = Case::read_all::<Towers>("3\nOne\nTwo\n").unwrap();
    assert!(std::ptr::eq(cases[0].rules(), cases[1].rules()));
    assert_eq!((cases[0].rules(), cases[1].title()), (&3, Some("Two")));
}

#[test]
fn an_error_points_at_its_character() {
    let error = |text: &str| Case::read_all::<Towers>(text).unwrap_err().to_string();
    assert_eq!(error("3\nété!\n"), "line 2, column 4: too loud");
    assert_eq!(error("3\n"), "line 1, column 1: expected a case in this file, found none");
    assert!(error("").starts_with("line 1, column 1: cannot parse"));
}

#[test]
fn an_excerpt_keeps_what_the_cases_share() {
    let (host, text) = (Plugin::new::<Towers>().into(), "3\nOne\nTwo\nThree\n");
    let cases = read(&host, text).unwrap();
    assert_eq!(host.excerpt(text, &cases, &[&cases[1]], &Limits::new()).unwrap().text, "3\nTwo\n");
}
