//! Compiles the rules for one level. Objects that never change there become constants, and rules
//! that can never match are dropped.

use super::analysis::Analysis;
use super::code::{
    ANY_MOTION, Bit, Cells, Code, MovingLayer, OBJECT_BITS, Run, Signature, Step, Test, Write,
    object_bit,
};
use super::effects::{Effect, Placing, Steering, absent, effects, present, removed};
use crate::puzzlescript::program::{
    Cell, Group, Layer, Map, Modifier, Motion, ObjectId, Program, Rule, RuleList, Selection, Term,
    Thing, Vocabulary, WinCondition,
};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Fixed objects are folded into the planes of anchors, until those take this many words.
const MOST_FOLDED_WORDS: usize = 1 << 21;

struct Compiler<'p> {
    vocabulary: &'p Vocabulary,
    analysis: Analysis<'p>,
    width: usize,
    height: usize,
    words: usize,
    /// The planes so far. A spare one and a word follow, for patterns that read past the last.
    planes: Vec<u64>,
    plane_of: Vec<usize>,
    /// For each layer, the words of its objects that vary, and its first plane of movements.
    varying: Vec<Range<usize>>,
    motions: Vec<Option<usize>>,
    constants: HashMap<Vec<u64>, usize>,
    /// The plane of the anchors at which a run fits, by its length and whether it is horizontal.
    fitting: HashMap<(usize, bool), usize>,
}

/// Each object of a map with its cell. The background fills the cells whose layer for it is empty.
fn placed(program: &Program, map: &Map) -> impl Iterator<Item = (ObjectId, usize)> {
    let objects = |&glyph: &u16| program.glyphs[usize::from(glyph)].1.iter().copied();
    let is_ground = |&object: &ObjectId| {
        program.vocabulary.layer(object) == program.vocabulary.layer(program.background)
    };
    let ground = map.cells.iter().flat_map(objects).find(is_ground).unwrap_or(program.background);
    map.cells.iter().enumerate().flat_map(move |(cell, glyph)| {
        let filling = (!objects(glyph).any(|object| is_ground(&object))).then_some(ground);
        objects(glyph).chain(filling).map(move |object| (object, cell))
    })
}

pub(crate) fn compile(program: &Program, map: &Map) -> Code {
    static LEVELS: AtomicU64 = AtomicU64::new(1);
    let (vocabulary, words) = (&program.vocabulary, map.cells.len().div_ceil(64));
    let mut compiler = Compiler {
        vocabulary,
        analysis: Analysis::new(program, placed(program, map).map(|(object, _)| object)),
        width: map.cells.len() / map.height,
        height: map.height,
        words,
        planes: vec![0; words + 1],
        plane_of: Vec::new(),
        varying: vec![0..0; vocabulary.layers],
        motions: vec![None; vocabulary.layers],
        constants: HashMap::new(),
        fitting: HashMap::new(),
    };
    let [essential, board, kept] = compiler.lay_out(&compiler.analysis.layers_that_matter(program));
    for (object, cell) in placed(program, map) {
        compiler.planes[compiler.plane_of[usize::from(object)] + cell / 64] |= 1 << (cell % 64);
    }
    compiler.planes.copy_within(..kept - board, board);
    let players = || program.player.members.iter().map(|&player| vocabulary.layer(player));
    let win = |win: &WinCondition<Selection>| WinCondition {
        quantifier: win.quantifier,
        subject: compiler.cells(&win.subject),
        place: win.place.as_ref().map(|place| compiler.cells(place)),
    };
    Code {
        id: LEVELS.fetch_add(1, Relaxed),
        width: compiler.width,
        height: compiler.height,
        words,
        board,
        essential,
        kept,
        layers: vocabulary.layers,
        player: compiler.cells(&program.player),
        player_motions: players()
            .filter_map(|layer| compiler.motions[usize::from(layer)])
            .collect(),
        input_signatures: Motion::ALL
            .map(|motion| players().fold(0, |all, layer| all | compiler.motion_bit(layer, motion))),
        wins: program.wins.iter().map(win).collect(),
        commands: compiler.analysis.commands,
        runs_rules_at_start: program.settings.runs_rules_at_start,
        requires_player_movement: program.settings.requires_player_movement,
        moving: (0..vocabulary.layers)
            .filter_map(|layer| compiler.moving_layer(layer as Layer))
            .collect(),
        rules: [0, 1].map(|index| compiler.list(&program.rules[index], index == 1)),
        plane_of: compiler.plane_of,
        planes: compiler.planes,
    }
}

impl Compiler<'_> {
    /// The words of all planes so far.
    fn end(&self) -> usize {
        self.planes.len() - self.words - 1
    }

    /// Adds `count` empty planes, and returns the first.
    fn add_planes(&mut self, count: usize) -> usize {
        let first = self.end();
        self.planes.resize(self.planes.len() + count * self.words, 0);
        first
    }

    /// The plane that has these `bits` for good.
    fn constant(&mut self, bits: Vec<u64>) -> usize {
        if let Some(&plane) = self.constants.get(&bits) {
            return plane;
        }
        let plane = self.add_planes(1);
        self.planes[plane..][..self.words].copy_from_slice(&bits);
        self.constants.insert(bits, plane);
        plane
    }

    /// Gives every object and movement a plane. Returns the words of the layers that matter, of
    /// the board, and of a state.
    fn lay_out(&mut self, matters: &[bool]) -> [usize; 3] {
        let (vocabulary, count) = (self.vocabulary, self.vocabulary.objects.len());
        let mut objects: Vec<ObjectId> =
            (0..count as ObjectId).filter(|&object| self.analysis.varies(object)).collect();
        objects.sort_by_key(|&object| {
            (!matters[usize::from(vocabulary.layer(object))], vocabulary.layer(object))
        });
        let (mut planes, mut essential) = (vec![None; count], 0);
        for object in objects {
            let (layer, plane) = (usize::from(vocabulary.layer(object)), self.add_planes(1));
            planes[usize::from(object)] = Some(plane);
            self.varying[layer] =
                if self.varying[layer].is_empty() { plane } else { self.varying[layer].start }
                    ..self.end();
            essential = if matters[layer] { self.end() } else { essential };
        }
        let board = self.end();
        self.add_planes(if self.analysis.has_checkpoints() { board / self.words } else { 0 });
        let kept = self.end();
        for (object, plane) in planes.into_iter().enumerate() {
            let plane = match plane {
                Some(plane) => plane,
                None if self.analysis.exists[object] => self.add_planes(1),
                None => self.constant(vec![0; self.words]),
            };
            self.plane_of.push(plane);
        }
        for layer in 0..vocabulary.layers {
            self.motions[layer] =
                (self.analysis.motions[layer] != 0).then(|| self.add_planes(ANY_MOTION + 1));
        }
        [essential, board, kept]
    }

    fn cells(&self, selection: &Selection) -> Cells {
        let planes = selection.members.iter().map(|&object| self.plane_of[usize::from(object)]);
        Cells { planes: planes.collect(), needs_all: selection.needs_all }
    }

    fn motion_bit(&self, layer: Layer, motion: Motion) -> Signature {
        let before = self.motions[..usize::from(layer)].iter().flatten().count();
        let index = (before * Motion::ALL.len() + motion as usize) as u32;
        1 << (OBJECT_BITS.count_ones() + index % OBJECT_BITS.count_zeros())
    }

    fn moving_layer(&mut self, layer: Layer) -> Option<MovingLayer> {
        let motions = self.motions[usize::from(layer)]?;
        let is_fixed = |&object: &ObjectId| {
            self.vocabulary.layer(object) == layer && !self.analysis.varies(object)
        };
        let members = (0..self.plane_of.len() as ObjectId).filter(is_fixed).collect();
        let fixed = self.cells(&Selection { members, needs_all: false });
        let fixed =
            self.constant((0..self.words).map(|word| fixed.word(&self.planes, word)).collect());
        let signature =
            Motion::ALL.iter().fold(0, |all, &motion| all | self.motion_bit(layer, motion));
        Some(MovingLayer {
            layer,
            objects: self.varying[usize::from(layer)].clone(),
            fixed,
            motions,
            signature,
        })
    }

    fn list(&mut self, list: &RuleList<Rule>, is_late: bool) -> RuleList<Step> {
        // `index_of` gives the new index of each group, or of the next that is kept.
        let (mut groups, mut index_of) = (Vec::new(), Vec::new());
        for group in list {
            index_of.push(groups.len());
            let rules: Vec<Step> =
                group.rules.iter().filter_map(|rule| self.step(rule, is_late)).collect();
            let loops_to = group.loops_to.map(|first| index_of[first]);
            if !rules.is_empty() || loops_to.is_some() {
                groups.push(Group { rules, rigid_number: group.rigid_number, loops_to });
            }
        }
        groups
    }

    /// The code of a rule, unless it can never match or do anything.
    fn step(&mut self, rule: &Rule, is_late: bool) -> Option<Step> {
        if !self.analysis.can_match(rule) {
            return None;
        }
        let &Rule { direction, commands, origin, .. } = rule;
        let mut step = Step {
            needs: 0,
            gives: 0,
            direction,
            brackets: Vec::new(),
            is_parallel: false,
            has_effect: false,
            commands,
            origin,
            is_idle: false,
        };
        for bracket in &rule.brackets {
            let runs = bracket
                .iter()
                .map(|cells| self.run(cells, rule, is_late, &mut step))
                .collect::<Option<_>>()?;
            step.brackets.push(runs);
        }
        if let ([runs], false) = (&step.brackets[..], rule.is_rigid) {
            step.is_parallel = runs.len() == 1 && runs[0].has_independent_matches(self.words);
        }
        step.is_idle = !step.has_effect && commands == Default::default();
        (!step.is_idle || origin.has_command).then_some(step)
    }

    fn run(&mut self, cells: &[Cell], rule: &Rule, is_late: bool, step: &mut Step) -> Option<Run> {
        let stride = if rule.direction.is_horizontal() { self.height } else { 1 };
        let anchors = self.anchors_that_fit(cells.len(), rule.direction.is_horizontal())?;
        let (mut run, mut fixed) = (
            Run { len: cells.len(), anchors, ..Run::default() },
            Run { anchors, ..Run::default() },
        );
        for (index, cell) in cells.iter().enumerate() {
            let offset =
                stride * if rule.direction.is_backward() { cells.len() - 1 - index } else { index };
            step.needs |= self.add_tests(&cell.left, offset, &mut run, &mut fixed);
            if rule.writes {
                step.gives |= self.add_writes(cell, offset, rule, is_late, &mut run);
            }
        }
        if self.constants.len() * self.words < MOST_FOLDED_WORDS {
            let anchors: Vec<u64> =
                (0..self.words).map(|word| fixed.matches(&self.planes, word)).collect();
            anchors.iter().find(|&&word| word != 0)?;
            run.anchors = self.constant(anchors);
        } else {
            run.tests.extend(fixed.tests);
            run.choices.extend(fixed.choices);
        }
        // The test that fails most often comes first: a movement, or else the rarest object.
        let count = |test: &Test| {
            self.planes[test.bit as usize / 64..][..self.words]
                .iter()
                .map(|word| word.count_ones())
                .sum::<u32>()
        };
        run.tests.sort_by_cached_key(|test| (test.must_be_clear, count(test), !test.bit));
        step.has_effect |= !run.writes.is_empty() || !run.marks.is_empty();
        Some(run)
    }

    fn anchors_that_fit(&mut self, len: usize, is_horizontal: bool) -> Option<usize> {
        let (width, height) = if is_horizontal {
            (self.width.checked_sub(len - 1)?, self.height)
        } else {
            (self.width, self.height.checked_sub(len - 1)?)
        };
        if width * height > 0 && !self.fitting.contains_key(&(len, is_horizontal)) {
            let mut bits = vec![0; self.words];
            for cell in (0..width).flat_map(|column| (column * self.height..).take(height)) {
                bits[cell / 64] |= 1 << (cell % 64);
            }
            let plane = self.constant(bits);
            self.fitting.insert((len, is_horizontal), plane);
        }
        self.fitting.get(&(len, is_horizontal)).copied()
    }

    /// Adds the tests of a cell to `run`, or to `fixed` if they never change. Returns the planes
    /// that must not be empty.
    fn add_tests(
        &self,
        terms: &[Term],
        offset: usize,
        run: &mut Run,
        fixed: &mut Run,
    ) -> Signature {
        let bit = |plane: usize| (64 * plane + offset) as Bit;
        let (plane_of, exists) = (
            |object: ObjectId| self.plane_of[usize::from(object)],
            |object: &ObjectId| self.analysis.exists[usize::from(*object)],
        );
        let mut needs = 0;
        for term in present(terms) {
            let members: Vec<ObjectId> =
                self.vocabulary.members(&term.thing).iter().copied().filter(exists).collect();
            let varies = members.iter().any(|&object| self.analysis.varies(object));
            let target = if varies { &mut *run } else { &mut *fixed };
            if let [object] = members[..] {
                target.tests.push(Test { bit: bit(plane_of(object)), must_be_clear: false });
                needs |= if varies { object_bit(plane_of(object) / self.words) } else { 0 };
            } else {
                target.choices.push(members.iter().map(|&object| bit(plane_of(object))).collect());
            }
            let layer = self.vocabulary.layer_of(term.thing);
            match (term.modifier, self.motions[usize::from(layer)]) {
                (Modifier::Moves(motion), Some(first)) => {
                    run.tests.push(Test {
                        bit: bit(first + motion as usize * self.words),
                        must_be_clear: false,
                    });
                    needs |= self.motion_bit(layer, motion);
                }
                (Modifier::Stationary, Some(first)) => run
                    .tests
                    .push(Test { bit: bit(first + ANY_MOTION * self.words), must_be_clear: true }),
                _ => {}
            }
        }
        for object in absent(terms, self.vocabulary).filter(exists) {
            let target = if self.analysis.varies(object) { &mut *run } else { &mut *fixed };
            target.tests.push(Test { bit: bit(plane_of(object)), must_be_clear: true });
        }
        needs
    }

    /// Adds the writes of a cell to `run`, and returns the planes that they may fill.
    fn add_writes(
        &self,
        cell: &Cell,
        offset: usize,
        rule: &Rule,
        is_late: bool,
        run: &mut Run,
    ) -> Signature {
        // With one bracket, a cell still holds what was matched when it is written.
        let is_known = rule.brackets.len() == 1;
        let mut write = |plane: usize, count: usize, set: Option<usize>| {
            let (bit, set) =
                ((64 * plane + offset) as Bit, set.map_or(Write::NONE, |index| index as u16));
            run.writes.extend((count > 0).then_some(Write { bit, count: count as u16, set }));
        };
        let varying_plane = |object: ObjectId| {
            self.analysis.varies(object).then(|| self.plane_of[usize::from(object)])
        };
        let (mut gives, mut marked) = (0, Vec::new());
        removed(cell, self.vocabulary)
            .filter_map(varying_plane)
            .for_each(|plane| write(plane, 1, None));
        for effect @ Effect { layer, placing, steering, .. } in effects(cell, self.vocabulary) {
            let new = if let Placing::Put(object) = placing { varying_plane(object) } else { None };
            gives |= new.map_or(0, |plane| object_bit(plane / self.words));
            let planes = &self.varying[usize::from(layer)];
            match effect.before.map(|term| term.thing) {
                _ if effect.keeps_object() && (is_known || new.is_none()) => {}
                Some(Thing::Object(old)) if is_known => {
                    varying_plane(old).into_iter().for_each(|plane| write(plane, 1, None));
                    new.into_iter().for_each(|plane| write(plane, 1, Some(0)));
                }
                _ => write(
                    planes.start,
                    planes.len() / self.words,
                    new.map(|plane| (plane - planes.start) / self.words),
                ),
            }
            let is_steered = steering != Steering::Keep && !(is_known && effect.keeps_movement());
            if let Some(first) = self.motions[usize::from(layer)].filter(|_| is_steered && !is_late)
            {
                let motion =
                    if let Steering::Start(motion) = steering { Some(motion) } else { None };
                write(first, ANY_MOTION, motion.map(|motion| motion as usize));
                write(first + ANY_MOTION * self.words, 1, motion.map(|_| 0));
                gives |= motion.map_or(0, |motion| self.motion_bit(layer, motion));
            }
            marked.extend((rule.is_rigid && effect.is_marked).then_some(layer));
        }
        run.marks.extend((!marked.is_empty()).then_some((offset, marked)));
        gives
    }
}
