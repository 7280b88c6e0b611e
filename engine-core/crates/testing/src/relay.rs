//! A poor network on the loopback address: a UDP relay that delays and loses packets.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread::{self, JoinHandle, Scope};
use std::time::{Duration, Instant};

/// How often an idle thread looks whether the relay has been dropped.
const POLL: Duration = Duration::from_millis(20);

/// What the relay does to packets, in each direction.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    /// The delay each way, so that a round trip gains twice this.
    pub delay: Duration,
    /// The share of packets that is lost. At 1.0 the line is cut.
    pub loss: f64,
    pub seed: u64,
}

/// Passes packets between any number of clients and one server, until it is dropped.
pub struct Relay {
    address: SocketAddr,
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    line: Mutex<(Conditions, fastrand::Rng)>,
    is_stopped: AtomicBool,
}

struct Packet {
    due: Instant,
    bytes: Vec<u8>,
    via: Arc<UdpSocket>,
    to: SocketAddr,
}

impl Relay {
    /// Starts a relay to a server on the loopback address.
    pub fn start(to: SocketAddr, conditions: Conditions) -> Self {
        assert!(to.ip().is_loopback(), "tests use only the loopback address");
        let front = bind_beside(to);
        let address = front.local_addr().unwrap();
        let line = Mutex::new((conditions, fastrand::Rng::with_seed(conditions.seed)));
        let shared = Arc::new(Shared { line, is_stopped: AtomicBool::new(false) });
        let served = shared.clone();
        let thread = thread::spawn(move || thread::scope(|scope| served.serve(scope, &front, to)));
        Self { address, shared, thread: Some(thread) }
    }

    /// Where clients send instead of to the server.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Applies to the packets that arrive from now on.
    pub fn set_conditions(&self, conditions: Conditions) {
        *self.shared.line.lock().unwrap() = (conditions, fastrand::Rng::with_seed(conditions.seed));
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Ordering::Relaxed);
        self.thread.take().unwrap().join().unwrap();
    }
}

impl Shared {
    /// Gives each client a socket of its own towards the server, as a router would.
    fn serve<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, front: &Arc<UdpSocket>, server: SocketAddr) {
        let (delayed, due) = mpsc::channel();
        scope.spawn(move || self.deliver(due));
        let mut sockets = HashMap::new();
        self.receive(front, |bytes, client| {
            let back = sockets.entry(client).or_insert_with(|| {
                let back = bind_beside(server);
                let replies = back.clone();
                let front = front.clone();
                let delayed = delayed.clone();
                scope.spawn(move || self.receive(&replies, |bytes, _| self.pass(&delayed, bytes, &front, client)));
                back
            });
            self.pass(&delayed, bytes, back, server);
        });
    }

    fn receive(&self, socket: &UdpSocket, mut handle: impl FnMut(&[u8], SocketAddr)) {
        use ErrorKind::{ConnectionReset, Interrupted, TimedOut, WouldBlock};
        let mut buffer = vec![0; 65_536];
        while !self.is_stopped.load(Ordering::Relaxed) {
            match socket.recv_from(&mut buffer) {
                Ok((length, from)) => handle(&buffer[..length], from),
                // Windows reports a reset when an earlier packet met a closed port.
                Err(error) if matches!(error.kind(), WouldBlock | TimedOut | Interrupted | ConnectionReset) => {}
                Err(error) => panic!("the relay cannot receive: {error}"),
            }
        }
    }

    fn pass(&self, delayed: &mpsc::Sender<Packet>, bytes: &[u8], via: &Arc<UdpSocket>, to: SocketAddr) {
        let (conditions, random) = &mut *self.line.lock().unwrap();
        if random.f64() >= conditions.loss {
            let packet = Packet { due: Instant::now() + conditions.delay, bytes: bytes.to_vec(), via: via.clone(), to };
            // This fails only while the relay is stopping.
            delayed.send(packet).ok();
        }
    }

    fn deliver(&self, packets: mpsc::Receiver<Packet>) {
        for packet in packets {
            while let Some(wait) = packet.due.checked_duration_since(Instant::now()) {
                if self.is_stopped.load(Ordering::Relaxed) {
                    return;
                }
                thread::sleep(wait.min(POLL));
            }
            // A packet that cannot be sent is one more that is lost.
            packet.via.send_to(&packet.bytes, packet.to).ok();
        }
    }
}

fn bind_beside(server: SocketAddr) -> Arc<UdpSocket> {
    let socket = UdpSocket::bind((server.ip(), 0)).unwrap();
    socket.set_read_timeout(Some(POLL)).unwrap();
    Arc::new(socket)
}
