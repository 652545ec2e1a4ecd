//! What people have written about a pattern.

use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    pub name: Option<String>,
    pub author: Option<String>,
    /// A line each, with no control characters.
    pub comments: Vec<String>,
    /// The file that they were read from.
    pub file: Option<PathBuf>,
}

impl Notes {
    pub fn is_empty(&self) -> bool {
        self.name.is_none() && self.author.is_none() && self.comments.is_empty()
    }

    /// For a format that has only plain comments. The labels are those of `.cells` files.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let name = self.name.iter().map(|name| format!("Name: {name}"));
        let author = self.author.iter().map(|author| format!("Author: {author}"));
        name.chain(author).chain(self.comments.iter().cloned())
    }
}
