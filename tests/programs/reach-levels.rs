//! The first program of the tutorial, reading its levels from JSON.

include!(concat!(env!("OUT_DIR"), "/reach-levels.rs"));
