//! What one cell of a rule tests and writes, layer by layer.

use crate::puzzlescript::program::{
    Cell, Layer, Modifier, Motion, ObjectId, Term, Thing, Vocabulary,
};

/// What a rule does to the movement of a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Steering {
    Keep,
    Stop,
    Start(Motion),
}

/// What a rule does to the object of a layer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Placing {
    Keep,
    Empty,
    Put(ObjectId),
}

/// A layer that one cell of a rule writes to.
pub(super) struct Effect {
    pub(super) layer: Layer,
    /// What the left side asks of the layer.
    pub(super) before: Option<Term>,
    pub(super) placing: Placing,
    pub(super) steering: Steering,
    /// Whether a rigid rule marks the layer.
    pub(super) is_marked: bool,
}

/// The terms that ask for something to be there.
pub(super) fn present(terms: &[Term]) -> impl Iterator<Item = &Term> {
    terms.iter().filter(|term| term.modifier != Modifier::No)
}

/// The objects that come after a `no`.
pub(super) fn absent<'t>(
    terms: &'t [Term],
    vocabulary: &'t Vocabulary,
) -> impl Iterator<Item = ObjectId> {
    let negated = terms.iter().filter(|term| term.modifier == Modifier::No);
    negated.flat_map(|term| vocabulary.members(&term.thing)).copied()
}

pub(super) fn forbids(terms: &[Term], object: ObjectId, vocabulary: &Vocabulary) -> bool {
    absent(terms, vocabulary).any(|other| other == object)
}

/// The objects that a cell removes by a `no` on its right.
pub(super) fn removed<'c>(
    cell: &'c Cell,
    vocabulary: &'c Vocabulary,
) -> impl Iterator<Item = ObjectId> {
    let is_repeated = |term: &&Term| cell.left.contains(term);
    let negated =
        cell.right.iter().filter(move |term| term.modifier == Modifier::No && !is_repeated(term));
    let objects = negated.flat_map(|term| vocabulary.members(&term.thing)).copied();
    objects.filter(|&object| present(&cell.right).all(|term| term.thing != Thing::Object(object)))
}

pub(super) fn effects<'c>(
    cell: &'c Cell,
    vocabulary: &'c Vocabulary,
) -> impl Iterator<Item = Effect> {
    let in_layer = |terms, layer: Layer| {
        present(terms).find(|term| vocabulary.layer_of(term.thing) == layer).copied()
    };
    let written = present(&cell.right).map(move |term| {
        let layer = vocabulary.layer_of(term.thing);
        let before = in_layer(&cell.left, layer);
        let is_mentioned = || {
            before.is_some()
                || absent(&cell.left, vocabulary).any(|object| vocabulary.layer(object) == layer)
        };
        let (steering, is_marked) = match (term.modifier, before.map(|term| term.modifier)) {
            (Modifier::Moves(motion), _) => (Steering::Start(motion), true),
            (Modifier::Stationary, _) => (Steering::Stop, true),
            (_, Some(Modifier::Moves(_))) => (Steering::Stop, false),
            _ if is_mentioned() => (Steering::Keep, false),
            // A new object starts at rest.
            _ => (Steering::Stop, true),
        };
        let placing = if let Thing::Object(object) = term.thing {
            Placing::Put(object)
        } else {
            Placing::Keep
        };
        Effect { layer, before, placing, steering, is_marked }
    });
    let emptied = present(&cell.left).filter_map(move |&term| {
        let (layer, placing, steering) =
            (vocabulary.layer_of(term.thing), Placing::Empty, Steering::Stop);
        in_layer(&cell.right, layer).is_none().then_some(Effect {
            layer,
            before: Some(term),
            placing,
            steering,
            is_marked: true,
        })
    });
    written.chain(emptied)
}

impl Effect {
    /// Returns true if the left side has the object that the right puts there.
    pub(super) fn keeps_object(&self) -> bool {
        match self.placing {
            Placing::Put(object) => {
                self.before.is_some_and(|term| term.thing == Thing::Object(object))
            }
            placing => placing == Placing::Keep,
        }
    }

    /// Returns true if the left side has the movement that the right leaves.
    pub(super) fn keeps_movement(&self) -> bool {
        match (self.steering, self.before.map(|term| term.modifier)) {
            (Steering::Start(motion), before) => before == Some(Modifier::Moves(motion)),
            (Steering::Stop, before) => before == Some(Modifier::Stationary),
            (Steering::Keep, _) => true,
        }
    }
}
