//! The two textures of an atlas. The front one holds the current cells. Passes, previews and edits
//! all want to write to the back one, so it is lent out here, to one kind of user at a time.

use lifesoup_gpu::{Binding, Gpu};

use super::layout::Status;

/// A pass reads one side and writes the other.
#[derive(Clone)]
pub struct Side {
    pub cells: wgpu::Texture,
    pub statuses: wgpu::Buffer,
    /// Group 0 of `shaders/engine/cells.wgsl`.
    pub as_source: wgpu::BindGroup,
    /// Group 2 of `shaders/engine/tile.wgsl`.
    pub as_target: wgpu::BindGroup,
    /// Group 2 of `shaders/engine/list.wgsl`.
    pub statuses_alone: wgpu::BindGroup,
    /// Group 3 of `shaders/engine/ranged/compare.wgsl`.
    pub cells_alone: wgpu::BindGroup,
}

impl Side {
    pub fn new(gpu: &Gpu, size: wgpu::Extent3d, slots: u64, table: &wgpu::Buffer) -> Self {
        let cells = gpu.layered_texture("cells", size, super::layout::CELLS.format);
        let statuses = gpu.storage("statuses", slots * size_of::<Status>() as u64);
        let source = [Binding::Load(&cells), Binding::Read(table), Binding::Read(&statuses)];
        Self {
            as_source: gpu.group(&source),
            as_target: gpu.group(&[Binding::Store(&cells), Binding::Write(&statuses)]),
            statuses_alone: gpu.group(&[Binding::Write(&statuses)]),
            cells_alone: gpu.group(&[Binding::Load(&cells)]),
            cells,
            statuses,
        }
    }

    pub fn source_at(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        origin: wgpu::Origin3d,
    ) -> wgpu::TexelCopyTextureInfo<'_> {
        self.for_a_copy(encoder, wgpu::TextureUses::COPY_SRC, origin)
    }

    pub fn target_at(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        origin: wgpu::Origin3d,
    ) -> wgpu::TexelCopyTextureInfo<'_> {
        self.for_a_copy(encoder, wgpu::TextureUses::COPY_DST, origin)
    }

    /// It moves all layers into that state. If a copy touches only some, and a pass then both reads and
    /// writes the texture, wgpu 30 gives the others the wrong layout.
    fn for_a_copy(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        state: wgpu::TextureUses,
        origin: wgpu::Origin3d,
    ) -> wgpu::TexelCopyTextureInfo<'_> {
        let whole = wgpu::TextureTransition { texture: &self.cells, selector: None, state };
        encoder.transition_resources(std::iter::empty(), std::iter::once(whole));
        wgpu::TexelCopyTextureInfo { origin, ..self.cells.as_image_copy() }
    }
}

/// What the back texture holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Back {
    /// Each tile is an even number of generations before or after its twin in the front texture.
    EvenlyApart,
    /// Some tiles are an odd number apart, or are left over from other cells.
    Unrelated,
    /// A soup or an edit that is being made over several slices. It has no other copy.
    Staged,
}

pub struct Sides {
    front: Side,
    back: Side,
    holds: Back,
}

impl Sides {
    pub fn new([front, back]: [Side; 2]) -> Self {
        Self { front, back, holds: Back::Unrelated }
    }

    pub fn front(&self) -> &Side {
        &self.front
    }

    pub fn back_holds(&self) -> Back {
        self.holds
    }

    /// What a picture reads beside the front side. Staged tiles are not to be seen yet.
    pub fn other(&self) -> &Side {
        if self.holds == Back::Staged { &self.front } else { &self.back }
    }

    /// A group 0 for a kernel that reads the table of tiles while it writes the front texture.
    pub fn table_group(&self) -> &wgpu::BindGroup {
        &self.back.as_source
    }

    /// Lends the back side to a pass or a preview that steps tiles by `generations`.
    ///
    /// # Panics
    ///
    /// While it holds staged tiles, as stepping would destroy them.
    pub fn lend_for_stepping(&mut self, generations: u32) -> Side {
        assert!(self.holds != Back::Staged, "cells are stepped only once they are all loaded");
        if !generations.is_multiple_of(2) {
            self.holds = Back::Unrelated;
        }
        self.back.clone()
    }

    /// A pass of `generations` has written every tile, so the sides change places.
    pub fn finish_pass(&mut self, generations: u32) {
        std::mem::swap(&mut self.front, &mut self.back);
        self.holds =
            if generations.is_multiple_of(2) { Back::EvenlyApart } else { Back::Unrelated };
    }

    /// Lends the back texture to a soup or an edit, until [`Self::end_staging`].
    pub fn lend_for_staging(&mut self) -> Side {
        self.holds = Back::Staged;
        self.back.clone()
    }

    /// The staged tiles have been copied to the front, or are no longer wanted.
    pub fn end_staging(&mut self) {
        self.holds = Back::Unrelated;
    }

    /// Every tile has been staged, so the sides change places.
    pub fn swap_in_staged(&mut self) {
        std::mem::swap(&mut self.front, &mut self.back);
        self.end_staging();
    }

    /// For work on slots that hold no tile, and on the textures as wholes.
    pub fn both(&self) -> [&Side; 2] {
        [&self.front, &self.back]
    }
}
