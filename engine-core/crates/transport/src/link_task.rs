//! The work of one link on the network thread.

use std::sync::Arc;
use std::time::Instant;

use quinn::{Connection, VarInt};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::closed::Closed;
use crate::config::open_windows;
use crate::congestion::lift_window;
use crate::framing::{Violation, read_messages, write_messages};
use crate::limits::FLUSH_DEADLINE;
use crate::link_state::LinkState;
use crate::rate::Rate;

/// Serves a link. However it ends, even by being dropped unstarted, the link is closed and lets go of the socket.
pub struct LinkTask {
    pub state: Arc<LinkState>,
    pub connection: Connection,
}

impl LinkTask {
    pub async fn run(self) {
        let Self { state, connection } = &self;
        open_windows(connection, state.channels.len());
        let writing = tokio::spawn(write_channels(state.clone(), connection.clone()));
        let reading = tokio::spawn(read_channels(state.clone(), connection.clone()));
        tokio::select! {
            reason = state.closing() => {
                // What has not been sent by the deadline is given up. The other tasks end with the connection.
                timeout(FLUSH_DEADLINE, writing).await.ok();
                lift_window(connection);
                connection.close(VarInt::from_u32(0), reason.as_bytes());
            }
            error = read_datagrams(state, connection) => {
                // The link counts as closed only once all that arrived is in its queues.
                let why = if reading.await.is_ok() { Closed::from_quic(&error) } else { Closed::Lost };
                state.close(why, "");
            }
        }
    }
}

impl Drop for LinkTask {
    fn drop(&mut self) {
        self.state.close(Closed::Lost, "");
        self.state.release_connection();
    }
}

/// Opens a stream for each channel, in order, which is how the peer tells them apart.
async fn write_channels(state: Arc<LinkState>, connection: Connection) {
    let mut writers = JoinSet::new();
    for index in 0..state.channels.len() {
        let Ok(stream) = connection.open_uni().await else { break };
        let state = state.clone();
        writers.spawn(async move { enforce(&state, write_messages(stream, &state.channels[index]).await) });
    }
    writers.join_all().await;
}

async fn read_channels(state: Arc<LinkState>, connection: Connection) {
    let mut readers = JoinSet::new();
    for index in 0..state.channels.len() {
        let Ok(mut stream) = connection.accept_uni().await else { break };
        let state = state.clone();
        let connection = connection.clone();
        readers.spawn(async move {
            enforce(&state, read_messages(&mut stream, &state.channels[index], &connection).await);
            // Dropping the stream would stop it, and the peer would hear of that before it heard the reason.
            connection.closed().await;
        });
    }
    readers.join_all().await;
}

fn enforce(state: &LinkState, outcome: Result<(), Violation>) {
    if let Err(violation) = outcome {
        let reason = violation.to_string();
        state.close(Closed::Violation(reason.clone()), &reason);
    }
}

/// Runs until the connection ends, and says why it did.
async fn read_datagrams(state: &LinkState, connection: &Connection) -> quinn::ConnectionError {
    let limits = state.datagram_limits;
    let mut rate = Rate::of_messages(limits.per_second);
    loop {
        match connection.read_datagram().await {
            Ok(datagram) => {
                if datagram.len() <= limits.largest && rate.take(Instant::now()).is_ok() {
                    state.datagrams.deliver_dropping_oldest(datagram.to_vec());
                }
            }
            Err(error) => return error,
        }
    }
}
