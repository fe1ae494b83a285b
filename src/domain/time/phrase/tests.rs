//! The work that reading takes.

use std::cell::Cell;

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

pub fn count_step() {
    STEPS.set(STEPS.get() + 1);
}
