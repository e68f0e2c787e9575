//! The two pictures that a delivery is judged by.

use image::imageops::FilterType;
use keyvis_compile::Environment;
use keyvis_export::encode_png;
use keyvis_render::{Frame, RenderOptions};
use keyvis_scene::{Diagnostic, Edit, Moment, Scene, Size, Source};

use super::{Gate, MobileProof};

impl Gate {
    /// PNG files: the desktop shot, then the mobile one.
    pub(super) fn shots(&self, scene: &Scene, artifact: &str) -> Result<[Vec<u8>; 2], Diagnostic> {
        let (phone, proof) = (self.terms.settings.mobile_viewport, self.terms.settings.mobile_proof);
        let reflows = proof == MobileProof::Reflowed || (proof == MobileProof::Auto && !states_size(scene));
        let scale = phone.width as f32 / scene.size.width as f32;
        let Some(browser) = &self.browser else {
            let mobile = if reflows { reflowed(scene, phone) } else { picture(scene, scale) };
            return Ok([picture(scene, 1.0)?, mobile?]);
        };
        let desktop = browser.capture(artifact, scene.size)?;
        let mobile = if reflows { browser.capture(artifact, phone) } else { resized(&desktop, phone.width) };
        Ok([desktop, mobile?])
    }
}

fn states_size(scene: &Scene) -> bool {
    let source = &scene.source;
    scene.size != Size::default()
        || source.size.is_some()
        || source.edits.iter().any(sets_size)
        || source.html.contains("kv:size")
}

fn sets_size(edit: &Edit) -> bool {
    matches!(edit, Edit::SetSize { .. })
}

fn picture(scene: &Scene, scale: f32) -> Result<Vec<u8>, Diagnostic> {
    keyvis_render::render(scene, Moment::Settled, &RenderOptions { scale, transparent: false })
        .map(|frame| encode_png(&frame))
}

fn reflowed(scene: &Scene, viewport: Size) -> Result<Vec<u8>, Diagnostic> {
    let mut source = Source { size: Some(viewport), ..Source::clone(&scene.source) };
    source.edits.retain(|edit| !sets_size(edit));
    let kept_fonts = scene.fonts.iter().filter(|font| !font.file.is_builtin()).cloned().collect();
    picture(keyvis_compile::compile(source, &Environment { kept_fonts, ..Environment::default() })?.scene(), 1.0)
}

fn resized(png: &[u8], width: u32) -> Result<Vec<u8>, Diagnostic> {
    let picture = image::load_from_memory(png).map_err(|error| {
        Diagnostic::error("capture_failed", format!("the browser's picture cannot be read: {error}"), "try again")
    })?;
    let small = picture.resize(width, u32::MAX, FilterType::CatmullRom).into_rgba8();
    Ok(encode_png(&Frame::from_straight(Size { width: small.width(), height: small.height() }, &small)))
}
