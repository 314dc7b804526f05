//! Works out what can happen in one level: which objects can exist or change, which rules can match,
//! and which layers are only decoration.

use super::effects::{Placing, Steering, absent, effects, forbids, present, removed};
use crate::puzzlescript::program::{
    Cell, Commands, Layer, Modifier, ObjectId, Program, Rule, Vocabulary,
};

pub(super) struct Analysis<'p> {
    vocabulary: &'p Vocabulary,
    pub(super) exists: Vec<bool>,
    /// Whether each object can appear, vanish or move.
    pub(super) changes: Vec<bool>,
    /// For each layer, a bit for each movement that it can have.
    pub(super) motions: Vec<u8>,
    /// The objects of each layer that can exist.
    occupants: Vec<Vec<ObjectId>>,
    /// The commands of the rules that can match.
    pub(super) commands: Commands,
    has_grown: bool,
}

fn cells(rule: &Rule) -> impl Iterator<Item = &Cell> {
    rule.brackets.iter().flatten().flatten()
}

impl<'p> Analysis<'p> {
    /// Starts from the `objects` of a map, and adds what rules do until they add nothing.
    pub(super) fn new(program: &'p Program, objects: impl Iterator<Item = ObjectId>) -> Self {
        let vocabulary = &program.vocabulary;
        let (count, layers) = (vocabulary.objects.len(), vocabulary.layers);
        let mut analysis = Self {
            vocabulary,
            exists: vec![false; count],
            changes: vec![false; count],
            motions: vec![0; layers],
            occupants: vec![Vec::new(); layers],
            commands: Commands::NONE,
            has_grown: true,
        };
        objects.for_each(|object| analysis.create(object));
        for &player in &program.player.members {
            analysis.motions[usize::from(vocabulary.layer(player))] = u8::MAX;
            analysis.changes[usize::from(player)] = true;
        }
        let rules = || program.rules.iter().flatten().flat_map(|group| &group.rules);
        let mut waiting: Vec<&Rule> = rules().collect();
        while std::mem::take(&mut analysis.has_grown) {
            waiting.retain(|rule| {
                let can_match = analysis.can_match(rule);
                if can_match {
                    analysis.note(rule);
                }
                !can_match
            });
        }
        // A rule may evict objects that only later rules have shown to exist.
        for rule in rules() {
            if analysis.can_match(rule) {
                analysis.note(rule);
            }
        }
        analysis
    }

    pub(super) fn can_match(&self, rule: &Rule) -> bool {
        cells(rule).flat_map(|cell| present(&cell.left)).all(|term| {
            let motions = self.motions[usize::from(self.vocabulary.layer_of(term.thing))];
            self.vocabulary.members(&term.thing).iter().any(|&object| self.exists[usize::from(object)])
                && !matches!(term.modifier, Modifier::Moves(motion) if motions >> motion as u8 & 1 == 0)
        })
    }

    /// Returns true if an object is not the same in all states.
    pub(super) fn varies(&self, object: ObjectId) -> bool {
        self.exists[usize::from(object)] && self.changes[usize::from(object)]
    }

    fn create(&mut self, object: ObjectId) {
        if !std::mem::replace(&mut self.exists[usize::from(object)], true) {
            self.occupants[usize::from(self.vocabulary.layer(object))].push(object);
            self.has_grown = true;
        }
    }

    /// Records what a rule that matches can do.
    fn note(&mut self, rule: &Rule) {
        let vocabulary = self.vocabulary;
        self.commands.add(rule.commands);
        for cell in cells(rule).filter(|_| rule.writes) {
            removed(cell, vocabulary).for_each(|object| self.changes[usize::from(object)] = true);
            for effect in effects(cell, vocabulary) {
                let layer = usize::from(effect.layer);
                if let (Steering::Start(motion), false) = (effect.steering, effect.keeps_movement())
                {
                    self.has_grown |= self.motions[layer] >> motion as u8 & 1 == 0;
                    self.motions[layer] |= 1 << motion as u8;
                } else if effect.keeps_object() {
                    continue;
                }
                let known = effect.before.as_ref().map(|term| vocabulary.members(&term.thing));
                for &object in known.unwrap_or(&self.occupants[layer]) {
                    let changes = &mut self.changes[usize::from(object)];
                    *changes = *changes || !forbids(&cell.left, object, vocabulary);
                }
                if let Placing::Put(object) = effect.placing {
                    self.changes[usize::from(object)] = true;
                    self.create(object);
                }
            }
        }
    }

    /// For each layer, whether its objects can affect a win. The others are decoration.
    ///
    /// A rule matters if it gives a command or writes to a layer that matters, and then so does all
    /// that it tests. Where any change at all can steer play, as under `again`, everything matters.
    pub(super) fn layers_that_matter(&self, program: &Program) -> Vec<bool> {
        let vocabulary = self.vocabulary;
        let mut rules = Vec::new();
        for list in &program.rules {
            let in_loops =
                list.iter().rposition(|group| group.loops_to.is_some()).map_or(0, |last| last + 1);
            for (index, group) in list.iter().enumerate() {
                rules.extend(
                    group
                        .rules
                        .iter()
                        .filter(|rule| self.can_match(rule))
                        .map(|rule| (rule, index < in_loops)),
                );
            }
        }
        let all_matter = self.commands.has(Commands::AGAIN)
            || self.has_checkpoints()
            || rules.iter().any(|rule| rule.0.is_rigid);
        let mut matters = vec![all_matter; vocabulary.layers];
        let selections = program.wins.iter().flat_map(|win| win.place.iter().chain([&win.subject]));
        for &object in selections.chain([&program.player]).flat_map(|selection| &selection.members)
        {
            matters[usize::from(vocabulary.layer(object))] |= self.varies(object);
        }
        let mut count = usize::MAX;
        while rules.len() < count {
            count = rules.len();
            rules.retain(|&(rule, is_in_loop)| {
                let is_needed = is_in_loop
                    || rule.commands != Commands::NONE
                    || self.written_layers(rule).any(|layer| matters[usize::from(layer)]);
                if is_needed {
                    // What a loop writes decides how often it runs.
                    let written = self.written_layers(rule).filter(|_| is_in_loop);
                    self.tested_layers(rule)
                        .chain(written)
                        .for_each(|layer| matters[usize::from(layer)] = true);
                }
                !is_needed
            });
        }
        matters
    }

    /// Returns true if a restart can return to a checkpoint, which is then part of a state.
    pub(super) fn has_checkpoints(&self) -> bool {
        self.commands.has(Commands::CHECKPOINT) && self.commands.has(Commands::RESTART)
    }

    fn written_layers<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = Layer> + 'a {
        // One bracket may undo what another writes, so there even a term that is repeated counts.
        let may_overlap = rule.brackets.len() > 1;
        cells(rule).filter(|_| rule.writes).flat_map(move |cell| {
            let effects = effects(cell, self.vocabulary).filter(move |effect| {
                may_overlap || !effect.keeps_object() || !effect.keeps_movement()
            });
            effects
                .map(|effect| effect.layer)
                .chain(removed(cell, self.vocabulary).map(|object| self.vocabulary.layer(object)))
        })
    }

    fn tested_layers<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = Layer> + 'a {
        cells(rule).flat_map(|cell| {
            let members =
                present(&cell.left).flat_map(|term| self.vocabulary.members(&term.thing)).copied();
            let objects = members
                .chain(absent(&cell.left, self.vocabulary))
                .filter(|&object| self.varies(object));
            let moving = present(&cell.left).filter(|term| term.modifier != Modifier::None);
            objects
                .map(|object| self.vocabulary.layer(object))
                .chain(moving.map(|term| self.vocabulary.layer_of(term.thing)))
        })
    }
}
