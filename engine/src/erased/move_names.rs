//! Finds the move that someone has typed.

use crate::game::Game;
use crate::plugin::{MoveOf, Problem, RulesOf};

/// The two ways to type each of a state's moves, by the move's index.
pub(super) struct Spellings<'s> {
    count: usize,
    name: &'s dyn Fn(usize) -> String,
    display: &'s dyn Fn(usize) -> String,
}

impl Spellings<'_> {
    /// The move that `text` names. Case, spacing and commas count only if they must.
    fn find(&self, text: &str) -> Option<usize> {
        if let Some(exact) = (0..self.count).find(|&index| (self.name)(index) == text) {
            return Some(exact);
        }
        let wanted = loosened(text);
        let is_alike = |&index: &usize| self.of(index).iter().any(|name| loosened(name) == wanted);
        let mut alike = (0..self.count).filter(is_alike);
        alike.next().filter(|_| alike.next().is_none())
    }

    /// Returns true if a number names one of the moves.
    pub(super) fn has_number(&self) -> bool {
        (0..self.count).flat_map(|index| self.of(index)).any(|name| name.parse::<i128>().is_ok())
    }

    fn of(&self, index: usize) -> [String; 2] {
        [(self.name)(index), (self.display)(index)]
    }
}

fn loosened(text: &str) -> String {
    text.replace(',', " ").split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Calls `work` with the spellings of some `moves` of a state.
pub(super) fn with_spellings<P: Problem, T>(
    rules: &RulesOf<P>,
    state: &P::State,
    moves: &[MoveOf<P>],
    work: impl FnOnce(&Spellings<'_>) -> T,
) -> T {
    work(&Spellings {
        count: moves.len(),
        name: &|index| P::name_move(rules, state, moves[index]),
        display: &|index| moves[index].to_string(),
    })
}

/// The legal move that `text` names.
pub(crate) fn find_move<P: Problem>(
    rules: &RulesOf<P>,
    state: &P::State,
    text: &str,
) -> Option<MoveOf<P>> {
    let text = text.trim();
    let read = P::read_move(rules, state, text);
    if read.is_some() || P::is_vast(rules, state) {
        return read;
    }
    let moves = Game::new(rules).legal_moves(state);
    let index = with_spellings::<P, _>(rules, state, &moves, |spellings| spellings.find(text))?;
    Some(moves[index])
}
