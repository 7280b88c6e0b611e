//! Messages on a QUIC stream: each is its length, as four little-endian bytes, and then its bytes.

use std::time::Instant;

use quinn::{Connection, ReadError, ReadExactError, RecvStream, SendStream, WriteError};
use tokio::task::coop::consume_budget;

use crate::channel::Channel;
use crate::rate::Rate;

/// How a peer broke the rules of a channel.
#[derive(Debug, thiserror::Error)]
pub enum Violation {
    #[error("a message of {length} bytes is over the limit of {largest}")]
    TooLarge { length: usize, largest: usize },
    #[error("a channel ended in the middle of a message")]
    Truncated,
    #[error("a channel was abandoned")]
    Abandoned,
}

/// Sends a channel's queue until it is closed, and then waits until the peer has all of it.
pub async fn write_messages(mut stream: SendStream, channel: &Channel) -> Result<(), Violation> {
    let written = async {
        stream.set_priority(channel.priority)?;
        while let Some(message) = channel.outgoing.take().await {
            stream.write_all(&(message.len() as u32).to_le_bytes()).await?;
            stream.write_all(&message).await?;
            channel.outgoing.release(message);
            consume_budget().await;
        }
        stream.finish()?;
        stream.stopped().await?;
        Ok(())
    };
    match written.await {
        Ok(()) | Err(WriteError::ConnectionLost(_)) => Ok(()),
        Err(_) => Err(Violation::Abandoned),
    }
}

/// Fills a channel's queue, no faster than its limits allow, until the stream or the connection ends.
pub async fn read_messages(
    stream: &mut RecvStream,
    channel: &Channel,
    connection: &Connection,
) -> Result<(), Violation> {
    let limits = channel.incoming_limits;
    let mut rate = Rate::of_messages(limits.per_second);
    loop {
        let mut header = [0; 4];
        match stream.read_exact(&mut header).await {
            Ok(()) => {}
            Err(ReadExactError::FinishedEarly(0)) => return Ok(()),
            Err(ReadExactError::FinishedEarly(_)) => return Err(Violation::Truncated),
            Err(ReadExactError::ReadError(error)) => return judge(&error),
        }
        let length = u32::from_le_bytes(header) as usize;
        if length > limits.largest {
            return Err(Violation::TooLarge { length, largest: limits.largest });
        }

        // The rate still holds after a close, or a peer could get round it by sending a flood and leaving.
        while let Err(wait) = rate.take(Instant::now()) {
            if tokio::time::timeout(wait, connection.closed()).await.is_ok() {
                return Ok(());
            }
        }
        // After a close, what is left is at most one window, and it moves to the queue so that it can still be read.
        tokio::select! {
            biased;
            () = channel.incoming.room_for(length) => {}
            _ = connection.closed() => {}
        }

        // The buffer grows as bytes arrive, so that a length alone costs nothing.
        let mut message = Vec::new();
        while message.len() < length {
            match stream.read_chunk(length - message.len(), true).await {
                Ok(Some(chunk)) => message.extend_from_slice(&chunk.bytes),
                Ok(None) => return Err(Violation::Truncated),
                Err(error) => return judge(&error),
            }
        }
        message.shrink_to_fit();
        channel.incoming.deliver(message);
        consume_budget().await;
    }
}

/// The end of the connection is no fault of one channel's, and is reported by the link.
fn judge(error: &ReadError) -> Result<(), Violation> {
    if matches!(error, ReadError::ConnectionLost(_)) { Ok(()) } else { Err(Violation::Abandoned) }
}
