//! The way from a stranger's first packet to a link, on the host's network thread.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use engine_base::sync::lock;
use quinn::{Connection, Endpoint, Incoming, SendStream, VarInt};
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::greeting::Answer;
use crate::limits::{GREETING_DEADLINE, LARGEST_GREETING};
use crate::link_task::LinkTask;
use crate::network_thread::{Stop, linger};
use crate::roster::Roster;
use crate::throttle::Throttle;

const STOPPED: &str = "the host has stopped";

/// Lets guests in and serves their links until told to stop, and then closes them all.
pub async fn serve(endpoint: Endpoint, roster: Arc<Mutex<Roster>>, mut stop: Stop) {
    let mut throttle = Throttle::default();
    let mut handshakes = JoinSet::new();
    let mut links = JoinSet::new();
    loop {
        tokio::select! {
            _ = &mut stop => break,
            Some(incoming) = endpoint.accept() => {
                let address = incoming.remote_address().ip();
                if !incoming.remote_address_validated() {
                    // Nothing is kept until the client has shown that it receives packets at its address.
                    if let Err(error) = incoming.retry() {
                        error.into_incoming().ignore();
                    }
                } else if throttle.begin(address, Instant::now()) {
                    let greeted = timeout(GREETING_DEADLINE, greet(incoming, roster.clone()));
                    handshakes.spawn(async move { (address, greeted.await.ok().flatten()) });
                } else {
                    incoming.ignore();
                }
            }
            Some(Ok((address, link))) = handshakes.join_next() => {
                throttle.end(address);
                if let Some(link) = link {
                    links.spawn(link.run());
                }
            }
            Some(_) = links.join_next() => {}
        }
    }

    lock(&roster).close_all(STOPPED);
    links.join_all().await;
    endpoint.close(VarInt::from_u32(0), STOPPED.as_bytes());
    linger(&endpoint).await;
}

/// Completes the handshake and answers the greeting. A client that fails is dropped, which closes its connection.
async fn greet(incoming: Incoming, roster: Arc<Mutex<Roster>>) -> Option<LinkTask> {
    let connection = incoming.await.ok()?;
    let (mut reply, greeting) = tokio::select! {
        biased;
        // No guest sends a datagram before it is welcome.
        _ = connection.read_datagram() => return None,
        greeting = read_greeting(&connection) => greeting?,
    };
    let admitted = lock(&roster).admit(&greeting, &connection);
    match admitted {
        Ok(state) => {
            let link = LinkTask { state, connection };
            answer(&mut reply, &Answer::Welcome).await?;
            Some(link)
        }
        Err(refusal) => {
            answer(&mut reply, &refusal).await?;
            // Closing at once could discard the answer.
            reply.stopped().await.ok();
            None
        }
    }
}

async fn read_greeting(connection: &Connection) -> Option<(SendStream, Vec<u8>)> {
    let (reply, mut request) = connection.accept_bi().await.ok()?;
    connection.set_max_concurrent_bi_streams(VarInt::from_u32(0));
    Some((reply, request.read_to_end(LARGEST_GREETING).await.ok()?))
}

async fn answer(reply: &mut SendStream, answer: &Answer) -> Option<()> {
    reply.write_all(&answer.encode()).await.ok()?;
    reply.finish().ok()
}
