//! Bind groups without the boilerplate.

use super::{Gpu, device::locked};

/// A resource, and how a shader uses it.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Uniform(&'a wgpu::Buffer),
    Read(&'a wgpu::Buffer),
    Write(&'a wgpu::Buffer),
    Load(&'a wgpu::Texture),
    Store(&'a wgpu::Texture),
    Sampler(&'a wgpu::Sampler),
}

/// A bind group and its layout. Groups with bindings of the same kinds can stand in for each other.
#[derive(Clone)]
pub struct Group {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
}

impl Binding<'_> {
    fn kind(self) -> wgpu::BindingType {
        use wgpu::BufferBindingType::{Storage, Uniform};
        let buffer = |ty| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let dimension = |texture: &wgpu::Texture| match texture.depth_or_array_layers() {
            1 => wgpu::TextureViewDimension::D2,
            _ => wgpu::TextureViewDimension::D2Array,
        };
        match self {
            Self::Uniform(_) => buffer(Uniform),
            Self::Read(_) => buffer(Storage { read_only: true }),
            Self::Write(_) => buffer(Storage { read_only: false }),
            Self::Load(texture) => wgpu::BindingType::Texture {
                sample_type: texture.format().sample_type(None, None).unwrap_or_default(),
                view_dimension: dimension(texture),
                multisampled: false,
            },
            Self::Store(texture) => wgpu::BindingType::StorageTexture {
                access: wgpu::StorageTextureAccess::WriteOnly,
                format: texture.format(),
                view_dimension: dimension(texture),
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
        let layout = self.layout_for(entries);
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

    fn layout_for(&self, entries: Vec<wgpu::BindGroupLayoutEntry>) -> wgpu::BindGroupLayout {
        let mut layouts = locked(&self.shared.layouts);
        let layout = layouts.entry(entries).or_insert_with_key(|entries| {
            self.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        });
        layout.clone()
    }
}
