//! Keeps the variants that have been made of one model.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use engine_base::space::Fit;
use engine_base::sync::lock;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum VariantKey {
    Fitted(Fit),
    /// The names of the parts that are switched off, in lower case.
    Without(Vec<String>),
}

pub struct VariantCache<T>(Mutex<HashMap<VariantKey, Arc<T>>>);

impl<T> Default for VariantCache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> VariantCache<T> {
    pub fn get(&self, key: &VariantKey) -> Option<Arc<T>> {
        lock(&self.0).get(key).cloned()
    }

    pub fn get_or_make(&self, key: VariantKey, make: impl FnOnce() -> T) -> Arc<T> {
        lock(&self.0).entry(key).or_insert_with(|| Arc::new(make())).clone()
    }

    /// Forgets the variants that are not kept, and gives whether any is left.
    pub fn retain(&self, is_kept: impl Fn(&Arc<T>) -> bool) -> bool {
        let mut variants = lock(&self.0);
        variants.retain(|_, variant| is_kept(variant));
        !variants.is_empty()
    }
}
