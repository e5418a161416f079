//! A value that all who use one key share, for as long as any of them holds it.

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Arc, Mutex, Weak},
};

use super::locks::lock;

pub(crate) struct PerKey<K, T>(Mutex<HashMap<K, Weak<T>>>);

impl<K, T> Default for PerKey<K, T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, T> PerKey<K, T> {
    pub(crate) fn get_or(&self, key: K, make: impl FnOnce() -> T) -> Arc<T> {
        let mut all = lock(&self.0);
        if all.len() == all.capacity() {
            all.retain(|_, value| value.strong_count() > 0);
            // Or a map that stays nearly full would be swept on every call.
            let live = all.len();
            all.reserve(live);
        }
        let slot = all.entry(key).or_default();
        slot.upgrade().unwrap_or_else(|| {
            let value = Arc::new(make());
            *slot = Arc::downgrade(&value);
            value
        })
    }
}
