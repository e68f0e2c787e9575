//! The Debian package.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::shell::{Outcome, cargo, command, read, root, run, target};

const FFMPEG_LIBRARIES: [&str; 5] = ["libavcodec", "libavformat", "libavutil", "libswscale", "libswresample"];
const COMPLETIONS: [(&str, &str); 3] = [
    ("bash", "bash-completion/completions/keyvis"),
    ("zsh", "zsh/vendor-completions/_keyvis"),
    ("fish", "fish/vendor_completions.d/keyvis.fish"),
];

pub fn package() -> Outcome {
    let keyvis = crate::build()?;
    let stage = target().join("dist/stage");
    if stage.exists() {
        fs::remove_dir_all(&stage)?;
    }
    let (binary, share) = (stage.join("usr/bin/keyvis"), stage.join("usr/share"));
    run(command("install").args(["-D", "--strip"]).arg(&keyvis).arg(&binary))?;
    for (shell, path) in COMPLETIONS {
        write(&share.join(path), read(command(&keyvis).args(["completions", shell]))?)?;
    }
    fs::create_dir_all(share.join("man/man1"))?;
    run(command(&keyvis).args(["man", "-o"]).arg(share.join("man/man1")))?;
    run(command("gzip").args(["-9nr"]).arg(share.join("man")))?;
    write(&share.join("doc/keyvis/copyright"), licences()?)?;

    let (version, architecture) = (env!("CARGO_PKG_VERSION"), read(command("dpkg").arg("--print-architecture"))?);
    let architecture = architecture.trim();
    let control = format!(
        "Package: keyvis\nVersion: {version}\nArchitecture: {architecture}\nMaintainer: The keyvis authors\nSection: graphics\n\
        Priority: optional\nDepends: {}\nRecommends: fonts-noto-core, fonts-noto-cjk, fonts-noto-color-emoji\n\
        Description: HTML designs to editable scenes, SVG, PNG and MP4, with no browser\n",
        dependencies()?
    );
    write(&stage.join("DEBIAN/control"), control)?;
    let package = target().join(format!("dist/keyvis_{version}_{architecture}.deb"));
    run(command("dpkg-deb").args(["--root-owner-group", "--build"]).arg(&stage).arg(&package))?;
    Ok(fs::remove_dir_all(stage)?)
}

fn write(path: &Path, contents: String) -> Outcome {
    fs::create_dir_all(path.parent().ok_or("a file needs a folder")?)?;
    Ok(fs::write(path, contents)?)
}

/// keyvis opens FFmpeg only when it needs it, so `dpkg-shlibdeps` would miss those libraries.
fn dependencies() -> Outcome<String> {
    let libc = read(command("getconf").arg("GNU_LIBC_VERSION"))?;
    let mut packages = vec![format!("libc6 (>= {})", libc.trim_start_matches("glibc").trim()), "libgcc-s1".to_owned()];
    for library in FFMPEG_LIBRARIES {
        let version = read(command("pkg-config").args(["--modversion", library]))?;
        packages.push(format!("{library}{}", version.split('.').next().unwrap_or_default()));
    }
    Ok(packages.join(", "))
}

/// The terms of keyvis and of all that is compiled into it.
fn licences() -> Outcome<String> {
    let tree = [
        "tree",
        "--locked",
        "--package",
        "keyvis",
        "--edges",
        "normal",
        "--prefix",
        "none",
        "--no-dedupe",
        "--format",
        "{p}: {l}",
    ];
    let crates = read(cargo().args(tree))?;
    let crates: BTreeSet<&str> = crates.lines().filter(|line| !line.starts_with("keyvis")).collect();
    let mut parts = vec![fs::read_to_string(root().join("docs/licences.md"))?, Vec::from_iter(crates).join("\n")];
    let texts = read(command("git").args(["ls-files", "*LICENSE*", "*/OFL-*"]))?;
    for path in texts.lines() {
        parts.push(format!("{path}\n\n{}", fs::read_to_string(root().join(path))?));
    }
    Ok(parts.join("\n\n"))
}
