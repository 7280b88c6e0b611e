//! What the designer should know about an edit that goes ahead.
//!
//! Each kind of edit declares its warnings in its own file, as `thiserror` types that carry what they are about. There
//! is no list of them all, so a new edit adds its own without touching another file.

use std::error::Error;
use std::fmt;
use std::sync::Arc;

/// A warning of any type. It displays as its words, and code that must recognise one asks for its type.
#[derive(Clone, Debug)]
pub struct Warning(Arc<dyn Error + Send + Sync>);

impl Warning {
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(Arc::from(cause.into()))
    }

    /// The typed warning inside, if it is a `T`.
    pub fn downcast_ref<T: Error + 'static>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, formatter)
    }
}

impl Error for Warning {}

#[cfg(test)]
mod tests {
    use super::Warning;

    #[derive(Debug, PartialEq, thiserror::Error)]
    #[error("zone {0} is odd")]
    struct Odd(u32);

    #[test]
    fn a_warning_is_recognised_by_its_type_and_not_by_its_words() {
        let warning = Warning::new(Odd(3));
        assert_eq!(warning.to_string(), "zone 3 is odd");
        assert_eq!(warning.downcast_ref(), Some(&Odd(3)));
        assert_eq!(Warning::new("zone 3 is odd").downcast_ref::<Odd>(), None);
    }
}
