//! Makes a soup on the GPU.

use super::{
    Gpu,
    atlas::Atlas,
    binding::Binding,
    layout::Layout,
    source::{Source, shader_file},
    sweep,
};
use crate::{error::Result, life::SoupField};

pub fn source(layout: Layout, field: &SoupField) -> Source {
    sweep::source(layout)
        .number("SYMMETRY", field.symmetry)
        .flag("CLOUDS", field.clouds != 0)
        .flag("TWO_COLOURS", field.two_colours != 0)
        .code(shader_file!("seed"))
}

/// Replaces all the cells of the atlas.
pub fn seed(gpu: &Gpu, atlas: &mut Atlas, field: &SoupField) -> Result<()> {
    let uniform = gpu.uniform::<SoupField>("soup");
    gpu.write(&uniform, &[*field]);
    let target = 1 - atlas.current;
    let group =
        gpu.group(&[Binding::Uniform(&uniform), Binding::Store(&atlas.store.textures[target])]);
    let kernel = gpu.kernel(&source(atlas.layout, field), "main", &[atlas.group(), &group]);
    sweep::sweep(gpu, atlas, &kernel, &group)?;
    atlas.current = target;
    Ok(())
}
