//! Internal to keyvis: a styled tree to boxes and lines of glyphs.
