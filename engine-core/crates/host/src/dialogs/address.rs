//! What an address of this computer is good for.

use std::net::IpAddr;

/// Says who can reach a game that is hosted at an address.
pub fn who_can_reach(address: IpAddr) -> &'static str {
    const LOCAL_NETWORK: &str = "Those on the same local network or VPN";
    match address {
        _ if address.is_loopback() => "Only this computer",
        IpAddr::V4(v4) if v4.is_private() || v4.is_link_local() => LOCAL_NETWORK,
        IpAddr::V6(v6) if v6.is_unique_local() || v6.is_unicast_link_local() => LOCAL_NETWORK,
        // 100.64.0.0/10 is the shared address space, from which mesh VPNs number their members.
        IpAddr::V4(v4) if matches!(v4.octets(), [100, 64..128, _, _]) => "Those on the same VPN, such as Tailscale",
        IpAddr::V4(_) | IpAddr::V6(_) => "The internet, if the firewall lets it in",
    }
}
