//! The settings of TLS and QUIC.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use quinn::{AckFrequencyConfig, ClientConfig, Connection, ServerConfig, TransportConfig, VarInt, rustls};

use crate::congestion::FlooredBbrFactory;
use crate::identity::{Fingerprint, PinnedHost, crypto_provider};
use crate::limits::{
    DATAGRAM_BUFFER, HANDSHAKE_BUFFER, IDLE_TIMEOUT, KEEP_ALIVE, LARGEST_GREETING, MOST_HANDSHAKES, WINDOW_TO_GUEST,
    WINDOW_TO_HOST,
};
use crate::protocol::{Protocol, Side};

/// The name in every host's certificate. Anybody can read it, so it says nothing.
pub const SERVER_NAME: &str = "host";
/// The name of the application protocol in TLS. Like the greeting, it is the same in every version.
const ALPN: &[u8] = b"invite";

/// The round trip that is assumed until one is measured, which sets how soon a lost first packet is repeated.
const INITIAL_ROUND_TRIP: Duration = Duration::from_millis(100);
/// One acknowledgement covers this many packets, or those of [`LONGEST_ACK_DELAY`].
const PACKETS_PER_ACK: u32 = 8;
const LONGEST_ACK_DELAY: Duration = Duration::from_millis(80);

/// A host's settings, with a new certificate.
pub fn host(protocol: &Protocol) -> io::Result<(ServerConfig, Fingerprint)> {
    let (certificate, key) = self_signed().map_err(io::Error::other)?;
    let fingerprint = Fingerprint::of(&certificate);
    let mut tls = rustls::ServerConfig::builder_with_provider(Arc::new(crypto_provider()))
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(io::Error::other)?
        .with_no_client_auth()
        .with_single_cert(vec![certificate], key.into())
        .map_err(io::Error::other)?;
    tls.alpn_protocols = vec![ALPN.to_vec()];
    tls.send_tls13_tickets = 0;

    let mut config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).map_err(io::Error::other)?));
    config.transport_config(transport(protocol, Side::Host)?);
    config.max_incoming(MOST_HANDSHAKES).incoming_buffer_size(HANDSHAKE_BUFFER);
    Ok((config, fingerprint))
}

fn self_signed() -> Result<(CertificateDer<'static>, PrivatePkcs8KeyDer<'static>), rcgen::Error> {
    // Any stranger can make the host sign once, and this curve signs much faster than the default.
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
    let certificate = rcgen::CertificateParams::new([SERVER_NAME.to_owned()])?.self_signed(&key)?;
    Ok((certificate.der().clone(), key.serialize_der().into()))
}

pub fn guest(protocol: &Protocol, host: Arc<PinnedHost>) -> io::Result<ClientConfig> {
    let mut tls = rustls::ClientConfig::builder_with_provider(Arc::new(crypto_provider()))
        .with_protocol_versions(&[&rustls::version::TLS13])
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(host)
        .with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.to_vec()];

    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).map_err(io::Error::other)?));
    config.transport_config(transport(protocol, Side::Guest)?);
    Ok(config)
}

/// Settings that leave room for the greeting and nothing else, until [`open_windows`].
fn transport(protocol: &Protocol, side: Side) -> io::Result<Arc<TransportConfig>> {
    let (greetings, incoming_window, outgoing_window) = match side {
        Side::Host => (1_u32, WINDOW_TO_HOST, WINDOW_TO_GUEST),
        Side::Guest => (0, WINDOW_TO_GUEST, WINDOW_TO_HOST),
    };
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold((PACKETS_PER_ACK - 1).into()).max_ack_delay(Some(LONGEST_ACK_DELAY));

    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(greetings.into())
        .max_concurrent_uni_streams(0_u32.into())
        .receive_window((LARGEST_GREETING as u32).into())
        .stream_receive_window(incoming_window.into())
        // This is more than all channels can use together, so that a full one takes nothing from the others.
        .send_window(u64::from(outgoing_window) * (protocol.channels.len() as u64 + 1))
        .datagram_receive_buffer_size(Some(DATAGRAM_BUFFER))
        .datagram_send_buffer_size(DATAGRAM_BUFFER)
        .max_idle_timeout(Some(IDLE_TIMEOUT.try_into().map_err(io::Error::other)?))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .initial_rtt(INITIAL_ROUND_TRIP)
        // Packets of 1,200 bytes pass through every VPN, and larger ones would gain little.
        .mtu_discovery_config(None)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(Arc::new(FlooredBbrFactory));
    Ok(Arc::new(config))
}

/// Lets a peer that has passed the greeting use the channels. From here on each channel's own window is its limit.
pub fn open_windows(connection: &Connection, channels: usize) {
    let streams = u32::try_from(channels).unwrap_or(u32::MAX);
    connection.set_max_concurrent_uni_streams(streams.into());
    let window = streams.saturating_add(1).saturating_mul(2 * WINDOW_TO_GUEST);
    connection.set_receive_window(VarInt::from_u32(window));
}
