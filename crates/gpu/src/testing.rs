//! GPUs for tests to run on, and what can be told about a shader without running it.

use std::{
    cell::Cell,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::{Arc, LazyLock},
};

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

/// Ends a test that would otherwise wait for ever. It is far too long to be a measure of speed.
pub struct Deadline(std::time::Instant);

impl Deadline {
    pub fn start() -> Self {
        Self(std::time::Instant::now())
    }

    #[track_caller]
    pub fn check(&self, awaited: impl std::fmt::Display) {
        // Whoever expects a failure need not wait for so long.
        let limit =
            std::env::var("LIFESOUP_PATIENCE").ok().and_then(|it| it.parse().ok()).unwrap_or(300);
        assert!(self.0.elapsed().as_secs() < limit, "gave up waiting until {awaited}");
    }
}

/// What a frame's thread must not do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// For the GPU, or for a pipeline.
    pub waits: u32,
    /// Of pipelines and layouts, wherever they are then made.
    pub creations: u32,
}

thread_local!(static COUNTS: Cell<Counts> = Cell::default());

pub(super) fn count(which: impl Fn(&mut Counts) -> &mut u32) {
    let mut counts = COUNTS.get();
    *which(&mut counts) += 1;
    COUNTS.set(counts);
}

/// What this thread has done since it last asked.
pub fn take_counts() -> Counts {
    COUNTS.take()
}

#[test]
fn a_validation_error_is_not_taken_for_a_lost_device() {
    let gpu = open(wgpu::Backends::PRIMARY);
    gpu.write(&gpu.storage("too small", 4), &[0u32; 2]);
    let error = gpu.check().unwrap_err();
    assert!(matches!(error, lifesoup_base::Error::Validation(_)), "{error}");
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
        Self { fixed_rate: Some(2e7), ..self.with_limits(limits) }
    }

    pub fn with_limits(&self, limits: wgpu::Limits) -> Self {
        Self { limits: Arc::new(limits), ..self.clone() }
    }
}

/// Parses and validates a shader with the features that every backend has.
pub fn validated(source: &Source) -> naga::Module {
    let text = source.text();
    // `scripts/test-web` gives them to a browser's compiler, which is stricter.
    if let Some(folder) = std::env::var_os("LIFESOUP_SHADER_FOLDER") {
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(text);
        std::fs::write(std::path::Path::new(&folder).join(format!("{hash:x}.wgsl")), text).unwrap();
    }
    let module = naga::front::wgsl::parse_str(text)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
    let info = validator
        .validate(&module)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(text)));
    translate_for_other_systems(&module, &info);
    module
}

/// To the languages of Metal and DirectX, as wgpu would there.
fn translate_for_other_systems(module: &naga::Module, info: &naga::valid::ModuleInfo) {
    use naga::back::{hlsl, msl};
    let metal = msl::Options { lang_version: (2, 2), ..Default::default() };
    let (_, translated) = msl::write_string(module, info, &metal, &Default::default()).unwrap();
    translated.entry_point_names.into_iter().for_each(|name| drop(name.unwrap()));

    let (mut text, options, pipeline) = (String::new(), Default::default(), Default::default());
    let translated =
        hlsl::Writer::new(&mut text, &options, &pipeline).write(module, info, None).unwrap();
    translated.entry_point_names.into_iter().for_each(|name| drop(name.unwrap()));
    // Two aliases of one array type each get its helper functions, which no compiler accepts.
    let mut declared = std::collections::HashSet::new();
    for line in text.lines().filter(|line| line.starts_with("typedef")) {
        assert!(declared.insert(line), "the HLSL has `{line}` twice");
    }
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
#[macro_export]
macro_rules! rust_layout {
    ($type:ty: $($field:ident),*) => {
        (size_of::<$type>(), vec![$((stringify!($field).to_string(), std::mem::offset_of!($type, $field))),*])
    };
}
pub use rust_layout;
