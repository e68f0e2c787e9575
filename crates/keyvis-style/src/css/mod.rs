//! From the text of style sheets to rules and declarations.

pub(crate) mod at_rules;
pub(crate) mod collect;
pub(crate) mod declaration;
pub(crate) mod property;
pub(crate) mod query;
pub(crate) mod rules;
pub(crate) mod selector;
pub(crate) mod sheet;
pub(crate) mod shorthand;
pub(crate) mod token;
