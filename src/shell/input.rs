//! Turns a window's events into a mode's input.

use winit::{
    event::{ElementState, MouseScrollDelta, WindowEvent},
    keyboard::ModifiersState,
    window::Window,
};

use crate::modes::{Input, KeyPress};

const ZOOM_PER_NOTCH: f64 = 1.25;

pub fn placed(window: &Window) -> Input {
    Input::Placed {
        scale_factor: window.scale_factor(),
        is_fullscreen: window.fullscreen().is_some(),
    }
}

/// `is_taken` if the interface has used the event.
pub fn input_for(
    event: WindowEvent,
    is_taken: bool,
    modifiers: ModifiersState,
    window: &Window,
) -> Option<Input> {
    Some(match event {
        WindowEvent::Resized(_)
        | WindowEvent::Moved(_)
        | WindowEvent::ScaleFactorChanged { .. } => placed(window),
        WindowEvent::DroppedFile(path) => Input::Dropped(path),
        WindowEvent::CursorMoved { position, .. } => Input::PointerMoved([position.x, position.y]),
        WindowEvent::MouseInput { state: ElementState::Released, .. }
        | WindowEvent::Focused(false) => Input::Release,
        _ if is_taken => return None,
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
            if event.state.is_pressed() =>
        {
            Input::Key(KeyPress {
                key: event.logical_key,
                command: if cfg!(target_os = "macos") {
                    modifiers.super_key()
                } else {
                    modifiers.control_key()
                },
                shift: modifiers.shift_key(),
                alt: modifiers.alt_key(),
                is_repeat: event.repeat,
            })
        }
        WindowEvent::MouseInput { button, .. } => Input::Press(button),
        WindowEvent::Touch(_) => Input::Touch,
        WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => Input::Zoom(delta.exp()),
        WindowEvent::MouseWheel { delta, .. } => Input::Zoom(ZOOM_PER_NOTCH.powf(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / 50.0,
        })),
        _ => return None,
    })
}
