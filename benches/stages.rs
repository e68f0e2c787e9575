//! How long each stage takes: `cargo bench -p keyvis`, or `cargo bench -p keyvis -- still` for one.

use std::path::PathBuf;
use std::sync::Arc;

use divan::Bencher;
use divan::counter::ItemsCount;
use keyvis_compile::{Design, Environment};
use keyvis_export::{FrameRate, SvgOptions};
use keyvis_render::{Player, RenderOptions};
use keyvis_scene::{Diagnostics, Moment, Size, Source};
use keyvis_style::{Access, Conditions, Document, Loader, Stylist};

const SCENES: [&str; 4] = ["hero", "dashboard", "glass", "poster"];

fn main() {
    divan::main();
}

fn corpus(path: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../tests/corpus", path].iter().collect()
}

fn page(name: &str) -> String {
    std::fs::read_to_string(corpus(&format!("bench/bench-{name}.html"))).unwrap()
}

fn design(html: &str) -> Design {
    keyvis_compile::compile(Source { html: html.to_owned(), ..Source::default() }, &Environment::default()).unwrap()
}

#[divan::bench(args = SCENES)]
fn parse_and_cascade(bencher: Bencher, name: &str) {
    let (html, loader) = (page(name), Loader::new(Access::default(), Default::default()));
    bencher.bench(|| {
        let diagnostics = &mut Diagnostics::default();
        let document = Document::parse(&html, diagnostics)?;
        let stylist = Stylist::new(&document, "", &loader, diagnostics)?;
        stylist.style(&document, &Conditions::new(Size::default()), diagnostics)
    });
}

#[divan::bench(args = SCENES)]
fn compile(bencher: Bencher, name: &str) {
    let html = page(name);
    bencher.bench(|| design(&html));
}

/// Each sample compiles the next page of `tests/corpus/scenes`, so the median sample is the median scene.
#[divan::bench(sample_count = 300, sample_size = 1)]
fn compile_median_scene(bencher: Bencher) {
    let paths = std::fs::read_dir(corpus("scenes")).unwrap().map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "html"));
    let pages: Vec<_> = pages.map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let mut turns = pages.iter().cycle();
    bencher.with_inputs(|| turns.next().unwrap()).bench_local_values(|html| design(html));
}

#[divan::bench(args = SCENES, sample_count = 20)]
fn still(bencher: Bencher, name: &str) {
    let design = design(&page(name));
    bencher.bench(|| keyvis_render::render(design.scene(), Moment::Settled, &RenderOptions::default()).unwrap());
}

#[divan::bench(args = SCENES, sample_count = 20)]
fn encode_png(bencher: Bencher, name: &str) {
    let frame = keyvis_render::render(design(&page(name)).scene(), Moment::Settled, &RenderOptions::default()).unwrap();
    bencher.bench(|| keyvis_export::encode_png(&frame));
}

/// Every frame of the video, as far as the encoder's door.
#[divan::bench(args = SCENES, sample_count = 3)]
fn frames(bencher: Bencher, name: &str) {
    let (design, fps) = (Arc::new(design(&page(name))), FrameRate::default());
    let count = fps.count(design.scene().duration);
    bencher.counter(ItemsCount::new(count)).bench(|| {
        let mut player = Player::new(design.clone(), RenderOptions::default()).unwrap();
        (0..count).filter(|&index| player.yuv(fps.moment(index)).unwrap().changed).count()
    });
}

#[divan::bench(args = SCENES, sample_count = 20)]
fn svg(bencher: Bencher, name: &str) {
    let design = design(&page(name));
    bencher.bench(|| keyvis_export::svg(design.scene(), &SvgOptions::default()).unwrap());
}
