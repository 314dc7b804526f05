//! Reads one rule as it is written.

use super::names::{Meaning, Names};
use super::source::{Parsed, Word};
use super::statements::is_sound_effect;
use crate::puzzlescript::program::{
    Bracket, Cell, Commands, Modifier, Motion, Origin, Term, Thing,
};
use Motion::{Action, Down, Left, Right, Up};

const MOST_WORDS: usize = 2000;
const RANDOM: &str = "this game is random, and only a game with no chance has an exact solution";

/// The words that stand for several movements, in the order of a rule's copies. The first four can
/// also give the directions of a rule. The last four are `parallel` and `perpendicular`, once the
/// rule has a direction.
pub(super) const CHOICES: [(&str, &[Motion]); 8] = [
    ("horizontal", &[Left, Right]),
    ("vertical", &[Up, Down]),
    ("orthogonal", &[Up, Down, Left, Right]),
    ("moving", &[Up, Down, Left, Right, Action]),
    ("parallel", &[Left, Right]),
    ("parallel", &[Up, Down]),
    ("perpendicular", &[Left, Right]),
    ("perpendicular", &[Up, Down]),
];

/// The words whose meaning depends on a rule's direction.
pub(super) const RELATIVE: [&str; 6] = [">", "<", "^", "v", "parallel", "perpendicular"];

/// The word before a name in a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prefix {
    Fixed(Modifier),
    /// An index in [`CHOICES`].
    Choice(usize),
    /// An index in [`RELATIVE`].
    Relative(usize),
}

const BARE: Prefix = Prefix::Fixed(Modifier::None);

pub(super) struct WrittenRule {
    pub(super) directions: Vec<Motion>,
    pub(super) brackets: Vec<Bracket<Prefix>>,
    pub(super) writes: bool,
    pub(super) is_late: bool,
    pub(super) is_rigid: bool,
    pub(super) commands: Commands,
    pub(super) origin: Origin,
}

/// One cell of one side, or `None` for an ellipsis.
type Slot = Option<Vec<Term<Prefix>>>;

/// A pair of square brackets on one side, with the word that closes it.
type Row<'w> = (Vec<Slot>, &'w Word);

/// Reads a rule, less any `+`. One whose sides have different numbers of brackets is left out.
pub(super) fn read(words: &[Word], line: u32, names: &Names) -> Parsed<Option<WrittenRule>> {
    if let Some(word) = words.get(MOST_WORDS) {
        return Err(word.fault(format!("a rule may have at most {MOST_WORDS} words")));
    }
    let mut rule = WrittenRule {
        directions: Vec::new(),
        brackets: Vec::new(),
        writes: true,
        is_late: false,
        is_rigid: false,
        commands: Commands::NONE,
        origin: Origin { line, has_command: false },
    };
    let (opening, body) = words.split_at(words.iter().take_while(|word| word.text != "[").count());
    opening.iter().try_for_each(|word| rule.read_opening(word))?;
    if !body.iter().any(|word| word.text == "->") {
        return Err(words[words.len() - 1].lacks("a pattern in square brackets, and `->`"));
    }
    let mut sides = Sides::new(names, rule.is_late);
    for word in body {
        if !sides.read(word)? {
            break;
        }
    }
    let [left, right] = sides.rows;
    if left.is_empty() {
        return Err(body[0].lacks("a pattern that ends in `]`"));
    }
    rule.origin.has_command = sides.has_command;
    (rule.commands, rule.writes) = (sides.commands, !right.is_empty());
    if left.len() != right.len() && (rule.writes || !sides.has_command) {
        return Ok(None);
    }
    for (index, left) in left.into_iter().enumerate() {
        rule.brackets.push(pair(left, right.get(index))?);
    }
    Ok(Some(rule))
}

impl WrittenRule {
    fn read_opening(&mut self, word: &Word) -> Parsed<()> {
        match (&*word.text, prefix(&word.text)) {
            ("late", _) => self.is_late = true,
            ("rigid", _) => self.is_rigid = true,
            ("random", _) => return Err(word.fault(RANDOM)),
            (_, Some(Prefix::Fixed(Modifier::Moves(motion)))) if motion != Action => {
                self.directions.push(motion)
            }
            (_, Some(Prefix::Choice(choice))) => {
                self.directions
                    .extend(CHOICES[choice].1.iter().filter(|&&motion| motion != Action));
            }
            _ => {
                return Err(word.instead_of(
                    "`[`, `late`, `rigid` or a direction such as `up` or `horizontal`",
                ));
            }
        }
        if self.is_late && self.is_rigid {
            Err(word.fault("a late rule cannot be rigid"))
        } else {
            Ok(())
        }
    }
}

fn prefix(word: &str) -> Option<Prefix> {
    let motion = Motion::NAMES.iter().position(|&name| name == word);
    match word {
        "no" => Some(Prefix::Fixed(Modifier::No)),
        "stationary" => Some(Prefix::Fixed(Modifier::Stationary)),
        _ => (motion.map(|index| Prefix::Fixed(Modifier::Moves(Motion::ALL[index]))))
            .or(RELATIVE.iter().position(|&name| name == word).map(Prefix::Relative))
            .or(CHOICES.iter().position(|choice| choice.0 == word).map(Prefix::Choice)),
    }
}

/// Reads the words from the first bracket on. Like the reference, it passes over stray words
/// between brackets.
struct Sides<'w> {
    names: &'w Names,
    is_late: bool,
    rows: [Vec<Row<'w>>; 2],
    is_right: bool,
    is_in_bracket: bool,
    row: Vec<Slot>,
    /// The words of the cell so far, each with its prefix.
    cell: Vec<(Prefix, &'w Word)>,
    prefix: Option<(Prefix, &'w Word)>,
    commands: Commands,
    has_command: bool,
}

impl<'w> Sides<'w> {
    fn new(names: &'w Names, is_late: bool) -> Self {
        Self {
            names,
            is_late,
            rows: Default::default(),
            is_right: false,
            is_in_bracket: false,
            row: Vec::new(),
            cell: Vec::new(),
            prefix: None,
            commands: Commands::NONE,
            has_command: false,
        }
    }

    /// Returns false if the rest of the line is a message.
    fn read(&mut self, word: &'w Word) -> Parsed<bool> {
        match (&*word.text, prefix(&word.text)) {
            ("[", _) if !self.cell.is_empty() || self.prefix.is_some() => {
                return Err(word.instead_of("`]`"));
            }
            ("[", _) => (self.is_in_bracket, self.row) = (true, Vec::new()),
            ("]", _) => {
                self.end_cell()?;
                self.rows[usize::from(self.is_right)].push((std::mem::take(&mut self.row), word));
                self.is_in_bracket = false;
            }
            ("->", _) if self.is_in_bracket => {}
            ("->", _) if self.is_right => return Err(word.fault("a rule has only one `->`")),
            ("->", _) => self.is_right = true,
            ("|" | "..." | "random" | "randomdir", _) | (_, Some(_)) if !self.is_in_bracket => {}
            ("|", _) => self.end_cell()?,
            ("random" | "randomdir", _) => return Err(word.fault(RANDOM)),
            (_, Some(_)) if self.prefix.is_some() => return Err(word.instead_of("a name")),
            (text, Some(_)) if self.is_late && text != "no" => {
                return Err(
                    word.fault("a late rule cannot name movements, since they are over by then")
                );
            }
            (_, Some(prefix)) => self.prefix = Some((prefix, word)),
            (text, _) if text != "..." && self.names.definition(text).is_none() => {
                return self.read_command(word);
            }
            _ if self.is_in_bracket => {
                self.cell.push((self.prefix.take().map_or(BARE, |prefix| prefix.0), word))
            }
            _ => {}
        }
        Ok(true)
    }

    fn read_command(&mut self, word: &Word) -> Parsed<bool> {
        self.commands.add(match &*word.text {
            "again" => Commands::AGAIN,
            "cancel" => Commands::CANCEL,
            "checkpoint" => Commands::CHECKPOINT,
            "restart" => Commands::RESTART,
            "win" => Commands::WIN,
            other if other == "message" || is_sound_effect(other) => Commands::NONE,
            _ => return self.names.meaning(word).map(|_| true),
        });
        self.has_command = true;
        if self.is_right {
            Ok(word.text != "message")
        } else {
            Err(word.fault("a command belongs after `->`"))
        }
    }

    fn end_cell(&mut self) -> Parsed<()> {
        if let Some((_, word)) = self.prefix {
            return Err(word.lacks("a name"));
        }
        let (words, mut terms) = (std::mem::take(&mut self.cell), Vec::new());
        for (index, &(modifier, word)) in words.iter().enumerate() {
            if word.text == "..." {
                self.row.push(None);
                let is_alone = words.len() == 1 && modifier == BARE;
                return if is_alone {
                    Ok(())
                } else {
                    Err(word.fault("an ellipsis must be alone in its cell"))
                };
            }
            let are_negated = |other: Prefix| [modifier, other] == [Prefix::Fixed(Modifier::No); 2];
            if words[..index]
                .iter()
                .any(|&(prefix, other)| other.text == word.text && !are_negated(prefix))
            {
                return Err(word.fault(format!("`{}` is in this cell twice", word.shown())));
            }
            match self.names.meaning(word)? {
                &Meaning::Thing(thing) => terms.push(Term { modifier, thing }),
                Meaning::Aggregate(_) if modifier == Prefix::Fixed(Modifier::No) => {
                    return Err(
                        word.fault("`no` cannot stand before a name that is defined with `and`")
                    );
                }
                Meaning::Aggregate(members) => {
                    terms.extend(
                        members
                            .iter()
                            .map(|&member| Term { modifier, thing: Thing::Object(member) }),
                    );
                }
            }
            if terms.len() > MOST_WORDS {
                return Err(word.fault(format!("a cell may name at most {MOST_WORDS} objects")));
            }
        }
        self.row.push(Some(terms));
        Ok(())
    }
}

/// Puts the two sides of a bracket together, and cuts it at its ellipses.
fn pair((left, end): Row<'_>, right: Option<&Row<'_>>) -> Parsed<Bracket<Prefix>> {
    if let Some((_, end)) = right.filter(|right| right.0.len() != left.len()) {
        return Err(end.fault(format!(
            "this bracket must have as many cells as the one on the left, which has {}",
            left.len()
        )));
    }
    let mut runs: Bracket<Prefix> = vec![Vec::new()];
    for (index, left) in left.into_iter().enumerate() {
        let (last, right) = (runs.len() - 1, right.map(|right| right.0[index].clone()));
        match (left, right) {
            (Some(left), None) => runs[last].push(Cell { left, right: Vec::new() }),
            (Some(left), Some(Some(right))) => runs[last].push(Cell { left, right }),
            (None, None | Some(None)) => runs.push(Vec::new()),
            _ => return Err(end.fault("an ellipsis must be in the same place on both sides")),
        }
    }
    if runs.len() > 3 {
        return Err(end.fault("a bracket may have at most two ellipses"));
    }
    if runs[0].is_empty() || runs[runs.len() - 1].is_empty() {
        return Err(end.fault("an ellipsis must stand between two cells"));
    }
    runs.retain(|run| !run.is_empty());
    Ok(runs)
}
