//! Surfaces in a Wayland compositor's background layer. winit makes none, so they have a small loop of their own.

use std::{
    ptr::NonNull,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use lifesoup_base::{Error, Result};
use lifesoup_gpu::{AdapterChoice, Fences, FrameBudget};
use lifesoup_mode::{Canvas, Frame, Interface, Mode};
use wayland_client::{
    Connection, Dispatch, Proxy, QueueHandle, delegate_noop,
    globals::{GlobalListContents, registry_queue_init},
    protocol::{
        wl_callback::WlCallback,
        wl_compositor::WlCompositor,
        wl_output::WlOutput,
        wl_region::WlRegion,
        wl_registry::{self, WlRegistry},
        wl_surface::WlSurface,
    },
};
use wayland_protocols_wlr::layer_shell::v1::client::{
    zwlr_layer_shell_v1::{Layer, ZwlrLayerShellV1},
    zwlr_layer_surface_v1::{self, Anchor, ZwlrLayerSurfaceV1},
};
use wgpu::rwh::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WaylandWindowHandle,
    WindowHandle,
};
use winit::dpi::PhysicalSize;

use super::impossible;
use crate::{
    Graphics, MakeMode,
    screen::{Drawable, Losses, Screen},
};

/// How soon to look again when the GPU is behind.
const CATCH_UP: Duration = Duration::from_millis(5);

/// One monitor's surface. Its pixels are the compositor's points, which is few enough on a fine screen.
struct Background {
    /// The monitor's number in the registry.
    output: u32,
    surface: WlSurface,
    role: ZwlrLayerSurfaceV1,
    size: Mutex<PhysicalSize<u32>>,
    backend: wayland_backend::client::Backend,
    queue: QueueHandle<State>,
}

impl HasWindowHandle for Background {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        let surface =
            NonNull::new(self.surface.id().as_ptr().cast()).ok_or(HandleError::Unavailable)?;
        // SAFETY: the surface is destroyed only when this is dropped.
        Ok(unsafe { WindowHandle::borrow_raw(WaylandWindowHandle::new(surface).into()) })
    }
}

impl HasDisplayHandle for Background {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.backend.display_handle()
    }
}

impl Drawable for Background {
    fn pixels(&self) -> PhysicalSize<u32> {
        self.size.lock().map(|size| *size).unwrap_or_default()
    }

    fn before_presenting(&self) {
        self.surface.frame(&self.queue, self.output);
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.role.destroy();
        self.surface.destroy();
    }
}

/// What draws on a background, once that has a size.
struct Drawing {
    mode: Box<dyn Mode>,
    screen: Screen<Background>,
    interface: Option<Interface>,
    fences: Fences,
    budget: FrameBudget,
    last_frame: Instant,
}

struct Pane {
    drawing: Option<Drawing>,
    background: Arc<Background>,
    /// The compositor asks for no frame while the surface is covered, or its display is off.
    is_frame_wanted: bool,
}

struct State {
    panes: Vec<Pane>,
    compositor: WlCompositor,
    layer_shell: ZwlrLayerShellV1,
}

impl State {
    fn add(
        &mut self,
        registry: &WlRegistry,
        output: u32,
        connection: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        let (monitor, surface): (WlOutput, _) =
            (registry.bind(output, 1, queue, ()), self.compositor.create_surface(queue, ()));
        let nowhere = self.compositor.create_region(queue, ());
        surface.set_input_region(Some(&nowhere));
        nowhere.destroy();
        let role = self.layer_shell.get_layer_surface(
            &surface,
            Some(&monitor),
            Layer::Background,
            "lifesoup".into(),
            queue,
            output,
        );
        role.set_anchor(Anchor::all());
        // It reaches under the panels too.
        role.set_exclusive_zone(-1);
        surface.commit();
        let background = Background {
            output,
            surface,
            role,
            size: Mutex::default(),
            backend: connection.backend(),
            queue: queue.clone(),
        };
        self.panes.push(Pane {
            drawing: None,
            background: background.into(),
            is_frame_wanted: false,
        });
    }

    fn pane_of(&mut self, output: u32) -> Option<&mut Pane> {
        self.panes.iter_mut().find(|pane| pane.background.output == output)
    }
}

pub fn run(adapter: &AdapterChoice, make_mode: &mut MakeMode<'_>) -> Result<()> {
    let unusable = |error: &dyn std::fmt::Display| {
        impossible(&format!("there is no usable Wayland display ({error})"))
    };
    let connection = Connection::connect_to_env().map_err(|it| unusable(&it))?;
    let (globals, events) =
        registry_queue_init::<State>(&connection).map_err(|it| unusable(&it))?;
    let queue = events.handle();
    let layer_shell = globals
        .bind(&queue, 1..=3, ())
        .map_err(|_| impossible("this Wayland desktop has no layer shell, as GNOME has none"))?;
    let compositor = globals.bind(&queue, 1..=4, ()).map_err(|it| unusable(&it))?;
    let mut state = State { panes: Vec::new(), compositor, layer_shell };
    for output in globals
        .contents()
        .clone_list()
        .iter()
        .filter(|it| it.interface == WlOutput::interface().name)
    {
        state.add(globals.registry(), output.name, &connection, &queue);
    }
    let mut event_loop = calloop::EventLoop::try_new().map_err(|it| unusable(&it))?;
    calloop_wayland_source::WaylandSource::new(connection, events)
        .insert(event_loop.handle())
        .map_err(|it| unusable(&it))?;

    let (mut graphics, mut losses, mut wait) = (None, Losses::default(), None);
    // It fails once the compositor has ended.
    while event_loop.dispatch(wait, &mut state).is_ok() {
        let panes = state.panes.iter_mut().filter(|pane| pane.is_frame_wanted);
        let waits: Result<Vec<_>> =
            panes.map(|pane| pane.draw_if_due(&mut graphics, adapter, make_mode)).collect();
        wait = match waits {
            Err(Error::DeviceLost(_)) if losses.can_recover() => {
                state
                    .panes
                    .iter_mut()
                    .for_each(|pane| (pane.drawing, pane.is_frame_wanted) = (None, true));
                graphics = None;
                Some(Duration::ZERO)
            }
            waits => waits?.into_iter().min(),
        };
    }
    // Closing a surface whose display has gone may crash its driver.
    std::mem::forget((state, graphics));
    Ok(())
}

impl Pane {
    fn begin(
        &self,
        graphics: &mut Option<Graphics>,
        adapter: &AdapterChoice,
        make_mode: &mut MakeMode,
    ) -> Result<Drawing> {
        let descriptor = || {
            wgpu::InstanceDescriptor::new_with_display_handle(Box::new(
                self.background.backend.clone(),
            ))
        };
        let graphics = match graphics {
            Some(graphics) => graphics,
            none => none.insert(adapter.first_that_serves(descriptor, |instance, adapter| {
                Graphics::open(instance, adapter, &self.background)
            })?),
        };
        let (screen, period) =
            (Screen::new(graphics, &self.background)?, Duration::from_secs(1) / 60);
        let size = screen.size().unwrap_or(lifesoup_mode::DEFAULT_WINDOW);
        let mode = make_mode(
            Canvas { gpu: &graphics.gpu, size, monitor: size, scale_factor: 1.0, period },
            None,
        )?;
        Ok(Drawing {
            mode,
            screen,
            interface: None,
            fences: Fences::default(),
            budget: FrameBudget::new(period),
            last_frame: Instant::now(),
        })
    }

    /// Gives the time until it should be asked again.
    fn draw_if_due(
        &mut self,
        graphics: &mut Option<Graphics>,
        adapter: &AdapterChoice,
        make_mode: &mut MakeMode,
    ) -> Result<Duration> {
        if self.drawing.is_none() {
            self.drawing = Some(self.begin(graphics, adapter, make_mode)?);
        }
        let (Some(drawing), Some(Graphics { gpu, .. })) = (&mut self.drawing, graphics) else {
            return Ok(CATCH_UP);
        };
        let Drawing { mode, screen, interface, fences, budget, last_frame } = drawing;
        let spacing = mode.frame_spacing().unwrap_or(CATCH_UP);
        if let Some(left) = spacing.checked_sub(last_frame.elapsed()) {
            return Ok(left);
        }
        gpu.poll()?;
        if fences.is_behind() {
            gpu.ask_for_news();
            return Ok(CATCH_UP);
        }
        let Some(frame) = screen.acquire()? else { return Ok(crate::screen::RETRY) };
        let (mut encoder, seconds) =
            (gpu.encoder(), std::mem::replace(last_frame, Instant::now()).elapsed().as_secs_f64());
        let budget = budget.next_frame(gpu, spacing, seconds);
        mode.record(Frame {
            encoder: &mut encoder,
            target: &frame.view,
            size: frame.size,
            seconds,
            budget,
        })?;
        if mode.has_interface() {
            let interface =
                interface.get_or_insert_with(|| Interface::new(gpu, screen.view_format()));
            interface.record(
                &mut encoder,
                &frame.view,
                Interface::no_input(frame.size),
                |context| mode.interface(context),
            )?;
        }
        fences.put_into(&encoder);
        gpu.submit_and_go_on(encoder)?;
        screen.present(frame);
        self.is_frame_wanted = false;
        Ok(spacing)
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for State {
    fn event(
        state: &mut Self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        _: &GlobalListContents,
        connection: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        match event {
            wl_registry::Event::Global { name, interface, .. }
                if interface == WlOutput::interface().name =>
            {
                state.add(registry, name, connection, queue)
            }
            wl_registry::Event::GlobalRemove { name } => {
                state.panes.retain(|pane| pane.background.output != name)
            }
            _ => {}
        }
    }
}

impl Dispatch<ZwlrLayerSurfaceV1, u32> for State {
    fn event(
        state: &mut Self,
        role: &ZwlrLayerSurfaceV1,
        event: zwlr_layer_surface_v1::Event,
        &output: &u32,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        match (event, state.pane_of(output)) {
            (zwlr_layer_surface_v1::Event::Configure { serial, width, height }, Some(pane)) => {
                role.ack_configure(serial);
                _ = pane
                    .background
                    .size
                    .lock()
                    .map(|mut size| *size = PhysicalSize::new(width, height));
                pane.is_frame_wanted |= pane.drawing.is_none();
            }
            (zwlr_layer_surface_v1::Event::Closed, _) => {
                state.panes.retain(|pane| pane.background.output != output)
            }
            _ => {}
        }
    }
}

impl Dispatch<WlCallback, u32> for State {
    fn event(
        state: &mut Self,
        _: &WlCallback,
        _: <WlCallback as Proxy>::Event,
        &output: &u32,
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        state.pane_of(output).into_iter().for_each(|pane| pane.is_frame_wanted = true);
    }
}

delegate_noop!(State: WlCompositor);
delegate_noop!(State: WlRegion);
delegate_noop!(State: ZwlrLayerShellV1);
delegate_noop!(State: ignore WlOutput);
delegate_noop!(State: ignore WlSurface);
