//! `keyvis parity`.

use crate::support::Sandbox;

const PAGE: &str = r#"<meta name="kv:size" content="161x91"><meta name="kv:duration" content="500">
<body style="background: #123; color: white"><p data-kv-anim="fadeInUp" data-kv-delay="0">Hello</p>
<p data-kv-id="tilted" style="transform: perspective(99px) rotateX(30deg)">There</p>"#;

#[test]
fn parity_prints_each_comparison_and_what_it_could_not_verify() {
    let printed = Sandbox::with_page(PAGE).run("parity page.html --scale 1").succeeds().stdout;
    assert!(printed.starts_with("pass  svg   settled  1x"), "{printed}");
    assert!(printed.contains("unverified: tilted: SVG has no perspective"), "{printed}");
}

#[test]
fn parity_reports_chosen_moments_at_both_scales_as_json() {
    let report = Sandbox::with_page(PAGE).run("parity page.html --time 0.1s --json").succeeds().json();
    let samples = report["samples"].as_array().unwrap().iter().filter(|sample| sample["against"] == "svg");
    let seen = Vec::from_iter(samples.map(|sample| (sample["time"].as_f64(), sample["scale"].as_f64().unwrap())));
    assert_eq!(seen, [(None, 1.0), (Some(100.0), 1.0), (None, 2.0), (Some(100.0), 2.0)]);
    assert_eq!(report["passed"], true);
}
