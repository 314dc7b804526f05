//! This process's link to the others of a cluster search.
//!
//! Apart from the lines that declare and export that search, only this file knows whether the build
//! has the `cluster` feature.
#![cfg_attr(not(feature = "cluster"), allow(unused_variables))]

use crate::game::Game;
use crate::search::found::Found;
use crate::{Census, Limits, Meter, Puzzle, Stop};

#[cfg(feature = "cluster")]
use crate::search::cluster::Cluster;
/// A build without the feature can make no link.
#[cfg(not(feature = "cluster"))]
type Cluster = std::convert::Infallible;

/// This process's link to the others of a search.
#[derive(Debug)]
pub struct Link(Cluster);

impl Link {
    /// True if this build has the `cluster` feature.
    pub const IS_BUILT: bool = cfg!(feature = "cluster");

    /// Joins the other processes.
    ///
    /// # Errors
    ///
    /// Why that failed, as text.
    pub fn join(
        hosts: &[String],
        process: usize,
        facts: &[(&str, &str)],
        limits: &Limits,
    ) -> Result<Self, String> {
        #[cfg(feature = "cluster")]
        return Cluster::join(hosts, process, facts, limits)
            .map(Self)
            .map_err(|why| why.to_string());
        #[cfg(not(feature = "cluster"))]
        Err("this build lacks the `cluster` feature".to_owned())
    }

    pub(super) fn search<S: Puzzle>(
        &mut self,
        game: Game<'_, S>,
        starts: &[S],
        meter: &Meter<'_>,
    ) -> Found<S> {
        #[cfg(feature = "cluster")]
        return self.0.search(game, starts, meter);
        #[cfg(not(feature = "cluster"))]
        match self.0 {}
    }

    pub(super) fn count<S: Puzzle>(
        &mut self,
        game: Game<'_, S>,
        starts: &[S],
        max_depth: Option<u64>,
        meter: &Meter<'_>,
    ) -> Result<Census, Stop> {
        #[cfg(feature = "cluster")]
        return self.0.count(game, starts, game, max_depth, meter);
        #[cfg(not(feature = "cluster"))]
        match self.0 {}
    }
}
