//! Draws off screen, and checks the pixels.

use super::{
    frame::Frame,
    passes::{Developing, Kernel, paint_source},
    theme::Palette,
    *,
};
use crate::{
    engine::{
        Engine,
        gpu::{GpuEngine, tests::gather_source},
        tests::{SMALL, cells, gpu, life, named, on_gpu, size, soup},
    },
    gpu::tests::{rust_layout, validated, wgsl_layout},
    life::{Cell, Grid, Pattern, Point, Setup, Size},
};

const SCREEN: Size = Size { width: 320, height: 240 };

struct Studio {
    renderer: Renderer,
    picture: Picture,
    shot: Shot,
}

impl Studio {
    fn new(theme: Theme, centre: Point, zoom: f64) -> Self {
        let camera =
            Camera { centre: Position::of(centre), zoom, screen: SCREEN, hexagonal: false };
        Self {
            renderer: Renderer::new(gpu(), Default::default()),
            picture: Picture::new(gpu(), SCREEN).unwrap(),
            shot: Shot { camera, theme, seconds: 1.0 / 60.0, speed: 60.0, opacity: 1.0 },
        }
    }

    fn draw(&mut self, engine: &mut GpuEngine) -> Vec<[u8; 3]> {
        gpu()
            .submit_slice(|slice| {
                self.renderer.record(slice.encoder, engine, &self.shot, &self.picture.view)
            })
            .unwrap();
        self.picture.pixels().unwrap()
    }

    /// The pixel in the middle of a cell.
    fn index_of(&self, cell: Point) -> usize {
        let [x, y] = self.shot.camera.pixel_at(Position::of(cell).moved([0.5; 2]));
        y as usize * SCREEN.width as usize + x as usize
    }
}

fn pixel(index: usize) -> Pixel {
    [index % SCREEN.width as usize, index / SCREEN.width as usize].map(|n| n as f64 + 0.5)
}

fn brightness(pixels: &[[u8; 3]]) -> f64 {
    pixels.as_flattened().iter().map(|&channel| f64::from(channel)).sum::<f64>()
        / (3 * pixels.len()) as f64
}

#[test]
fn the_drawing_shaders_are_valid_and_agree_with_rust() {
    validated(&Kernel::Glow.source());
    validated(&paint_source(wgpu::TextureFormat::Bgra8UnormSrgb));
    let develop = Kernel::Develop(Developing::new(&bytemuck::Zeroable::zeroed(), true)).source();
    assert_eq!(wgsl_layout(&develop, "Bin"), wgsl_layout(&gather_source(), "Bin"));
    assert_eq!(
        wgsl_layout(&develop, "Palette"),
        rust_layout!(Palette: background, ramp, trail, players, grid, glow, colouring, roundness, gap)
    );
    assert_eq!(
        wgsl_layout(&develop, "Frame"),
        rust_layout!(
            Frame: palette, rule, walls, size, old_size, old_offset, corner, across, down, old_scale,
            block_cells, generations, parity, seconds, moving_seconds, blending, inverted, states,
            two_players, opacity, unused
        )
    );
}

#[test]
fn the_pixels_are_the_cells() {
    let far = Point::new((1 << 60) - 100, 100 - (1 << 60));
    let torus = soup("Life", Grid::Wrap(size(251, 139)), 0.4);
    let distant = life(Grid::Infinite, cells(&mut on_gpu(&torus, SMALL)).moved(far.x - 100, far.y));
    for (setup, centre, zoom) in [
        (&torus, Point::new(90_125, -70), 1.0),
        (&torus, Point::new(0, 0), 3.0),
        (&distant, far, 2.0),
    ] {
        let mut engine = on_gpu(setup, SMALL);
        engine.step(5).unwrap();
        let (mut studio, expected) = (Studio::new(Theme::Paper, centre, zoom), cells(&mut engine));
        for (index, found) in studio.draw(&mut engine).into_iter().enumerate() {
            let cell = setup.grid.locate(studio.shot.camera.cell_at(pixel(index))).unwrap();
            let wanted = if expected.state(cell) == 1 { 0 } else { 255 };
            assert!(found[0].abs_diff(wanted) < 32, "{found:?} for {cell:?} at zoom {zoom}");
        }
    }
}

#[test]
fn a_hexagon_is_drawn_where_the_pointer_finds_it() {
    let mut studio = Studio::new(Theme::Paper, Point::default(), 40.0);
    studio.shot.camera.hexagonal = true;
    let cell = Cell { at: Point::new(2, -1), state: 1 };
    let pixels = studio.draw(&mut on_gpu(
        &Setup::new("Hex Life".parse().unwrap(), Grid::Infinite, Pattern::of([cell])),
        SMALL,
    ));
    let dark: Vec<_> = (0..pixels.len()).filter(|&index| pixels[index][0] < 100).collect();
    assert!(dark.iter().all(|&index| studio.shot.camera.cell_at(pixel(index)) == cell.at));
    assert!((1150..1386).contains(&dark.len()), "{} pixels", dark.len());
}

#[test]
fn a_lone_glider_stays_visible() {
    let mut engine = on_gpu(&life(Grid::Infinite, named("glider")), SMALL);
    for zoom in [0.3, 0.01, 1e-9] {
        let pixels = Studio::new(Theme::Trails, Point::default(), zoom).draw(&mut engine);
        assert!(pixels.as_flattened().iter().any(|&channel| channel > 70), "zoom {zoom}");
    }
}

#[test]
fn neither_blinkers_nor_b0_flicker() {
    let strobing =
        Setup::new("B0/S".parse().unwrap(), Grid::Wrap(size(64, 64)), Pattern::default());
    for setup in [life(Grid::Infinite, named("blinker")), strobing] {
        let (mut engine, mut studio) =
            (on_gpu(&setup, SMALL), Studio::new(Theme::Trails, Point::default(), 20.0));
        let frames: Vec<_> =
            (0..30).map(|_| engine.step(1).map(|()| studio.draw(&mut engine)).unwrap()).collect();
        let changes = frames[28]
            .as_flattened()
            .iter()
            .zip(frames[29].as_flattened())
            .map(|(a, b)| a.abs_diff(*b));
        assert!(changes.max() <= Some(3) && brightness(&frames[29]) < 30.0);
    }
}

#[test]
fn trails_stay_with_the_cells_when_the_camera_moves() {
    let (mut engine, mut studio) = (
        on_gpu(&life(Grid::Infinite, named("lwss")), SMALL),
        Studio::new(Theme::Trails, Point::default(), 4.0),
    );
    (0..30).for_each(|_| engine.step(1).map(|()| drop(studio.draw(&mut engine))).unwrap());
    studio.shot.camera.drag([-61.0, 43.0]);
    let pixels = studio.draw(&mut engine);
    let [behind, beside] =
        [Point::new(6, 2), Point::new(6, -20)].map(|cell| pixels[studio.index_of(cell)][0]);
    assert!(behind > beside + 25, "{behind} against {beside}");
}

#[test]
fn the_changes_theme_marks_births_and_deaths() {
    let mut studio = Studio::new(Theme::Changes, Point::default(), 20.0);
    let pixels = studio.draw(&mut on_gpu(&life(Grid::Infinite, named("blinker")), SMALL));
    let colour = |x, y| pixels[studio.index_of(Point::new(x, y))];
    assert_eq!((colour(0, 0), colour(1, -1)), (colour(2, 0), colour(1, 1)));
    let kinds =
        std::collections::HashSet::from([colour(0, 0), colour(1, 0), colour(1, 1), colour(0, 1)]);
    assert_eq!(kinds.len(), 4, "dying, surviving, about to be born, empty");
}
