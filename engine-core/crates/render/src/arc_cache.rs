//! Keeps what was made from a shared asset for as long as that asset lives.

use std::sync::{Arc, Weak};

use foldhash::HashMap;

/// A map from the address of a `Source`. The weak pointer keeps that address from being used again while its entry
/// lasts.
pub struct ArcCache<Source, Value>(HashMap<usize, (Weak<Source>, Value)>);

impl<Source, Value> Default for ArcCache<Source, Value> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<Source, Value> ArcCache<Source, Value> {
    pub fn get_or_insert_with(&mut self, source: &Arc<Source>, make: impl FnOnce() -> Value) -> &mut Value {
        let (_, value) = self.0.entry(Arc::as_ptr(source).addr()).or_insert_with(|| (Arc::downgrade(source), make()));
        value
    }

    pub fn get(&self, source: &Arc<Source>) -> Option<&Value> {
        self.0.get(&Arc::as_ptr(source).addr()).map(|(_, value)| value)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.0.values_mut().map(|(_, value)| value)
    }

    /// Drops the values whose sources are gone.
    pub fn free_unused(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}
