//! Fabric.js 7 JSON.

use keyvis_scene::{Diagnostic, Scene};

use crate::Vectors;

pub fn fabric(_scene: &Scene) -> Result<Vectors, Diagnostic> {
    Err(Diagnostic::error("unsupported_format", "this build cannot write Fabric.js JSON", "write a PNG"))
}
