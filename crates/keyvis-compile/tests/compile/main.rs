//! Pages in, scenes out.

mod canvas;
mod edits;
mod elements;
mod layers;
mod motion;
mod stances;
mod support;
mod svg;
mod tones;
