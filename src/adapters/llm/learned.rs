//! What a server's refusals have taught about its dialect, kept for as long as the process lives.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::failure::{Class, Failure};

pub struct Learned<D>(Mutex<D>);

impl<D: Copy + PartialEq> Learned<D> {
    pub fn new(guess: D) -> Self {
        Self(Mutex::new(guess))
    }

    pub fn get(&self) -> D {
        *self.lock()
    }

    /// Replaces the dialect in which `parameter` was refused. The failure asks for another attempt.
    pub fn correct(&self, refused: D, adapted: D, parameter: &str) -> Failure {
        // A turn in another chat may have learned more in the meantime.
        let mut known = self.lock();
        if *known == refused {
            *known = adapted;
        }
        Failure::new(Class::Adapted, parameter)
    }

    fn lock(&self) -> MutexGuard<'_, D> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
