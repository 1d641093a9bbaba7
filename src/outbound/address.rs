//! Telling the public internet from everything else, so that a webhook cannot be aimed at the server's own network.

use std::net::{IpAddr, Ipv4Addr};

use url::{Host, Url};

pub const PRIVATE: &str = "That address is private. The administrator can allow it with --allow-private-webhooks.";
const LONGEST_URL: usize = 2_000;

/// By IANA's special-purpose registries. The standard library's `is_global` is not stable.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => {
            let special = matches!(
                v4.octets(),
                [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [192, 88, 99, _] | [198, 18 | 19, ..]
            );
            !(special || v4.is_private() || v4.is_loopback() || v4.is_link_local() || v4.is_documentation())
        }
        IpAddr::V6(v6) => match v6.segments() {
            // Mapped, and translated by NAT64: these lead to an IPv4 address.
            [0, 0, 0, 0, 0, 0xffff, ..] | [0x64, 0xff9b, 0, 0, 0, 0, ..] => {
                is_public(Ipv4Addr::from_bits(v6.to_bits() as u32).into())
            }
            [0x2001, ..0x200 | 0xdb8, ..] | [0x2002 | 0x3fff, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

/// The address as it will be used. A name is looked up, and checked, only when something is sent to it.
pub fn check(typed: &str, allow_private: bool) -> Result<Url, &'static str> {
    let url = Url::parse(typed.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && typed.len() <= LONGEST_URL);
    let url = url.ok_or("A webhook's address starts with https:// or http://, and has up to 2,000 characters.")?;
    let public = match url.host() {
        Some(Host::Ipv4(address)) => is_public(address.into()),
        Some(Host::Ipv6(address)) => is_public(address.into()),
        Some(Host::Domain(name)) => name.trim_end_matches('.').rsplit('.').next() != Some("localhost"),
        None => false,
    };
    if public || allow_private { Ok(url) } else { Err(PRIVATE) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_address_is_refused_however_it_is_spelt() {
        let hosts = "127.0.0.1 127.1 2130706433 0x7f.1 017700000001 0.0.0.0 10.1.2.3 172.31.0.1 192.168.0.1 169.254.1.1 100.64.0.1 \
                     198.18.0.1 192.0.0.8 203.0.113.1 224.0.0.1 255.255.255.255 LOCALHOST a.localhost. [::] [::1] [::ffff:10.0.0.1] \
                     [::10.0.0.1] [64:ff9b::a00:1] [64:ff9b:1::1] [2002:a00:1::] [2001::1] [2001:db8::1] [fd00::1] [fe80::1] [ff02::1] \
                     example.org@10.0.0.1";
        for host in hosts.split(' ') {
            let url = format!("http://{host}:8/hook");
            assert_eq!((check(&url, false).err(), check(&url, true).err()), (Some(PRIVATE), None), "{host}");
        }
    }

    #[test]
    fn a_public_address_passes_and_only_by_http() {
        for host in ["example.org", "172.32.0.1", "100.128.0.1", "[2600::1]", "[::ffff:172.32.0.1]"] {
            assert!(check(&format!("https://{host}/"), false).is_ok(), "{host}");
        }
        assert!(["file:///x", "ftp://example.org", "example.org", ""].iter().all(|url| check(url, true).is_err()));
    }
}
