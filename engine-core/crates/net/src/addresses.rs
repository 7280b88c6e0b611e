//! The addresses that a host can choose from.

use std::net::IpAddr;

const INTERNET: &str = "The internet, if the firewall lets it in";

/// This machine's own addresses, the likeliest for a LAN first. Any that the internet can reach come last, so that they
/// are never chosen by default. The list is never empty, and no packet is sent to find them.
pub fn shareable_addresses() -> Vec<IpAddr> {
    let mut addresses = engine_transport::shareable_addresses();
    addresses.sort_by_key(|address| who_can_reach(*address) == INTERNET);
    addresses
}

/// Who can reach a game that is hosted on an address, in words for the one who chooses it.
pub fn who_can_reach(address: IpAddr) -> &'static str {
    const LOCAL_NETWORK: &str = "Those on the same local network or VPN";
    match address {
        _ if address.is_loopback() => "Only this computer",
        IpAddr::V4(v4) if v4.is_private() || v4.is_link_local() => LOCAL_NETWORK,
        IpAddr::V6(v6) if v6.is_unique_local() || v6.is_unicast_link_local() => LOCAL_NETWORK,
        // 100.64.0.0/10 is the shared address space, from which mesh VPNs number their members.
        IpAddr::V4(v4) if matches!(v4.octets(), [100, 64..128, _, _]) => "Those on the same VPN, such as Tailscale",
        IpAddr::V4(_) | IpAddr::V6(_) => INTERNET,
    }
}
