use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic ends one task, and must not spread to all who share its lock.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
