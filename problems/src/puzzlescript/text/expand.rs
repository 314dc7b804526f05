//! Makes the copies of a rule: one for each direction, each movement of a word such as `moving`, and
//! each member of a property. Their order is part of a game's meaning.

use super::rule::{CHOICES, Prefix, WrittenRule};
use crate::puzzlescript::program::{
    Bracket, Cell, Modifier, Motion, Rule, Term, Thing, Vocabulary,
};
use Motion::{Down, Left, Right, Up};
use std::collections::HashSet;

/// The most copies of all rules, and the most objects that they may name in all.
const MOST_COPIES: u64 = 1 << 18;
const MOST_WEIGHT: u64 = 1 << 25;

type Expanded<T> = Result<T, String>;

/// A term of the left side, by the index of its cell among all cells and its index there.
type Place = (usize, usize);

#[derive(Default)]
pub(super) struct Expander {
    copies: u64,
    weight: u64,
}

impl Expander {
    pub(super) fn expand(
        &mut self,
        written: &WrittenRule,
        vocabulary: &Vocabulary,
    ) -> Expanded<Vec<Rule>> {
        let mut directions = if written.directions.is_empty() {
            &[Up, Down, Left, Right]
        } else {
            &written.directions[..]
        };
        let is_relative = |term: &Term<Prefix>| matches!(term.modifier, Prefix::Relative(_));
        let cells = || written.brackets.iter().flatten().flatten();
        if cells().count() == written.brackets.len()
            && !cells().any(|cell| cell.left.iter().chain(&cell.right).any(is_relative))
        {
            directions = &directions[..1];
        }
        let (mut rules, mut has_clash) = (Vec::new(), false);
        for &direction in directions {
            let (direction, shape) = turned(&written.brackets, direction);
            let template =
                Template::new(shape.iter().flatten().flatten().cloned().collect(), vocabulary);
            for number in 0..self.afford(&template)? {
                let Some(cells) = template.copy(number, &mut has_clash)? else { continue };
                let mut cells = cells.into_iter();
                let bracket = |runs: &Bracket<Prefix>| {
                    runs.iter().map(|run| cells.by_ref().take(run.len()).collect()).collect()
                };
                let &WrittenRule { writes, is_rigid, commands, origin, .. } = written;
                rules.push(Rule {
                    direction,
                    brackets: shape.iter().map(bracket).collect(),
                    writes,
                    is_rigid,
                    commands,
                    origin,
                });
            }
        }
        if rules.is_empty() && has_clash {
            return Err(
                "this rule looks for two things of one layer in a cell, so it can never match"
                    .into(),
            );
        }
        // Of equal copies, the last is kept.
        let mut seen = HashSet::new();
        let mut is_last: Vec<bool> = rules.iter().rev().map(|rule| seen.insert(rule)).collect();
        rules.retain(|_| is_last.pop() == Some(true));
        Ok(rules)
    }

    /// The number of copies of a `template`, if the limits have room for them.
    fn afford(&mut self, template: &Template<'_>) -> Expanded<u64> {
        let count = template
            .choices
            .iter()
            .fold(1, |count: u64, choice| count.saturating_mul(template.options(*choice)));
        let size = |cell: &Cell<Prefix>| {
            let terms = cell.left.iter().chain(&cell.right);
            4 + terms
                .map(|term| template.vocabulary.members(&term.thing).len().div_ceil(8) as u64)
                .sum::<u64>()
        };
        // Binding a copy compares its terms in pairs.
        let size: u64 = template.cells.iter().map(size).sum();
        let terms = template
            .cells
            .iter()
            .map(|cell| (cell.left.len() + cell.right.len()) as u64)
            .sum::<u64>();
        self.copies = self.copies.saturating_add(count);
        self.weight = self.weight.saturating_add(count.saturating_mul(size + terms * terms / 64));
        if self.copies > MOST_COPIES || self.weight > MOST_WEIGHT {
            return Err(format!(
                "with this one, the rules expand to too much; the most is {MOST_COPIES} short copies"
            ));
        }
        Ok(count)
    }
}

/// The brackets in one direction, with no relative word left. A rule that runs up or left is turned
/// round, unless it has an ellipsis.
fn turned(brackets: &[Bracket<Prefix>], forward: Motion) -> (Motion, Vec<Bracket<Prefix>>) {
    let mut brackets = brackets.to_vec();
    let anticlockwise = [Left, Right, Down, Up][forward as usize];
    let cells = brackets.iter_mut().flatten().flatten();
    for term in cells.flat_map(|cell| cell.left.iter_mut().chain(&mut cell.right)) {
        let Prefix::Relative(word) = term.modifier else { continue };
        term.modifier = match [forward, forward.opposite(), anticlockwise, anticlockwise.opposite()]
            .get(word)
        {
            Some(&motion) => Prefix::Fixed(Modifier::Moves(motion)),
            None if word == 4 => Prefix::Choice(if forward.is_horizontal() { 4 } else { 5 }),
            None => Prefix::Choice(if forward.is_horizontal() { 7 } else { 6 }),
        };
    }
    if !forward.is_backward() || brackets.iter().any(|runs| runs.len() > 1) {
        return (forward, brackets);
    }
    brackets.iter_mut().flatten().for_each(|run| run.reverse());
    (forward.opposite(), brackets)
}

/// Something on the left that each copy fixes in another way.
#[derive(Clone, Copy)]
enum Choice {
    Movement(Place, usize),
    Member(Place),
}

/// The cells of a rule in one direction.
struct Template<'v> {
    cells: Vec<Cell<Prefix>>,
    /// The first varies slowest.
    choices: Vec<Choice>,
    vocabulary: &'v Vocabulary,
}

fn is_negated(term: &Term<Prefix>) -> bool {
    term.modifier == Prefix::Fixed(Modifier::No)
}

impl<'v> Template<'v> {
    fn new(cells: Vec<Cell<Prefix>>, vocabulary: &'v Vocabulary) -> Self {
        let terms = |index: usize| {
            cells[index].left.iter().enumerate().map(move |(at, term)| ((index, at), term))
        };
        let movements =
            (0..cells.len()).rev().flat_map(terms).filter_map(|(place, term)| {
                match term.modifier {
                    Prefix::Choice(word) => Some(Choice::Movement(place, word)),
                    _ => None,
                }
            });
        // A property within one layer stays a test for any member, unless another cell takes its value.
        let has = |terms: &[Term<Prefix>], thing: Thing| {
            terms.iter().any(|term| term.thing == thing && !is_negated(term))
        };
        let is_taken = |thing: Thing| {
            cells.iter().any(|cell| has(&cell.right, thing) && !has(&cell.left, thing))
        };
        let members =
            (0..cells.len()).flat_map(terms).filter(|&(_, term @ &Term { thing, .. })| {
                matches!(thing, Thing::Property(_))
                    && !is_negated(term)
                    && (!vocabulary.has_one_layer(thing) || is_taken(thing))
            });
        let choices = movements.chain(members.map(|(place, _)| Choice::Member(place))).collect();
        Self { cells, choices, vocabulary }
    }

    fn term(&self, (cell, index): Place) -> Term<Prefix> {
        self.cells[cell].left[index]
    }

    fn options(&self, choice: Choice) -> u64 {
        match choice {
            Choice::Movement(_, word) => CHOICES[word].1.len() as u64,
            Choice::Member(place) => self.vocabulary.members(&self.term(place).thing).len() as u64,
        }
    }

    /// The place of the only term on the left that `fits`.
    fn only(&self, fits: impl Fn(usize, Term<Prefix>) -> bool) -> Option<Place> {
        let places = self
            .cells
            .iter()
            .enumerate()
            .flat_map(|(index, cell)| (0..cell.left.len()).map(move |at| (index, at)));
        let mut places = places.filter(|&place| fits(place.0, self.term(place)));
        places.next().filter(|_| places.next().is_none())
    }

    /// The copy with this `number`, unless it can never match. If that is for two things in one
    /// layer, it sets `has_clash`.
    fn copy(&self, mut number: u64, has_clash: &mut bool) -> Expanded<Option<Vec<Cell>>> {
        let fixed = |term: &Term<Prefix>| Term {
            modifier: if let Prefix::Fixed(modifier) = term.modifier {
                modifier
            } else {
                Modifier::None
            },
            thing: term.thing,
        };
        let cell = |cell: &Cell<Prefix>| Cell {
            left: cell.left.iter().map(fixed).collect(),
            right: Vec::new(),
        };
        let mut cells: Vec<Cell> = self.cells.iter().map(cell).collect();
        for &choice in self.choices.iter().rev() {
            let option = (number % self.options(choice)) as usize;
            number /= self.options(choice);
            match choice {
                Choice::Movement((cell, at), word) => {
                    cells[cell].left[at].modifier = Modifier::Moves(CHOICES[word].1[option])
                }
                Choice::Member(place @ (cell, at)) => {
                    cells[cell].left[at].thing =
                        Thing::Object(self.vocabulary.members(&self.term(place).thing)[option]);
                }
            }
        }
        for (index, cell) in self.cells.iter().enumerate() {
            for term in &cell.right {
                let bound = self.bind(index, *term, fixed(term), &cells)?;
                cells[index].right.push(bound);
            }
        }
        if cells.iter().any(|cell| self.contradicts(&cell.left)) {
            return Ok(None);
        }
        if cells.iter().any(|cell| self.clashes(&cell.left)) {
            *has_clash = true;
            return Ok(None);
        }
        if cells.iter().any(|cell| self.clashes(&cell.right)) {
            return Err("this rule puts two things of one layer in a cell".into());
        }
        if cells.iter().any(|cell| self.contradicts(&cell.right)) {
            return Err(
                "this rule puts an object in a cell and removes it with `no` as well".into()
            );
        }
        Ok(Some(cells))
    }

    /// Gives a `written` term on the right of a `cell` the values that its words have in a `copy`.
    fn bind(
        &self,
        cell: usize,
        written: Term<Prefix>,
        mut term: Term,
        copy: &[Cell],
    ) -> Expanded<Term> {
        let value = |(cell, at): Place| copy[cell].left[at];
        if let Prefix::Choice(word) = written.modifier {
            let source = (self.only(|index, other| index == cell && other == written))
                .or_else(|| self.only(|_, other| other == written))
                .or_else(|| self.only(|_, other| other.modifier == written.modifier));
            let unbound = || {
                format!(
                    "`{}` on the right must be in the same cell on the left, or there just once",
                    CHOICES[word].0
                )
            };
            term.modifier = value(source.ok_or_else(unbound)?).modifier;
        }
        if matches!(written.thing, Thing::Property(_)) && !is_negated(&written) {
            let is_same = |other: Term<Prefix>| other.thing == written.thing && !is_negated(&other);
            let source = self
                .only(|index, other| index == cell && is_same(other))
                .or_else(|| self.only(|_, other| is_same(other)));
            let unbound =
                "a property on the right must be in the same cell on the left, or there just once";
            term.thing = value(source.ok_or(unbound)?).thing;
        }
        Ok(term)
    }

    /// Returns true if the terms ask for an object and forbid it.
    fn contradicts(&self, terms: &[Term]) -> bool {
        let (absent, present) = (
            terms.iter().filter(|term| term.modifier == Modifier::No),
            terms.iter().filter(|term| term.modifier != Modifier::No),
        );
        present.into_iter().any(|term| {
            matches!(term.thing, Thing::Object(object) if absent.clone().any(|no| self.vocabulary.members(&no.thing).contains(&object)))
        })
    }

    /// Returns true if two of the terms need the same layer.
    fn clashes(&self, terms: &[Term]) -> bool {
        let layers = terms
            .iter()
            .filter(|term| term.modifier != Modifier::No)
            .map(|term| self.vocabulary.layer_of(term.thing));
        layers
            .clone()
            .enumerate()
            .any(|(index, layer)| layers.clone().take(index).any(|other| other == layer))
    }
}
