//! The system packages that the build and the tests need.

use std::process::Command;

use crate::shell::{Outcome, command, read, run, succeeds};

struct Manager {
    program: &'static str,
    /// A compiler, libclang and FFmpeg's libraries for the build; the `ffmpeg` command and Noto for the tests.
    packages: &'static str,
    is_installed: fn(&str) -> bool,
    /// The steps that install; the packages follow the last.
    steps: &'static [&'static [&'static str]],
    needs_root: bool,
    advice: &'static str,
}

const MANAGERS: [Manager; 3] = [
    Manager {
        program: "apt-get",
        packages: "build-essential pkg-config clang libclang-dev libavcodec-dev libavformat-dev libavutil-dev libswscale-dev \
            libswresample-dev ffmpeg fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji",
        is_installed: |name| {
            let status = command("dpkg-query").args(["--show", "--showformat=${db:Status-Status}", name]).output();
            status.is_ok_and(|status| status.stdout.starts_with(b"installed"))
        },
        steps: &[&["update"], &["install", "--yes", "--no-install-recommends"]],
        needs_root: true,
        advice: "",
    },
    Manager {
        program: "dnf",
        packages: "gcc gcc-c++ pkgconf-pkg-config clang clang-devel ffmpeg ffmpeg-devel google-noto-sans-fonts \
            google-noto-sans-arabic-fonts google-noto-sans-hebrew-fonts google-noto-sans-thai-fonts \
            google-noto-sans-devanagari-fonts google-noto-sans-cjk-fonts google-noto-color-emoji-fonts",
        is_installed: |name| succeeds("rpm", &["--query", name]),
        steps: &[&["install", "--assumeyes"]],
        needs_root: true,
        advice: " FFmpeg with x264 comes from RPM Fusion, which must be enabled.",
    },
    Manager {
        program: "brew",
        packages: "pkgconf ffmpeg font-noto-sans font-noto-sans-arabic font-noto-sans-hebrew font-noto-sans-thai \
            font-noto-sans-devanagari font-noto-sans-cjk font-noto-color-emoji",
        is_installed: |name| succeeds("brew", &["list", name]),
        steps: &[&["install"]],
        needs_root: false,
        advice: "",
    },
];

pub fn install_missing() -> Outcome {
    let Some(manager) = MANAGERS.iter().find(|manager| succeeds(manager.program, &["--version"])) else {
        eprintln!("Found no apt-get, dnf or brew. The build needs the equivalents of: {}", MANAGERS[0].packages);
        return Ok(());
    };
    let missing: Vec<&str> = manager.packages.split_whitespace().filter(|name| !(manager.is_installed)(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    eprintln!("Installing with {}: {}", manager.program, missing.join(" "));
    for (index, step) in manager.steps.iter().enumerate() {
        let packages = if index + 1 == manager.steps.len() { &missing[..] } else { &[] };
        run(manager.command()?.args(*step).args(packages)).map_err(|error| {
            format!("{error}. Install these yourself, then run this again: {}.{}", missing.join(" "), manager.advice)
        })?;
    }
    Ok(())
}

impl Manager {
    fn command(&self) -> Outcome<Command> {
        let elevate = self.needs_root && read(command("id").arg("-u"))?.trim() != "0";
        let mut installer = command(if elevate { "sudo" } else { self.program });
        installer.args(elevate.then_some(self.program)).env("DEBIAN_FRONTEND", "noninteractive");
        Ok(installer)
    }
}
