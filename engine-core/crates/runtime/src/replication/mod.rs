//! Keeping a guest's game in step with the host's, as plain values. It knows nothing of sockets.
//!
//! A guest sends a `Command` for each step, and the host plays those from a `queue`. The host answers with
//! [`Snapshot`]s of where the players are, any of which may be lost, and with [`Update`]s, which must arrive in order.
//! Those carry the `facts` of the game and the `actors` that only the host can move. A door or a lift needs no more
//! than its state, since its place follows from that and the time.
//!
//! A guest moves its own player at once, and checks that `prediction` against each snapshot. It shows the others, and
//! its `proxies` for the host's actors, a little in the past, between two places on a `track`. Its `clock` follows the
//! host's. Both ends have the same ids for objects and zones.

mod actors;
mod clock;
mod command;
mod facts;
mod prediction;
mod proxies;
mod queue;
mod snapshot;
mod track;
mod update;

pub use actors::{ActorLog, KnownActors};
pub use clock::Clock;
pub use command::{Command, Commands};
pub use facts::Facts;
pub use prediction::Prediction;
pub use proxies::Proxies;
pub use queue::CommandQueue;
pub use snapshot::{BodyState, OtherPlayer, OwnPlayer, Snapshot};
pub use track::{Blend, Track};
pub use update::{Notice, Rules, Update};
