//! All that adflint understands about factories.

pub mod analysis;
pub mod config;
pub mod evaluate;
pub mod factory;
pub mod finding;
pub mod flow;
pub mod graph;
pub mod input;
pub mod limits;
pub mod model;
pub mod rules;
pub mod secrets;
pub mod structure;
pub mod summary;
pub mod syntax;
#[cfg(test)]
mod testing;
pub mod text;
