//! A driver's compiler that gets shaders wrong, for tests. Only debug builds have it.

use super::Gpu;

/// Replaces some text in every shader.
pub struct Miscompilation {
    pub right: String,
    pub wrong: String,
}

impl Gpu {
    /// It must come before the shaders are compiled, and only once.
    pub fn miscompile(&self, miscompilation: Miscompilation) {
        _ = self.shared.miscompilation.set(miscompilation);
    }

    /// `LIFESOUP_MISCOMPILE=RIGHT=>WRONG` applies to Vulkan alone, so that OpenGL can stand in.
    pub(super) fn miscompile_if_a_test_asks(&self) {
        if let Ok(text) = std::env::var("LIFESOUP_MISCOMPILE")
            && let Some((right, wrong)) = text.split_once("=>")
            && self.info.backend == wgpu::Backend::Vulkan
        {
            self.miscompile(Miscompilation { right: right.into(), wrong: wrong.into() });
        }
    }
}
