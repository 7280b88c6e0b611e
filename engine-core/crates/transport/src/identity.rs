//! How each side proves itself: the host by a pinned certificate, and a guest by a token.

use std::sync::atomic::{AtomicBool, Ordering};

use quinn::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms};
use quinn::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use quinn::rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};
use ring::digest::{SHA256, digest};
use ring::rand::{SecureRandom, SystemRandom};
use subtle::ConstantTimeEq;

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, but its successor needs NASM on Windows")]
pub fn crypto_provider() -> CryptoProvider {
    crypto::ring::default_provider()
}

/// The start of a certificate's SHA-256. With a token it makes 35 bytes, which base32 writes with no bit to spare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub [u8; 19]);

impl Fingerprint {
    pub fn of(certificate: &[u8]) -> Self {
        let hash = digest(&SHA256, certificate);
        Self(std::array::from_fn(|index| hash.as_ref()[index]))
    }
}

/// Random bytes that are compared in constant time.
#[derive(Clone, Copy, Eq)]
pub struct Token(pub [u8; 16]);

impl Token {
    pub fn random() -> Self {
        let mut bytes = [0; 16];
        SystemRandom::new().fill(&mut bytes).expect("the system gave random numbers for the certificate's key");
        Self(bytes)
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

/// Trusts only the holder of the key of one certificate.
#[derive(Debug)]
pub struct PinnedHost {
    fingerprint: Fingerprint,
    algorithms: WebPkiSupportedAlgorithms,
    met_impostor: AtomicBool,
}

impl PinnedHost {
    pub fn new(fingerprint: Fingerprint) -> Self {
        let algorithms = crypto_provider().signature_verification_algorithms;
        Self { fingerprint, algorithms, met_impostor: AtomicBool::new(false) }
    }

    /// Whether a server has shown another certificate, or the right one without its key.
    pub fn met_impostor(&self) -> bool {
        self.met_impostor.load(Ordering::Relaxed)
    }

    fn reject(&self, error: Error) -> Error {
        self.met_impostor.store(true, Ordering::Relaxed);
        error
    }
}

impl ServerCertVerifier for PinnedHost {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp_response: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if Fingerprint::of(certificate) == self.fingerprint {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(self.reject(CertificateError::UnknownIssuer.into()))
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
            .map_err(|error| self.reject(error))
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
            .map_err(|error| self.reject(error))
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
