//! Builds the tree from its leaves up, a level at a time.

use std::{
    collections::{BTreeMap, HashMap},
    io::Write,
};

use lifesoup_base::Result;
use lifesoup_life::{Pattern, Point};

use crate::Contents;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    /// 8×8 cells of two states, a byte a row.
    Picture([u8; 8]),
    /// At level 1, the children are states.
    Branch { level: u32, children: [u32; 4] },
}

/// Writes each node when it is first met.
struct Nodes<'a> {
    numbers: HashMap<Node, u32>,
    out: &'a mut dyn Write,
}

impl Nodes<'_> {
    fn number_of(&mut self, node: Node) -> Result<u32> {
        let next = self.numbers.len() as u32 + 1;
        let number = *self.numbers.entry(node).or_insert(next);
        match node {
            _ if number != next => {}
            Node::Picture(rows) => {
                let cells = |row: u8| {
                    let mark = move |x: u32| if row >> x & 1 == 1 { '*' } else { '.' };
                    (0..8 - row.leading_zeros()).map(mark).chain(['$'])
                };
                writeln!(self.out, "{}", String::from_iter(rows.into_iter().flat_map(cells)))?
            }
            Node::Branch { level, children: [nw, ne, sw, se] } => {
                writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?
            }
        }
        Ok(number)
    }

    /// Joins squares, which are given by their places, into those of twice their side.
    fn join(&mut self, level: u32, squares: Vec<(Point, u32)>) -> Result<Vec<(Point, u32)>> {
        let mut parents = BTreeMap::<Point, [u32; 4]>::new();
        for (Point { x, y }, number) in squares {
            let parent = parents.entry(Point::new(x >> 1, y >> 1)).or_default();
            parent[(2 * (y & 1) + (x & 1)) as usize] = number;
        }
        let numbered = |(at, children)| Ok((at, self.number_of(Node::Branch { level, children })?));
        parents.into_iter().map(numbered).collect()
    }

    fn pictures(&mut self, cells: &Pattern) -> Result<Vec<(Point, u32)>> {
        let mut pictures = BTreeMap::<Point, [u8; 8]>::new();
        for Point { x, y } in cells.cells().map(|cell| cell.at) {
            pictures.entry(Point::new(x >> 3, y >> 3)).or_default()[y as usize & 7] |= 1 << (x & 7);
        }
        let numbered = |(at, rows)| Ok((at, self.number_of(Node::Picture(rows))?));
        pictures.into_iter().map(numbered).collect()
    }
}

pub fn write(contents: &mut Contents, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "[M2] (lifesoup)\n#R {}{}", contents.rule, contents.grid.suffix())?;
    writeln!(out, "#G {}", contents.generation)?;
    contents.write_tagged_notes(out)?;
    let Some(bounds) = contents.bounds else { return Ok(()) };
    let (mut nodes, mut squares) = (Nodes { numbers: HashMap::new(), out }, Vec::new());
    let mut level = if contents.rule.states() > 2 { 1 } else { 3 };

    // The root's south-east child starts at (0, 1). Bands must not cut through a leaf.
    let top = (bounds.y - 1).div_euclid(8) * 8 + 1;
    let area = lifesoup_life::Rect { y: top, height: bounds.rows().end - top, ..bounds };
    contents.for_each_band(area, |_, cells| {
        let cells = cells.clone().moved(0, -1);
        squares.extend(match level {
            3 => nodes.pictures(&cells)?,
            _ => nodes.join(1, cells.cells().map(|cell| (cell.at, cell.state.into())).collect())?,
        });
        Ok(())
    })?;
    let meets_the_origin = |at: &Point| [at.x, at.y].iter().all(|n| (-1..=0).contains(n));
    // Golly reads no root below level 4.
    while level < 3 || !squares.iter().all(|(at, _)| meets_the_origin(at)) {
        level += 1;
        squares = nodes.join(level, squares)?;
    }
    let quarters = squares.into_iter().map(|(at, number)| (at.moved(1, 1), number));
    nodes.join(level + 1, quarters.collect()).map(drop)
}
