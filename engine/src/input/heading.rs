//! Tells a title from a damaged line of data. Only a title may be skipped.

/// Whether `line` is a comment, a rule such as `-----`, or more words than numbers.
pub(super) fn is_heading(line: &str) -> bool {
    let line = line.trim();
    let is_rule = line.len() >= 3
        && ['-', '=', '*', '_'].iter().any(|&mark| line.chars().all(|symbol| symbol == mark));
    let tokens = || line.split_whitespace();
    let words = tokens().filter(|token| holds_word(token)).count();
    let numbers = tokens().filter(|token| token.bytes().all(|byte| byte.is_ascii_digit())).count();
    is_rule || (words > 0 && (words >= numbers || line.starts_with(['#', '/'])))
}

fn holds_word(token: &str) -> bool {
    // Rows of a map are long runs of letters too, but are not spelt like words.
    let is_word = |run: &str| {
        let tail = || run.bytes().skip(1);
        let one_case = tail().all(|letter| letter.is_ascii_lowercase())
            || run.bytes().all(|letter| letter.is_ascii_uppercase());
        let stutters =
            run.as_bytes().windows(3).any(|three| three[0] == three[1] && three[1] == three[2]);
        (2..=24).contains(&run.len()) && one_case && !stutters
    };
    let mut runs =
        token.split(|symbol: char| !symbol.is_ascii_alphabetic()).filter(|run| !run.is_empty());
    let spelt = token.len() < 30
        && runs.clone().any(is_word)
        && runs.all(|run| run.len() == 1 || is_word(run));
    if spelt && !token.starts_with(|symbol: char| symbol.is_ascii_digit()) {
        return true;
    }
    // Other scripts have no such spelling to go by. A number or a row with a stray sign in it
    // is damaged data.
    let foreign = token.chars().filter(|symbol| !symbol.is_ascii()).count();
    let has_digit = token.contains(|symbol: char| symbol.is_ascii_digit());
    foreign > usize::from(has_digit) && token.len() < 4 * foreign + 24
}
