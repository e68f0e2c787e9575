//! Decides whether the binary binds FFmpeg late.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=FFMPEG_DIR");
    println!("cargo::rustc-check-cfg=cfg(late_ffmpeg)");
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let uses_system_ffmpeg = cfg!(feature = "video") && env::var_os("FFMPEG_DIR").is_none();
    let is_gnu_linux = target("OS") == "linux" && target("ENV") == "gnu";
    if uses_system_ffmpeg && is_gnu_linux && ["x86_64", "aarch64"].contains(&target("ARCH").as_str()) {
        println!("cargo::rustc-cfg=late_ffmpeg");
    }
}
