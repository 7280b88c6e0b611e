//! Invites as text.

use engine_transport::{InvalidInvite, Invite, shareable_addresses};

use crate::support::{listen, protocol, secret};

#[test]
fn pasted_text_gives_the_same_invite() {
    let invite = listen(&protocol()).invite();
    let secret = secret(&invite);
    assert!(secret.len() == 56 && secret.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    let (start, end) = secret.split_at(20);
    for text in [
        invite.to_string(),
        format!("  {invite}\r\n"),
        format!("\"{invite}\"\n"),
        format!("“ {invite} ”"),
        format!("`{invite}`"),
        format!("{}/{start}\n  {}", invite.address(), end.to_uppercase()),
    ] {
        assert_eq!(text.parse(), Ok(invite.clone()), "{text}");
    }
}

#[test]
fn an_address_is_a_number_or_a_name_with_a_port() {
    let invite = listen(&protocol()).invite();
    for address in ["192.0.2.1:7", "[2001:db8::1]:65535", "my-pc.example:4000"] {
        let moved = invite.with_address(address).unwrap();
        assert_eq!((moved.address(), secret(&moved)), (address, secret(&invite)));
        assert_eq!(moved.to_string().parse(), Ok(moved));
    }
    for address in ["", "pc", "pc:", ":7", "pc:0", "pc:65536", "pc:+7", "::1:7", "[pc]:7", "a/b:7", "p\u{1b}c:7"] {
        assert_eq!(invite.with_address(address), Err(InvalidInvite::Address), "{address}");
    }
}

#[test]
fn neither_debug_nor_an_error_repeats_the_secret() {
    let invite = listen(&protocol()).invite();
    let secret = secret(&invite);
    assert!(!format!("{invite:?}").contains(&secret[..8]));
    for (text, expected) in [
        (secret.clone(), InvalidInvite::Form),
        (format!("{secret}/pc:7"), InvalidInvite::Address),
        (format!("pc:7/{}", &secret[..48]), InvalidInvite::Secret),
        (format!("pc:7/{secret}aaaaaaaa"), InvalidInvite::Secret),
        (format!("pc:7/{}0", &secret[..55]), InvalidInvite::Secret),
    ] {
        let error = text.parse::<Invite>().unwrap_err();
        assert_eq!(error, expected);
        assert!(!format!("{error} {error:?}").contains(&secret[..8]));
    }
}

#[test]
fn shareable_addresses_end_with_loopback() {
    let addresses = shareable_addresses();
    assert!(addresses.last().unwrap().is_loopback());
    assert!(addresses.is_sorted_by_key(|address| address.is_loopback()));
}
