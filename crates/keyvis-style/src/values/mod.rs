//! The types of computed values.

mod effects;
mod grid;
mod image;
mod keywords;
mod length;
mod mix;
mod shape;
mod text;

use std::sync::Arc;

pub use effects::*;
pub use grid::*;
pub use image::*;
pub use keywords::*;
pub use length::*;
pub(crate) use mix::Mix;
pub use shape::*;
pub use text::*;

/// A list that styles share. Empty stands for `none`.
pub type List<T> = Arc<[T]>;

/// A name, a URL or a piece of text that styles share.
pub type Name = Arc<str>;
