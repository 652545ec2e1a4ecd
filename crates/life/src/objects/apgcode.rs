//! Writes the part of an apgcode that follows the underscore: strips five rows tall, a character a
//! column.

use super::cluster::Cluster;
use crate::{Lattice, Point, Rect};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The shortest code, and then the first in ASCII order, of any phase in any orientation.
pub fn canonical(phases: &[Cluster], lattice: Lattice) -> String {
    let codes = phases.iter().flat_map(|phase| orientations(phase, lattice)).map(|it| encode(&it));
    codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

pub fn orientations(cells: &Cluster, lattice: Lattice) -> Vec<Vec<Point>> {
    let (turns, turn): (usize, fn(&Point) -> Point) = match lattice {
        Lattice::Hexagonal => (6, |at| Point::new(at.x - at.y, at.x)),
        Lattice::Moore | Lattice::VonNeumann => (4, |at| Point::new(-at.y, at.x)),
    };
    let plain: Vec<_> = cells.clone().at_origin().cells().collect();
    let mirrored = plain.iter().map(|at| Point::new(at.y, at.x)).collect();
    let all_turns = |first| {
        std::iter::successors(Some(first), |last: &Vec<_>| Some(last.iter().map(turn).collect()))
    };
    [plain, mirrored].into_iter().flat_map(|first| all_turns(first).take(turns)).collect()
}

fn encode(cells: &[Point]) -> String {
    let Some(area) = cells.iter().map(|&at| Rect::spanning(at, at)).reduce(Rect::union) else {
        return String::new();
    };
    let mut strips = vec![vec![0; area.width as usize]; (area.height as usize).div_ceil(5)];
    for at in cells {
        let (x, y) = ((at.x - area.x) as usize, (at.y - area.y) as usize);
        strips[y / 5][x] |= 1 << (y % 5);
    }
    Vec::from_iter(strips.iter().map(|columns| encode_strip(columns))).join("z")
}

fn encode_strip(columns: &[usize]) -> String {
    let (mut code, mut gap) = (String::new(), 0);
    for &column in columns {
        if column == 0 {
            gap += 1;
            continue;
        }
        while gap > 0 {
            let run = gap.min(39);
            match run {
                1..=3 => code.push(['0', 'w', 'x'][run - 1]),
                _ => code.extend(['y', DIGITS[run - 4].into()]),
            }
            gap -= run;
        }
        code.push(DIGITS[column].into());
    }
    code
}
