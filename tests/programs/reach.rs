//! The program that a reader of the tutorial ends up with.

include!(concat!(env!("OUT_DIR"), "/reach.rs"));
