//! Names the packages to install when FFmpeg is missing.
//!
//! Cargo first runs what most else waits for. Here, under all the other crates, this speaks before ffmpeg-sys-next
//! fails with a message that names only one library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "require-ffmpeg")]
    require_ffmpeg();
}

#[cfg(feature = "require-ffmpeg")]
fn require_ffmpeg() {
    const LIBRARIES: [&str; 5] = ["libavcodec", "libavformat", "libavutil", "libswscale", "libswresample"];
    const REMEDIES: [&str; 4] = [
        "Debian, Ubuntu: apt install pkg-config clang libclang-dev libavcodec-dev libavformat-dev libavutil-dev libswscale-dev libswresample-dev",
        "Fedora: dnf install pkgconf clang clang-devel ffmpeg-devel (from RPM Fusion, for x264)",
        "macOS: brew install pkgconf ffmpeg",
        "or build with --no-default-features, for everything but video",
    ];
    // ffmpeg-sys-next has other ways to find these.
    println!("cargo::rerun-if-env-changed=FFMPEG_DIR");
    if std::env::var_os("FFMPEG_DIR").is_some() || std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|it| it == "msvc") {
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
}
