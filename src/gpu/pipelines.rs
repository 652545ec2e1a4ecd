//! Compiles pipelines, and keeps those that were used lately.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    hash::Hash,
    num::NonZeroUsize,
    sync::{Arc, Mutex, OnceLock},
};

use lru::LruCache;

use super::{Gpu, Group, Source, device::locked};

/// Of each type. It is enough for all that the screensaver uses, but random rules must not pile up.
const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

/// All that tells one pipeline from another.
pub trait Shader: Clone + Eq + Hash + Send + 'static {
    type Pipeline: Clone + Send + Sync;

    fn compile(&self, gpu: &Gpu, layout: &wgpu::PipelineLayout) -> Self::Pipeline;
}

/// A pipeline that may still be compiling.
type Entry<S> = Arc<OnceLock<<S as Shader>::Pipeline>>;

/// A cache for each type of [`Shader`].
#[derive(Default)]
pub struct Pipelines(Mutex<HashMap<TypeId, Box<dyn Any + Send>>>);

impl Pipelines {
    fn entry<S: Shader>(&self, shader: &S) -> Entry<S> {
        let mut caches = locked(&self.0);
        let cache = caches
            .entry(TypeId::of::<S>())
            .or_insert_with(|| Box::new(LruCache::<S, Entry<S>>::new(KEPT)));
        let cache: &mut LruCache<S, Entry<S>> =
            cache.downcast_mut().expect("each cache is filed under its own type");
        Arc::clone(cache.get_or_insert(shader.clone(), Arc::default))
    }
}

impl Gpu {
    /// The pipeline for `shader`, which takes bind groups like `groups`.
    pub fn pipeline<S: Shader>(&self, shader: &S, groups: &[&Group]) -> S::Pipeline {
        let compile = || {
            let layouts: Vec<_> = groups.iter().map(|group| Some(&group.layout)).collect();
            let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &layouts,
                ..Default::default()
            });
            shader.compile(self, &layout)
        };
        self.shared.pipelines.entry(shader).get_or_init(compile).clone()
    }

    pub fn module(&self, source: &Source) -> wgpu::ShaderModule {
        self.device.create_shader_module(descriptor(source))
    }

    /// A module without wgpu's checks at run time.
    ///
    /// # Safety
    ///
    /// Every loop of the shader must end, every index be in range, and no divisor be zero.
    pub unsafe fn unchecked_module(&self, source: &Source) -> wgpu::ShaderModule {
        let checks = wgpu::ShaderRuntimeChecks::unchecked();
        // SAFETY: the caller vouches for what the checks would have ensured.
        unsafe { self.device.create_shader_module_trusted(descriptor(source), checks) }
    }

    /// Workgroup memory starts with any contents.
    pub fn compute_pipeline(
        &self,
        label: &str,
        module: &wgpu::ShaderModule,
        entry_point: &str,
        layout: Option<&wgpu::PipelineLayout>,
    ) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(label),
            layout,
            module,
            entry_point: Some(entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    }
}

fn descriptor(source: &Source) -> wgpu::ShaderModuleDescriptor<'_> {
    wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.text().into()),
    }
}
