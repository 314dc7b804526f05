//! Finds states in saved layers, and reconstructs the path to them from a start.

use super::layer_log::LayerLog;
use super::{Deal, stable_hash};
use crate::Reason;
use crate::limits::{Meter, WorkerPool};
use std::sync::OnceLock;

/// The records of some states, one after another.
pub(crate) type Records = Vec<u8>;

/// The rules of a game, applied to packed states.
pub(crate) trait PackedRules: Sync {
    /// Generates the children of `parents`. If a `depth` is given, this is a step of the search: it
    /// counts nodes, prunes, and stops at the first goal.
    fn expand(
        &self,
        parents: &[u8],
        depth: Option<u64>,
        deal: &mut Deal<'_>,
    ) -> Result<Option<Records>, Reason>;

    /// The first goal among some states.
    fn goal_among(&self, records: &[u8]) -> Result<Option<Records>, Reason>;
}

type Pick<'p> = dyn Fn(&[u8]) -> Result<Option<Records>, Reason> + Sync + 'p;

pub(super) struct Tracer<'t, 'f> {
    pub(super) layers: &'t LayerLog<'f>,
    pub(super) rules: &'t dyn PackedRules,
    pub(super) meter: &'t Meter<'t>,
}

impl Tracer<'_, '_> {
    /// The chain from a start to a goal at `depth`, if that layer has one.
    pub(super) fn chain_to_goal(&self, depth: usize) -> Result<Option<Records>, Reason> {
        let pool = WorkerPool::new(self.meter);
        let goal = self.find(depth, None, &pool, &|block| self.rules.goal_among(block))?;
        goal.map(|goal| self.lead_back(depth, goal)).transpose()
    }

    /// Extends `chain`, whose first state is at `depth`, back to a start.
    pub(super) fn lead_back(&self, depth: usize, chain: Records) -> Result<Records, Reason> {
        let (framing, pool) = (self.layers.framing, WorkerPool::new(self.meter));
        let mut links = vec![chain];
        for depth in (0..depth).rev() {
            let child = framing.split_first(&links[links.len() - 1]).ok_or(Reason::Packing)?.0;
            let pick = |block: &[u8]| self.parent_among(block, child);
            // Where moves can be undone, a parent is among the children, which spares the scan.
            let near = self.children_of(&self.framed(child))?;
            let near: Vec<&[u8]> = framing.records(&near).collect();
            let hashes: Vec<u64> = near.iter().map(|record| stable_hash(record)).collect();
            let pick_near = |block: &[u8]| {
                let found = framing.records(block).filter(|record| near.contains(record));
                pick(&found.flat_map(|record| self.framed(record)).collect::<Records>())
            };
            let parent = match self.find(depth, Some(&hashes), &pool, &pick_near)? {
                None => self.find(depth, None, &pool, &pick)?,
                parent => parent,
            };
            links.push(parent.ok_or(Reason::UnsoundHook)?);
        }
        Ok(links.into_iter().rev().flatten().collect())
    }

    /// Whatever `pick` finds in a block at `depth`. With `hashes`, only blocks that may hold one are tried.
    fn find(
        &self,
        depth: usize,
        hashes: Option<&[u64]>,
        pool: &WorkerPool,
        pick: &Pick<'_>,
    ) -> Result<Option<Records>, Reason> {
        let found = OnceLock::new();
        self.layers.search(depth, hashes, pool, self.meter, &|block| {
            Ok(pick(block)?.map(|record| found.get_or_init(|| record)).is_some())
        })?;
        Ok(found.into_inner())
    }

    fn parent_among(&self, parents: &[u8], child: &[u8]) -> Result<Option<Records>, Reason> {
        let framing = self.layers.framing;
        let lead_to_child = |parents: &[u8]| {
            let mut is_found = false;
            self.rules.expand(parents, None, &mut |children| {
                is_found |= framing.records(children).any(|record| record == child);
                Ok(())
            })?;
            Ok(is_found)
        };
        if lead_to_child(parents)? {
            for parent in framing.records(parents).map(|parent| self.framed(parent)) {
                if lead_to_child(&parent)? {
                    return Ok(Some(parent));
                }
            }
        }
        Ok(None)
    }

    fn children_of(&self, parents: &[u8]) -> Result<Records, Reason> {
        let mut all = Records::new();
        self.rules.expand(parents, None, &mut |children| {
            all.extend_from_slice(children);
            Ok(())
        })?;
        Ok(all)
    }

    fn framed(&self, record: &[u8]) -> Records {
        let mut framed = Records::new();
        self.layers.framing.push(&mut framed, record);
        framed
    }
}
