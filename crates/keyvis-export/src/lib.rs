//! Internal to keyvis: SVG, Fabric.js, image and video files.
