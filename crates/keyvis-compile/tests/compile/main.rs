//! Pages in, scenes out.

mod canvas;
mod elements;
mod layers;
mod motion;
mod support;
mod svg;
