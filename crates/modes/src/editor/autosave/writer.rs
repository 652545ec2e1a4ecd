//! Writes a draft in the background.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use lifesoup_base::{Result, Task};
use lifesoup_formats::{self as formats, Destination, Snapshot};
use lifesoup_life::Rect;
use lifesoup_simulation::Still;

/// What a draft should hold.
#[derive(Clone)]
pub struct Contents {
    pub still: Arc<Still>,
    /// Of the live cells that are kept.
    pub bounds: Rect,
}

pub struct Writing {
    pub path: PathBuf,
    pub serial: u64,
    pub task: Task<()>,
}

impl Writing {
    /// The `previous` file of the draft gives way to the new one, and at no moment are both gone.
    pub fn start(contents: Contents, previous: Option<PathBuf>, path: PathBuf) -> Self {
        let (serial, target) = (contents.still.serial, path.clone());
        let task = Task::spawn(move |_| {
            previous.inspect(|previous| formats::rename_file(previous, &target));
            write(&contents, &target)
        });
        Self { path, serial, task }
    }
}

fn write(Contents { still, bounds }: &Contents, path: &Path) -> Result<()> {
    let Still { laws, generation, notes, cells, .. } = &**still;
    // A part that reaches round a torus is moved as a whole, which changes nothing there.
    let grid = laws.grid.area();
    let (dx, dy) =
        if grid.encloses(*bounds) { (0, 0) } else { (grid.x - bounds.x, grid.y - bounds.y) };
    let mut snapshot = Snapshot {
        rule: laws.rule,
        grid: laws.grid,
        generation: *generation,
        notes,
        bounds: Some(bounds.moved(dx, dy)),
        read: &mut |band: Rect| Ok(cells.read(band.moved(-dx, -dy)).moved(dx, dy)),
    };
    formats::make_folder_for(path)?;
    Destination::new(path)?.save(&mut snapshot).map(drop)
}
