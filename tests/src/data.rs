//! The published sets, which are other people's and are not in this repository.
//! `docs/testing.md` says where they come from.

use std::path::PathBuf;

/// The text of a file under `$GAMESEARCH_DATA`, or `None` if that variable is not set.
pub fn read(name: &str) -> Option<String> {
    let path = PathBuf::from(std::env::var_os("GAMESEARCH_DATA")?).join(name);
    Some(
        std::fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("cannot read {}: {error}", path.display())),
    )
}

/// The words of each line of a file, as for [`read`].
pub fn rows(name: &str) -> Option<Vec<Vec<String>>> {
    Some(
        read(name)?
            .lines()
            .map(|line| line.split_whitespace().map(str::to_owned).collect())
            .collect(),
    )
}

/// Korf's instances as inputs of `tiles`, each with its length.
pub fn korf() -> Option<Vec<(String, u64)>> {
    let instance = |row: &Vec<String>| {
        let input =
            format!("4 4 {} goal 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n", row[1..17].join(" "));
        (input, row[17].parse().expect("the last column is a length"))
    };
    Some(rows("korf100.txt")?.iter().map(instance).collect())
}
