//! The line of text that lets somebody join.

use std::fmt;
use std::net::SocketAddr;
use std::str::FromStr;

use data_encoding::BASE32_NOPAD;

use crate::identity::{Fingerprint, Token};

/// What chat programs and shells put around pasted text.
const QUOTES: [char; 12] = ['"', '\'', '`', '“', '”', '„', '‘', '’', '«', '»', '<', '>'];
const LONGEST_HOST_NAME: usize = 253;

/// `ADDRESS:PORT/SECRET`: where a host is, how to recognise it, and the token that it asks for.
///
/// `Display` writes the secret, and `Debug` does not.
#[derive(Clone, PartialEq, Eq)]
pub struct Invite {
    pub(crate) address: String,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) token: Token,
}

/// Why some text is not an invite. The messages repeat none of it, since any part might be the secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidInvite {
    #[error("this is not an invite, which has the form ADDRESS:PORT/SECRET")]
    Form,
    #[error("the invite's address must be a host name, an IPv4 address or an [IPv6] address, then a colon and a port")]
    Address,
    #[error("the invite's secret is incomplete or mistyped: copy the whole line again")]
    Secret,
}

impl Invite {
    /// `ADDRESS:PORT`, which is not secret.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// The same invite by another `ADDRESS:PORT`, such as a forwarded port.
    pub fn with_address(&self, text: impl AsRef<str>) -> Result<Invite, InvalidInvite> {
        Ok(Invite { address: parse_address(text.as_ref().trim())?, ..self.clone() })
    }
}

impl FromStr for Invite {
    type Err = InvalidInvite;

    fn from_str(text: &str) -> Result<Self, InvalidInvite> {
        // Mail programs break long lines anywhere.
        let text: String = text.split_whitespace().collect();
        // It may be in quotes, also within the line of JSON that a server prints.
        let (address, secret) = text.split(QUOTES).find_map(|part| part.split_once('/')).ok_or(InvalidInvite::Form)?;
        let address = parse_address(address)?;
        let secret = BASE32_NOPAD.decode(secret.to_ascii_uppercase().as_bytes()).map_err(|_| InvalidInvite::Secret)?;
        let (fingerprint, token) = secret.split_first_chunk().ok_or(InvalidInvite::Secret)?;
        let token = token.try_into().map_err(|_| InvalidInvite::Secret)?;
        Ok(Invite { address, fingerprint: Fingerprint(*fingerprint), token: Token(token) })
    }
}

fn parse_address(text: &str) -> Result<String, InvalidInvite> {
    let (host, port) = text.rsplit_once(':').ok_or(InvalidInvite::Address)?;
    let is_port = port.bytes().all(|byte| byte.is_ascii_digit()) && port.parse::<u16>().is_ok_and(|port| port != 0);
    let is_name = (1..=LONGEST_HOST_NAME).contains(&host.len())
        && host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._".contains(&byte));
    if is_port && (is_name || text.parse::<SocketAddr>().is_ok()) {
        Ok(text.to_owned())
    } else {
        Err(InvalidInvite::Address)
    }
}

impl fmt::Display for Invite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let secret = BASE32_NOPAD.encode(&[&self.fingerprint.0[..], &self.token.0[..]].concat());
        write!(formatter, "{}/{}", self.address, secret.to_ascii_lowercase())
    }
}

impl fmt::Debug for Invite {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Invite").field("address", &self.address).finish_non_exhaustive()
    }
}
