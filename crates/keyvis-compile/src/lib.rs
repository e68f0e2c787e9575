//! Internal to keyvis: a page and its edits to a scene.
