//! Each effect that SVG lacks, or has in another form, drawn by both the renderer and resvg.

use super::tests::design;
use super::{ParityOptions, parity};

/// Styles one box that holds a word and a red square, over stripes.
fn assert_agrees(styles: &[&str]) {
    for style in styles {
        let page = format!(
            r#"<meta name="kv:size" content="200x140"><meta name="kv:duration" content="400"><style>
            body {{ margin: 0; background: repeating-linear-gradient(60deg, #fd6 0 24px, #27c 24px 48px) }}
            div {{ position: absolute; inset: 20px; color: #111; font: 700 36px Inter }}
            i {{ display: block; width: 90px; height: 50px; background: #e33 }}
            @keyframes rise {{ from {{ translate: 0 9.5px; opacity: .8 }} }}
            div {{ {style} }}</style><div>Wave 11<i></i></div>"#
        );
        let report = parity(design(&page), &ParityOptions { video: false, ..ParityOptions::default() }).unwrap();
        assert!(report.passed && report.unverified.is_empty(), "{style}: {report:#?}");
    }
}

#[test]
fn gradients() {
    assert_agrees(&[
        "background: linear-gradient(90deg, red, #00f2, transparent)",
        "background: radial-gradient(ellipse at 20% 30%, white 20%, transparent 70%)",
        "background: repeating-radial-gradient(circle, white 8px, black 30px)",
        "background: conic-gradient(from 30deg, red, lime 40%, blue 0 70%, white)",
        "background: repeating-conic-gradient(#000a 0 20deg, transparent 0 45deg)",
        "background: radial-gradient(white 5px, transparent 6px) 0 0 / 20px 20px",
    ]);
}

#[test]
fn moving_glass() {
    assert_agrees(&["backdrop-filter: blur(5px); animation: rise 400ms linear"]);
}

#[test]
fn shadows_and_filters() {
    assert_agrees(&[
        "border-radius: 20px; box-shadow: 6px 8px 12px 2px black, inset 0 4px 10px 3px white",
        "filter: blur(3px) hue-rotate(90deg)",
        "filter: drop-shadow(4px 5px 2px #000a) drop-shadow(-4px 0 white) grayscale(.5)",
    ]);
}

#[test]
fn glass() {
    assert_agrees(&[
        "border-radius: 20px; backdrop-filter: blur(6px) saturate(1.5)",
        "background: #fff6; backdrop-filter: blur(9px); & i { margin: 0 20px; background: #fff2; backdrop-filter: blur(5px) }",
        "rotate: 8deg; backdrop-filter: invert(1)",
        "backdrop-filter: blur(4px); & i { background: none; backdrop-filter: brightness(.5) }",
    ]);
}

#[test]
fn masks_and_blending() {
    assert_agrees(&[
        "background: white; mask: linear-gradient(black, transparent)",
        "background: white; mask: linear-gradient(90deg, black, transparent), linear-gradient(black, transparent); \
         mask-composite: intersect",
        "padding: 12px; background: white; mask: linear-gradient(black 0 0) content-box exclude, linear-gradient(black 0 0)",
        "position: static; overflow: hidden; height: 80px; & i { mix-blend-mode: multiply }",
        "isolation: isolate; & i { mix-blend-mode: difference }",
        "clip-path: circle(40%); background: white; opacity: .7",
    ]);
}

#[test]
fn text() {
    assert_agrees(&[
        "letter-spacing: -2px; word-spacing: 14px",
        "font-variant-numeric: tabular-nums",
        "font: italic 700 36px Anton",
        "-webkit-text-stroke: 3px white; paint-order: stroke; text-shadow: 3px 3px red, 0 6px 8px black",
        "background: conic-gradient(white, black); background-clip: text; color: transparent",
        "writing-mode: vertical-rl; font-size: 22px",
    ]);
}
