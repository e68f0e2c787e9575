//! Internal to keyvis: checks, parity, goldens and the gate.
