//! Runs a list of rules on the planes.

use crate::puzzlescript::level::code::{Code, Run, Signature, Step, Write, cells_of};
use crate::puzzlescript::program::{Commands, Layer, RuleList};

/// The most passes over a group, and the most jumps of a list's loops. Games can see both limits.
const MOST_PASSES: usize = 200;
const MOST_JUMPS: usize = 200;

/// The work that one move may take, in words of planes read. It is a few seconds' worth.
pub(super) const MOST_WORK: u64 = 1 << 30;
/// The work that one match counts for. It bounds their memory too.
const MATCH_WORK: u64 = 32;

/// The anchor of each run of a bracket.
type Match = [u32; 3];

/// The planes of one level, in the course of a turn.
#[derive(Default)]
pub(super) struct Board {
    pub(super) planes: Vec<u64>,
    /// The planes that may not be empty.
    pub(super) signature: Signature,
    pub(super) commands: Commands,
    /// For each cell and layer, the numbers of the rigid groups that have marked it, ORed together.
    pub(super) marks: Vec<u8>,
    pub(super) marked: Vec<usize>,
    pub(super) work: u64,
    /// The line of the rule that an audit asks about, or else 0, and whether that rule has acted.
    pub(super) watched: u32,
    pub(super) has_acted: bool,
    /// The matches of each bracket, and which of them is being applied.
    matches: Vec<Vec<Match>>,
    chosen: Vec<usize>,
    /// The matches of a rule with one bracket.
    found: Vec<Match>,
}

impl Board {
    /// Runs the groups of a `list`, but not the rigid ones whose numbers are bits of `banned`.
    pub(super) fn run_list(&mut self, code: &Code, list: &RuleList<Step>, banned: u32) {
        let (mut index, mut jumps, mut has_changed) = (0, 0, false);
        while let Some(group) = list.get(index) {
            for _ in (0..MOST_PASSES).take_while(|_| banned >> group.rigid_number & 1 == 0) {
                let mut has_changed_now = false;
                for step in &group.rules {
                    if step.needs & !self.signature == 0
                        && (!step.is_idle || step.origin.line == self.watched)
                    {
                        has_changed_now |= self.apply(code, step, group.rigid_number);
                    }
                }
                if !has_changed_now {
                    break;
                }
                has_changed = true;
                self.spend(group.rules.len() as u64);
            }
            index += 1;
            if let Some(first) = group.loops_to.filter(|_| has_changed) {
                (index, has_changed, jumps) = (first, false, jumps + 1);
                if jumps > MOST_JUMPS {
                    return;
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, work: u64) {
        self.work += work;
        if self.work > MOST_WORK {
            gamesearch::plugin::refuse(
                "one move of this level takes too many steps of its rules to be played",
            );
        }
    }

    /// Applies one rule wherever it matches. Returns true if anything changed.
    #[inline(always)]
    fn apply(&mut self, code: &Code, step: &Step, rigid_number: u8) -> bool {
        // Most rules match nowhere, so the first run is tried before anything is set up.
        let first = &step.brackets[0][0];
        self.work += code.words as u64;
        let Some(word) = (0..code.words).find(|&word| first.matches(&self.planes, word) != 0)
        else {
            return false;
        };
        let has_changed = if step.is_parallel {
            self.apply_everywhere(code, step, word)
        } else if let ([runs], true) = (&step.brackets[..], step.has_effect) {
            self.apply_one_bracket(code, step, runs, word, rigid_number)
        } else {
            self.apply_in_turn(code, step, word, rigid_number)
        };
        self.signature |= if has_changed { step.gives } else { 0 };
        self.has_acted |= has_changed && step.origin.line == self.watched;
        has_changed
    }

    #[inline(always)]
    fn give_commands(&mut self, step: &Step) {
        self.commands.add(step.commands);
        self.has_acted |= step.origin.has_command && step.origin.line == self.watched;
    }

    /// Rewrites all matches at once, from the `first` word that has one.
    #[inline(never)]
    fn apply_everywhere(&mut self, code: &Code, step: &Step, first: usize) -> bool {
        let (run, mut changes) = (&step.brackets[0][0], 0);
        self.give_commands(step);
        for word in first..code.words {
            let cells = run.matches(&self.planes, word);
            for &write in run.writes.iter().take_while(|_| cells != 0) {
                let (at, shifted) =
                    (write.bit as usize / 64 + word, u128::from(cells) << (write.bit % 64));
                changes |= self.write(code, write, at, shifted as u64);
                if shifted >> 64 != 0 {
                    changes |= self.write(code, write, at + 1, (shifted >> 64) as u64);
                }
            }
        }
        changes != 0
    }

    /// Carries out a write on some `cells` of a `word` of its first plane. Returns those that changed.
    #[inline(always)]
    fn write(
        &mut self,
        code: &Code,
        Write { count, set, .. }: Write,
        mut word: usize,
        cells: u64,
    ) -> u64 {
        let mut changes = 0;
        for index in 0..count {
            let old = self.planes[word];
            let new = if index == set { old | cells } else { old & !cells };
            (self.planes[word], changes, word) = (new, changes | old ^ new, word + code.words);
        }
        changes
    }

    /// Collects the matches of a rule's only bracket, and applies each that still holds in its turn.
    #[inline(never)]
    fn apply_one_bracket(
        &mut self,
        code: &Code,
        step: &Step,
        runs: &[Run],
        first_word: usize,
        rigid_number: u8,
    ) -> bool {
        let (mut found, mut has_changed) = (std::mem::take(&mut self.found), false);
        if self.collect(code, step, runs, first_word, &mut found) {
            self.give_commands(step);
        }
        self.spend(found.len() as u64 * MATCH_WORK / 4);
        for anchors in &found {
            if !has_changed || self.still_matches(runs, anchors) {
                has_changed |= self.rewrite(code, runs, anchors, rigid_number);
            }
        }
        self.found = found;
        has_changed
    }

    #[inline(always)]
    fn still_matches(&self, runs: &[Run], anchors: &Match) -> bool {
        runs.iter().zip(anchors).all(|(run, &anchor)| run.matches_at(&self.planes, anchor as usize))
    }

    /// Collects the matches of every bracket, and applies each combination that still matches when
    /// its turn comes. The first bracket varies fastest.
    #[inline(never)]
    fn apply_in_turn(
        &mut self,
        code: &Code,
        step: &Step,
        first_word: usize,
        rigid_number: u8,
    ) -> bool {
        let (mut matches, mut chosen) =
            (std::mem::take(&mut self.matches), std::mem::take(&mut self.chosen));
        matches.resize_with(matches.len().max(step.brackets.len()), Vec::new);
        let mut words = [first_word].into_iter();
        let mut brackets = step.brackets.iter().zip(&mut matches);
        let has_match = brackets
            .all(|(runs, found)| self.collect(code, step, runs, words.next().unwrap_or(0), found));
        if has_match {
            self.give_commands(step);
        }
        chosen.clear();
        chosen.resize(step.brackets.len(), 0);
        let (mut has_changed, mut goes_on) = (false, has_match && step.has_effect);
        if goes_on {
            let counts = matches[..chosen.len()].iter().map(|found| found.len() as u64);
            self.spend(
                counts
                    .fold(chosen.len() as u64 * MATCH_WORK / 4, u64::saturating_mul)
                    .min(MOST_WORK + 1),
            );
        }
        while goes_on {
            let brackets = || step.brackets.iter().zip(&matches).zip(&chosen);
            if !has_changed
                || brackets().all(|((runs, found), &index)| self.still_matches(runs, &found[index]))
            {
                for ((runs, found), &index) in brackets() {
                    has_changed |= self.rewrite(code, runs, &found[index], rigid_number);
                }
            }
            goes_on = chosen.iter_mut().zip(&matches).any(|(index, found)| {
                *index = if *index + 1 == found.len() { 0 } else { *index + 1 };
                *index > 0
            });
        }
        (self.matches, self.chosen) = (matches, chosen);
        has_changed
    }

    /// Refills `found` with the matches of a bracket, in order. Returns true if there are any.
    #[inline(always)]
    fn collect(
        &mut self,
        code: &Code,
        step: &Step,
        runs: &[Run],
        first_word: usize,
        found: &mut Vec<Match>,
    ) -> bool {
        found.clear();
        for word in first_word..code.words {
            for anchor in cells_of(word, runs[0].matches(&self.planes, word)) {
                self.extend(code, step, runs, [anchor as u32, 0, 0], found);
            }
        }
        // Cells are numbered by columns, but a horizontal rule goes through them by rows.
        if step.direction.is_horizontal() && step.has_effect && found.len() > 1 {
            found.sort_by_key(|anchors| anchors[0] % code.height as u32);
        }
        !found.is_empty()
    }

    /// Adds the matches that begin with the first of `anchors`. An ellipsis is tried shortest first.
    #[inline(always)]
    fn extend(
        &mut self,
        code: &Code,
        step: &Step,
        runs: &[Run],
        anchors: Match,
        found: &mut Vec<Match>,
    ) {
        let [first, ..] = anchors;
        let [_, second, rest @ ..] = runs else { return found.push(anchors) };
        for middle in beyond(code, step, first, &runs[0], second) {
            self.spend(2);
            if !second.matches_at(&self.planes, middle as usize) {
                continue;
            }
            let Some(third) = rest.first() else {
                self.spend(2 * MATCH_WORK);
                found.push([first, middle, 0]);
                continue;
            };
            for last in beyond(code, step, middle, second, third) {
                let is_match = third.matches_at(&self.planes, last as usize);
                self.spend(if is_match { 2 * MATCH_WORK } else { 2 });
                found.extend(is_match.then_some([first, middle, last]));
            }
        }
    }

    /// Writes one match of a bracket. Returns true if anything changed, even only a rigid mark.
    #[inline(always)]
    fn rewrite(&mut self, code: &Code, runs: &[Run], anchors: &Match, rigid_number: u8) -> bool {
        let mut has_changed = false;
        for (run, &anchor) in runs.iter().zip(anchors) {
            for &write in &run.writes {
                let bit = (write.bit + anchor) as usize;
                has_changed |= self.write(code, write, bit / 64, 1 << (bit % 64)) != 0;
            }
            for (offset, layers) in &run.marks {
                has_changed |= self.mark(code, anchor as usize + offset, layers, rigid_number);
            }
        }
        has_changed
    }

    /// Marks some `layers` of a `cell` for a rigid group. Returns false if all had marks already.
    #[inline(never)]
    fn mark(&mut self, code: &Code, cell: usize, layers: &[Layer], rigid_number: u8) -> bool {
        self.marks.resize(code.layers * code.width * code.height, 0);
        let places = layers.iter().map(|&layer| cell * code.layers + usize::from(layer));
        let is_new = places.clone().any(|place| self.marks[place] == 0);
        if is_new {
            places.clone().for_each(|place| self.marks[place] |= rigid_number);
            self.marked.extend(places);
        }
        is_new
    }
}

/// The anchors at which the run `next` could follow an ellipsis after `run`, the nearest first.
#[inline(always)]
fn beyond(
    code: &Code,
    step: &Step,
    anchor: u32,
    run: &Run,
    next: &Run,
) -> impl Iterator<Item = u32> + use<> {
    let (column, row) = (anchor as usize / code.height, anchor as usize % code.height);
    let (place, side, stride) = if step.direction.is_horizontal() {
        (column, code.width, code.height)
    } else {
        (row, code.height, 1)
    };
    let (distances, stride) = match step.direction.is_backward() {
        true => (next.len..place + 1, stride.wrapping_neg()),
        false => (run.len..(side + 1).saturating_sub(place + next.len), stride),
    };
    distances.map(move |distance| anchor.wrapping_add(distance.wrapping_mul(stride) as u32))
}
