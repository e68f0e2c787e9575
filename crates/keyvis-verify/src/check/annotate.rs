//! The design with its findings drawn on it.

use keyvis_compile::Environment;
use keyvis_render::{Frame, RenderOptions, render};
use keyvis_scene::{Diagnostic, Moment, Rect, Severity, Size, Source, Timeline};

use super::{Finding, Report};

/// The settled picture, with each finding's box drawn and numbered from 1 as in the report.
pub fn annotate(timeline: &dyn Timeline, report: &Report, scale: f32) -> Result<Frame, Diagnostic> {
    let scene = timeline.scene_at(Moment::Settled);
    let mut picture = render(&scene, Moment::Settled, &RenderOptions { scale, transparent: false })?;
    let source = Source { html: overlay(report, scene.size), size: Some(scene.size), ..Source::default() };
    let marks = keyvis_compile::compile(source, &Environment::default())?;
    let marks = render(marks.scene(), Moment::Settled, &RenderOptions { scale, transparent: true })?;
    for (below, above) in picture.pixels.iter_mut().zip(marks.pixels) {
        let through = |channel: u8| (u32::from(channel) * u32::from(255 - above[3]) / 255) as u8;
        *below = std::array::from_fn(|index| above[index].saturating_add(through(below[index])));
    }
    Ok(picture)
}

/// A page of boxes. Findings that share a box share its label, in the colour of the most severe.
fn overlay(report: &Report, canvas: Size) -> String {
    let unit = (canvas.width.max(canvas.height) as f32 / 640.0).max(1.5);
    let label_height = 9.0 * unit;
    let mut boxes: Vec<(Rect, &Finding, String)> = Vec::new();
    for (finding, number) in report.findings.iter().zip(1..) {
        let area = within(finding.area.unwrap_or(canvas.rect()).inflate(2.0 * unit), canvas.rect(), label_height);
        match boxes.iter_mut().find(|(known, ..)| *known == area) {
            Some((.., label)) => label.push_str(&format!(", {number}")),
            None => boxes.push((area, finding, number.to_string())),
        }
    }
    let draw = |(Rect { x, y, width, height }, finding, label): &(Rect, &Finding, String)| {
        let colour = match finding.severity {
            Severity::Error => "#d7002b",
            Severity::Warning => "#b45f00",
            Severity::Info => "#1560c0",
        };
        let top = (y - label_height).max(0.0);
        format!(
            "<div style='left:{x}px;top:{y}px;width:{width}px;height:{height}px;border:{unit}px solid {colour}'></div>\
            <div style='left:{x}px;top:{top}px;padding:0 .3em;background:{colour}'>{label}</div>"
        )
    };
    let marks: String = boxes.iter().rev().map(draw).collect();
    let size = 7.0 * unit;
    format!(
        "<!doctype html><style>div{{position:absolute;box-sizing:border-box;white-space:nowrap;color:#fff;\
        font:700 {size}px/{label_height}px Inter}}</style><body>{marks}<div></div>"
    )
}

/// What lies off the canvas is shown as a small box at the nearest edge.
fn within(area: Rect, canvas: Rect, least: f32) -> Rect {
    let (left, top) = (area.x.min(canvas.width - least).max(0.0), area.y.min(canvas.height - least).max(0.0));
    let (right, bottom) = (area.right().min(canvas.width), area.bottom().min(canvas.height));
    Rect::from_edges(left, top, right.max(left + least), bottom.max(top + least))
}
