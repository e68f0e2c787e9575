//! Internal to keyvis: versions, edits and assets on disk.
