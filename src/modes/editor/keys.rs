//! What the keys ask for. Where Golly has a key for something, it is that key.

use winit::keyboard::{Key, NamedKey};

use super::Action;
use crate::{life::Turn, modes::KeyPress};

/// What the help shows.
pub const HELP: [(&str, &str); 27] = [
    ("Enter", "run or pause"),
    ("Space, Shift+Space", "one step on, one step back"),
    ("G", "go to a generation"),
    ("+  -", "faster, slower"),
    ("Wheel, [  ]", "zoom"),
    ("Drag, arrows", "pan"),
    ("F", "fit"),
    ("1", "a pixel a cell"),
    ("T", "follow the pattern"),
    ("O", "the tour takes the controls, or gives them up"),
    ("K", "count the objects, and show a gallery of them"),
    ("M", "minimap on or off"),
    ("C", "next theme"),
    ("R", "new soup"),
    ("W", "weather on or off"),
    ("Right-drag", "draw, or erase from a live cell"),
    ("D", "draw with the left button; put a stamp away"),
    ("<  >  X  Y", "turn and flip a stamp"),
    ("Ctrl+C, Ctrl+V", "copy and paste RLE"),
    ("Ctrl+Z, Ctrl+Shift+Z", "undo, redo"),
    ("Ctrl+R", "back to the start"),
    ("Ctrl+N, Delete", "clear"),
    ("Ctrl+S, P", "save the cells, save a screenshot"),
    ("Tab", "panel"),
    ("F11", "fullscreen"),
    ("H", "these keys"),
    ("Esc", "cancel slow work, or quit"),
];

pub fn action_for(press: &KeyPress) -> Option<Action> {
    let action = match &press.key {
        Key::Character(text) => action_for_letter(&text.to_lowercase(), press),
        // Alt+Tab and the like belong to the desktop, but AltGr makes ordinary characters.
        Key::Named(named) if !press.alt => action_for_named(*named, press),
        _ => None,
    };
    action.filter(|action| !press.is_repeat || repeats(action))
}

fn action_for_letter(letter: &str, press: &KeyPress) -> Option<Action> {
    Some(match (letter, press.command) {
        ("c", true) => Action::Copy,
        ("v", true) => Action::Paste,
        ("z", true) if press.shift => Action::Redo,
        ("y", true) => Action::Redo,
        ("z", true) => Action::Undo,
        ("r", true) => Action::Restart,
        ("n", true) => Action::Clear,
        ("s", true) => Action::Save(None),
        ("q", true) => Action::Quit,
        (_, true) => return None,
        ("+" | "=", _) => Action::Faster,
        ("-" | "_", _) => Action::Slower,
        ("]", _) => Action::ZoomBy(2.0),
        ("[", _) => Action::ZoomBy(0.5),
        ("1", _) => Action::ActualSize,
        ("f", _) => Action::Fit,
        ("g", _) => Action::AskForGeneration,
        ("t", _) => Action::ToggleFollow,
        ("o", _) => Action::ToggleTour,
        ("k", _) => Action::ToggleGallery,
        ("m", _) => Action::ToggleMinimap,
        ("c", _) => Action::NextTheme,
        ("r", _) => Action::Reseed,
        ("w", _) => Action::ToggleWeather,
        ("d", _) => Action::TogglePencil,
        (">" | ".", _) => Action::TurnStamp(Turn::Clockwise),
        ("<" | ",", _) => Action::TurnStamp(Turn::Anticlockwise),
        ("x", _) => Action::TurnStamp(Turn::LeftToRight),
        ("y", _) => Action::TurnStamp(Turn::TopToBottom),
        ("p", _) => Action::Screenshot,
        ("h" | "?", _) => Action::ToggleHelp,
        _ => return None,
    })
}

fn action_for_named(key: NamedKey, press: &KeyPress) -> Option<Action> {
    Some(match key {
        NamedKey::Enter => Action::TogglePause,
        NamedKey::Space if press.shift => Action::StepBack,
        NamedKey::Space => Action::Step,
        NamedKey::Escape => Action::Escape,
        NamedKey::F11 => Action::ToggleFullscreen,
        NamedKey::F1 => Action::ToggleHelp,
        NamedKey::Tab => Action::TogglePanel,
        NamedKey::Delete => Action::Clear,
        NamedKey::ArrowLeft => Action::Pan([-1.0, 0.0]),
        NamedKey::ArrowRight => Action::Pan([1.0, 0.0]),
        NamedKey::ArrowUp => Action::Pan([0.0, -1.0]),
        NamedKey::ArrowDown => Action::Pan([0.0, 1.0]),
        _ => return None,
    })
}

/// Whether holding the key should ask again and again.
fn repeats(action: &Action) -> bool {
    matches!(
        action,
        Action::Step
            | Action::StepBack
            | Action::Undo
            | Action::Redo
            | Action::Faster
            | Action::Slower
            | Action::ZoomBy(_)
            | Action::Pan(_)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn press(key: Key) -> KeyPress {
        KeyPress { key, command: false, shift: false, alt: false, is_repeat: false }
    }

    #[test]
    fn letters_ignore_case_but_not_the_command_key() {
        let of = |text: &str, command| {
            action_for(&KeyPress { command, ..press(Key::Character(text.into())) })
        };
        assert_eq!(
            [of("r", false), of("R", false), of("r", true)],
            [Action::Reseed, Action::Reseed, Action::Restart].map(Some)
        );
        assert_eq!([of("+", false), of("=", false)], [Action::Faster, Action::Faster].map(Some));
        assert_eq!([of("f", true), of("é", false)], [None, None]);
    }

    #[test]
    fn holding_a_key_steps_but_does_not_toggle() {
        let held =
            |key| action_for(&KeyPress { is_repeat: true, ..press(Key::Named(key)) }).is_some();
        assert_eq!(
            [NamedKey::Space, NamedKey::ArrowUp, NamedKey::Enter, NamedKey::F11].map(held),
            [true, true, false, false]
        );
    }
}
