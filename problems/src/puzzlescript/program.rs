//! A game as its file describes it, with every name resolved and every rule expanded.

use gamesearch::plugin::{Colour, Sprite};
use std::ops::Range;

/// Objects are numbered in the order of their definitions.
pub(super) type ObjectId = u16;
/// Collision layers are numbered from the bottom.
pub(super) type Layer = u16;

pub(super) struct Program {
    pub(super) settings: Settings,
    pub(super) vocabulary: Vocabulary,
    /// The objects of each symbol that a map may use.
    pub(super) glyphs: Vec<(char, Vec<ObjectId>)>,
    pub(super) player: Selection,
    /// The object that fills a map that has none of its layer.
    pub(super) background: ObjectId,
    /// The rules that run before movement, and the late ones.
    pub(super) rules: [RuleList<Rule>; 2],
    pub(super) wins: Vec<WinCondition<Selection>>,
}

/// What the prelude says.
#[derive(Default)]
pub(super) struct Settings {
    pub(super) runs_rules_at_start: bool,
    pub(super) requires_player_movement: bool,
    pub(super) has_no_action: bool,
    /// The number of the palette from 1, or `None` for the usual one.
    pub(super) palette: Option<usize>,
    pub(super) backdrop: Option<Colour>,
}

#[derive(Default)]
pub(super) struct Vocabulary {
    pub(super) objects: Vec<Object>,
    /// The members of each property, which stands for any one of them.
    pub(super) properties: Vec<Vec<ObjectId>>,
    pub(super) layers: usize,
}

pub(super) struct Object {
    pub(super) name: String,
    pub(super) layer: Layer,
    pub(super) sprite: Sprite,
}

/// The cells that have any of some objects, or all of them.
#[derive(Clone, Default)]
pub(super) struct Selection {
    pub(super) members: Vec<ObjectId>,
    pub(super) needs_all: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quantifier {
    All,
    Some,
    No,
}

/// `quantifier subject on place`. With no place, any cell will do.
pub(super) struct WinCondition<C> {
    pub(super) quantifier: Quantifier,
    pub(super) subject: C,
    pub(super) place: Option<C>,
}

/// One level as it is written.
pub(super) struct Map {
    pub(super) height: usize,
    /// The index of each cell's glyph, column by column.
    pub(super) cells: Vec<u16>,
    pub(super) span: Range<usize>,
}

/// A movement, or a key that the player presses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    Action,
}

impl Motion {
    pub(super) const ALL: [Self; 5] = [Self::Up, Self::Down, Self::Left, Self::Right, Self::Action];
    pub(super) const NAMES: [&str; 5] = ["up", "down", "left", "right", "action"];

    pub(super) fn is_horizontal(self) -> bool {
        matches!(self, Self::Left | Self::Right)
    }

    /// Returns true if a step this way leads to a cell with a lower number.
    pub(super) fn is_backward(self) -> bool {
        matches!(self, Self::Up | Self::Left)
    }

    pub(super) fn opposite(self) -> Self {
        [Self::Down, Self::Up, Self::Right, Self::Left, Self::Action][self as usize]
    }
}

/// What a rule names in a cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Thing {
    Object(ObjectId),
    Property(u16),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Modifier {
    None,
    No,
    Stationary,
    Moves(Motion),
}

/// A thing and the word before it. Before a rule is expanded, that word can say more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Term<M = Modifier> {
    pub(super) modifier: M,
    pub(super) thing: Thing,
}

/// What a rule looks for in one cell, and what it leaves there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Cell<M = Modifier> {
    pub(super) left: Vec<Term<M>>,
    pub(super) right: Vec<Term<M>>,
}

/// The runs of neighbouring cells in one pair of square brackets. An ellipsis stands between two runs.
pub(super) type Bracket<M = Modifier> = Vec<Vec<Cell<M>>>;

/// One copy of a rule, with one direction and no choice left.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Rule {
    pub(super) direction: Motion,
    pub(super) brackets: Vec<Bracket>,
    /// False if only commands follow the arrow.
    pub(super) writes: bool,
    pub(super) is_rigid: bool,
    pub(super) commands: Commands,
    pub(super) origin: Origin,
}

/// What an audit needs to know of a rule as it is written.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    /// The number of its line, from 1.
    pub(super) line: u32,
    /// True if it has any command, even a sound or a message.
    pub(super) has_command: bool,
}

/// The commands that affect play, as a set of bits.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Commands(u8);

impl Commands {
    pub(super) const NONE: Self = Self(0);
    pub(super) const AGAIN: Self = Self(1);
    pub(super) const CANCEL: Self = Self(2);
    pub(super) const CHECKPOINT: Self = Self(4);
    pub(super) const RESTART: Self = Self(8);
    pub(super) const WIN: Self = Self(16);

    pub(super) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

pub(super) type RuleList<R> = Vec<Group<R>>;

/// Rules that run over and over, until they change nothing.
pub(super) struct Group<R> {
    pub(super) rules: Vec<R>,
    /// Its number from 1 among the groups that have a rigid rule, or else 0.
    pub(super) rigid_number: u8,
    /// If a loop ends with this group, the index of the loop's first.
    pub(super) loops_to: Option<usize>,
}

impl Vocabulary {
    pub(super) fn members<'v>(&'v self, thing: &'v Thing) -> &'v [ObjectId] {
        match thing {
            Thing::Object(object) => std::slice::from_ref(object),
            Thing::Property(property) => &self.properties[usize::from(*property)],
        }
    }

    pub(super) fn layer(&self, object: ObjectId) -> Layer {
        self.objects[usize::from(object)].layer
    }

    /// The layer of a thing. For a property, that is the layer of its first member.
    pub(super) fn layer_of(&self, thing: Thing) -> Layer {
        self.layer(self.members(&thing)[0])
    }

    pub(super) fn has_one_layer(&self, thing: Thing) -> bool {
        self.members(&thing).iter().all(|&member| self.layer(member) == self.layer_of(thing))
    }
}
