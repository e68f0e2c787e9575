//! Internal to keyvis: checks, parity, goldens and the gate.

pub mod compare;
mod parity;

pub use parity::{Parity, ParityOptions, Sample, Unverified, Witness, parity};
