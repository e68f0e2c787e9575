//! Tests of the cascade, from HTML to computed values.

mod cascade;
mod support;
mod tailwind;
