//! A breadth-first sweep that checkpoints each layer before expanding it.
//!
//! It runs in memory for as long as it can. When memory runs short, every layer is on disk already,
//! so it drops the in-memory sets and expands the same layer again on disk. A later run resumes
//! from the saved layers.

use super::layer_log::LayerLog;
use super::sweep::DiskSweep;
use super::trace::Tracer;
use super::{Deal, LayerWriter, PackedRules, Records};
use crate::hardware::release_free_memory;
use crate::limits::Meter;
use crate::persist::SavedSearch;
use crate::store::Framing;
use crate::{Known, Reason, Stop};
use std::sync::{Arc, OnceLock};

/// Which layer the states that are loaded into a sweep belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Age {
    /// In a layer that is expanded already.
    Old,
    /// In the layer that the sweep begins at.
    Current,
}

/// An in-memory sweep that imports and exports states as packed records.
pub(crate) trait PackedSweep {
    fn admit(&mut self, records: &[u8], age: Age) -> Result<(), Reason>;

    fn begin_at(&mut self, depth: u64) -> Result<(), Reason>;

    fn width(&self) -> u64;

    fn tests_late(&self) -> bool;

    fn export(&self, writer: &mut LayerWriter<'_, '_>) -> Result<(), Reason>;

    /// Advances to the next layer, or only tests this one if it `is_last`. Returns the path to a
    /// goal, if one is found.
    fn step(&mut self, is_last: bool) -> Result<Option<Records>, Stop>;
}

enum Stage<'a> {
    /// The sweep in memory, and the depth at which it began.
    Memory(Box<dyn PackedSweep + 'a>, usize),
    /// The sweep on disk, which is created on first use.
    Disk(Option<DiskSweep<'a>>),
}

pub(crate) struct Resumable<'a> {
    rules: &'a dyn PackedRules,
    meter: &'a Meter<'a>,
    saved: LayerLog<'a>,
    stage: Stage<'a>,
    /// The depth of the current layer.
    depth: usize,
    /// Whether the current layer may hold a goal.
    is_untested: bool,
    seeks_goal: bool,
    /// Whether moves are reversible, so that duplicates can occur only in the last two layers.
    is_reversible: bool,
    /// The error that stopped layers from being saved, if any.
    failure: Option<Reason>,
}

impl<'a> Resumable<'a> {
    /// Resumes from the last layer that `saved_search` has saved, or else begins at `starts`.
    pub(crate) fn open(
        saved_search: Arc<SavedSearch<'a>>,
        rules: &'a dyn PackedRules,
        framing: Framing,
        starts: &[u8],
        seeks_goal: bool,
        is_reversible: bool,
        meter: &'a Meter<'a>,
    ) -> Result<Self, Reason> {
        let mut saved = LayerLog::open(saved_search, framing, meter)?;
        if saved.len() == 0 {
            saved.push(&|writer| {
                let mut seen = hashbrown::HashSet::new();
                framing
                    .records(starts)
                    .filter(|&start| seen.insert(start))
                    .try_for_each(|start| writer.push(start))
            })?;
        }
        let depth = saved.len() - 1;
        if depth > 0 {
            saved.saved_search().note(&format!("going on from depth {depth}"));
        }
        if seeks_goal {
            meter.prove(Known::MovesAtLeast(depth as u64));
        }
        Ok(Self {
            rules,
            meter,
            saved,
            stage: Stage::Disk(None),
            depth,
            is_untested: seeks_goal && depth > 0,
            seeks_goal,
            // A search for a goal prunes, which may leave a move with no way back.
            is_reversible: is_reversible && !seeks_goal,
            failure: None,
        })
    }

    /// Loads the saved layers into the `empty` sweep and continues in memory, if they fit.
    pub(crate) fn load(&mut self, mut empty: Box<dyn PackedSweep + 'a>) -> Result<(), Reason> {
        let mut depths =
            if self.is_reversible { self.depth.saturating_sub(1) } else { 0 }..=self.depth;
        let bytes: u64 = depths.clone().map(|depth| self.saved.bytes(depth)).sum();
        if self.saved.is_ordered(self.depth) && 4 * bytes > self.meter.account().spare() {
            return Ok(());
        }
        let loaded = depths.try_for_each(|depth| {
            let age = if depth < self.depth { Age::Old } else { Age::Current };
            self.saved.read(depth, self.meter, &mut |records| empty.admit(records, age))
        });
        match loaded.and_then(|()| empty.begin_at(self.depth as u64)) {
            Ok(()) => self.stage = Stage::Memory(empty, self.depth),
            Err(Reason::Memory) => {}
            Err(reason) => return Err(reason),
        }
        Ok(())
    }

    pub(crate) fn width(&self) -> u64 {
        match &self.stage {
            Stage::Memory(sweep, _) => sweep.width(),
            Stage::Disk(_) => self.saved.width(self.depth),
        }
    }

    pub(crate) fn saved_widths(&self) -> Vec<u64> {
        (0..self.depth).map(|depth| self.saved.width(depth)).collect()
    }

    pub(crate) fn tests_late(&self) -> bool {
        self.is_untested || matches!(&self.stage, Stage::Memory(sweep, _) if sweep.tests_late())
    }

    /// Advances to the next layer, or only tests this one if it `is_last`. Returns the path to a
    /// goal, if one is found.
    pub(crate) fn step(&mut self, is_last: bool) -> Result<Option<Records>, Stop> {
        if self.is_untested {
            match self.tracer().chain_to_goal(self.depth) {
                // The layers that were just read back may have left no room for anything else.
                Err(Reason::Memory) if matches!(self.stage, Stage::Memory(..)) => {
                    self.stage = Stage::Disk(None);
                    return self.step(is_last);
                }
                Ok(None) => {
                    self.is_untested = false;
                    self.meter.prove(Known::MovesAtLeast(self.depth as u64 + 1));
                }
                found => return Ok(found?),
            }
        }
        if is_last && !self.tests_late() {
            return Ok(None);
        }
        self.save();
        let chain = match &mut self.stage {
            Stage::Disk(_) => self.advance_on_disk()?.map(|goal| (self.depth + 1, goal)),
            Stage::Memory(sweep, first_depth) => match sweep.step(is_last) {
                Err(stop) if stop.reason() == Reason::Memory => {
                    self.failure.map_or(Ok(()), Err)?;
                    self.is_untested = self.seeks_goal && sweep.tests_late();
                    self.stage = Stage::Disk(None);
                    return self.step(is_last);
                }
                chain => chain?.map(|chain| (*first_depth, chain)),
            },
        };
        let Some((depth, chain)) = chain else {
            self.depth += usize::from(!is_last);
            return Ok(None);
        };
        self.stage = Stage::Disk(None);
        Ok(Some(self.tracer().lead_back(depth, chain)?))
    }

    /// Ends the sweep. An unfinished one keeps its complete layers as a checkpoint.
    pub(crate) fn close(&self, is_done: bool) {
        self.saved.close(is_done);
    }

    fn tracer(&self) -> Tracer<'_, 'a> {
        Tracer { layers: &self.saved, rules: self.rules, meter: self.meter }
    }

    /// Saves the current layer if it is only in memory. A failure does not stop the search.
    fn save(&mut self) {
        if let (Stage::Memory(sweep, _), None) = (&self.stage, self.failure)
            && self.saved.len() == self.depth
        {
            self.failure = self.saved.push(&|writer| sweep.export(writer)).err();
            self.failure.inspect(|&reason| self.saved.saved_search().note_unsaved(reason));
        }
    }

    /// Makes the next layer, unless it meets a goal.
    fn advance_on_disk(&mut self) -> Result<Option<Records>, Reason> {
        let Self { rules, meter, depth, is_reversible, .. } = *self;
        let Stage::Disk(disk) = &mut self.stage else { return Ok(None) };
        if disk.is_none() {
            self.saved
                .saved_search()
                .note(&format!("memory is short, so the search is on disk from depth {depth}"));
        }
        let goal = OnceLock::new();
        let expand = |parents: &[u8], deal: &mut Deal<'_>| {
            let found = rules.expand(parents, Some(depth as u64), deal)?;
            Ok(found.map(|found| goal.get_or_init(|| found)).is_some())
        };
        let mut most_memory = u64::MAX;
        loop {
            let sweep = match &mut *disk {
                Some(sweep) => sweep,
                none => {
                    release_free_memory();
                    none.insert(DiskSweep::new(
                        self.saved.framing,
                        is_reversible,
                        most_memory,
                        meter,
                    )?)
                }
            };
            match sweep.advance(&mut self.saved, &expand) {
                // The process has less room than the budget said, as when another search has grown.
                Err(Reason::Memory) => most_memory = sweep.less_memory().ok_or(Reason::Memory)?,
                advanced => return advanced.map(|()| goal.into_inner()),
            }
            *disk = None;
            self.saved.drop_loose_blocks();
        }
    }
}
