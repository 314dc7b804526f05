//! The library's files: what they refuse, and what they keep.

use super::*;
use gamesearch::table::Spec;
use gamesearch::{Distances, Limits, Reason, Stop};
use gamesearch_tests::dodgem::{Cars, Side};

#[track_caller]
fn refuses<T: std::fmt::Debug>(result: Result<T, Stop>, words: &str) {
    let stop = result.unwrap_err();
    assert!(stop.reason() == Reason::Table && stop.to_string().contains(words), "{stop}");
}

#[test]
fn a_table_for_other_rules_is_refused() {
    let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::new());
    let (path, net) = (folder.path().join("table"), Net::random(2, true));
    let table = Spec::outcomes(&net).build(&[Toll(0)], &limits).into_outcome().unwrap();
    table.save(&path, "net 2", &limits).into_outcome().unwrap();
    refuses(Spec::<Toll>::outcomes(&net).open(&path, "net 3"), "saved for other rules");
    refuses(Spec::<Toll>::scores(&net).open(&path, "net 2"), "another kind of values");
    refuses(Spec::<Toll>::outcomes(&net).ranked().open(&path, "net 2"), "in another way");
    let mut edited = net.clone();
    edited.edges[0].push((0, 1));
    refuses(Spec::<Toll>::outcomes(&edited).open(&path, "net 2"), "behaves otherwise");
    refuses(Spec::<Toll>::outcomes(&net).open(folder.path(), "net 2"), "not a regular file");
    refuses(Distances::load(&path, "net 2", &limits).into_outcome(), "another kind of values");
    refuses(table.save(folder.path().join("no/such"), "", &limits).into_outcome(), "cannot write");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_with_any_byte_changed_or_cut_off_gives_no_value() {
    let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::new());
    let (path, side) = (folder.path().join("table"), Side(2));
    let spec = Spec::outcomes(&side).ranked();
    spec.build(&[side.start()], &limits)
        .into_outcome()
        .unwrap()
        .save(&path, "", &limits)
        .into_outcome()
        .unwrap();
    let whole = std::fs::read(&path).unwrap();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 4;
        for bytes in [&changed, &whole[..at], &[&whole, &whole[at..]].concat()] {
            std::fs::write(&path, bytes).unwrap();
            refuses(spec.open(&path, "").and_then(|table| table.value(&side.start())), "");
        }
    }
}

#[test]
fn states_with_no_bytes_are_told_how_to_get_some() {
    let orbit = gamesearch_tests::berzerk::Orbit::random(5, 2, &mut Random::new(0));
    refuses(
        Spec::outcomes(&orbit).build(&orbit.states(), &Limits::new()).into_outcome(),
        "`.packed()`",
    );
}

#[test]
fn distances_come_back_from_their_file() {
    let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::new());
    let (path, side) = (folder.path().join("pattern"), Side(4));
    let len = Cars::rank_count(&side) as usize / 7 + 1;
    let entry = |cars: &Cars| cars.rank(&side) as usize / 7;
    let built =
        Distances::build(&side, &[side.start()], len, entry, &limits).into_outcome().unwrap();
    built.save(&path, "dodgem", &limits).into_outcome().unwrap();
    let loaded = Distances::load(&path, "dodgem", &limits).into_outcome().unwrap();
    assert!((0..len).all(|entry| loaded.get(entry) == built.get(entry)));
    assert!((0..len).any(|entry| (10..255).contains(&loaded.get(entry))));
    refuses(Distances::load(&path, "another", &limits).into_outcome(), "saved for other rules");
}

/// A copy of a file that release 0.2 wrote, since opening it may write to it.
fn released(name: &str) -> tempfile::NamedTempFile {
    let copy = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&copy, std::fs::read(crate::fixture("tables").join(name)).unwrap()).unwrap();
    copy
}

#[test]
fn a_table_of_another_program_is_checked_once_and_then_believed() {
    let (side, limits, file) = (Side(3), Limits::new(), released("dodgem.table"));
    let (spec, old) = (Spec::outcomes(&side).ranked(), std::fs::read(&file).unwrap());
    let table = spec.open(&file, "3").unwrap();
    table.verify(&[side.start()], &limits).into_outcome().unwrap();
    let fates = gamesearch::retrograde(&side, &[side.start()], &limits).into_outcome().unwrap();
    assert!(fates.iter().all(|(state, fate)| table.value(state) == Ok(Some(Value::Fate(fate)))));

    let date = || file.path().metadata().unwrap().modified().unwrap();
    let (new, adopted_at) = (std::fs::read(&file).unwrap(), date());
    spec.open(&file, "3").unwrap().verify(&[side.start()], &limits).into_outcome().unwrap();
    assert!(new != old && date() == adopted_at);
}

#[test]
fn another_programs_table_is_used_exactly_if_it_is_still_right() {
    let (folder, limits) = (tempfile::tempdir().unwrap(), Limits::new());
    let (path, mut refused) = (folder.path().join("table"), 0);
    for seed in 0..200 {
        let (net, random) = (Net::random(seed, true), &mut Random::new(seed));
        let starts: Vec<Toll> = (0..net.states()).map(|node| Toll(node as _)).collect();
        // To a program that declares no version, a version is the mark of another program.
        let spec = Spec::outcomes(&net).rules_version("old");
        let table = spec.build(&starts, &limits).into_outcome().unwrap();
        table.save(&path, "", &limits).into_outcome().unwrap();
        refuses(Spec::<Toll>::outcomes(&net).rules_version("new").open(&path, ""), "was \"old\"");

        let mut edited = net.clone();
        edited.edges[random.index(net.edges.len())].pop();
        let fresh = Spec::outcomes(&edited).build(&starts, &limits).into_outcome().unwrap();
        let is_right = starts.iter().all(|start| fresh.value(start) == table.value(start));
        let opened = Spec::<Toll>::outcomes(&edited).open(&path, "");
        assert_eq!(opened.is_ok(), is_right, "seed {seed}");
        assert_eq!(Spec::<Toll>::outcomes(&edited).open(&path, "").is_ok(), is_right);
        refused += u32::from(!is_right);
    }
    assert!((20..180).contains(&refused), "{refused}");
}

#[test]
fn a_pattern_database_serves_only_its_own_program_or_version() {
    let (side, limits, file) = (Side(3), Limits::new(), released("dodgem.distances"));
    refuses(Distances::load(&file, "3", &limits).into_outcome(), "build it again");
    let (len, entry) = (Cars::rank_count(&side) as usize, |cars: &Cars| cars.rank(&side) as usize);
    let built =
        Distances::build(&side, &[side.start()], len, entry, &limits).into_outcome().unwrap();
    built.save_versioned(&file, "3", "1", &limits).into_outcome().unwrap();
    let loaded = Distances::load_versioned(&file, "3", "1", &limits).into_outcome().unwrap();
    assert!((0..len).all(|entry| loaded.get(entry) == built.get(entry)));
    refuses(Distances::load_versioned(&file, "3", "2", &limits).into_outcome(), "build it again");
    refuses(Distances::load(&file, "3", &limits).into_outcome(), "build it again");
}
