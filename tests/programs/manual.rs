//! The code in the manual is compiled and run as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/tutorial.md"))]
#[doc = include_str!("../../docs/pattern-databases.md")]
#[doc = include_str!("../../docs/hints.md")]
struct Manual;
