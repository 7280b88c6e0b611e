//! Peers made of bare QUIC, which can say what a real one never would.

use std::sync::Arc;

use data_encoding::BASE32_NOPAD;
use engine_transport::Invite;
use quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use quinn::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::sign::{CertifiedKey, SingleCertAndKey};
use quinn::rustls::{self, DigitallySignedStruct, Error, SignatureScheme};
use quinn::{ClientConfig, Connection, Endpoint, ServerConfig};

use crate::support::{DEADLINE, LOOPBACK, secret};

const FINGERPRINT_BYTES: usize = 19;
pub const MOCK_TOKEN: [u8; 16] = [7; 16];

#[allow(deprecated, reason = "it is the provider that the crate itself uses")]
fn provider() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub fn run<T>(test: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(async { tokio::time::timeout(2 * DEADLINE, test).await.unwrap() })
}

/// Runs blocking code while the mocks go on being served.
pub async fn beside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap()
}

pub fn greeting(invite: &Invite, version: &str) -> Vec<u8> {
    let secret = BASE32_NOPAD.decode(secret(invite).to_uppercase().as_bytes()).unwrap();
    [&secret[FINGERPRINT_BYTES..], version.as_bytes()].concat()
}

pub fn framed(message: &[u8]) -> Vec<u8> {
    [&(message.len() as u32).to_le_bytes(), message].concat()
}

/// Completes a handshake, and says nothing yet.
pub async fn dial(invite: &Invite) -> Connection {
    let builder = rustls::ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .unwrap()
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(AnyHost));
    let mut tls = builder.with_no_client_auth();
    tls.alpn_protocols = vec![b"invite".to_vec()];
    let config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls).unwrap()));
    let endpoint = Endpoint::client(LOOPBACK).unwrap();
    endpoint.connect_with(config, invite.address().parse().unwrap(), "host").unwrap().await.unwrap()
}

/// The host's answer, if it gives one.
pub async fn greet(connection: &Connection, greeting: &[u8]) -> Option<Vec<u8>> {
    let (mut request, mut reply) = connection.open_bi().await.ok()?;
    request.write_all(greeting).await.ok()?;
    request.finish().ok()?;
    reply.read_to_end(4096).await.ok()
}

pub fn new_identity() -> (CertificateDer<'static>, PrivatePkcs8KeyDer<'static>) {
    let identity = rcgen::generate_simple_self_signed(["host".to_owned()]).unwrap();
    (identity.cert.der().clone(), identity.signing_key.serialize_der().into())
}

pub struct MockHost {
    pub endpoint: Endpoint,
    /// An invite that pins the certificate that the mock shows.
    pub invite: Invite,
}

impl MockHost {
    pub fn start() -> Self {
        let (certificate, key) = new_identity();
        Self::showing(certificate, key)
    }

    /// The key need not be the certificate's.
    pub fn showing(certificate: CertificateDer<'static>, key: PrivatePkcs8KeyDer<'static>) -> Self {
        let hash = ring::digest::digest(&ring::digest::SHA256, &certificate);
        let secret = BASE32_NOPAD.encode(&[&hash.as_ref()[..FINGERPRINT_BYTES], &MOCK_TOKEN].concat());
        let builder = rustls::ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_no_client_auth();
        let key = provider().key_provider.load_private_key(key.into()).unwrap();
        let shown = SingleCertAndKey::from(CertifiedKey::new(vec![certificate], key));
        let mut tls = builder.with_cert_resolver(Arc::new(shown));
        tls.alpn_protocols = vec![b"invite".to_vec()];
        let config = ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).unwrap()));
        let endpoint = Endpoint::server(config, LOOPBACK).unwrap();
        let invite = format!("{}/{secret}", endpoint.local_addr().unwrap()).parse().unwrap();
        Self { endpoint, invite }
    }

    /// Answers the next guest, and gives its connection and its greeting. `None` means that the handshake failed.
    pub async fn answer(&self, answer: &[u8]) -> Option<(Connection, Vec<u8>)> {
        let connection = self.endpoint.accept().await.unwrap().await.ok()?;
        let (mut reply, mut request) = connection.accept_bi().await.unwrap();
        let greeting = request.read_to_end(4096).await.unwrap();
        // The guest may hang up on a long answer.
        reply.write_all(answer).await.ok();
        Some((connection, greeting))
    }
}

#[derive(Debug)]
struct AnyHost;

type Verdict = Result<HandshakeSignatureValid, Error>;

impl ServerCertVerifier for AnyHost {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(&self, _: &[u8], _: &CertificateDer<'_>, _: &DigitallySignedStruct) -> Verdict {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(&self, _: &[u8], _: &CertificateDer<'_>, _: &DigitallySignedStruct) -> Verdict {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        provider().signature_verification_algorithms.supported_schemes()
    }
}
