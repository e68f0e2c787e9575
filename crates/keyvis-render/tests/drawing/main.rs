//! Scenes built by hand, and the pixels that they must give.

mod build;
mod generated;
mod groups;
mod motion;
mod paints;
mod text;
