//! Files that are forged with valid checksums, by a writer that follows `docs/table-format.md` alone.

use super::proofs::Trial;
use gamesearch::erased::{Detail, SavedTable};
use gamesearch::{Limits, Meter, Random, Reason};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;

type Header = (String, String, Vec<(String, String)>, bool, bool, u32, String);
type Listing = (Vec<u64>, String, bool, bool, Vec<u8>, (u64, u64), u64, (u64, u64));
/// The amount and the tempo of each bound.
type Entry = [i64; 4];

const ENDLESS: i64 = i64::MAX;

/// A file of one part and one block, whose keys are bytes.
#[derive(Clone)]
struct Forgery {
    header: Header,
    listing: Listing,
    entries: BTreeMap<Vec<u8>, Entry>,
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).unwrap()
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_extend(value, Vec::new()).unwrap()
}

fn frame(payload: Vec<u8>) -> Vec<u8> {
    [&(payload.len() as u32).to_le_bytes()[..], &crc32fast::hash(&payload).to_le_bytes(), &payload]
        .concat()
}

fn key_list<'k>(keys: impl Iterator<Item = &'k Vec<u8>> + Clone) -> Vec<u8> {
    let lens: Vec<u64> = keys.clone().flat_map(|key| [0, key.len() as u64]).collect();
    encode(&(lens, keys.flatten().collect::<Vec<_>>()))
}

impl Forgery {
    fn of(trial: &Trial) -> Self {
        let bytes = std::fs::read(&trial.path).unwrap();
        let mut rest = &bytes[20..bytes.len() - 8];
        let [header, block, _index, directory] = [(); 4].map(|()| {
            let len = u32::from_le_bytes(*rest.first_chunk().unwrap()) as usize;
            &rest.split_off(..8 + len).unwrap()[8..]
        });
        let [values, keys] =
            decode::<[Vec<u8>; 2]>(block).map(|half| decompress_to_vec(&half).unwrap());
        let (palette, codes): (Vec<Entry>, Vec<u16>) = decode(&values);
        let (lens, rests): (Vec<usize>, Vec<u8>) = decode(&keys);
        let (mut key, mut rests) = (Vec::new(), rests.into_iter());
        let entries = lens.chunks(2).zip(codes).map(|(lens, code)| {
            key.truncate(lens[0]);
            key.extend(rests.by_ref().take(lens[1]));
            (key.clone(), palette[usize::from(code)])
        });
        Self {
            header: decode(header),
            listing: decode::<Vec<Listing>>(directory).remove(0),
            entries: entries.collect(),
        }
    }

    /// `spoil` may change each layer's bytes before they are compressed or sealed.
    fn bytes(&self, spoil: &mut dyn FnMut(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
        let count = self.entries.len() as u64;
        let values =
            encode(&(self.entries.values().collect::<Vec<_>>(), (0..count).collect::<Vec<_>>()));
        let halves =
            [values, key_list(self.entries.keys())].map(|half| compress_to_vec(&spoil(half), 1));
        let block = frame(spoil(encode(&halves)));
        let index = frame(spoil(encode(&(
            vec![(block.len() as u64, count)],
            key_list(self.entries.keys().take(1)),
        ))));
        let mut listing = self.listing.clone();
        (listing.6, listing.7) = (count, (block.len() as u64, index.len() as u64));
        let body = [
            b"gamesearch table\x01\0\0\0".to_vec(),
            frame(spoil(encode(&self.header))),
            block,
            index,
        ]
        .concat();
        let (directory, offset) = (frame(spoil(encode(&vec![listing]))), body.len() as u64);
        spoil([body, directory, offset.to_le_bytes().to_vec()].concat())
    }

    /// What the checker says against it.
    fn fault(&self, trial: &Trial) -> Option<String> {
        std::fs::write(&trial.path, self.bytes(&mut |bytes| bytes)).unwrap();
        let stop = trial.verify().err()?;
        assert_eq!(stop.reason(), Reason::FalseTable, "{stop}");
        Some(stop.to_string())
    }

    fn changed(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }
}

fn trial(problem: &str, input: &str) -> Trial {
    Trial::new(&crate::host(problem), input)
}

const CYCLIC: &str = "6 7\n1 2\n2 1\n2 3\n3 4\n5 3\n6 5\n6 1\n";
const HEROES: &str = "4 4 4 1 4 1 1\n3 1 1 1\n";

#[test]
fn a_false_value_at_a_start_is_caught_by_the_look_up_itself() {
    let games = [
        ("graph", CYCLIC, "retrograde"),
        ("heroes", HEROES, "bfs"),
        ("stones", "1\n3\n1 2 3\n", "grundy"),
    ];
    for (problem, input, solver) in games {
        let trial = trial(problem, input);
        trial.tabulate(solver).unwrap();
        let (honest, case) =
            (Forgery::of(&trial), crate::read(&crate::host(problem), input).unwrap().remove(0));
        let truth = trial.look_up(&case, solver, Detail::Value).unwrap().0.values;
        let mut caught = 0;
        for key in honest.entries.keys() {
            let forged = honest.changed(|forged| {
                let [amount, tempo, ..] = forged.entries[key];
                let amount = if amount == -ENDLESS { -9 } else { amount - 1 };
                forged.entries.insert(key.clone(), [amount, tempo, amount, tempo]);
            });
            std::fs::write(&trial.path, forged.bytes(&mut |bytes| bytes)).unwrap();
            match trial.look_up(&case, solver, Detail::Value) {
                Ok((solution, _)) => assert_eq!(solution.values, truth, "{problem}"),
                Err(stop) => caught += u32::from(stop.reason() == Reason::FalseTable),
            }
        }
        assert!(caught >= 3, "{problem}: {caught}");
    }
}

#[test]
fn a_table_with_any_value_changed_or_any_state_missing_is_refused() {
    let games = [
        ("graph", CYCLIC, "retrograde"),
        ("heroes", HEROES, "bfs"),
        ("stones", "1\n3\n1 2 3\n", "grundy"),
    ];
    for (problem, input, solver) in games {
        let trial = trial(problem, input);
        trial.tabulate(solver).unwrap();
        let honest = Forgery::of(&trial);
        assert_eq!(honest.fault(&trial), None);
        for (key, &[amount, tempo, ..]) in &honest.entries {
            assert!(
                honest.changed(|forged| _ = forged.entries.remove(key)).fault(&trial).is_some()
            );
            let others = match amount.abs() {
                ENDLESS => vec![(0, 0), (-3, -3)],
                _ => vec![
                    (amount + 1, tempo),
                    (amount - 1, tempo),
                    (amount, tempo + 2),
                    (amount, tempo - 2),
                    (-ENDLESS, 0),
                ],
            };
            for (amount, tempo) in others {
                let forged = honest.changed(|forged| {
                    _ = forged.entries.insert(key.clone(), [amount, tempo, amount, tempo])
                });
                assert!(forged.fault(&trial).is_some(), "{problem}: {key:?} as {amount} {tempo}");
            }
        }
        let stray =
            honest.changed(|forged| _ = forged.entries.insert(vec![200, 200, 200, 100], [0; 4]));
        assert!(stray.fault(&trial).unwrap().contains("the starts do not lead to 1 of its"));
    }
}

#[test]
fn a_proof_with_a_state_missing_or_a_better_claim_is_refused() {
    let defeat = "4 2 2 3 4 3 1\n1 1 1 1\n";
    for (problem, input, solver) in [
        ("heroes", HEROES, "bfs"),
        ("heroes", defeat, "bfs"),
        ("ring", "4\n2 5 3 0\n", "minimax"),
        ("ring", "3\n2 2 0\n", "minimax"),
    ] {
        let trial = trial(problem, input);
        trial.prove(solver).unwrap();
        let honest = Forgery::of(&trial);
        assert_eq!(honest.fault(&trial), None);
        assert!(honest.entries.len() > 2);
        let is_needed = |key: &&Vec<u8>| {
            honest.changed(|forged| _ = forged.entries.remove(*key)).fault(&trial).is_some()
        };
        // A strategy may come to hold two winning moves of one state.
        let spare = honest.entries.len() - honest.entries.keys().filter(is_needed).count();
        assert!(
            spare == 0 || (problem == "ring" && 4 * spare < honest.entries.len()),
            "{problem}: {spare}"
        );
        for (key, &[low, low_tempo, high, high_tempo]) in &honest.entries {
            let turned = [-high, -high_tempo, -low, -low_tempo];
            if turned != [low, low_tempo, high, high_tempo] {
                assert!(
                    honest
                        .changed(|forged| _ = forged.entries.insert(key.clone(), turned))
                        .fault(&trial)
                        .is_some()
                );
            }
        }
    }
}

#[test]
fn a_cycle_cannot_support_itself() {
    let trial = trial("graph", "2 2\n1 2\n2 1\n");
    trial.prove("retrograde").unwrap();
    let draw = Forgery::of(&trial);
    // Node 1 is said to win because node 2 loses, and node 2 to lose because node 1 wins.
    for (win, loss) in [(1, 2), (3, 2), (0, 0), (-4, -5), (1 << 61, 1 << 61)] {
        let entries = [(vec![1], [1, -win, ENDLESS, 0]), (vec![2], [-ENDLESS, 0, -1, loss])];
        assert!(draw.changed(|forged| forged.entries = entries.into()).fault(&trial).is_some());
    }
    let entries = [(vec![1], [ENDLESS, 0, ENDLESS, 0]), (vec![2], [-ENDLESS, 0, -ENDLESS, 0])];
    assert!(draw.changed(|forged| forged.entries = entries.into()).fault(&trial).is_some());
    // Grundy values of 1 and 0 would each be the mex of the other.
    for heights in [[0, 0], [1, 0], [2, 1]] {
        let entries =
            [(vec![1], [1, heights[0], 1, heights[0]]), (vec![2], [0, heights[1], 0, heights[1]])];
        let forged = draw.changed(|forged| (forged.header.5, forged.entries) = (3, entries.into()));
        assert!(forged.fault(&trial).is_some());
    }
}

#[test]
fn a_puzzle_cannot_be_solved_by_going_in_circles() {
    let trial = trial("tiles", "1 13\n2 1 3 4 5 6 7 8 9 10 11 12 0\n");
    trial.prove("bfs").unwrap();
    let honest = Forgery::of(&trial);
    for entry in [
        [-1, -1, -1, -1],
        [0, 0, 0, 0],
        [-5, -5, 0, 0],
        [ENDLESS, 0, ENDLESS, 0],
        [ENDLESS, 0, -ENDLESS, 0],
    ] {
        assert!(
            honest
                .changed(|forged| forged.entries.values_mut().for_each(|old| *old = entry))
                .fault(&trial)
                .is_some()
        );
    }
}

#[test]
fn entries_that_say_nothing_prove_nothing() {
    let trial = trial("heroes", HEROES);
    trial.prove("bfs").unwrap();
    for high in [0, 1000, ENDLESS] {
        let vague = Forgery::of(&trial).changed(|forged| {
            forged.entries.values_mut().for_each(|old| *old = [-ENDLESS, 0, high, 0])
        });
        assert!(vague.fault(&trial).unwrap().contains("does not settle case 1"));
    }
}

#[test]
fn a_proof_is_no_proof_of_another_start_or_other_rules() {
    let others = [
        ("ring", "4\n2 5 3 0\n", "4\n2 5 0 0\n"),
        ("heroes", HEROES, "4 4 4 1 9 1 1\n3 1 1 1\n"),
        ("heroes", HEROES, "4 4 4 1 4 1 1\n3 1 1 4\n"),
        ("graph", CYCLIC, &CYCLIC.replace("3 4", "4 3")),
    ];
    for (problem, input, other) in others {
        let trial = trial(problem, input);
        trial.prove(crate::host(problem).solvers[0].name).unwrap();
        let honest = Forgery::of(&trial);
        assert!(
            honest.changed(|forged| forged.header.6 = other.to_owned()).fault(&trial).is_some(),
            "{other}"
        );
        assert!(honest.changed(|forged| forged.listing.0 = vec![2]).fault(&trial).is_some());
    }
}

#[test]
fn no_bytes_make_the_decoder_panic_or_allocate_wildly() {
    let random = &mut Random::new(17);
    let mut outcomes = BTreeMap::new();
    for (problem, input, solver) in [("graph", CYCLIC, "retrograde"), ("heroes", HEROES, "bfs")] {
        let (trial, case) =
            (trial(problem, input), crate::read(&crate::host(problem), input).unwrap().remove(0));
        trial.tabulate(solver).unwrap();
        let honest = Forgery::of(&trial);
        for round in 0..1400 {
            let mut layers = 0..;
            let mut spoil = |mut bytes: Vec<u8>| {
                let at = random.index(bytes.len());
                match (layers.next() == Some(round % 7)).then(|| random.index(5)) {
                    None => {}
                    Some(0) => bytes.truncate(at),
                    Some(1) => bytes[at] ^= 1 << random.index(8),
                    Some(2) => bytes[at] = random.number(0..=255),
                    Some(3) => {
                        _ = bytes
                            .splice(at..=at, [255; 9].into_iter().take(random.index(10)).chain([1]))
                    }
                    Some(_) => _ = bytes.remove(at),
                }
                bytes
            };
            std::fs::write(&trial.path, honest.bytes(&mut spoil)).unwrap();
            let used = allocation_counter::measure(|| {
                let limits = Limits::new().threads(1);
                _ = Meter::run(&limits, |meter| {
                    SavedTable::open(&trial.path, &limits)?.census(meter)
                });
                _ = trial.look_up(&case, solver, Detail::Moves);
                *outcomes
                    .entry(format!("{:?}", trial.verify().err().map(|stop| stop.reason())))
                    .or_insert(0) += 1;
            });
            assert!(used.bytes_max < 8 << 20, "{used:?}");
        }
    }
    assert!(outcomes["Some(Table)"] > 400 && outcomes["Some(FalseTable)"] > 40, "{outcomes:?}");
}
