//! Golly's macrocell format: a quadtree, children first, in which equal nodes are written once.

mod read;
mod write;

pub use self::{read::read, write::write};
