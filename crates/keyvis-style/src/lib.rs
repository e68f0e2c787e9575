//! Internal to keyvis: HTML and CSS to a styled tree.
