//! Learns at which depths the transposition table saves more than it costs.
//!
//! Near the leaves, a look-up and a store can take longer than the few nodes that a hit would spare.
//! So each depth counts its hits and its work, and now and then decides whether its positions
//! should get a [bare search](super::bare), with no table below them.

const DEPTHS: usize = 64;
/// A depth decides after this many searches.
const WINDOW: u64 = 1 << 10;
/// A depth tries the table again after this many windows, since the game may have changed.
const RETRY_AFTER: u32 = 32;
/// Searches that take more nodes than this on average always use the table.
const MOST_BARE_WORK: u64 = 64;
/// The table must spare this many nodes for each look-up, unless more than a few of them are hits.
/// What those spare compounds from depth to depth.
const LOOK_UP_COST: f32 = 3.0;
const FEW_HITS: f32 = 0.12;
/// Where searches take more nodes than this, every child is looked up before any is searched. This
/// is known as an enhanced transposition cutoff.
const WORTH_LOOKING_AHEAD: u64 = 4;

#[derive(Clone, Copy, Default)]
struct Depth {
    /// The searches of this window, their nodes, and the searches that a look-up has spared.
    searches: u64,
    work: u64,
    hits: u64,
    /// Eight times the running mean of a search's nodes.
    typical_work: u64,
    /// The running mean of the share of look-ups that were hits.
    hit_share: f32,
    /// Whether the table spared too little in the last window.
    is_wasteful: bool,
    /// For how many more windows the searches are bare.
    bare_windows: u32,
}

pub(super) struct Depths([Depth; DEPTHS]);

impl Depths {
    pub(super) fn new() -> Self {
        Self([Depth { hit_share: 2.0 * FEW_HITS, ..Depth::default() }; DEPTHS])
    }

    #[inline(always)]
    pub(super) fn is_bare(&self, depth: usize) -> bool {
        self.0[depth % DEPTHS].bare_windows > 0
    }

    /// Returns to the table at a depth where a bare search has proved too large.
    pub(super) fn stop_being_bare(&mut self, depth: usize) {
        self.0[depth % DEPTHS].bare_windows = 0;
    }

    #[inline(always)]
    pub(super) fn looks_ahead(&self, depth: usize) -> bool {
        self.0[depth % DEPTHS].typical_work > 8 * WORTH_LOOKING_AHEAD
    }

    #[inline(always)]
    pub(super) fn note_hit(&mut self, depth: usize) {
        self.0[depth % DEPTHS].hits += 1;
    }

    /// Records a search at `depth` that took `work` nodes below its own.
    #[inline(always)]
    pub(super) fn note_search(&mut self, depth: usize, work: u64) {
        let own = &mut self.0[depth % DEPTHS];
        own.typical_work = own.typical_work - own.typical_work / 8 + work;
        own.work += work + 1;
        own.searches += 1;
        if own.searches == WINDOW {
            self.decide(depth);
        }
    }

    #[cold]
    fn decide(&mut self, depth: usize) {
        let is_wasteful_below = self.0[(depth + 1) % DEPTHS].is_wasteful;
        let own = &mut self.0[depth % DEPTHS];
        let mean_work = own.work as f32 / WINDOW as f32;
        own.hit_share += (own.hits as f32 / (WINDOW + own.hits) as f32 - own.hit_share) / 4.0;
        own.is_wasteful = own.hit_share < FEW_HITS && own.hit_share * mean_work < LOOK_UP_COST;
        own.bare_windows = match own.bare_windows {
            _ if own.work > MOST_BARE_WORK * WINDOW => 0,
            0 if is_wasteful_below => RETRY_AFTER,
            windows => windows.saturating_sub(1),
        };
        (own.searches, own.work, own.hits) = (0, 0, 0);
    }
}
