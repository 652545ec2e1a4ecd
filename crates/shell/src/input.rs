//! Turns a window's events into a mode's input.

use lifesoup_mode::{Input, KeyPress};
use winit::{
    event::{ElementState, MouseScrollDelta, WindowEvent},
    keyboard::{Key, KeyCode, ModifiersState, PhysicalKey},
    window::Window,
};

const ZOOM_PER_NOTCH: f64 = 1.25;

pub fn placed(window: &Window) -> Input {
    Input::Placed {
        scale_factor: window.scale_factor(),
        is_fullscreen: super::fullscreen::is_on(window),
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
        WindowEvent::CursorMoved { position, .. } => {
            Input::PointerMoved((position.x, position.y).into())
        }
        WindowEvent::MouseInput { state: ElementState::Released, .. }
        | WindowEvent::Focused(false) => Input::Release,
        WindowEvent::ModifiersChanged(_) => Input::ShiftHeld(modifiers.shift_key()),
        _ if is_taken => return None,
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
            if event.state.is_pressed() =>
        {
            let (control, logo) = (modifiers.control_key(), modifiers.super_key());
            let (command, other) =
                if lifesoup_base::is_mac() { (logo, control) } else { (control, logo) };
            Input::Key(KeyPress {
                key: in_latin(event.logical_key, event.physical_key),
                command,
                shift: modifiers.shift_key(),
                alt: modifiers.alt_key() || other,
                is_repeat: event.repeat,
            })
        }
        WindowEvent::MouseInput { button, .. } => Input::Press(button),
        WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => Input::Zoom(delta.exp()),
        WindowEvent::MouseWheel { delta, .. } => Input::Zoom(ZOOM_PER_NOTCH.powf(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / 50.0,
        })),
        _ => return None,
    })
}

/// A layout for another alphabet has no Latin letters, so its keys stand for those of a US keyboard.
fn in_latin(key: Key, place: PhysicalKey) -> Key {
    let (Key::Character(text), PhysicalKey::Code(code)) = (&key, place) else { return key };
    let name = format!("{code:?}");
    let latin = match code {
        _ if text.is_ascii() => None,
        KeyCode::BracketLeft => Some("["),
        KeyCode::BracketRight => Some("]"),
        KeyCode::Comma => Some(","),
        KeyCode::Period => Some("."),
        _ => name.strip_prefix("Key").or(name.strip_prefix("Digit")),
    };
    latin.map_or(key, |latin| Key::Character(latin.into()))
}
