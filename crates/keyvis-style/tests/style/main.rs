//! Tests of the cascade, from HTML to computed values.

mod animation;
mod cascade;
mod diagnostics;
mod docs;
mod document;
mod generated;
mod limits;
mod resources;
mod robustness;
mod support;
mod tailwind;
mod values;
