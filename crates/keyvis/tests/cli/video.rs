//! Video from the command line, where FFmpeg may be bound late.

use crate::render::PAGE;
use crate::support::Sandbox;

fn frames(sandbox: &Sandbox, name: &str) -> Vec<image::RgbaImage> {
    keyvis_export::decode_video(&sandbox.path(name), |_| true).unwrap().into_values().collect()
}

#[test]
fn segments_join_into_the_whole_video() {
    let sandbox = Sandbox::with_page(PAGE);
    // A tenth of a second of silence, as Sun audio: a header of six numbers, then 16-bit samples.
    sandbox.write(
        "sound.au",
        [&[0x2e73_6e64, 24, 1600, 3, 8000, 1].map(u32::to_be_bytes).concat()[..], &[0; 1600]].concat(),
    );
    for (format, flags) in [("mp4", ""), ("webm", "--transparent"), ("mov", "--transparent")] {
        sandbox.run(&format!("render page.html -o a.{format} --frames ..5 {flags}")).succeeds();
        sandbox.run(&format!("render page.html -o b.{format} --frames 5.. {flags}")).succeeds();
        sandbox.run(&format!("join b.{format} a.{format} -o all.{format} --audio sound.au")).succeeds();
        let greens: Vec<_> = frames(&sandbox, &format!("all.{format}")).iter().map(|frame| frame[(8, 8)][1]).collect();
        assert!(greens.len() == 12 && greens[0] <= 2 && greens[11].abs_diff(200) <= 2, "{format}: {greens:?}");
    }
    sandbox.run("join a.mp4 a.mp4 -o twice.mp4").exits(1).says("both hold frame 0");
}

#[test]
fn several_inputs_make_one_video() {
    let sandbox = Sandbox::with_page(PAGE);
    sandbox.run("render page.html page.html -o film.mp4 --transition fade --transition-duration 0.1s").succeeds();
    assert_eq!(frames(&sandbox, "film.mp4").len(), 12 + 12 - 3);
}

#[test]
fn doctor_lists_encoders_and_fonts() {
    let report = Sandbox::new().run("doctor").succeeds().stdout;
    assert!(report.contains("libx264     ok") && report.contains("Playfair Display"), "{report}");
}

/// Other linkers keep a library for the sake of code that they later discard.
#[cfg(all(late_ffmpeg, target_arch = "x86_64"))]
#[test]
fn starting_up_loads_no_ffmpeg_library() {
    let trace = Sandbox::new().command(&[]).env("LD_TRACE_LOADED_OBJECTS", "1").output().unwrap();
    let libraries = String::from_utf8(trace.stdout).unwrap();
    assert!(libraries.contains("libc.so"), "{libraries}");
    assert!(
        !libraries.contains("libav") && !libraries.contains("libsw"),
        "add to src/late_ffmpeg.rs what `nm -Du {} | grep -E '@LIB(AV|SW)'` lists",
        env!("CARGO_BIN_EXE_keyvis")
    );
}

#[cfg(all(late_ffmpeg, target_arch = "x86_64"))]
#[test]
fn without_the_libraries_only_video_fails() {
    let sandbox = Sandbox::with_page(PAGE);
    let (name, major) = keyvis_export::FFMPEG_LIBRARIES[0];
    sandbox.write(&format!("broken/lib{name}.so.{major}"), "");
    let render = |output| {
        let mut command = sandbox.command(&["render", "page.html", "-o", output]);
        crate::support::Run::from(command.env("LD_LIBRARY_PATH", sandbox.path("broken")).output().unwrap())
    };
    render("out.png").succeeds();
    render("out.mp4").exits(1).says("video needs FFmpeg's libraries").says("apt install libavutil");
}

/// The most memory that an export held, in kilobytes.
#[cfg(target_os = "linux")]
fn peak_memory(sandbox: &Sandbox, duration: &str) -> u64 {
    let arguments = ["render", "page.html", "-o", "out.mp4", "--size", "320x240", "--duration", duration];
    let (mut export, mut peak) = (sandbox.command(&arguments).spawn().unwrap(), 0);
    while export.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", export.id())).unwrap_or_default();
        let high_water =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak = high_water.unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    assert!(export.wait().unwrap().success());
    peak
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_length() {
    let turning = "<style>@keyframes turn { to { rotate: 1turn } } div { animation: turn 7s linear infinite }</style>";
    let sandbox = Sandbox::with_page(&format!("{PAGE}{turning}"));
    let (short, long) = (peak_memory(&sandbox, "3s"), peak_memory(&sandbox, "30s"));
    assert!(long * 10 <= short * 12, "{short} kB for 3 s, {long} kB for 30 s");
}
