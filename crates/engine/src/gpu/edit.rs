//! Sets cells on the GPU, at a cost that depends only on how many there are.

use std::collections::{BTreeSet, HashMap};

use lifesoup_gpu::{Binding, Program, Shader, Slot, Source, shader_file};
use lifesoup_life::{Cell, Point};

use super::{
    atlas::Atlas,
    layout::{CELLS, Mark, Texel},
};

/// `Patch` in `shaders/engine/edit.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Patch {
    pub bits: Texel,
    pub mask: Texel,
    pub at: [u32; 3],
    pub unused: u32,
}

impl Atlas {
    /// Sets cells of the grid, which lie in `tiles`. If one comes twice, the later state holds.
    pub fn edit(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        cells: &[Cell],
        tiles: &BTreeSet<Point>,
    ) {
        let patches = self.patches(cells);
        if patches.is_empty() {
            return;
        }
        let (gpu, texture) = (&self.gpu, &self.current().cells);
        let buffer = gpu.buffer_of("patches", wgpu::BufferUsages::STORAGE, &patches);
        let merge = gpu.group(&[Binding::Write(&buffer), Binding::Load(texture)]);
        let patch = gpu.group(&[Binding::Read(&buffer), Binding::Store(texture)]);
        for (kernel, group) in [(EditKernel::Merge, merge), (EditKernel::Patch, patch)] {
            let workgroups = patches.len().div_ceil(64) as u32;
            kernel.begin(gpu, encoder, &[&group]).dispatch_workgroups(workgroups, 1, 1);
        }
        self.mark(encoder, tiles.iter().map(|&tile| Mark::edited(self.directory.slot_of(tile))));
        self.version += 1;
    }

    fn patches(&self, cells: &[Cell]) -> Vec<Patch> {
        let (layout, mut patches) = (self.layout, HashMap::<_, Patch>::new());
        for &Cell { at, state } in cells {
            let tile = self.tiling.tile_of(at);
            let (corner, slot) = (self.tiling.area_of(tile).first(), self.directory.slot_of(tile));
            let (position, row) =
                ((at.x - corner.x) as u32 + layout.halo, (at.y - corner.y) as u32);
            let (word, bit) = (position % layout.words, 1 << (position / layout.words));
            let (origin, component) = (self.store.shelving.origin_of(slot), word as usize % 4);
            for plane in 0..layout.planes {
                let [x, y] = layout.texel_of(row, word / 4, plane);
                let at = [origin.x + x, origin.y + y, origin.z];
                let patch = patches.entry(at).or_insert(Patch { at, ..Patch::default() });
                patch.mask[component] |= bit;
                patch.bits[component] &= !bit;
                patch.bits[component] |= bit * u32::from(state >> plane & 1);
            }
        }
        patches.into_values().collect()
    }
}

/// The two halves of an edit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum EditKernel {
    Merge,
    Patch,
}

impl Shader for EditKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "edit";

    fn program(&self) -> Program {
        use Slot::{Load, Read, Store, Write};
        let edit = Source::default().code(shader_file!("engine/edit"));
        match self {
            Self::Merge => {
                Program::new(edit.code(shader_file!("engine/merge")), &[&[Write, Load(CELLS)]])
            }
            Self::Patch => {
                Program::new(edit.code(shader_file!("engine/patch")), &[&[Read, Store(CELLS)]])
            }
        }
    }
}
