//! GPUs for tests to run on, and what can be told about a shader without running it.

use std::sync::{Arc, LazyLock};

use wgpu::naga;

use super::{Gpu, Source, adapter};

pub fn open(backends: wgpu::Backends) -> Gpu {
    let descriptor = wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let adapters = adapter::list(&wgpu::Instance::new(descriptor));
    Gpu::on(adapters.first().unwrap_or_else(|| panic!("no {backends:?} adapter: run scripts/test")))
        .unwrap()
}

/// One device for all tests, so that they share its compiled kernels.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| open(wgpu::Backends::PRIMARY));
    &GPU
}

impl Gpu {
    /// This GPU as if it were tiny and slow, so that a small grid spans many shelves, layers,
    /// dispatches and submits, as a giant one does on a real GPU.
    pub fn cramped(&self) -> Self {
        let limits = wgpu::Limits {
            max_texture_dimension_2d: 128,
            max_compute_workgroups_per_dimension: 3,
            ..(*self.limits).clone()
        };
        Self { limits: Arc::new(limits), fixed_rate: Some(2e7), ..self.clone() }
    }
}

/// Parses and validates a shader with the features that every backend has.
pub fn validated(source: &Source) -> naga::Module {
    let text = source.text();
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    validator.validate(&module).unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    module
}

/// The size of a WGSL struct, and the names and offsets of its members.
pub fn wgsl_layout(source: &Source, name: &str) -> (usize, Vec<(String, usize)>) {
    let module = validated(source);
    match module
        .types
        .iter()
        .find(|(_, ty)| ty.name.as_deref() == Some(name))
        .map(|(_, ty)| &ty.inner)
    {
        Some(naga::TypeInner::Struct { members, span }) => (
            *span as usize,
            members
                .iter()
                .map(|member| (member.name.clone().unwrap(), member.offset as usize))
                .collect(),
        ),
        _ => panic!("no struct {name}"),
    }
}

/// The same for a Rust struct.
macro_rules! rust_layout {
    ($type:ty: $($field:ident),*) => {
        (size_of::<$type>(), vec![$((stringify!($field).to_string(), std::mem::offset_of!($type, $field))),*])
    };
}
pub(crate) use rust_layout;
