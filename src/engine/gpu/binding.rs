//! Bind groups and compute pipelines without the boilerplate.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

use super::{Gpu, source::Source};

/// A resource, and how a shader uses it.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Uniform(&'a wgpu::Buffer),
    /// Sixteen bytes at an offset that is chosen when the group is set.
    SlidingUniform(&'a wgpu::Buffer),
    Read(&'a wgpu::Buffer),
    Write(&'a wgpu::Buffer),
    Load(&'a wgpu::Texture),
    Store(&'a wgpu::Texture),
    Sampler(&'a wgpu::Sampler),
}

/// A bind group and its layout. Groups with bindings of the same kinds can stand in for each other.
pub struct Group {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
}

impl Binding<'_> {
    fn kind(self) -> wgpu::BindingType {
        use wgpu::BufferBindingType::{Storage, Uniform};
        let buffer = |ty, has_dynamic_offset| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        match self {
            Self::Uniform(_) => buffer(Uniform, false),
            Self::SlidingUniform(_) => buffer(Uniform, true),
            Self::Read(_) => buffer(Storage { read_only: true }, false),
            Self::Write(_) => buffer(Storage { read_only: false }, false),
            Self::Load(texture) => wgpu::BindingType::Texture {
                sample_type: texture.format().sample_type(None, None).unwrap_or_default(),
                view_dimension: wgpu::TextureViewDimension::D2,
                multisampled: false,
            },
            Self::Store(texture) => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: texture.format(),
                view_dimension: wgpu::TextureViewDimension::D2,
            },
            Self::Sampler(_) => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        }
    }
}

impl Gpu {
    /// A group for compute shaders, numbered in the order given.
    pub fn group(&self, bindings: &[Binding]) -> Group {
        self.group_for(wgpu::ShaderStages::COMPUTE, bindings)
    }

    pub fn group_for(&self, visibility: wgpu::ShaderStages, bindings: &[Binding]) -> Group {
        let entries: Vec<_> = (0..)
            .zip(bindings)
            .map(|(binding, resource)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility,
                ty: resource.kind(),
                count: None,
            })
            .collect();
        let layout = self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &entries,
        });
        let views: Vec<_> = bindings
            .iter()
            .filter_map(|binding| match binding {
                Binding::Load(texture) | Binding::Store(texture) => {
                    Some(texture.create_view(&Default::default()))
                }
                _ => None,
            })
            .collect();
        let mut views = views.iter();
        let entries: Vec<_> = (0..)
            .zip(bindings)
            .map(|(binding, resource)| {
                let resource = match *resource {
                    Binding::Uniform(buffer) | Binding::Read(buffer) | Binding::Write(buffer) => {
                        buffer.as_entire_binding()
                    }
                    Binding::SlidingUniform(buffer) => {
                        wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                            buffer,
                            offset: 0,
                            size: wgpu::BufferSize::new(16),
                        })
                    }
                    Binding::Load(_) | Binding::Store(_) => wgpu::BindingResource::TextureView(
                        views.next().expect("one view was made for each texture"),
                    ),
                    Binding::Sampler(sampler) => wgpu::BindingResource::Sampler(sampler),
                };
                wgpu::BindGroupEntry { binding, resource }
            })
            .collect();
        let group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &layout,
            entries: &entries,
        });
        Group { layout, group }
    }

    pub fn pipeline_layout(&self, groups: &[&Group]) -> wgpu::PipelineLayout {
        let layouts: Vec<_> = groups.iter().map(|group| Some(&group.layout)).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &layouts,
            ..Default::default()
        })
    }

    pub fn module(&self, source: &Source) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(source.text().into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// Compiles a kernel, or finds it among those compiled lately.
    pub fn kernel(
        &self,
        source: &Source,
        entry_point: &str,
        groups: &[&Group],
    ) -> wgpu::ComputePipeline {
        self.kernels.get_or_make(format!("{entry_point}\n{}", source.text()), || {
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry_point),
                layout: Some(&self.pipeline_layout(groups)),
                module: &self.module(source),
                entry_point: Some(entry_point),
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        })
    }
}

/// The pipelines that were compiled lately, newest first, with what they were made from.
pub struct Recent<T>(Mutex<VecDeque<(String, T)>>);

impl<T> Default for Recent<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Recent<T> {
    /// Enough for all that the screensaver uses, but random rules must not pile up for ever.
    const LENGTH: usize = 128;

    pub fn get_or_make(&self, key: String, make: impl FnOnce() -> T) -> T {
        // Not held while compiling, which would stall other threads.
        let list = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = list().iter().find(|(known, _)| *known == key) {
            return known.clone();
        }
        let made = make();
        let mut list = list();
        list.truncate(Self::LENGTH - 1);
        list.push_front((key, made.clone()));
        made
    }
}
