//! Compiles model-written HTML into an editable scene, and exports SVG, PNG and MP4 with no browser.
