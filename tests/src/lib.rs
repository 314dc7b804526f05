//! What the tests and the benchmark share.

pub mod data;
pub mod hanoi;
pub mod process;
