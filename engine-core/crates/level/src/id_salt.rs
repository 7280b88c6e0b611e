//! What sets the ids that one designer hands out apart from those of another, who may be on another branch.

use std::panic::UnwindSafe;
use std::sync::{Arc, LazyLock};

use engine_base::content_hash::ContentHash;
use engine_map::Map;
use engine_map::prelude::*;

type Make = Box<dyn FnOnce() -> String + Send + UnwindSafe>;

/// A word that goes into each new id. It is random unless it is a script's.
#[derive(Clone)]
pub struct IdSalt(Arc<LazyLock<String, Make>>);

impl IdSalt {
    /// The salt with which one script on one map always gives the same ids. The map is only hashed if an id is needed.
    pub fn of_script(script: &str, map: &Map) -> Self {
        let script = ContentHash::of(script.as_bytes());
        let map = map.clone();
        Self::lazy(move || String::from(script) + &String::from(ContentHash::of_pieces(map.encoded())))
    }

    fn lazy(make: impl FnOnce() -> String + Send + UnwindSafe + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(make))))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for IdSalt {
    fn default() -> Self {
        Self::lazy(|| fastrand::u128(..).to_string())
    }
}
