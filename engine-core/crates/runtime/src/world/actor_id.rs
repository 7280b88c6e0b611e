//! How actors are referred to.

use slotmap::DefaultKey;

/// A handle to an actor. Once the actor is destroyed it finds nothing, and the default never finds anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActorId(pub(super) DefaultKey);
