//! Making FFmpeg ready, and opening things with it.

use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;

use ffmpeg_next::{self as ffmpeg, Codec, Dictionary, ffi, format, media};
use keyvis_scene::Diagnostic;

/// The libraries that this build was compiled against, with their major versions. Each needs only those before it.
pub const FFMPEG_LIBRARIES: [(&str, i32); 5] = [
    ("avutil", ffi::LIBAVUTIL_VERSION_MAJOR),
    ("swresample", ffi::LIBSWRESAMPLE_VERSION_MAJOR),
    ("swscale", ffi::LIBSWSCALE_VERSION_MAJOR),
    ("avcodec", ffi::LIBAVCODEC_VERSION_MAJOR),
    ("avformat", ffi::LIBAVFORMAT_VERSION_MAJOR),
];

type Loader = fn() -> Result<(), String>;

static LOADER: OnceLock<Loader> = OnceLock::new();

/// For a program that binds FFmpeg late: `loader` runs once, before the first call into FFmpeg.
pub fn load_ffmpeg_with(loader: Loader) {
    LOADER.get_or_init(|| loader);
}

/// Must succeed before any other call into FFmpeg.
pub(super) fn load() -> Result<(), Diagnostic> {
    static LOADED: OnceLock<Result<(), String>> = OnceLock::new();
    let loaded = LOADED.get_or_init(|| {
        LOADER.get().map_or(Ok(()), |loader| loader())?;
        ffmpeg::log::set_level(ffmpeg::log::Level::Quiet);
        ffmpeg::init().map_err(|error| error.to_string())
    });
    loaded.clone().map_err(|cause| {
        let packages = FFMPEG_LIBRARIES.map(|(name, major)| format!("lib{name}{major}")).join(" ");
        let hint = format!(
            "install them (on Debian and Ubuntu: apt install {packages}), or build keyvis again on this machine"
        );
        Diagnostic::error("video_unavailable", format!("video needs FFmpeg's libraries: {cause}"), hint)
    })
}

/// The version of libavcodec in use, or why there can be no video.
pub fn ffmpeg_version() -> Result<String, Diagnostic> {
    load()?;
    let [_, major, minor, patch] = ffmpeg::codec::version().to_be_bytes();
    Ok(format!("libavcodec {major}.{minor}.{patch}"))
}

pub fn has_encoder(name: &str) -> bool {
    encoder(name).is_ok()
}

pub(super) fn encoder(name: &str) -> Result<Codec, Diagnostic> {
    load()?;
    ffmpeg::encoder::find_by_name(name).ok_or_else(|| {
        let hint = "install an FFmpeg that has it, or write another format; `keyvis doctor` lists those that work";
        Diagnostic::error("missing_encoder", format!("the installed FFmpeg has no {name} encoder"), hint)
    })
}

/// Opens a media file, and finds its best stream of one kind. FFmpeg is handed the open file and allowed no protocol,
/// so neither a name that looks like a URL nor a playlist makes it read anything else.
pub(super) fn open(path: &Path, kind: media::Type) -> Result<(format::context::Input, usize), Diagnostic> {
    load()?;
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    let stream = format::context::StreamIo::from_read_seek(file).map_err(|error| unreadable(path, error))?;
    let options = Dictionary::from_iter([("protocol_whitelist", "none")]);
    let input = format::input_from_stream(stream, path.file_name().and_then(|name| name.to_str()), Some(options));
    let input = input.map_err(|error| unreadable(path, error))?;
    let wanted = if kind == media::Type::Audio { "it holds no sound" } else { "it holds no video" };
    let index = input.streams().best(kind).ok_or_else(|| unreadable(path, wanted))?.index();
    Ok((input, index))
}

pub(super) fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Diagnostic {
    let message = format!("cannot read {}: {cause}", path.display());
    Diagnostic::error("unreadable_media", message, "check its name, and that a player can open it")
}

/// Whether an encoder or a decoder had something to give.
pub(super) fn received(result: Result<(), ffmpeg::Error>) -> Result<bool, ffmpeg::Error> {
    match result {
        Ok(()) => Ok(true),
        Err(ffmpeg::Error::Eof | ffmpeg::Error::Other { errno: ffmpeg::error::EAGAIN }) => Ok(false),
        Err(error) => Err(error),
    }
}
