//! Which addresses a stranger's card may send us to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::redirect::Policy;
use url::{Host, Url};

pub const REFUSAL: &str = "it leads to a private address";
const MOST_REDIRECTS: usize = 5;

/// Names are checked as they are resolved for a connection, so a second answer cannot differ from a checked one.
pub fn client() -> reqwest::ClientBuilder {
    // A proxy would resolve the names itself.
    crate::transport::http::builder(redirects()).no_proxy().dns_resolver(PublicNames)
}

fn redirects() -> Policy {
    Policy::custom(|redirect| match redirect.previous().len() {
        _ if names_private_address(redirect.url()) => redirect.error(REFUSAL),
        ..=MOST_REDIRECTS => redirect.follow(),
        _ => redirect.error("too many redirects"),
    })
}

/// An address that is written out never reaches the resolver.
pub fn names_private_address(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => !is_public(address.into()),
        Some(Host::Ipv6(address)) => !is_public(address.into()),
        _ => crate::transport::http::is_loopback(url),
    }
}

struct PublicNames;

impl Resolve for PublicNames {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let found: Vec<SocketAddr> =
                tokio::net::lookup_host((name.as_str(), 0)).await?.collect();
            if !found.iter().all(|address| is_public(address.ip())) {
                return Err(REFUSAL.into());
            }
            Ok(Box::new(found.into_iter()) as Addrs)
        })
    }
}

/// By IANA's registries of special-purpose addresses.
pub fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    let is_special = matches!(
        address.octets(),
        [0 | 224.., ..]
            | [100, 64..=127, ..]
            | [192, 0, 0, _]
            | [192, 88, 99, _]
            | [198, 18 | 19, ..]
    );
    !(is_special
        || address.is_private()
        || address.is_loopback()
        || address.is_link_local()
        || address.is_documentation())
}

fn is_public_v6(address: Ipv6Addr) -> bool {
    let inner = |high: u16, low: u16| is_public_v4((u32::from(high) << 16 | u32::from(low)).into());
    match address.segments() {
        // Mapped, NAT64 and 6to4 addresses stand for the IPv4 address inside them.
        [0, 0, 0, 0, 0, 0xffff, high, low]
        | [0x64, 0xff9b, 0, 0, 0, 0, high, low]
        | [0x2002, high, low, ..] => inner(high, low),
        [0x2001, ..0x200 | 0xdb8, ..] | [0x3fff, ..0x1000, ..] => false,
        [first, ..] => (0x2000..0x4000).contains(&first),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Read, Write};

    use super::*;

    #[test]
    fn only_globally_routed_addresses_are_public() {
        let private = "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.0 100.127.255.255 127.0.0.1 127.9.9.9 169.254.1.1 172.16.0.0 172.31.255.255 192.0.0.8 \
            192.0.2.1 192.168.1.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::127.0.0.1 ::ffff:10.0.0.1 64:ff9b::7f00:1 64:ff9b:1::1 \
            2002:c0a8:101:: 2001::1 2001:db8::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        let public = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 ::ffff:11.0.0.1 64:ff9b::b00:1 2001:200::1 2a00::1";
        for (addresses, expected) in [(private, false), (public, true)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), expected, "{address}");
            }
        }
    }

    #[test]
    fn every_spelling_of_loopback_is_seen() {
        for host in [
            "127.1",
            "2130706433",
            "0x7f.1",
            "017700000001",
            "[::ffff:7f00:1]",
            "LOCALHOST",
            "a.localhost",
            "public.example@127.0.0.1",
        ] {
            assert!(names_private_address(&format!("http://{host}/").parse().unwrap()), "{host}");
        }
    }

    #[tokio::test]
    async fn neither_a_name_nor_a_redirect_reaches_loopback() {
        let [front, back] = [(); 2].map(|()| std::net::TcpListener::bind("127.0.0.1:0").unwrap());
        let [first, second] = [&front, &back].map(|listener| listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let (mut stream, _) = front.accept().unwrap();
            assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
            write!(
                stream,
                "HTTP/1.1 302 Found\r\nLocation: http://{second}/\r\nContent-Length: 0\r\n\r\n"
            )
            .unwrap();
        });
        // The client alone lets the first address through, as it would a public one.
        let client = client().build().unwrap();
        for url in [format!("http://{first}/"), format!("http://localhost:{}/", second.port())] {
            assert_eq!(
                crate::transport::http::describe(client.get(url).send().await.unwrap_err()),
                REFUSAL
            );
        }
        server.join().unwrap();
        back.set_nonblocking(true).unwrap();
        assert!(back.accept().is_err());
    }
}
