//! The labels that mark two boards as a start and its goal, such as `Initial state` and `Goal:`.

use super::forms::{self, SEPARATORS, Written};
use gamesearch::input::{InputError, Reader};

const STARTS: [&str; 6] = ["start", "starting", "initial", "from", "scrambled", "source"];
const GOALS: [&str; 2] = ["goal", "target"];
/// These could be the title of a last puzzle too, so they need a noun or a labelled start.
const ENDS: [&str; 6] = ["final", "end", "finish", "solved", "to", "desired"];
const NOUNS: [&str; 6] = ["state", "board", "position", "configuration", "grid", "puzzle"];

/// A label, which may be written as a comment.
struct Label<'t> {
    name: &'t str,
    has_noun: bool,
    /// The reader, after the label.
    after: Reader<'t>,
}

impl<'t> Label<'t> {
    /// The label that comes next, if it is one of `names` and a board follows it.
    fn next(input: &Reader<'t>, names: &[&[&str]]) -> Option<Self> {
        let is_mark = |word: &str| word.bytes().all(|byte| b"#;%/:=".contains(&byte));
        let bare = |word: &'t str| word.trim_matches(['#', ';', '%', '/', ':', '=']);
        // Nearly every call ends here, before anything is copied.
        let mut words = input.rest().split([' ', '\t', '\n', ',', '[', ']', '(', ')', '{', '}']);
        let name = words.find(|word| !is_mark(word)).map(bare)?;
        if !names.iter().any(|names| is_among(name, names)) {
            return None;
        }
        let mut after = input.clone();
        after.separate_by(SEPARATORS);
        let mut take_if = |test: &dyn Fn(&'t str) -> bool| {
            after.peek().is_some_and(test) && after.end_line().is_ok() && after.word("").is_ok()
        };
        while take_if(&|word| is_mark(word)) {}
        take_if(&|_| true);
        let has_noun = take_if(&|word| is_among(bare(word), &NOUNS));
        take_if(&|word| word == ":" || word == "=");
        // In `Target 12` the number belongs to a title, and in `# goal: 12 moves` to a comment.
        let on_its_line = after.rest().lines().next().unwrap_or_default();
        let tiles = on_its_line
            .split(|symbol: char| !symbol.is_ascii_digit())
            .filter(|run| !run.is_empty());
        let is_title = tiles.take(2).count() == 1 && !on_its_line.contains(['x', 'X', '_', '-']);
        let is_tile = |word: &str| word.len() <= 2 && !word.starts_with(['#', ';', '%', '/']);
        (!is_title && after.peek().is_some_and(is_tile) && after.end_line().is_ok())
            .then_some(Self { name, has_noun, after })
    }
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

fn reads_labels(input: &Reader<'_>) -> bool {
    input.cap(false, true) && !input.is_from_old_table()
}

/// Reads the label of a start, and returns true, if one is next.
pub(super) fn read_start(input: &mut Reader<'_>) -> bool {
    let label = Label::next(input, &[&STARTS]).filter(|_| reads_labels(input));
    label.map(|label| *input = label.after).is_some()
}

/// Reads a labelled goal and the label of a start below it, if they are next, and returns the goal.
pub(super) fn read_leading_goal(input: &mut Reader<'_>) -> Option<Written> {
    let mut ahead = Label::next(input, &[&GOALS]).filter(|_| reads_labels(input))?.after;
    let goal = forms::read_board(&mut ahead).ok()?;
    read_start(&mut ahead).then(|| {
        *input = ahead;
        goal
    })
}

/// Reads the label of a goal, and returns true, if one is next.
///
/// # Errors
///
/// If it is misspelt. It would then pass for a title, and the goal for a case.
pub(super) fn read_goal(input: &mut Reader<'_>, has_start_label: bool) -> Result<bool, InputError> {
    if input.peek().is_none_or(|word| word.parse::<u64>().is_ok()) {
        return Ok(false);
    }
    let mut ahead = input.clone();
    if reads_labels(input) {
        // A comment may stand between a board and its goal, which must not become a case for that.
        for _ in 0..8 {
            let is_goal = |label: &Label<'_>| {
                is_among(label.name, &GOALS) || label.has_noun || has_start_label
            };
            if let Some(label) = Label::next(&ahead, &[&GOALS, &ENDS]).filter(is_goal) {
                *input = label.after;
                return Ok(true);
            }
            if !ahead.peek().is_some_and(|word| word.starts_with(['#', ';', '%', '/'])) {
                break;
            }
            while ahead.line().is_some_and(|line| {
                line.trim_start_matches(|symbol| SEPARATORS.contains(symbol)).trim().is_empty()
            }) {}
        }
    }
    if input.keyword("goal")? {
        return input.end_line().map(|()| true);
    }
    let rest = input.rest().trim_start_matches(|symbol: char| {
        symbol.is_ascii_whitespace() || SEPARATORS.contains(symbol)
    });
    let mut words = rest.split_ascii_whitespace();
    let [first, second] = [(); 2].map(|()| words.next().unwrap_or_default());
    let is_near = |label: &str| {
        // One typo leaves the first letter or the second in one of the first two places.
        let shares_a_letter = first
            .bytes()
            .chain(second.bytes())
            .take(2)
            .any(|byte| label.as_bytes()[..2].contains(&byte.to_ascii_lowercase()));
        let is_typo = |text: &str| {
            text.len() < 10 && strsim::damerau_levenshtein(&text.to_lowercase(), label) <= 1
        };
        (shares_a_letter || !first.is_ascii())
            && (is_typo(first) || is_typo(&[first, second].concat()))
    };
    if is_near("goal") || (has_start_label && is_near("target")) {
        input.word("`goal`")?;
        return Err(input.expected("`goal`, or the next case").with_hint("write `goal` by itself"));
    }
    Ok(false)
}
