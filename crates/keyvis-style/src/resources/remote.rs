//! Fetches from the public internet, when that is allowed.

use std::io::{self, Read, Write};
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use keyvis_scene::{Blob, Diagnostic};
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};

use super::Access;
use crate::limits::{MAX_FILE_BYTES, MAX_REDIRECTS, MAX_REMOTE_SECONDS, mebibytes};

pub(super) fn fetch(url: &str, access: &Access) -> Result<Blob, Diagnostic> {
    if !access.allow_remote {
        let hint = "pass --allow-remote to fetch it, or save the file beside the page";
        return Err(Diagnostic::warning("remote_blocked", format!("`{url}` is remote and was not fetched"), hint));
    }
    // What came from a host that the user named must not be served to a run that does not name it.
    let key = Blob::new(format!("{url} {:?}", access.allowed_hosts));
    let folder = access.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("keyvis/remote")));
    if let Some(bytes) = folder.as_ref().and_then(|folder| std::fs::read(folder.join(key.key())).ok()) {
        return Ok(Blob::new(bytes));
    }
    let bytes = download(url, access).map_err(|error| match error {
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            let hint = "if the host is yours, name it with --allow-host";
            Diagnostic::warning("private_address", format!("`{url}` was not fetched: {error}"), hint)
        }
        error => {
            let hint = "check the address, or save the file beside the page";
            Diagnostic::warning("remote_failed", format!("cannot fetch `{url}`: {error}"), hint)
        }
    })?;
    if let Some(folder) = folder {
        // A cache that cannot be written only costs another download.
        _ = store(&folder, key.key(), &bytes);
    }
    Ok(Blob::new(bytes))
}

fn download(url: &str, access: &Access) -> Result<Vec<u8>, ureq::Error> {
    // A proxy would resolve names itself, out of the guard's sight.
    let config = Config::builder().proxy(None).timeout_global(Some(Duration::from_secs(MAX_REMOTE_SECONDS)));
    let guard = PublicOnly { except: access.allowed_hosts.clone() };
    let agent = ureq::Agent::with_parts(config.max_redirects(MAX_REDIRECTS).build(), DefaultConnector::new(), guard);
    let mut bytes = Vec::new();
    agent.get(url).call()?.into_body().into_reader().take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {}", mebibytes(MAX_FILE_BYTES))).into());
    }
    Ok(bytes)
}

fn store(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(folder.join(name))?;
    Ok(())
}

/// Judges the very addresses that are then connected to, at every redirect.
#[derive(Debug)]
struct PublicOnly {
    except: Vec<String>,
}

impl Resolver for PublicOnly {
    fn resolve(&self, uri: &Uri, config: &Config, timeout: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        let host = uri.host().unwrap_or_default();
        let is_named = |port: u16| {
            let names = [host.to_owned(), format!("{host}:{port}")];
            self.except.iter().any(|allowed| names.iter().any(|name| name.eq_ignore_ascii_case(allowed)))
        };
        if addresses.iter().all(|address| is_public(address.ip()) || is_named(address.port())) {
            return Ok(addresses);
        }
        Err(io::Error::new(io::ErrorKind::PermissionDenied, format!("{host} is a loopback or private address")).into())
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let reserved =
                matches!(v4.octets(), [0 | 224.., ..] | [100, 64..128, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(reserved || v4.is_private() || v4.is_loopback() || v4.is_link_local() || v4.is_documentation())
        }
        // Global unicast, less the ranges that tunnel to IPv4 addresses.
        IpAddr::V6(v6) => matches!(v6.segments(), [0x2001, 0x200..=0xffff, ..] | [0x2003..0x4000, ..]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_global_addresses_are_public() {
        let private = "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 255.255.255.255 \
                       :: ::1 fe80::1 fd00::1 ::ffff:127.0.0.1 64:ff9b::a00:1 2002:a00:1::";
        for address in private.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        for address in ["93.184.216.34", "100.128.0.1", "2606:4700::1"] {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }
}
