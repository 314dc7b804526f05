//! Hands out work in order: the cases of inputs that are open, and then the next input.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

pub(super) enum Work<F> {
    /// Read the input at this position, and then call [`Queue::opened`].
    Open(usize),
    /// Run these cases of an open input.
    Run(Arc<F>, Range<usize>),
}

pub(super) struct Queue<F> {
    state: Mutex<State<F>>,
    changed: Condvar,
}

struct State<F> {
    unopened: Range<usize>,
    opening: usize,
    waiting_workers: usize,
    cases: VecDeque<(Arc<F>, Range<usize>)>,
}

impl<F> Queue<F> {
    pub(super) fn new(inputs: usize) -> Self {
        let state =
            State { unopened: 0..inputs, opening: 0, waiting_workers: 0, cases: VecDeque::new() };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, State<F>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The next task, or `None` when no more can come.
    pub(super) fn next(&self) -> Option<Work<F>> {
        let mut state = self.lock();
        loop {
            if let Some((file, cases)) = state.cases.front_mut() {
                match cases.next() {
                    Some(case) => return Some(Work::Run(Arc::clone(file), case..case + 1)),
                    None => drop(state.cases.pop_front()),
                }
            } else if let Some(input) = state.unopened.next() {
                state.opening += 1;
                return Some(Work::Open(input));
            } else if state.opening == 0 {
                return None;
            } else {
                state.waiting_workers += 1;
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                state.waiting_workers -= 1;
            }
        }
    }

    /// Ends a [`Work::Open`], with the cases that other workers may take.
    pub(super) fn opened(&self, cases: Option<(Arc<F>, Range<usize>)>) {
        let mut state = self.lock();
        state.opening -= 1;
        state.cases.extend(cases.filter(|(_, cases)| !cases.is_empty()));
        if state.waiting_workers > 0 {
            self.changed.notify_all();
        }
    }

    /// The open inputs that have cases waiting.
    pub(super) fn open_inputs(&self) -> Vec<Arc<F>> {
        self.lock()
            .cases
            .iter()
            .filter(|(_, cases)| !cases.is_empty())
            .map(|(input, _)| Arc::clone(input))
            .collect()
    }

    /// At least how many cases have not started.
    pub(super) fn backlog(&self) -> usize {
        let state = self.lock();
        state.unopened.len()
            + state.opening
            + state.cases.iter().map(|(_, cases)| cases.len()).sum::<usize>()
    }
}
