//! Fingers as a mode's input: a tap, a drag with one, and a pinch or a pan with two.

use lifesoup_mode::Input;
use lifesoup_render::Pixel;
use winit::event::{MouseButton, TouchPhase};

/// A finger that strays less than this many points is tapping.
const SLACK: f64 = 8.0;

#[derive(Default, PartialEq)]
enum Gesture {
    /// It waits, so that the first finger of a pinch draws nothing.
    #[default]
    Undecided,
    Drag,
    /// Until every finger is lifted.
    Pinch,
}

#[derive(Default)]
pub struct Fingers {
    /// By their ids. While the gesture is undecided, the place is where it began.
    down: Vec<(u64, Pixel)>,
    gesture: Gesture,
}

impl Fingers {
    /// A finger whose start it was not told of is ignored.
    pub fn hear(&mut self, id: u64, phase: TouchPhase, at: Pixel, scale_factor: f64) -> Vec<Input> {
        let index = self.down.iter().position(|(own, _)| *own == id);
        match (phase, index) {
            (TouchPhase::Started, _) => {
                self.down.push((id, at));
                self.gesture =
                    if self.down.len() == 1 { Gesture::Undecided } else { Gesture::Pinch };
                [Input::Touch].into_iter().chain(self.grip()).collect()
            }
            (_, None) => Vec::new(),
            (TouchPhase::Moved, Some(index)) => self.move_finger(index, at, SLACK * scale_factor),
            (_, Some(index)) => {
                let (_, from) = self.down.remove(index);
                match (&self.gesture, phase) {
                    (Gesture::Undecided, TouchPhase::Ended) => {
                        vec![Input::PointerMoved(from), Input::Tap]
                    }
                    _ => self.grip(),
                }
            }
        }
    }

    /// Lets go, and takes hold again with the fingers that are down.
    fn grip(&self) -> Vec<Input> {
        let pan = self.middle().filter(|_| self.gesture == Gesture::Pinch);
        let pan = pan
            .into_iter()
            .flat_map(|at| [Input::PointerMoved(at), Input::Press(MouseButton::Middle)]);
        [Input::Release].into_iter().chain(pan).collect()
    }

    fn move_finger(&mut self, index: usize, to: Pixel, slack: f64) -> Vec<Input> {
        let (from, spread) = (self.down[index].1, self.spread());
        let mut inputs = Vec::new();
        if self.gesture == Gesture::Undecided {
            if from.distance(to) < slack {
                return inputs;
            }
            self.gesture = Gesture::Drag;
            inputs.extend([Input::PointerMoved(from), Input::Press(MouseButton::Left)]);
        }
        self.down[index].1 = to;
        inputs.extend(self.middle().map(Input::PointerMoved));
        inputs.extend(self.spread().zip(spread).map(|(now, before)| Input::Zoom(now / before)));
        inputs
    }

    fn middle(&self) -> Option<Pixel> {
        let (first, second) = (self.down.first()?.1, self.down.get(1).or(self.down.first())?.1);
        Some(first.midpoint(second))
    }

    fn spread(&self) -> Option<f64> {
        Some(self.down.first()?.1.distance(self.down.get(1)?.1).max(1.0))
    }
}
