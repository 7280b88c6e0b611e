//! The addresses by which others might reach this machine.

use std::net::{IpAddr, Ipv4Addr};

/// How the names of interfaces begin that lead only to containers and virtual machines.
const VIRTUAL_INTERFACES: [&str; 8] = ["br-", "bridge", "docker", "lxc", "vbox", "veth", "virbr", "vmnet"];

/// This machine's own addresses, the likeliest for a LAN first and loopback last. No packet is sent to find them.
///
/// The list is never empty: if the interfaces cannot be read, it holds only the loopback address.
pub fn shareable_addresses() -> Vec<IpAddr> {
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.sort_by_key(|interface| rank(&interface.name, interface.is_oper_up(), interface.ip()));
    let found = interfaces.iter().map(if_addrs::Interface::ip);
    let mut addresses = Vec::new();
    for address in found.chain([Ipv4Addr::LOCALHOST.into()]) {
        // A link-local IPv6 address is of no use without the number of the other machine's interface.
        let needs_scope = matches!(address, IpAddr::V6(address) if address.is_unicast_link_local());
        if !needs_scope && !addresses.contains(&address) {
            addresses.push(address);
        }
    }
    addresses
}

/// A key that sorts likelier addresses first.
fn rank(interface: &str, is_up: bool, address: IpAddr) -> (bool, bool, bool, u8) {
    let interface = interface.to_lowercase();
    let is_virtual = VIRTUAL_INTERFACES.iter().any(|prefix| interface.starts_with(prefix));
    let range = match address {
        IpAddr::V4(address) if address.octets().starts_with(&[192, 168]) => 0,
        IpAddr::V4(address) if address.is_private() => 1,
        IpAddr::V4(address) if address.is_link_local() => 4,
        IpAddr::V4(_) => 2,
        IpAddr::V6(_) => 3,
    };
    (address.is_loopback(), !is_up, is_virtual, range)
}

#[cfg(test)]
mod tests {
    use super::rank;

    #[test]
    fn a_lan_comes_before_a_vpn_a_container_and_loopback() {
        let likeliest_first = [
            ("wlan0", true, "192.168.1.5"),
            ("eth0", true, "10.0.0.5"),
            ("tailscale0", true, "100.64.0.5"),
            ("eth0", true, "2001:db8::5"),
            ("eth1", true, "169.254.0.5"),
            ("vEthernet (WSL)", true, "192.168.80.1"),
            ("docker0", true, "172.17.0.1"),
            ("eth2", false, "192.168.2.5"),
            ("lo", true, "127.0.0.1"),
            ("lo", true, "::1"),
        ];
        let ranks = likeliest_first.map(|(name, is_up, address)| rank(name, is_up, address.parse().unwrap()));
        assert!(ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
    }
}
