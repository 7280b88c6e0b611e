//! The addresses that a host can choose from.

use std::net::IpAddr;

/// This machine's own addresses, the likeliest for a LAN first. Any that the internet can reach come last, so that they
/// are never chosen by default. The list is never empty, and no packet is sent to find them.
pub fn shareable_addresses() -> Vec<IpAddr> {
    let mut addresses = engine_transport::shareable_addresses();
    addresses.sort_by_key(|address| Scope::of(*address) == Scope::Internet);
    addresses
}

/// Who can reach a game that is hosted on an address, in words for the one who chooses it.
pub fn who_can_reach(address: IpAddr) -> &'static str {
    match Scope::of(address) {
        Scope::Loopback => "Only this computer",
        Scope::LocalNetwork => "Those on the same local network or VPN",
        Scope::MeshVpn => "Those on the same VPN, such as Tailscale",
        Scope::Internet => "The internet, if the firewall lets it in",
    }
}

#[derive(PartialEq)]
enum Scope {
    Loopback,
    LocalNetwork,
    MeshVpn,
    Internet,
}

impl Scope {
    fn of(address: IpAddr) -> Self {
        match address {
            _ if address.is_loopback() => Self::Loopback,
            IpAddr::V4(v4) if v4.is_private() || v4.is_link_local() => Self::LocalNetwork,
            IpAddr::V6(v6) if v6.is_unique_local() || v6.is_unicast_link_local() => Self::LocalNetwork,
            // 100.64.0.0/10 is the shared address space, from which mesh VPNs number their members.
            IpAddr::V4(v4) if matches!(v4.octets(), [100, 64..128, _, _]) => Self::MeshVpn,
            IpAddr::V4(_) | IpAddr::V6(_) => Self::Internet,
        }
    }
}
