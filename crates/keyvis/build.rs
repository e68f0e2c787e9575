//! Names the packages to install when FFmpeg is missing, and decides whether the binary binds FFmpeg late.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(late_ffmpeg)");
    #[cfg(feature = "video")]
    video::configure();
}

#[cfg(feature = "video")]
mod video {
    use std::env;

    const LIBRARIES: [&str; 5] = ["libavcodec", "libavformat", "libavutil", "libswscale", "libswresample"];
    const REMEDIES: [&str; 4] = [
        "Debian, Ubuntu: apt install pkg-config clang libclang-dev libavcodec-dev libavformat-dev libavutil-dev libswscale-dev libswresample-dev",
        "Fedora: dnf install pkgconf clang clang-devel ffmpeg-devel (from RPM Fusion, for x264)",
        "macOS: brew install pkgconf ffmpeg",
        "or build with --no-default-features, for everything but video",
    ];

    pub fn configure() {
        let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
        // ffmpeg-sys-next has other ways to find these.
        println!("cargo::rerun-if-env-changed=FFMPEG_DIR");
        if env::var_os("FFMPEG_DIR").is_some() || target("ENV") == "msvc" {
            return;
        }
        let is_missing = |name: &&str| pkg_config::Config::new().cargo_metadata(false).probe(name).is_err();
        let missing: Vec<_> = LIBRARIES.into_iter().filter(is_missing).collect();
        if !missing.is_empty() {
            println!(
                "cargo::error=video needs FFmpeg's development files, and pkg-config cannot find {}",
                missing.join(", ")
            );
            REMEDIES.iter().for_each(|remedy| println!("cargo::error={remedy}"));
        }
        if target("OS") == "linux" && target("ENV") == "gnu" && ["x86_64", "aarch64"].contains(&target("ARCH").as_str())
        {
            println!("cargo::rustc-cfg=late_ffmpeg");
        }
    }
}
