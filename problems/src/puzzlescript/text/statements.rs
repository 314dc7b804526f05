//! Reads the lines of the sounds and of the win conditions.

use super::names::{Meaning, Names};
use super::source::{Parsed, Word, is_name_letter};
use crate::puzzlescript::program::{Quantifier, Selection, WinCondition};

const EVENTS: [&str; 10] = [
    "titlescreen",
    "startgame",
    "endgame",
    "startlevel",
    "endlevel",
    "showmessage",
    "closemessage",
    "undo",
    "restart",
    "cancel",
];
const DIRECTIONS: [&str; 7] =
    ["up", "down", "left", "right", "horizontal", "vertical", "orthogonal"];

pub(super) fn is_sound_effect(word: &str) -> bool {
    (0..=10).any(|number| word.strip_prefix("sfx") == Some(&number.to_string()))
}

/// Checks a sound. No sound affects play.
pub(super) fn check_sound(words: &[Word], names: &Names) -> Parsed<()> {
    let (first, mut rest) = (&words[0], &words[1..]);
    if !first.text.starts_with(is_name_letter) {
        return Ok(());
    }
    if !EVENTS.contains(&&*first.text) && !is_sound_effect(&first.text) {
        if matches!(names.meaning(first)?, Meaning::Aggregate(_)) {
            return Err(first.fault("a name that is defined with `and` cannot have a sound"));
        }
        let verb = rest.split_off_first().ok_or_else(|| first.lacks("an event, such as `move`"))?;
        match &*verb.text {
            "move" | "cantmove" => {
                rest = &rest
                    [rest.iter().take_while(|word| DIRECTIONS.contains(&&*word.text)).count()..]
            }
            "action" | "create" | "destroy" => {}
            _ => return Err(verb.instead_of("`move`, `cantmove`, `action`, `create` or `destroy`")),
        }
    }
    match rest {
        [] => Err(words[words.len() - 1].lacks("the number of a sound")),
        [seed, ..] if !seed.text.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err(seed.instead_of("the number of a sound"))
        }
        [_, more, ..] => Err(more.instead_of("the end of the line")),
        [_] => Ok(()),
    }
}

pub(super) fn read_win_condition(words: &[Word], names: &Names) -> Parsed<WinCondition<Selection>> {
    let quantifier = match &*words[0].text {
        "all" => Quantifier::All,
        "some" | "any" => Quantifier::Some,
        "no" => Quantifier::No,
        _ => return Err(words[0].instead_of("`all`, `some`, `any` or `no`")),
    };
    let selection = |index: usize| {
        let name = words.get(index).ok_or_else(|| words[index - 1].lacks("a name"))?;
        names.meaning(name).map(|meaning| names.selection(meaning))
    };
    let subject = selection(1)?;
    let place = match words.get(2) {
        Some(on) if on.text != "on" => return Err(on.instead_of("`on`")),
        on => on.map(|_| selection(3)).transpose()?,
    };
    words.get(4).map_or(Ok(WinCondition { quantifier, subject, place }), |more| {
        Err(more.instead_of("the end of the line"))
    })
}
