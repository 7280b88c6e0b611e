//! The host's socket, and its invites.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, mpsc};
use std::{fmt, io};

use engine_base::sync::lock;

use crate::addresses::shareable_addresses;
use crate::identity::{Fingerprint, Token};
use crate::invite::Invite;
use crate::link::Link;
use crate::network_thread::{NetworkThread, open_endpoint};
use crate::protocol::Protocol;
use crate::roster::Roster;
use crate::{admission, config};

/// Why a listener could not start.
#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error("cannot listen on {0}: the port is in use, perhaps by another game")]
    InUse(SocketAddr),
    #[error("cannot listen on {0}: it is not an address of this machine")]
    NotLocal(SocketAddr),
    #[error("cannot listen on {address}: {cause}")]
    System { address: SocketAddr, cause: io::Error },
}

/// Lets in the guests who have its invite.
///
/// Dropping it closes all its links and frees the port, after a fraction of a second in which the guests are told.
pub struct Listener {
    address: SocketAddr,
    shared_address: SocketAddr,
    fingerprint: Fingerprint,
    roster: Arc<Mutex<Roster>>,
    _thread: NetworkThread,
}

impl Listener {
    /// Listens on this address and no other. Port 0 takes a free one.
    pub fn bind(address: SocketAddr, protocol: Protocol) -> Result<Listener, ListenError> {
        Self::start(address, protocol).map_err(|cause| match cause.kind() {
            io::ErrorKind::AddrInUse => ListenError::InUse(address),
            io::ErrorKind::AddrNotAvailable => ListenError::NotLocal(address),
            _ => ListenError::System { address, cause },
        })
    }

    fn start(address: SocketAddr, protocol: Protocol) -> io::Result<Listener> {
        let (config, fingerprint) = config::host(&protocol)?;
        let roster = Arc::new(Mutex::new(Roster::new(protocol)));
        let served_roster = roster.clone();
        let (report, outcome) = mpsc::channel();
        let thread = NetworkThread::spawn(move |stop| async move {
            match open_endpoint(address, Some(config)) {
                Ok(endpoint) => {
                    report.send(endpoint.local_addr()).ok();
                    admission::serve(endpoint, served_roster, stop).await;
                }
                Err(error) => drop(report.send(Err(error))),
            }
        })?;
        let address = outcome.recv().map_err(io::Error::other)??;
        Ok(Listener { address, shared_address: shared_address(address), fingerprint, roster, _thread: thread })
    }

    /// The address that is bound, with the port that was taken.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The invite for anybody. If all addresses are bound, it names the likeliest of [`shareable_addresses`].
    pub fn invite(&self) -> Invite {
        self.invite_with(lock(&self.roster).token)
    }

    /// The next link that has passed the secret and the version. It never blocks.
    pub fn accept(&self) -> Option<Link> {
        lock(&self.roster).arrivals.pop_front()
    }

    /// Changes the invite, so that the old one stops working. Links and tickets stay.
    pub fn renew_invite(&self) {
        lock(&self.roster).token = Token::random();
    }

    /// A personal invite by which the guest of `link` can come back. A holder's ticket stays the same until revoked.
    ///
    /// A link that comes in with it closes the holder's earlier link and takes its place, even if no other is free.
    /// The ticket names the same address as [`Self::invite`], so a guest who came by another, such as a forwarded port,
    /// must put that in with [`Invite::with_address`].
    pub fn ticket(&self, link: &Link, holder: u32) -> Invite {
        self.invite_with(lock(&self.roster).ticket(link, holder))
    }

    /// Makes a ticket stop working. A link that has already been accepted stays open.
    pub fn revoke(&self, holder: u32) {
        lock(&self.roster).revoke(holder);
    }

    fn invite_with(&self, token: Token) -> Invite {
        Invite { address: self.shared_address.to_string(), fingerprint: self.fingerprint, token }
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Listener").field("address", &self.address).finish_non_exhaustive()
    }
}

fn shared_address(bound: SocketAddr) -> SocketAddr {
    if !bound.ip().is_unspecified() {
        return bound;
    }
    let loopback: IpAddr = if bound.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
    let likeliest = shareable_addresses().into_iter().find(|address| address.is_ipv4() == bound.is_ipv4());
    SocketAddr::new(likeliest.unwrap_or(loopback), bound.port())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invite_never_names_the_unspecified_address() {
        for bound in ["0.0.0.0:7", "[::]:7"].map(|text| text.parse::<SocketAddr>().unwrap()) {
            let shared = shared_address(bound);
            assert!(!shared.ip().is_unspecified());
            assert_eq!((shared.is_ipv4(), shared.port()), (bound.is_ipv4(), 7));
        }
    }
}
