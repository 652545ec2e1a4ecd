//! A universe inside someone else's wgpu program.

use lifesoup_base::{Error, Result};
use lifesoup_gpu::{Budget, Gpu};
use lifesoup_life::{Grid, Point, Rect, Rule, Setup, Size, Start};
use lifesoup_map::Detail;
use lifesoup_render::{Camera, Position, Theme};
use lifesoup_simulation::{Command, Counting, Options, Pacer, Simulation, Speed};

use crate::Player;

/// A universe that runs on your device, records into your encoder and draws into your texture.
/// It never submits and never waits. `examples/embed.rs` is a whole program.
///
/// The device needs compute shaders and wgpu's default limits. With
/// [`wgpu::Features::TIMESTAMP_QUERY`], it fills a frame's time more exactly. The device's errors
/// and its loss go to your handlers.
pub struct Viewer {
    player: Player,
    fences: lifesoup_gpu::Fences,
    theme: Theme,
    /// What is shown while no place is chosen.
    start: Option<Rect>,
    place: Option<Place>,
}

#[derive(Clone, Copy)]
struct Place {
    centre: Point,
    pixels_per_cell: f64,
}

impl Viewer {
    /// It begins at 60 generations a second, showing the whole grid; or on the infinite plane, the
    /// whole start. Fails if the parts do not go together.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        start: impl Into<Start>,
        rule: Rule,
        grid: Grid,
    ) -> Result<Self> {
        let (gpu, setup) = (Gpu::borrowing(device, queue), Setup::new(rule, grid, start));
        setup.check()?;
        let start = setup.bounds();
        let options = Options {
            counting: Counting::NowAndThen,
            ..Options::without_history(Default::default())
        };
        let simulation =
            Simulation::new(&gpu, setup, Pacer::new(Speed::PerSecond(60.0), false), options);
        Ok(Self {
            player: Player::new(simulation, Camera::new(Size::square(1), &rule), Detail::Quick),
            fences: Default::default(),
            theme: Theme::default(),
            start,
            place: None,
        })
    }

    /// Moves the clock on by `seconds`, records the generations that are due, and draws over all of
    /// `target`, a colour attachment that is not multisampled. Submit the encoder before the next call.
    ///
    /// It says whether it drew a new picture. In the first frames, while the shaders compile on
    /// other threads, it draws black. It fails if the cells outgrow the device, and then pauses.
    pub fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        seconds: f64,
    ) -> Result<bool> {
        if !(seconds.is_finite() && seconds >= 0.0) {
            return Err(Error::Invalid(format!(
                "seconds must be finite and not negative, not {seconds}"
            )));
        }
        self.player.simulation.gpu().poll()?;
        let mut stepped = Ok(());
        if self.fences.is_behind() {
            self.player.simulation.let_pass(seconds);
        } else {
            self.fences.put_into(encoder);
            stepped = self.player.step(encoder, seconds, Budget::FIXED.for_the_world());
        }
        let screen = Size::new(target.texture().width(), target.texture().height())?;
        self.player.rig.place(self.camera(screen));
        let params = self.player.params(self.theme, seconds, Budget::FIXED);
        let is_new = self.player.draw(encoder, &params, target);
        stepped.and(is_new)
    }

    /// Generations a second. 0 pauses, and infinity is as fast as the GPU can go.
    pub fn set_speed(&mut self, generations_per_second: f64) {
        let is_running = generations_per_second > 0.0;
        self.player.simulation.pacer =
            Pacer::new(Speed::PerSecond(generations_per_second), !is_running);
    }

    /// Goes to an earlier or a later generation over the next frames. Going back replays from the start.
    pub fn go_to(&mut self, generation: u64) {
        self.player.simulation.send(Command::GoTo(generation));
    }

    /// Changes the colours.
    pub fn set_theme(&mut self, theme: Theme) {
        self.theme = theme;
    }

    /// Puts a cell in the middle of the picture. Fails unless the zoom is a positive number; it is
    /// kept within what makes sense on the grid.
    pub fn look_at(&mut self, centre: Point, pixels_per_cell: f64) -> Result<()> {
        if !(pixels_per_cell.is_finite() && pixels_per_cell > 0.0) {
            return Err(Error::Invalid(format!(
                "{pixels_per_cell} is no zoom: give more than 0 pixels a cell"
            )));
        }
        self.place = Some(Place { centre, pixels_per_cell });
        Ok(())
    }

    /// The generation that the recorded work reaches.
    pub fn generation(&self) -> u64 {
        self.player.simulation.engine().map_or(0, |engine| engine.generation())
    }

    /// The latest count of the cells that are not dead. It is a few frames old, and none at first.
    pub fn population(&self) -> Option<u64> {
        self.player.simulation.vitals().census.map(|census| census.population)
    }

    fn camera(&self, screen: Size) -> Camera {
        let laws = self.player.simulation.laws();
        let whole = Camera::new(screen, &laws.rule).fitted(laws.grid, self.start);
        self.place.map_or(whole, |Place { centre, pixels_per_cell }| {
            Camera { centre: Position::of(centre).moved([0.5; 2]), zoom: pixels_per_cell, ..whole }
                .limited(laws.grid)
        })
    }
}
