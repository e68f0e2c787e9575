//! Internal to keyvis: a scene and a moment to pixels.
