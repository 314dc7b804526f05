//! What the tests and the benchmark share.

pub mod berzerk;
pub mod data;
pub mod dodgem;
pub mod domineering;
pub mod grundys_game;
pub mod hanoi;
pub mod harvest;
pub mod klotski;
pub mod process;
pub mod water_sort;

/// The squares of a set, the least first.
fn squares(mut set: u64) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        square
    })
}
