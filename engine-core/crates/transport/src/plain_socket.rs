//! A UDP socket with no options set, for a system that refuses those which quinn asks for, as Wine does.
//!
//! It does without congestion marks, batches and larger packets, none of which a game needs.

use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use tokio::io::ReadBuf;

/// Two handles of one socket. Only the receiver ever waits.
#[derive(Debug)]
pub struct PlainSocket {
    sender: std::net::UdpSocket,
    receiver: tokio::net::UdpSocket,
}

impl PlainSocket {
    /// It must be called on a network thread.
    pub fn new(socket: std::net::UdpSocket) -> io::Result<Self> {
        let sender = socket.try_clone()?;
        sender.set_nonblocking(true)?;
        socket.set_nonblocking(true)?;
        Ok(Self { sender, receiver: tokio::net::UdpSocket::from_std(socket)? })
    }
}

impl AsyncUdpSocket for PlainSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    fn try_send(&self, transmit: &Transmit<'_>) -> io::Result<()> {
        // A packet that cannot be sent counts as lost, which QUIC makes up for.
        self.sender.send_to(transmit.contents, transmit.destination).ok();
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context<'_>,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = ReadBuf::new(&mut buffers[0]);
        let addr = ready!(self.receiver.poll_recv_from(context, &mut buffer))?;
        let len = buffer.filled().len();
        metas[0] = RecvMeta { addr, len, stride: len, ecn: None, dst_ip: None };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.receiver.local_addr()
    }

    /// This makes quinn's buffer hold any datagram. On Windows a longer one is an error, which would end the game.
    fn max_receive_segments(&self) -> usize {
        64
    }
}

#[derive(Debug)]
struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_datagram_arrives_with_its_sender() {
        let open = || PlainSocket::new(std::net::UdpSocket::bind("127.0.0.1:0").unwrap()).unwrap();
        let from = open();
        let to = open();
        let destination = to.local_addr().unwrap();
        from.try_send(&Transmit { destination, ecn: None, contents: b"hello", segment_size: None, src_ip: None })
            .unwrap();

        let mut bytes = [0; 16];
        let mut metas = [RecvMeta::default()];
        let receive = |context: &mut Context<'_>| to.poll_recv(context, &mut [IoSliceMut::new(&mut bytes)], &mut metas);
        assert_eq!(std::future::poll_fn(receive).await.unwrap(), 1);
        assert_eq!((&bytes[..metas[0].len], metas[0].addr), (&b"hello"[..], from.local_addr().unwrap()));
    }
}
