//! Remembers the results of the last few pieces of slow work.

use std::sync::{Mutex, PoisonError};

/// Enough for every model of a large mission.
const KEPT: usize = 48;

/// Results by what they depend on, the latest first.
pub(super) struct Recent<K, V>(Mutex<Vec<(K, V)>>);

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// The result for `key` if there is one that `is_current`, or else that of `work`. A failure is not remembered.
    pub fn get_or_try<E>(
        &self,
        key: K,
        is_current: impl Fn(&V) -> bool,
        work: impl FnOnce() -> Result<V, E>,
    ) -> Result<V, E> {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = all().extract_if(.., |known| known.0 == key).next();
        let value = known.map(|known| known.1).filter(is_current).map_or_else(work, Ok)?;
        let mut all = all();
        all.truncate(KEPT - 1);
        all.insert(0, (key, value.clone()));
        Ok(value)
    }
}
