//! Draws off screen, and checks the pixels.

use std::mem::offset_of;

use super::{
    frame::Frame,
    gather::{self, Gathering, Sighting},
    renderer::{develop_source, glow_source, paint_source},
    theme::Palette,
    *,
};
use crate::{
    engine::{
        Engine,
        gpu::{
            GpuEngine,
            tests::{rust_layout, validated, wgsl_layout},
        },
        tests::{SMALL, cells, gpu, life, named, on_gpu, size, soup},
    },
    life::{Cell, Grid, Pattern, Point, Rule, Setup, Size},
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
            renderer: Renderer::new(gpu(), false),
            picture: Picture::new(gpu(), SCREEN).unwrap(),
            shot: Shot { camera, theme, seconds: 1.0 / 60.0, speed: 60.0, opacity: 1.0 },
        }
    }

    fn draw(&mut self, engine: &GpuEngine) -> Vec<[u8; 3]> {
        self.renderer.draw(engine, &self.shot, &self.picture.view).unwrap();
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
    let gathering = gather::source(SMALL.layout(&Rule::IMMIGRATION), 3);
    validated(&glow_source());
    validated(&paint_source());
    assert_eq!(
        wgsl_layout(&gathering, "Gathering"),
        rust_layout!(Gathering: size, sightings, level)
    );
    assert_eq!(
        wgsl_layout(&gathering, "Sighting"),
        rust_layout!(Sighting: slot, block_x, block_y, first_width, first_height)
    );
    let develop = develop_source(&bytemuck::Zeroable::zeroed(), true);
    assert_eq!(wgsl_layout(&develop, "Bin"), wgsl_layout(&gathering, "Bin"));
    assert_eq!(wgsl_layout(&develop, "Bin").0 as u64, gather::BIN_BYTES);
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
        for (index, found) in studio.draw(&engine).into_iter().enumerate() {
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
    let pixels = studio.draw(&on_gpu(
        &Setup::new("Hex Life".parse().unwrap(), Grid::Infinite, Pattern::of([cell])),
        SMALL,
    ));
    let dark: Vec<_> = (0..pixels.len()).filter(|&index| pixels[index][0] < 100).collect();
    assert!(dark.iter().all(|&index| studio.shot.camera.cell_at(pixel(index)) == cell.at));
    assert!((1150..1386).contains(&dark.len()), "{} pixels", dark.len());
}

#[test]
fn from_afar_every_cell_is_counted_in_its_block() {
    let mut engine = on_gpu(&soup("345/2/4", Grid::Dead(size(701, 533)), 0.4), SMALL);
    engine.step(9).unwrap();
    let all = cells(&mut engine);
    for level in [1, 2, 3, 5, 8, 30] {
        let map = map::Map { level, origin: Point::new(-200, -200), size: [400, 400] };
        let bins = gpu().storage("bins", 400 * 400 * gather::BIN_BYTES);
        gather::Gatherer::new(gpu()).run(gpu(), engine.atlas(), map, &bins).unwrap();
        let found: Vec<[u32; 3]> =
            gpu().read_buffer::<[u32; 3]>(&bins, 400 * 400).unwrap().wait().unwrap();
        let mut expected = vec![[0; 2]; 400 * 400];
        for Cell { at, state } in all.cells() {
            let bin =
                &mut expected[(((at.y >> level) + 200) * 400 + (at.x >> level) + 200) as usize];
            *bin = [bin[0] + 1, bin[1] + u32::from(state > 1)];
        }
        assert!(found.iter().map(|bin| [bin[0], bin[2]]).eq(expected), "level {level}");
    }
}

#[test]
fn a_lone_glider_stays_visible() {
    let engine = on_gpu(&life(Grid::Infinite, named("glider")), SMALL);
    for zoom in [0.3, 0.01, 1e-9] {
        let pixels = Studio::new(Theme::Trails, Point::default(), zoom).draw(&engine);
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
            (0..30).map(|_| engine.step(1).map(|()| studio.draw(&engine)).unwrap()).collect();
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
    (0..30).for_each(|_| engine.step(1).map(|()| drop(studio.draw(&engine))).unwrap());
    studio.shot.camera.drag([-61.0, 43.0]);
    let pixels = studio.draw(&engine);
    let [behind, beside] =
        [Point::new(6, 2), Point::new(6, -20)].map(|cell| pixels[studio.index_of(cell)][0]);
    assert!(behind > beside + 25, "{behind} against {beside}");
}

#[test]
fn the_changes_theme_marks_births_and_deaths() {
    let mut studio = Studio::new(Theme::Changes, Point::default(), 20.0);
    let pixels = studio.draw(&on_gpu(&life(Grid::Infinite, named("blinker")), SMALL));
    let colour = |x, y| pixels[studio.index_of(Point::new(x, y))];
    assert_eq!((colour(0, 0), colour(1, -1)), (colour(2, 0), colour(1, 1)));
    let kinds =
        std::collections::HashSet::from([colour(0, 0), colour(1, 0), colour(1, 1), colour(0, 1)]);
    assert_eq!(kinds.len(), 4, "dying, surviving, about to be born, empty");
}
