//! Pattern files. Reading tells the format by content; writing, by the file's ending.

pub mod apgcode;
mod atomic;
mod builder;
mod document;
pub mod film;
mod life1;
mod lines;
mod macrocell;
mod mcell;
mod pbm;
mod plaintext;
mod png;
mod read;
mod rle;
mod snapshot;
#[cfg(test)]
mod tests;
mod write;

#[cfg(unix)]
pub use atomic::exit_without_drafts;
pub use atomic::{AtomicFile, make_folder_for, remove_file, unused_name};
pub use document::Document;
pub use read::{ENDINGS, files_in, open_file, read, read_file};
pub use snapshot::Snapshot;
pub use write::{Destination, Format};
