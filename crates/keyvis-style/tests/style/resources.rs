//! What may be read, from a temporary folder and from servers on the loopback interface.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};

use keyvis_style::*;

use crate::support::*;

fn write(folder: &Path, files: &[(&str, &str)]) {
    for (name, contents) in files {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        std::fs::write(folder.join(name), contents).unwrap();
    }
}

fn loader(access: Access) -> Loader {
    Loader::new(access, Default::default())
}

/// The contents, or the code of the refusal.
fn load(loader: &Loader, url: &str) -> String {
    loader.load(url).map_or_else(|refusal| refusal.code.into(), |bytes| String::from_utf8_lossy(&bytes).into_owned())
}

#[test]
fn no_path_leaves_the_root() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), &[("outside.txt", "outside"), ("site/a é.txt", "inside")]);
    let base = Some(folder.path().join("site"));
    let confined = loader(Access { base: base.clone(), ..Access::default() });
    for url in ["a é.txt", "./a%20%C3%A9.txt?v=1#top", "/a é.txt", "x\\..\\a é.txt"] {
        assert_eq!(load(&confined, url), "inside", "{url}");
    }
    for url in ["../outside.txt", "%2e%2e/outside.txt", "../absent.txt"] {
        assert_eq!(load(&confined, url), "outside_root", "{url}");
    }
    let absolute = folder.path().join("outside.txt").display().to_string();
    for url in [&absolute, &format!("file://{absolute}"), "."] {
        assert_eq!(load(&confined, url), "missing_file", "{url}");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, folder.path().join("site/link")).unwrap();
        assert_eq!(load(&confined, "link"), "outside_root");
    }
    assert_eq!(
        load(&loader(Access { base, root: Some(folder.path().into()), ..Access::default() }), "../outside.txt"),
        "outside"
    );
    assert_eq!(load(&Loader::default(), "data:,a%20b"), "a b");
}

#[test]
fn linked_sheets_load_from_their_own_folder_and_travel_with_the_scene() {
    let folder = tempfile::tempdir().unwrap();
    let main = "@import 'more.css' layer(low) screen; @import 'main.css';\np { order: 1; background: url(../img/a.png); corner-shape: bevel }";
    let more = "#x { order: 2; z-index: 3 } @font-face { font-family: A B; font-weight: 100 900; unicode-range: U+4??; src: local(C), url(a.woff2) format('woff2') }";
    write(folder.path(), &[("css/main.css", main), ("css/more.css", more)]);
    let source = "<link rel=stylesheet href=css/main.css><p id=x>";
    let setup = Setup {
        loader: loader(Access { base: Some(folder.path().into()), ..Access::default() }),
        ..Default::default()
    };
    let page = setup.run(source).unwrap();
    let (style, face, span) = (page.style("x"), &page.font_faces[0], page.diagnostics[0].span.clone().unwrap());
    assert_eq!(
        (style.order, style.z_index, &style.background_image[0]),
        (1, Some(3), &CssImage::Url("css/../img/a.png".into()))
    );
    assert_eq!(
        (face.family.as_str(), face.weight.clone(), &face.unicode_range[0]),
        ("A B", Some(100.0..=900.0), &(0x400..=0x4ff))
    );
    assert_eq!(face.sources, [FontSource::Local("C".into()), FontSource::Url("css/a.woff2".into())]);
    assert_eq!((span.file.as_deref(), span.line), (Some("css/main.css"), 2));
    let elsewhere = Setup { loader: Loader::new(Access::default(), setup.loader.files()), ..Default::default() };
    assert_eq!(elsewhere.run(source).unwrap().style("x"), style);
}

/// Gives every request the same answer. Returns its `host:port`, and a message for each request.
fn serve(status_and_headers: String) -> (String, Receiver<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, (sender, requests)) = (listener.local_addr().unwrap().to_string(), channel());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).for_each(drop);
            _ = sender.send(());
            _ = write!(stream, "HTTP/1.1 {status_and_headers}\r\nConnection: close\r\nContent-Length: 4\r\n\r\nbody");
        }
    });
    (address, requests)
}

#[test]
fn the_network_is_reached_only_as_far_as_allowed() {
    let cache = tempfile::tempdir().unwrap();
    let (host, requests) = serve("200 OK".into());
    let (redirector, _) = serve(format!("302 Found\r\nLocation: http://{host}/a"));
    let (broken, _) = serve("404 Not Found".into());
    let fetch = |from: &str, allow_remote, named: &[&String]| {
        let allowed_hosts = named.iter().map(|&host| host.clone()).collect();
        load(
            &loader(Access { allow_remote, allowed_hosts, cache: Some(cache.path().into()), ..Access::default() }),
            &format!("http://{from}/a"),
        )
    };
    assert_eq!(fetch(&host, false, &[&host]), "remote_blocked");
    assert_eq!(fetch(&host, true, &[]), "private_address");
    assert_eq!(fetch(&redirector, true, &[&redirector]), "private_address");
    assert_eq!(requests.try_iter().count(), 0);

    assert_eq!([fetch(&host, true, &[&host]), fetch(&host, true, &[&host])], ["body"; 2]);
    assert_eq!(requests.try_iter().count(), 1, "the second comes from the cache");
    assert_eq!(fetch(&host, true, &[]), "private_address");
    assert_eq!(fetch(&redirector, true, &[&redirector, &host]), "body");
    assert_eq!(fetch(&broken, true, &[&broken]), "remote_failed");
}
