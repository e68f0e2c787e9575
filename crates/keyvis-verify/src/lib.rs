//! Checks, parity, goldens and the gate.
//!
//! Internal to keyvis; its interface may change in any release. It guarantees that:
//! - nothing here changes a design: a cure is an edit that the caller may apply;
//! - severities, thresholds, laws and rows are data in `protocol/`, which a project can override;
//! - testing goldens never changes what is approved, and an input with nothing approved fails;
//! - the gate fails closed, and only a judge's ruling passes a delivery.

pub mod check;
pub mod compare;
pub mod gate;
pub mod golden;
mod parity;
pub mod protocol;

pub use parity::{Parity, ParityOptions, Sample, Unverified, Witness, parity};
