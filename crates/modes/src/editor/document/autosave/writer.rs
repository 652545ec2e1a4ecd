//! Writes a draft in the background.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use lifesoup_base::{Pending, Result};
use lifesoup_formats::{self as formats, Contents, Destination};
use lifesoup_life::Rect;
use lifesoup_simulation::Snapshot;

/// What a draft should hold.
#[derive(Clone)]
pub struct DraftCells {
    pub snapshot: Arc<Snapshot>,
    /// Of the live cells that are kept.
    pub bounds: Rect,
}

pub struct Writing {
    pub path: PathBuf,
    pub serial: u64,
    pub task: Pending<()>,
}

impl Writing {
    /// The `previous` file of the draft gives way to the new one, and at no moment are both gone.
    pub fn start(cells: DraftCells, previous: Option<PathBuf>, path: PathBuf) -> Self {
        let (serial, target) = (cells.snapshot.serial, path.clone());
        let task = Pending::spawn(move |_| {
            previous.inspect(|previous| formats::rename_file(previous, &target));
            write(&cells, &target)
        });
        Self { path, serial, task }
    }
}

fn write(DraftCells { snapshot, bounds }: &DraftCells, path: &Path) -> Result<()> {
    let Snapshot { laws, generation, notes, cells, .. } = &**snapshot;
    // A part that reaches round a torus is moved as a whole, which changes nothing there.
    let grid = laws.grid.area();
    let (dx, dy) =
        if grid.encloses(*bounds) { (0, 0) } else { (grid.x - bounds.x, grid.y - bounds.y) };
    let mut contents = Contents {
        rule: laws.rule,
        grid: laws.grid,
        generation: *generation,
        notes,
        bounds: Some(bounds.moved(dx, dy)),
        read: &mut |band: Rect| Ok(cells.read(band.moved(-dx, -dy)).moved(dx, dy)),
    };
    formats::make_folder_for(path)?;
    Destination::new(path)?.save(&mut contents).map(drop)
}
