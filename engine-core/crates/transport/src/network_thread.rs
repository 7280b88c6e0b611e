//! The thread on which QUIC runs.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::thread::JoinHandle;

use quinn::{Endpoint, EndpointConfig, Runtime, ServerConfig, TokioRuntime};
use tokio::runtime::Builder;
use tokio::sync::oneshot;

use crate::limits::CLOSE_DEADLINE;
use crate::plain_socket::PlainSocket;

/// A thread that runs one future. Dropping it tells the future to stop, and waits until it has.
pub struct NetworkThread {
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

/// Resolves when the [`NetworkThread`] is dropped.
pub type Stop = oneshot::Receiver<()>;

impl NetworkThread {
    pub fn spawn<F>(work: impl FnOnce(Stop) -> F + Send + 'static) -> io::Result<Self>
    where
        F: Future<Output = ()>,
    {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (stop, stopped) = oneshot::channel();
        let thread = std::thread::Builder::new().name("network".to_owned()).spawn(move || {
            runtime.block_on(work(stopped));
            // This drops every task, and does not wait for a name lookup that hangs.
            runtime.shutdown_background();
        })?;
        Ok(Self { stop: Some(stop), thread: Some(thread) })
    }
}

impl Drop for NetworkThread {
    fn drop(&mut self) {
        self.stop = None;
        if let Some(thread) = self.thread.take() {
            // A panic there has been printed already, and has closed the links.
            thread.join().ok();
        }
    }
}

/// Opens a socket for QUIC on exactly this address. It must be called on a network thread.
pub fn open_endpoint(address: SocketAddr, server: Option<ServerConfig>) -> io::Result<Endpoint> {
    let socket = match TokioRuntime.wrap_udp_socket(UdpSocket::bind(address)?) {
        Ok(socket) => socket,
        // The system has refused one of quinn's options.
        Err(_) => Arc::new(PlainSocket::new(UdpSocket::bind(address)?)?),
    };
    Endpoint::new_with_abstract_socket(EndpointConfig::default(), server, socket, Arc::new(TokioRuntime))
}

/// Gives the close frames a moment to go out. A peer that misses them finds its link lost.
pub async fn linger(endpoint: &Endpoint) {
    tokio::time::timeout(CLOSE_DEADLINE, endpoint.wait_idle()).await.ok();
}
