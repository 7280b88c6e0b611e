//! An edit of any type as a value.

use std::any::Any;
use std::fmt::Debug;

use super::Edit;

/// An edit of any type, which can still be cloned, compared and sent to another thread.
#[derive(Debug)]
pub struct AnyEdit(Box<dyn ErasedEdit>);

/// What [`AnyEdit`] needs of an edit, in a form that a trait object allows.
trait ErasedEdit: Edit + Any + Debug + Send + Sync {
    fn clone_boxed(&self) -> Box<dyn ErasedEdit>;
    fn equals(&self, other: &dyn Any) -> bool;
    fn absorb_any(&mut self, next: &dyn Any) -> bool;
}

impl<E: Edit + Any + Clone + Debug + PartialEq + Send + Sync> ErasedEdit for E {
    fn clone_boxed(&self) -> Box<dyn ErasedEdit> {
        Box::new(self.clone())
    }

    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn absorb_any(&mut self, next: &dyn Any) -> bool {
        next.downcast_ref().is_some_and(|next| self.absorb(next))
    }
}

impl AnyEdit {
    pub(in crate::commands) fn new(edit: impl Edit + Any + Clone + Debug + PartialEq + Send + Sync) -> Self {
        Self(Box::new(edit))
    }

    pub(in crate::commands) fn get(&self) -> &dyn Edit {
        &*self.0
    }

    /// Calls [`Edit::absorb`] if the two are of one type.
    pub(in crate::commands) fn absorb(&mut self, next: &Self) -> bool {
        self.0.absorb_any(&*next.0)
    }
}

impl Clone for AnyEdit {
    fn clone(&self) -> Self {
        Self(self.0.clone_boxed())
    }
}

impl PartialEq for AnyEdit {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }
}
