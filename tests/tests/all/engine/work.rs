//! Searches on disk and searches that go on, against plain ones.

use super::puzzles::replayed;
use super::*;
use gamesearch::table::{Spec, Value};
use gamesearch::{Encode, MemoryBudget, Packing, Reason, Report, WorkDir};
use gamesearch::{bfs, bfs_ranked, explore, explore_ranked, grundy, iddfs, minimax};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// Moves that cannot be undone: each multiplies and adds, modulo some number.
#[derive(Clone, Debug)]
struct Maps {
    modulus: u32,
    maps: Vec<(u32, u32)>,
    goal: Option<u32>,
    horizon: Option<u32>,
}

impl Maps {
    fn random(random: &mut Random) -> Self {
        let modulus = random.number(2..=20_000);
        // Small steps make a deep, narrow graph, and factors a shallow, wide one.
        let most_factor = if random.chance(25) { 1 } else { 99 };
        let maps = (0..random.number(2..=4))
            .map(|_| (random.number(1..=most_factor), random.number(20..=200)))
            .collect();
        let goal = random.chance(70).then(|| random.number(0..=modulus - 1));
        Self { modulus, maps, goal, horizon: random.chance(25).then(|| random.number(3..=12)) }
    }

    fn large() -> Self {
        Self { modulus: 30_011, maps: vec![(1, 1), (2, 0)], goal: None, horizon: None }
    }

    fn next(&self, number: u32, map: usize) -> u32 {
        (number * self.maps[map].0 + self.maps[map].1) % self.modulus
    }

    fn layers(&self) -> Vec<Vec<u32>> {
        let (mut layers, mut seen) = (vec![vec![1]], HashSet::from([1]));
        loop {
            let children = layers[layers.len() - 1]
                .iter()
                .flat_map(|&number| (0..self.maps.len()).map(move |map| self.next(number, map)));
            match children.filter(|&child| seen.insert(child)).collect::<Vec<_>>() {
                layer if layer.is_empty() => return layers,
                layer => layers.push(layer),
            }
        }
    }

    fn widths(&self) -> Vec<u64> {
        self.layers().iter().map(|layer| layer.len() as u64).collect()
    }

    fn shortest(&self) -> Option<u32> {
        let depth = self
            .layers()
            .iter()
            .position(|layer| layer.iter().any(|&number| Some(number) == self.goal))?;
        Some(depth as u32).filter(|&depth| self.horizon.is_none_or(|most| depth <= most))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Number(u32);

/// A [`Number`] in digits, one in fifty of them after so many zeros that its length takes two bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Digits(String);

impl From<u32> for Number {
    fn from(number: u32) -> Self {
        Self(number)
    }
}

impl From<u32> for Digits {
    fn from(number: u32) -> Self {
        Self(format!("{number:0width$}", width = if number.is_multiple_of(50) { 150 } else { 0 }))
    }
}

macro_rules! numbers {
    ($name:ident, $value:expr, $packing:expr) => {
        impl GameState for $name {
            type Rules = Maps;
            type Move = usize;

            fn moves(&self, maps: &Maps, out: &mut Moves<usize>) {
                out.extend(0..maps.maps.len());
            }

            fn apply(&self, maps: &Maps, map: usize) -> Self {
                maps.next($value(self), map).into()
            }

            fn packing() -> Option<Packing<Self>> {
                Some($packing)
            }
        }

        impl Puzzle for $name {
            fn is_goal(&self, maps: &Maps) -> bool {
                Some($value(self)) == maps.goal
            }

            fn horizon(maps: &Maps) -> Option<u32> {
                maps.horizon
            }
        }
    };
}
numbers!(Number, |number: &Number| number.0, Packing::encoded());
numbers!(Digits, |digits: &Digits| digits.0.parse::<u32>().unwrap(), Packing::serde());

/// A [`Number`] whose bytes depend on the rules. They are its rank, or else its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Residue<const RANKED: bool>(u32);

impl<const RANKED: bool> GameState for Residue<RANKED> {
    type Rules = Maps;
    type Move = usize;

    fn moves(&self, maps: &Maps, out: &mut Moves<usize>) {
        out.extend(0..maps.maps.len());
    }

    fn apply(&self, maps: &Maps, map: usize) -> Self {
        Self(maps.next(self.0, map))
    }

    fn packing() -> Option<Packing<Self>> {
        let own = Packing::custom(
            |state: &Self, maps, bytes| bytes.extend((maps.modulus - state.0).to_string().bytes()),
            |bytes, maps| {
                Some(Self(maps.modulus - str::from_utf8(bytes).ok()?.parse::<u32>().ok()?))
            },
        );
        Some(if RANKED { Packing::ranked() } else { own })
    }
}

impl<const RANKED: bool> Puzzle for Residue<RANKED> {
    fn is_goal(&self, maps: &Maps) -> bool {
        Some(self.0) == maps.goal
    }
}

impl<const RANKED: bool> Ranked for Residue<RANKED> {
    fn rank_count(maps: &Maps) -> u64 {
        maps.modulus.into()
    }

    fn rank(&self, _: &Maps) -> u64 {
        self.0.into()
    }

    fn unrank(_: &Maps, rank: u64) -> Self {
        Self(rank as u32)
    }
}

impl Encode for Number {
    const BYTES: usize = 4;

    fn encode(&self, bytes: &mut [u8]) {
        bytes.copy_from_slice(&self.0.to_le_bytes());
    }

    fn decode(bytes: &[u8]) -> Self {
        Self(u32::from_le_bytes(bytes.try_into().unwrap()))
    }
}

impl Ranked for Number {
    // Spread out, so that the bits fit under some of the limits below, and not under others.
    fn rank_count(maps: &Maps) -> u64 {
        u64::from(maps.modulus) * 9
    }

    fn rank(&self, _: &Maps) -> u64 {
        u64::from(self.0) * 9
    }

    fn unrank(_: &Maps, rank: u64) -> Self {
        Self(rank as u32 / 9)
    }
}

/// A work folder, and the notes of its searches.
struct Bench {
    folder: tempfile::TempDir,
    notes: Arc<Mutex<Vec<String>>>,
}

impl Bench {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), notes: Arc::default() }
    }

    fn open(&self) -> WorkDir {
        let notes = Arc::clone(&self.notes);
        // A process that another test is starting holds a copy of the lock for a moment.
        let dir = std::iter::repeat_with(|| WorkDir::open(&self.folder))
            .take(1 << 20)
            .find_map(Result::ok);
        dir.unwrap().on_note(move |note| notes.lock().unwrap().push(note.to_owned()))
    }

    fn limits(&self, memory: u64) -> Limits {
        one_thread().memory(MemoryBudget::for_tables(memory)).work_dir(&self.open(), "")
    }

    fn files(&self) -> Vec<PathBuf> {
        let entries = self.folder.path().join(WorkDir::OWN_FOLDER).read_dir().unwrap();
        entries.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("lock")).collect()
    }

    /// Whether a note since the last call had these words.
    fn noted(&self, words: &str) -> bool {
        self.notes.lock().unwrap().drain(..).any(|note| note.contains(words))
    }

    /// Runs `search` again and again with a few `nodes` at a time, and more if it makes no headway.
    /// Returns its last report and the number of runs.
    fn in_stints<T>(
        &self,
        memory: u64,
        mut nodes: u64,
        search: impl Fn(&Limits) -> Report<T>,
    ) -> (Report<T>, u32) {
        let mut known = gamesearch::Known::Nothing;
        for runs in 1.. {
            let report = search(&self.limits(memory).nodes(nodes).threads(1 + runs as usize % 3));
            let Err(stop) = report.outcome() else { return (report, runs) };
            assert_eq!(stop.reason(), Reason::Nodes, "{stop}");
            nodes *=
                if std::mem::replace(&mut known, stop.known()) == stop.known() { 2 } else { 1 };
        }
        unreachable!()
    }
}

#[test]
fn a_search_on_disk_equals_a_plain_one_however_often_it_stops() {
    let mut spills = 0;
    for seed in 0..12 {
        let random = &mut Random::new(seed);
        let (maps, bench) = (&Maps::random(random), Bench::new());
        let memory = [20_000, 60_000, 200_000, 1 << 30][random.index(4)];
        let nodes = if seed % 2 == 0 { u64::MAX } else { random.number(500..=5000) };
        let max_depth = random.chance(30).then(|| random.number(0..=12));
        let mut widths = maps.widths();
        widths.truncate(max_depth.map_or(usize::MAX, |depth| depth as usize + 1));
        let (numbers, digits) = (&[Number(1); 2], &[Digits::from(1)]);
        let counts: [&dyn Fn(&Limits) -> _; 3] = [
            &|limits| explore(maps, numbers, max_depth, limits),
            &|limits| explore_ranked(maps, numbers, max_depth, limits),
            &|limits| explore(maps, digits, max_depth, limits),
        ];
        for count in counts {
            assert_eq!(
                bench.in_stints(memory, nodes, count).0.into_outcome().unwrap().layers(),
                widths,
                "seed {seed}"
            );
            spills += u32::from(bench.noted("on disk"));
        }
        for search in [bfs, bfs_ranked] {
            let report = bench.in_stints(memory, nodes, |limits| search(maps, numbers, limits)).0;
            assert_eq!(replayed(maps, numbers, report), maps.shortest(), "seed {seed}");
        }
        let report = bench.in_stints(memory, nodes, |limits| bfs(maps, digits, limits)).0;
        assert_eq!(replayed(maps, digits, report), maps.shortest(), "seed {seed}");
        assert_eq!(bench.files(), Vec::<PathBuf>::new(), "seed {seed}");
    }
    assert!(spills > 6, "{spills}");
}

#[test]
fn any_packing_is_enough_for_the_disk_and_for_tables() {
    fn check<S: Puzzle<Rules = Maps>>(start: S) {
        let (maps, bench) = (&Maps { goal: Some(29_999), ..Maps::large() }, Bench::new());
        let starts = &[start];
        let count = |limits: &Limits| explore(maps, starts, None, limits);
        let census = bench.in_stints(40_000, 5000, count).0.into_outcome().unwrap();
        assert_eq!((census.layers(), bench.noted("on disk")), (&*maps.widths(), true));

        let (spec, file) = (Spec::distances(maps), bench.folder.path().join("table"));
        let built = spec.build(starts, &one_thread()).into_outcome().unwrap();
        built.save(&file, "large", &one_thread()).into_outcome().unwrap();
        let value = spec.open(&file, "large").unwrap().value(&starts[0]).unwrap();
        assert_eq!(value, maps.shortest().map(|moves| Value::Solved(moves.into())));
    }
    check(Residue::<false>(1));
    check(Residue::<true>(1));
    check(gamesearch::Plain(Residue::<false>(1)));
}

#[test]
fn a_later_run_does_no_whole_layer_again() {
    let (maps, widths) = (&Maps::large(), Maps::large().widths());
    for memory in [40_000, 1 << 30] {
        let bench = Bench::new();
        let first = explore(maps, &[Number(1)], None, &bench.limits(memory).nodes(15_000)).stats();
        assert!(
            first.disk() > 4 * first.states() && first.peak_disk() >= first.disk(),
            "{first:?}"
        );
        assert_eq!(first.states(), widths[..=first.depth() as usize].iter().sum::<u64>());
        let second = explore(maps, &[Number(1)], None, &bench.limits(memory));
        assert_eq!(second.stats().nodes(), widths[first.depth() as usize..].iter().sum::<u64>());
        assert!(bench.noted(&format!("going on from depth {}", first.depth())));
        assert_eq!((second.stats().disk(), second.into_outcome().unwrap().layers()), (0, &*widths));
    }
}

#[test]
fn any_damage_is_noticed_and_mended() {
    let (maps, bench) = (&Maps { goal: Some(29_999), ..Maps::large() }, Bench::new());
    let search = |nodes| bfs(maps, &[Number(1)], &bench.limits(40_000).nodes(nodes));
    assert!(search(3000).outcome().is_err());
    let path = bench.files().remove(0);
    let (saved, random) = (std::fs::read(&path).unwrap(), &mut Random::new(0));
    let shortest = maps.shortest();
    for round in 0..66 {
        let (mut bytes, at) =
            (saved.clone(), if round < 45 { round } else { random.index(saved.len()) });
        match round % 3 {
            0 => bytes[at] ^= 1 << random.index(8),
            1 => bytes.truncate(at),
            _ => bytes[at..].fill(0),
        }
        std::fs::write(&path, &bytes).unwrap();
        assert_eq!(replayed(maps, &[Number(1)], search(u64::MAX)), shortest);
        // A file that ends with its header, or with a whole layer, is just an older one.
        let is_whole =
            bytes.len() == 40 || bytes.ends_with(&[0, 0, 0, 1]) || bytes.ends_with(&[0, 0, 1, 1]);
        assert!(bench.noted("cut off or damaged") || (round % 3 == 1 && is_whole), "round {round}");
    }
}

#[test]
fn work_is_taken_only_for_the_same_search() {
    let (maps, bench) = (Maps::large(), Bench::new());
    let goes_on = |maps: &Maps, start, depth, dir: WorkDir, about| {
        assert!(
            explore(maps, &[Number(start)], depth, &one_thread().nodes(999).work_dir(&dir, about))
                .outcome()
                .is_err()
        );
        bench.noted("going on")
    };
    assert!(!goes_on(&maps, 1, None, bench.open(), "a"));
    assert!(goes_on(&maps, 1, None, bench.open(), "a"));
    assert!(!goes_on(&maps, 2, None, bench.open(), "a"));
    assert!(!goes_on(&maps, 1, Some(99), bench.open(), "a"));
    assert!(!goes_on(&maps, 1, None, bench.open(), "b"));
    assert!(!goes_on(&maps, 1, None, bench.open().rules_version("1"), "a"));
    assert!(!goes_on(&maps, 1, None, bench.open().rules_version("2"), "a"));
    // This shows only after some fifteen moves.
    assert!(!goes_on(&Maps { modulus: 30_013, ..maps.clone() }, 1, None, bench.open(), "a"));
    assert!(goes_on(&maps, 1, None, bench.open().rules_version("1"), "a"));
    assert!(goes_on(&maps, 1, None, bench.open(), "a"));
}

#[test]
fn a_file_of_a_later_format_is_left_alone() {
    let (maps, bench) = (&Maps::large(), Bench::new());
    let count = || {
        explore(maps, &[Number(1)], None, &bench.limits(1 << 30).nodes(999))
            .into_outcome()
            .unwrap_err()
    };
    count();
    let path = bench.files().remove(0);
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[8] = 2;
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..32]);
    bytes[32..40].copy_from_slice(&checksum.to_le_bytes());
    std::fs::write(&path, &bytes).unwrap();
    assert!(count().to_string().contains("it has format 2"));
    assert_eq!(std::fs::read(&path).unwrap(), bytes);
}

#[test]
fn one_search_on_two_threads_at_once_keeps_two_files() {
    let (maps, bench) = (&Maps::large(), Bench::new());
    let limits = &bench.limits(0);
    let count = || {
        explore(maps, &[Number(1)], None, &limits.clone().memory(MemoryBudget::for_tables(30_000)))
    };
    std::thread::scope(|scope| {
        for thread in [scope.spawn(count), scope.spawn(count)] {
            assert_eq!(thread.join().unwrap().into_outcome().unwrap().layers(), maps.widths());
        }
    });
}

#[test]
fn iddfs_goes_on_after_its_last_pass_and_needs_no_bytes() {
    for seed in 0..200 {
        let (table, bench) = (Table::random(&mut Random::new(seed), true), Bench::new());
        let report = bench.in_stints(1 << 30, 1, |limits| iddfs(&table, &[Node(0)], limits)).0;
        assert_eq!(replayed(&table, &[Node(0)], report), table.costs(|_| 1)[0], "seed {seed}");
        assert!(bench.files().is_empty());
    }
    let (field, bench) = (Field { size: (25, 25), has_goal: true, goes_back: false }, Bench::new());
    let whole = iddfs(&field, &[Walker(0, 0)], &one_thread());
    let limits = bench.limits(1 << 30).nodes(whole.stats().nodes() * 2 / 3);
    assert!(iddfs(&field, &[Walker(0, 0)], &limits).outcome().is_err());
    assert_eq!(iddfs(&field, &[Walker(0, 0)], &limits).outcome(), whole.outcome());
    assert!(bfs(&field, &[Walker(0, 0)], &limits).outcome().is_ok() && bench.noted("no bytes"));
}

/// Wythoff's game with at most three counters a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Heaps<const PACKED: bool>(Vec<u8>);

impl<const PACKED: bool> GameState for Heaps<PACKED> {
    type Rules = ();
    type Move = u8;

    fn moves(&self, (): &(), out: &mut Moves<u8>) {
        let takes = [0x01, 0x02, 0x03, 0x10, 0x20, 0x30, 0x11, 0x22, 0x33];
        out.extend(
            takes.into_iter().filter(|take| take >> 4 <= self.0[0] && take & 15 <= self.0[1]),
        );
    }

    fn apply(&self, (): &(), take: u8) -> Self {
        Self(vec![self.0[0] - (take >> 4), self.0[1] - (take & 15)])
    }

    fn packing() -> Option<Packing<Self>> {
        Some(if PACKED { Packing::serde() } else { Packing::serde().only_on_disk() })
    }
}

impl<const PACKED: bool> Impartial for Heaps<PACKED> {}

fn games_go_on<const PACKED: bool>() {
    fn check<T: PartialEq + std::fmt::Debug>(search: impl Fn(&Limits) -> Report<T>) {
        let (whole, bench) = (search(&one_thread()), Bench::new());
        let stint =
            || search(&bench.limits(1 << 30).nodes(whole.stats().nodes() / 4)).into_outcome();
        let outcomes = std::iter::repeat_with(stint).take(12).enumerate();
        let (stops, outcome) =
            outcomes.into_iter().find(|(_, outcome)| outcome.is_ok()).expect("it makes headway");
        assert_eq!(outcome, whole.into_outcome());
        assert!(stops >= 2 && bench.noted("saved entries") && bench.files().is_empty(), "{stops}");
    }
    for start in [[50, 60], [69, 31]].map(|heaps| Heaps::<PACKED>(heaps.to_vec())) {
        check(|limits| minimax(&(), &start, limits));
        check(|limits| gamesearch::dfpn(&(), &start, limits).map(|verdict| verdict.score()));
        check(|limits| grundy(&(), &start, limits));
    }
}

#[test]
fn games_for_two_go_on_from_their_tables() {
    games_go_on::<false>();
    games_go_on::<true>();
}

#[test]
fn kept_distances_are_built_once_and_again_if_damaged() {
    use gamesearch::Distances;
    let (field, bench) = (Field { size: (9, 9), has_goal: false, goes_back: true }, Bench::new());
    let builds = std::cell::Cell::new(0);
    let kept = |about: &str| {
        let build = |limits: &Limits| {
            builds.set(builds.get() + 1);
            Distances::build(&field, &[Walker(0, 0)], 81, |at| at.rank(&field) as usize, limits)
        };
        let limits = one_thread().work_dir(&bench.open().rules_version("1"), "");
        let table = Distances::kept(about, &limits, build).into_outcome().unwrap();
        assert!((0..81).all(|entry| table.get(entry) as usize == entry / 9 + entry % 9));
        builds.get()
    };
    assert_eq!([kept("a"), kept("a")], [1, 1]);
    let path = bench.files().remove(0);
    // This is the file as a release wrote it.
    let mut bytes = std::fs::read(crate::fixture("kept-distances.work")).unwrap();
    std::fs::write(&path, &bytes).unwrap();
    assert_eq!(kept("a"), 1);
    bytes[100] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert_eq!([kept("a"), kept("a"), kept("b")], [2, 2, 3]);
}
