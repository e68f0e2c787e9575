//! Internal to keyvis: checks, parity, goldens and the gate.

pub mod check;
pub mod compare;
pub mod gate;
pub mod golden;
mod parity;
pub mod protocol;

pub use parity::{Parity, ParityOptions, Sample, Unverified, Witness, parity};
