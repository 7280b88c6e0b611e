//! The way from an invite to a link, at the guest's end.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, mpsc};

use quinn::{ClientConfig, Connection, ConnectionError, Endpoint, VarInt};
use tokio::task::JoinSet;
use tokio::time::{Instant, timeout_at};

use crate::closed::Closed;
use crate::config::{self, SERVER_NAME};
use crate::greeting::{Answer, Greeting};
use crate::identity::PinnedHost;
use crate::invite::Invite;
use crate::limits::{CONNECT_DEADLINE, LARGEST_GREETING, MOST_RESOLVED_ADDRESSES};
use crate::link::Link;
use crate::link_state::LinkState;
use crate::link_task::LinkTask;
use crate::network_thread::{NetworkThread, linger, open_endpoint};
use crate::protocol::{Protocol, Side};

/// Why a guest could not join. Each message is whole, for a user to read.
#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot find the address of {address}: {cause}")]
    UnknownHost { address: String, cause: io::Error },
    #[error(
        "no answer from {address}. Check that the game is still hosted, that you are on the host's LAN or VPN or its \
         port is forwarded, and that its firewall lets UDP in"
    )]
    NoAnswer { address: String },
    #[error("the server at {address} is not the host of this invite, which is mistyped or from an earlier game")]
    NotTheHost { address: String },
    #[error("the host refused the invite, which is mistyped or has been replaced: ask for a new one")]
    Refused,
    #[error("the game is full")]
    Full,
    #[error("the versions differ: the host has {host}, and this program has {guest}")]
    VersionsDiffer { host: String, guest: String },
    #[error("the host's answer cannot be understood")]
    UnreadableAnswer,
    #[error("joining was interrupted: {0}")]
    Interrupted(Closed),
    #[error("cannot use the network: {0}")]
    System(io::Error),
}

/// Joins the host of an invite. It blocks for at most about [`CONNECT_DEADLINE`].
pub fn connect(invite: &Invite, protocol: &Protocol) -> Result<Link, ConnectError> {
    let invite = invite.clone();
    let protocol = protocol.clone();
    let (report, outcome) = mpsc::channel();
    // The link's handle closes the link before it drops the thread, so the thread needs no other signal to stop.
    let thread = NetworkThread::spawn(move |_| async move {
        match join(&invite, &protocol).await {
            Ok((endpoint, connection)) => {
                let state = Arc::new(LinkState::new(connection.clone(), &protocol, Side::Guest));
                report.send(Ok(state.clone())).ok();
                LinkTask { state, connection }.run().await;
                linger(&endpoint).await;
            }
            Err(error) => {
                // One turn lets the close frame out, which spares the host from waiting for its deadline.
                tokio::task::yield_now().await;
                report.send(Err(error)).ok();
            }
        }
    });
    let thread = thread.map_err(ConnectError::System)?;
    let state = outcome.recv().map_err(|error| ConnectError::System(io::Error::other(error)))??;
    Ok(Link::new(state, None, Some(thread)))
}

async fn join(invite: &Invite, protocol: &Protocol) -> Result<(Endpoint, Connection), ConnectError> {
    let deadline = Instant::now() + CONNECT_DEADLINE;
    let host = Arc::new(PinnedHost::new(invite.fingerprint));
    let config = config::guest(protocol, host.clone()).map_err(ConnectError::System)?;
    let no_answer = || ConnectError::NoAnswer { address: invite.address.clone() };

    let resolved = timeout_at(deadline, tokio::net::lookup_host(invite.address())).await;
    let addresses = resolved
        .unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
        .map_err(|cause| ConnectError::UnknownHost { address: invite.address.clone(), cause })?;

    // A name may have addresses at which the host does not listen, so all are tried at once.
    let mut attempts = JoinSet::new();
    for address in addresses.take(MOST_RESOLVED_ADDRESSES) {
        attempts.spawn(timeout_at(deadline, shake_hands(address, config.clone())));
    }
    let mut failure = no_answer();
    while let Some(attempt) = attempts.join_next().await {
        failure = match attempt.map_err(|error| ConnectError::System(error.into()))? {
            Ok(Ok((endpoint, connection))) => {
                drop(attempts);
                let greeted = timeout_at(deadline, greet(&connection, invite, protocol)).await;
                greeted.map_err(|_| no_answer())??;
                return Ok((endpoint, connection));
            }
            Ok(Err(ConnectError::Interrupted(Closed::Lost))) | Err(_) => no_answer(),
            Ok(Err(error)) => error,
        };
    }
    Err(if host.met_impostor() { ConnectError::NotTheHost { address: invite.address.clone() } } else { failure })
}

/// Succeeds only once the server has proved that it holds the key of the pinned certificate.
async fn shake_hands(host: SocketAddr, config: ClientConfig) -> Result<(Endpoint, Connection), ConnectError> {
    let host = if host.ip().to_canonical().is_ipv4() { (host.ip().to_canonical(), host.port()).into() } else { host };
    let endpoint = open_endpoint(SocketAddr::new(own_address(host.ip()), 0), None).map_err(ConnectError::System)?;
    let connecting = endpoint.connect_with(config, host, SERVER_NAME);
    let connecting = connecting.map_err(|error| ConnectError::System(io::Error::other(error)))?;
    let connection = connecting.await.map_err(|error| interrupted(&error))?;
    Ok((endpoint, connection))
}

/// The address to bind, so that a game on one machine opens no port to the network.
fn own_address(host: IpAddr) -> IpAddr {
    match (host, host.is_loopback()) {
        (IpAddr::V4(_), true) => Ipv4Addr::LOCALHOST.into(),
        (IpAddr::V6(_), true) => Ipv6Addr::LOCALHOST.into(),
        (IpAddr::V4(_), false) => Ipv4Addr::UNSPECIFIED.into(),
        (IpAddr::V6(_), false) => Ipv6Addr::UNSPECIFIED.into(),
    }
}

async fn greet(connection: &Connection, invite: &Invite, protocol: &Protocol) -> Result<(), ConnectError> {
    let greeting = Greeting { token: invite.token, version: protocol.version.as_bytes() };
    let error = match exchange(connection, &greeting).await {
        Some(Answer::Welcome) => return Ok(()),
        Some(Answer::Refused) => ConnectError::Refused,
        Some(Answer::Full) => ConnectError::Full,
        Some(Answer::OtherVersion(host)) => ConnectError::VersionsDiffer { host, guest: protocol.version.clone() },
        None => connection.close_reason().as_ref().map_or(ConnectError::UnreadableAnswer, interrupted),
    };
    connection.close(VarInt::from_u32(0), b"");
    Err(error)
}

/// Gives `None` if the answer makes no sense, or if the connection ends, which then knows why.
async fn exchange(connection: &Connection, greeting: &Greeting<'_>) -> Option<Answer> {
    let (mut request, mut reply) = connection.open_bi().await.ok()?;
    request.write_all(&greeting.encode()).await.ok()?;
    request.finish().ok()?;
    Answer::decode(&reply.read_to_end(LARGEST_GREETING).await.ok()?)
}

fn interrupted(error: &ConnectionError) -> ConnectError {
    ConnectError::Interrupted(Closed::from_quic(error))
}
