//! Runs one job on every case of every input. Whatever goes wrong costs only its own result.
//!
//! - `plan` settles the files, with `inputs`, `order` and `shards`. `job` defines the work.
//! - `run` starts each `worker`, which takes an `open_input` or its cases from the `queue`.
//! - `attempt` runs one case, and `memory_gate` lets it retry alone if memory ran out.
//! - `wording` formats the results, and `printer` prints them in order.
//! - `outputs` and `stamp` serve `--output-dir`, `saved_work` `--work-dir`, `expect`
//!   `--expect`, and `mechanics` `--without` and `--needs`.

mod attempt;
mod expect;
mod inputs;
mod job;
mod mechanics;
mod memory_gate;
mod open_input;
mod order;
mod outputs;
mod plan;
mod printer;
mod queue;
mod run;
mod saved_work;
mod shards;
mod stamp;
mod wording;
mod worker;

pub(crate) use inputs::{Entry, find as find_inputs};
pub(crate) use job::{Done, Job};
pub(crate) use plan::{Batch, Settings};
