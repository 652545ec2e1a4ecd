//! Compiles pipelines beside the frame, and keeps those that were used lately.

use std::{
    any::{Any, TypeId},
    borrow::Cow,
    collections::HashMap,
    num::NonZeroUsize,
    sync::{Arc, LazyLock, Mutex, OnceLock},
};

use lifesoup_base::{locked, printable};
use lru::LruCache;

use super::{AnyShader, Gpu, Shader, Slot, Source, Verdict, binding::LayoutKey, shader::Pipeline};

/// Of each type. It is enough for all that the screensaver uses, but random rules must not pile up.
const KEPT: NonZeroUsize = NonZeroUsize::new(128).unwrap();

/// Each thread that is compiling, on any device, holds a clone.
pub(super) static ALL_COMPILERS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

/// A pipeline that may still be compiling.
type Entry<S> = Arc<OnceLock<Compiled<S>>>;

struct Compiled<S: Shader> {
    pipeline: S::Pipeline,
    /// If the compiler has refused it, the pipeline is of no use.
    verdict: Verdict,
}

/// Catches what goes wrong while this thread compiles.
pub(super) struct CompilerScopes(Vec<wgpu::ErrorScopeGuard>);

impl CompilerScopes {
    pub fn push(device: &wgpu::Device) -> Self {
        let internal = cfg!(not(target_family = "wasm")).then_some(wgpu::ErrorFilter::Internal);
        let filters = internal.into_iter().chain([wgpu::ErrorFilter::Validation]);
        Self(filters.map(|filter| device.push_error_scope(filter)).collect())
    }

    /// Gives the root cause, which is in the last line.
    pub async fn pop(self) -> Option<String> {
        let mut errors = Vec::new();
        for scope in self.0.into_iter().rev() {
            errors.extend(scope.pop().await);
        }
        let text = errors.last()?.to_string();
        Some(printable(text.trim().lines().last().unwrap_or_default().trim()))
    }
}

/// A cache for each type of [`Shader`].
#[derive(Default)]
pub struct Pipelines {
    caches: Mutex<HashMap<TypeId, Box<dyn Any + Send>>>,
    /// Each thread that is compiling holds a clone.
    pub compilers: Arc<()>,
}

impl Pipelines {
    /// `on_new` is called if nobody has asked for this pipeline lately.
    fn entry<S: Shader>(&self, shader: &S, on_new: impl FnOnce(&Entry<S>)) -> Entry<S> {
        let mut caches = locked(&self.caches);
        let cache = caches
            .entry(TypeId::of::<S>())
            .or_insert_with(|| Box::new(LruCache::<S, Entry<S>>::new(KEPT)));
        let cache: &mut LruCache<S, Entry<S>> =
            cache.downcast_mut().expect("each cache is filed under its own type");
        Arc::clone(cache.get_or_insert(shader.clone(), || {
            #[cfg(any(test, feature = "testing"))]
            super::testing::count(|counts| &mut counts.creations);
            let entry = Entry::<S>::default();
            on_new(&entry);
            entry
        }))
    }
}

impl Gpu {
    /// Whether the pipeline for `shader` is there. If not, another thread is now making it.
    pub fn is_compiled<S: Shader>(&self, shader: &S) -> bool {
        if !self.compiles_on_threads() {
            self.with_compiled(shader, |_| ());
            return true;
        }
        let start = |entry: &Entry<S>| {
            let (gpu, shader, entry) = (self.clone(), shader.clone(), Arc::clone(entry));
            let at_work = [&self.shared.pipelines.compilers, &ALL_COMPILERS].map(Arc::clone);
            std::thread::spawn(move || {
                entry.get_or_init(|| gpu.compile(&shader));
                drop((entry, gpu, at_work));
            });
        };
        self.shared.pipelines.entry(shader, start).get().is_some()
    }

    /// A browser compiles in a process of its own, and holds back only the work that needs it.
    /// OpenGL has one context for all threads, and wgpu panics if one has to wait long for it.
    pub fn compiles_on_threads(&self) -> bool {
        cfg!(not(target_family = "wasm")) && self.info.backend != wgpu::Backend::Gl
    }

    /// Whether it may be left with DirectX's old compiler, which takes many seconds over a kernel.
    pub fn compiles_slowly(&self) -> bool {
        self.info.backend == wgpu::Backend::Dx12 && cfg!(not(feature = "static-dxc"))
    }

    /// [`Self::is_compiled`] for several, which are all started.
    pub fn are_compiled(&self, shaders: impl IntoIterator<Item = AnyShader>) -> bool {
        shaders.into_iter().filter(|shader| !shader.is_compiled(self)).count() == 0
    }

    /// The pipeline for `shader`. This waits for it unless [`Self::is_compiled`] has said yes.
    pub fn pipeline<S: Shader>(&self, shader: &S) -> S::Pipeline {
        self.with_compiled(shader, |Compiled { pipeline, verdict }| {
            verdict.as_ref().err().inspect(|cause| self.reject(cause));
            pipeline.clone()
        })
    }

    pub(super) fn compiler_verdict<S: Shader>(&self, shader: &S) -> Verdict {
        self.with_compiled(shader, |compiled| compiled.verdict.clone())
    }

    fn with_compiled<S: Shader, T>(&self, shader: &S, look: impl FnOnce(&Compiled<S>) -> T) -> T {
        let entry = self.shared.pipelines.entry(shader, |_| {});
        #[cfg(any(test, feature = "testing"))]
        if entry.get().is_none() {
            super::testing::count(|counts| &mut counts.waits);
        }
        look(entry.get_or_init(|| self.compile(shader)))
    }

    fn compile<S: Shader>(&self, shader: &S) -> Compiled<S> {
        let layout = |slots: &[Slot]| {
            self.layout_for(LayoutKey { visibility: S::Pipeline::STAGES, slots: slots.into() })
        };
        let program = shader.program();
        let layouts = Vec::from_iter(program.groups.iter().copied().map(layout));
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(S::LABEL),
            bind_group_layouts: &Vec::from_iter(layouts.iter().map(Some)),
            ..Default::default()
        });
        // A browser tells only later, and then it is a fault of the device.
        let scopes = cfg!(not(target_family = "wasm")).then(|| CompilerScopes::push(&self.device));
        let pipeline = S::Pipeline::create(self, shader, &program, &layout);
        let error = scopes.and_then(|scopes| pollster::block_on(scopes.pop()));
        let explained = |cause| Err(format!("the driver cannot compile a shader ({cause})"));
        Compiled { pipeline, verdict: error.map_or(Ok(()), explained) }
    }

    /// The text that the driver is given.
    pub fn text_of<'a>(&self, source: &'a Source) -> Cow<'a, str> {
        #[cfg(debug_assertions)]
        if let Some(super::Miscompilation { right, wrong }) = self.shared.miscompilation.get() {
            return source.text().replace(right, wrong).into();
        }
        source.text().into()
    }
}
