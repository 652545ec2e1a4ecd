//! A window's surface, through every event that can befall one.

use std::sync::Arc;

use lifesoup_base::{Error, Result, printable};
use lifesoup_gpu::{Gpu, adapter};
use lifesoup_life::Size;
use web_time::{Duration, Instant};
use winit::{
    dpi::PhysicalSize,
    event_loop::ActiveEventLoop,
    window::{Window, WindowAttributes},
};

/// How soon to try again when there is nothing to draw on.
pub const RETRY: Duration = Duration::from_millis(250);

/// Configuring a surface may fail while its window changes, or while another thread submits work.
/// So many failures in a row mean that it never will work.
const MOST_FAILURES: u32 = 60;

pub fn create_window(
    event_loop: &ActiveEventLoop,
    attributes: WindowAttributes,
) -> Result<Arc<Window>> {
    // The desktop entry is found by this name, on X11 and on Wayland.
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes =
        winit::platform::x11::WindowAttributesExtX11::with_name(attributes, "lifesoup", "lifesoup");
    // `build.rs` gives the icon this number.
    #[cfg(windows)]
    let attributes = attributes.with_window_icon(
        <winit::window::Icon as winit::platform::windows::IconExtWindows>::from_resource(1, None)
            .ok(),
    );
    let window = event_loop.create_window(attributes.with_title("lifesoup"));
    window
        .map(Arc::new)
        .map_err(|error| Error::Unsupported(format!("cannot open a window: {error}")))
}

/// What a surface can be made for.
pub trait Drawable: wgpu::DisplayAndWindowHandle + 'static {
    fn pixels(&self) -> PhysicalSize<u32>;

    /// Under Wayland, it asks to be told when the next frame is wanted.
    fn before_presenting(&self);
}

impl Drawable for Window {
    fn pixels(&self) -> PhysicalSize<u32> {
        self.inner_size()
    }

    fn before_presenting(&self) {
        self.pre_present_notify();
    }
}

/// When the GPU was lost lately.
#[derive(Default)]
pub struct Losses(Vec<Instant>);

impl Losses {
    /// Notes a loss. A GPU that is lost again and again is given up on.
    pub fn can_recover(&mut self) -> bool {
        self.0.retain(|time| time.elapsed() < Duration::from_secs(30));
        self.0.push(Instant::now());
        self.0.len() <= 3
    }
}

/// A GPU that can draw into windows.
#[derive(Clone)]
pub struct Graphics {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub gpu: Gpu,
}

impl Graphics {
    /// Fails unless the adapter can present to `window`. On a hybrid laptop, one that says so may not.
    #[cfg(not(target_family = "wasm"))]
    pub(super) fn open(
        instance: &wgpu::Instance,
        adapter: &wgpu::Adapter,
        window: &Arc<impl Drawable>,
    ) -> Result<Self> {
        if !adapter.is_surface_supported(&create_surface(instance, window)?) {
            return Err(cannot_present(adapter, "it has no way to it"));
        }
        let gpu = Gpu::on(adapter)?;
        gpu.share_with_a_window();
        let graphics = Self { gpu, instance: instance.clone(), adapter: adapter.clone() };
        let mut screen = Screen::new(&graphics, window)?;
        while let Some(size) = screen.size().filter(|&size| screen.configured_for != Some(size)) {
            screen.configure(size)?;
        }
        Ok(graphics)
    }
}

fn cannot_present(adapter: &wgpu::Adapter, cause: &str) -> Error {
    let name = adapter::describe(&adapter.get_info());
    Error::NoAdapter(format!("{name} cannot draw on this display ({})", printable(cause)))
}

fn create_surface(
    instance: &wgpu::Instance,
    window: &Arc<impl Drawable>,
) -> Result<wgpu::Surface<'static>> {
    instance.create_surface(Arc::clone(window)).map_err(|error| {
        Error::NoAdapter(format!("cannot draw in the window ({error}): {}", adapter::DRIVER_ADVICE))
    })
}

/// A texture that was acquired and not presented. wgpu cannot give one back once the device is lost,
/// and panics if it outlives its surface.
#[derive(Default)]
struct Unpresented(Option<wgpu::Texture>);

impl Drop for Unpresented {
    fn drop(&mut self) {
        self.0.iter().for_each(wgpu::Texture::destroy);
    }
}

pub struct Screen<W = Window> {
    /// It must go before the surface does.
    unpresented: Unpresented,
    /// None after it was lost.
    surface: Option<wgpu::Surface<'static>>,
    window: Arc<W>,
    graphics: Graphics,
    format: wgpu::TextureFormat,
    configured_for: Option<Size>,
    /// Of configuring the surface, in a row.
    failures: u32,
    pub occluded: bool,
    /// Its display is off, or another window fills its monitor.
    pub is_out_of_sight: bool,
    /// The size of a window that may go with its host at any moment, when winit would panic if asked.
    given_size: Option<PhysicalSize<u32>>,
}

/// A picture that is being drawn.
pub struct Frame {
    texture: wgpu::SurfaceTexture,
    pub view: wgpu::TextureView,
    pub size: Size,
}

impl Screen {
    /// Sets the size of a window that only we resize.
    pub fn keep_at(&mut self, size: PhysicalSize<u32>) {
        if self.given_size.replace(size) != Some(size) {
            _ = self.window.request_inner_size(size);
        }
    }

    pub fn is_hidden(&self) -> bool {
        self.occluded || self.size().is_none() || self.window.is_minimized() == Some(true)
    }
}

impl<W: Drawable> Screen<W> {
    pub fn new(graphics: &Graphics, window: &Arc<W>) -> Result<Self> {
        let surface = create_surface(&graphics.instance, window)?;
        // The shaders and egui both encode their own gamma.
        let offered = surface.get_capabilities(&graphics.adapter).formats;
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format =
            offered.iter().find(|format| plain.contains(format)).or(offered.first()).copied();
        let format =
            format.ok_or_else(|| cannot_present(&graphics.adapter, "it offers no format"))?;
        Ok(Self {
            unpresented: Unpresented::default(),
            surface: Some(surface),
            window: Arc::clone(window),
            graphics: graphics.clone(),
            format,
            configured_for: None,
            failures: 0,
            occluded: false,
            is_out_of_sight: false,
            given_size: None,
        })
    }

    /// Frees the window for another device.
    pub fn let_go(&mut self) {
        self.unpresented = Unpresented::default();
        (self.surface, self.configured_for) = (None, None);
    }

    pub fn view_format(&self) -> wgpu::TextureFormat {
        self.format.remove_srgb_suffix()
    }

    /// None while the window has no area.
    pub fn size(&self) -> Option<Size> {
        let size = self.given_size.unwrap_or_else(|| self.window.pixels());
        let longest = self.graphics.gpu.device.limits().max_texture_dimension_2d;
        Size::new(size.width.min(longest), size.height.min(longest)).ok()
    }

    /// The next picture to draw, or none if it is better to try again later.
    pub fn acquire(&mut self) -> Result<Option<Frame>> {
        use wgpu::CurrentSurfaceTexture as Outcome;
        let Some(size) = self.size() else { return Ok(None) };
        // At most once a frame, however many resizes have come: it waits for the GPU.
        if self.configured_for != Some(size) {
            self.configure(size)?;
        }
        let Some(surface) = self.surface.take() else { return Ok(None) };
        let outcome = surface.get_current_texture();
        if !matches!(outcome, Outcome::Success(_) | Outcome::Timeout | Outcome::Occluded) {
            self.configured_for = None;
        }
        self.surface = (!matches!(outcome, Outcome::Lost)).then_some(surface);
        let (Outcome::Success(texture) | Outcome::Suboptimal(texture)) = outcome else {
            return self.graphics.gpu.check().map(|()| None);
        };
        self.unpresented.0 = Some(texture.texture.clone());
        let view = texture.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(self.view_format()),
            ..Default::default()
        });
        Ok(Some(Frame { texture, view, size }))
    }

    pub fn present(&mut self, frame: Frame) {
        self.window.before_presenting();
        self.graphics.gpu.queue.present(frame.texture);
        self.unpresented.0.take_if(|_| self.graphics.gpu.check().is_ok());
    }

    /// If that does not work, there is no surface afterwards. It fails once that has happened too often.
    fn configure(&mut self, size: Size) -> Result<()> {
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => create_surface(&self.graphics.instance, &self.window)?,
        };
        let refusal = self.refusal_to_configure(&surface, size);
        self.graphics.gpu.check()?;
        self.failures = if refusal.is_some() { self.failures + 1 } else { 0 };
        (self.surface, self.configured_for) = refusal.is_none().then_some((surface, size)).unzip();
        match refusal {
            Some(cause) if self.failures >= MOST_FAILURES => {
                Err(cannot_present(&self.graphics.adapter, &cause))
            }
            _ => Ok(()),
        }
    }

    fn refusal_to_configure(&self, surface: &wgpu::Surface, size: Size) -> Option<String> {
        let Graphics { adapter, gpu, .. } = &self.graphics;
        let Some(mut default) = surface.get_default_config(adapter, size.width, size.height) else {
            return Some("it offers no format".into());
        };
        // For a test: as on a hybrid laptop, Vulkan takes the surface and will not configure it.
        if cfg!(debug_assertions)
            && gpu.info.backend == wgpu::Backend::Vulkan
            && std::env::var_os("LIFESOUP_REFUSE_SURFACE_IF")
                .is_some_and(|file| std::fs::exists(file).unwrap_or(false))
        {
            default.width = 0;
        }
        // A page could not wait for the answer, and its canvas takes any size.
        let scope = cfg!(not(target_family = "wasm"))
            .then(|| gpu.device.push_error_scope(wgpu::ErrorFilter::Validation));
        surface.configure(
            &gpu.device,
            &wgpu::SurfaceConfiguration {
                format: self.format,
                view_formats: self
                    .format
                    .is_srgb()
                    .then(|| self.view_format())
                    .into_iter()
                    .collect(),
                present_mode: wgpu::PresentMode::AutoVsync,
                ..default
            },
        );
        let text = pollster::block_on(scope?.pop())?.to_string();
        text.trim().lines().last().map(|cause| cause.trim().into())
    }
}
