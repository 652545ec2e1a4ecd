//! The whole world in a corner.

use lifesoup_engine::gpu::Gatherer;
use lifesoup_life::{Rect, Rule, Size};
use lifesoup_mode::Frame;
use lifesoup_render::{Camera, DrawParams, Margins, Position, Renderer, Viewport};

/// In points.
const LONGEST_SIDE: f64 = 180.0;

const FADING_SECONDS: f64 = 0.4;

#[derive(Default)]
pub struct Minimap {
    pub is_off: bool,
    /// It goes into the top right corner of what these leave, with this many pixels a point.
    pub place: Option<(Margins, f64)>,
    /// From 0 to 1, as it fades in and out.
    presence: f64,
    /// Where it was drawn in the last frame, and how.
    pub drawn: Option<(Viewport, DrawParams)>,
}

impl Minimap {
    pub fn is_fading(&self) -> bool {
        self.presence.fract() > 0.0
    }

    /// `params` are those of the main view, and `bounds` are those of the live cells.
    pub fn draw(
        &mut self,
        frame: &mut Frame,
        renderer: &Renderer<Gatherer>,
        params: DrawParams,
        bounds: Option<Rect>,
    ) {
        self.drawn = None;
        let (Some(extent), Some((margins, scale_factor))) = (renderer.extent(), self.place) else {
            return self.presence = 0.0;
        };
        // It shows if much of the world, with cells in it, is off the screen.
        let (view, share) =
            (params.camera.visible(), |seen: i64, all: i64| (seen as f64 / all as f64).min(1.0));
        let is_wanted = !self.is_off
            && bounds.is_some_and(|bounds| !view.encloses(bounds))
            && share(view.width, extent.width) * share(view.height, extent.height) < 0.4;
        let change = frame.seconds.min(0.1) / FADING_SECONDS * if is_wanted { 1.0 } else { -1.0 };
        self.presence = (self.presence + change).clamp(0.0, 1.0);

        let (right, bottom) = (
            f64::from(frame.size.width) - margins.right,
            f64::from(frame.size.height) - margins.bottom,
        );
        let room = (f64::from(frame.size.width.min(frame.size.height)) / 4.0)
            .min(right - margins.left)
            .min(bottom - margins.top);
        let longest = (LONGEST_SIDE * scale_factor).min(room);
        let zoom = longest / extent.width.max(extent.height) as f64;
        let [width, height] = [extent.width, extent.height]
            .map(|side| (side as f64 * zoom).max(longest / 8.0) as u32);
        let Ok(screen) = Size::new(width, height) else { return };
        let camera = Camera {
            centre: Position::middle_of(extent),
            zoom,
            ..Camera::new(screen, &Rule::LIFE)
        };
        let opacity = self.presence as f32 * params.opacity;
        let viewport =
            Viewport { corner: [right as u32 - width, margins.top as u32], size: [width, height] };
        let params = DrawParams { camera, opacity, viewport: Some(viewport), ..params };
        if renderer.paint_minimap(frame.encoder, &params, frame.target) {
            self.drawn = Some((viewport, params)).filter(|_| opacity > 0.0);
        }
    }
}
