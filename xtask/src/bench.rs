//! Whole-process times on the benchmark scenes, beside the encoder alone.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::shell::{Outcome, cargo, command, run, target};

const SCENES: [&str; 4] = ["hero", "dashboard", "glass", "poster"];

pub fn run_all() -> Outcome {
    let keyvis = crate::build()?;
    let stages = ["bench", "--locked", "--package", "keyvis"];
    // Built before anything is timed.
    run(cargo().args(stages).arg("--no-run"))?;
    let scratch = target().join("bench");
    std::fs::create_dir_all(&scratch)?;
    println!("| Scene | MP4, s | x264 alone, s | Ratio | Cold PNG, ms |\n|---|--:|--:|--:|--:|");
    for scene in SCENES {
        time_scene(&keyvis, scene, &scratch)?;
    }
    std::fs::remove_dir_all(scratch)?;
    run(cargo().args(stages))
}

fn time_scene(keyvis: &Path, scene: &str, scratch: &Path) -> Outcome {
    let [video, still, frames, encoded] =
        ["keyvis.mp4", "keyvis.png", "frames.y4m", "floor.mp4"].map(|name| scratch.join(name));
    let render = |output: &Path| {
        let mut render = command(keyvis);
        render.args(["render", &format!("tests/corpus/bench/bench-{scene}.html"), "-o"]).arg(output);
        render
    };
    let ffmpeg = |input: &Path, options: &[&str], output: &Path| {
        let mut ffmpeg = command("ffmpeg");
        ffmpeg.args(["-v", "error", "-y", "-i"]).arg(input).args(options).arg(output);
        ffmpeg
    };
    let ours = median_seconds(3, &mut render(&video))?;
    run(&mut ffmpeg(&video, &[], &frames))?;
    let floor =
        median_seconds(3, &mut ffmpeg(&frames, &["-c:v", "libx264", "-preset", "veryfast", "-crf", "18"], &encoded))?;
    let cold = median_seconds(15, &mut render(&still))? * 1000.0;
    println!("| {scene} | {ours:.2} | {floor:.2} | {:.2} | {cold:.0} |", ours / floor);
    Ok(())
}

fn median_seconds(runs: usize, command: &mut Command) -> Outcome<f64> {
    let mut times = Vec::new();
    for _ in 0..runs {
        let start = Instant::now();
        let output = command.output()?;
        times.push(start.elapsed().as_secs_f64());
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
    }
    times.sort_by(f64::total_cmp);
    Ok(times[runs / 2])
}
