//! The depth view.

use lifesoup_gpu::testing::open;

use super::*;
use crate::orbit::{Cylinder, LAYERS};

/// The pixel at which the middle of a cell is seen in a layer.
fn index_in_depth(params: &DrawParams, cell: Point, layer: u32) -> usize {
    let cylinder = Cylinder::new(params.camera);
    let eye = cylinder.eye(&params.orbit, SCREEN.height, 1.0);
    let [x, y] = map::locate(cylinder.map(), Position::of(cell).moved([0.5; 2]));
    // The axes are at right angles once z is in texels too.
    let dot =
        |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2] * eye.thickness.powi(2);
    let way = [x - eye.position[0], y - eye.position[1], layer as f32 + 0.5 - eye.position[2]];
    let along = |axis, side: u32| {
        let share = dot(way, axis) / dot(axis, axis) / dot(way, eye.forward);
        ((share + 1.0) / 2.0 * side as f32) as usize
    };
    along(eye.down, SCREEN.height) * SCREEN.width as usize + along(eye.right, SCREEN.width)
}

#[test]
fn a_glider_is_a_rail_through_its_past_cells_while_the_camera_moves() {
    let mut engine = on_gpu(&life(Grid::Infinite, named("glider")), SMALL);
    let mut studio = Studio::new(Theme::Trails, Point::new(-20, 40), 4.0);
    studio.params.orbit = Orbit::starting(true);
    let mut past = Vec::new();
    for _ in 0..LAYERS + 10 {
        engine.step(1).unwrap();
        studio.params.camera.drag([-1.5, 0.4].into());
        past.insert(0, cells(&mut engine));
        studio.observe(&mut engine);
    }
    let pixels = studio.draw(&mut engine);
    for layer in 0..100 {
        for cell in past[layer as usize].cells() {
            let red_at = |at| pixels[index_in_depth(&studio.params, at, layer)][0];
            let (on, beside) = (red_at(cell.at), red_at(cell.at.moved(22, 0)));
            assert!(on > 35 && beside < on / 2, "{on} against {beside} in layer {layer}");
        }
    }
}

#[test]
fn it_begins_as_the_flat_view_and_leaves_nothing_behind() {
    let mut engine = on_gpu(&life(Grid::Infinite, named("pond")), SMALL);
    let mut studio = Studio::new(Theme::Paper, Point::new(6, 3), 12.0);
    let mut dark =
        |studio: &mut Studio| Vec::from_iter(studio.draw(&mut engine).iter().map(|it| it[1] < 150));
    let flat = dark(&mut studio);
    let differing = |other: Vec<bool>| flat.iter().zip(other).filter(|&(&a, b)| a != b).count();
    studio.params.orbit.is_on = true;
    studio.params.orbit.advance(0.2, false);
    assert!(differing(dark(&mut studio)) < 300);
    studio.params.orbit.advance(9.0, true);
    assert!(differing(dark(&mut studio)) > 1000);
    studio.params.orbit.is_on = false;
    studio.params.orbit.advance(9.0, true);
    assert_eq!(differing(dark(&mut studio)), 0);
}

#[test]
fn it_shows_every_kind_of_rule_at_any_zoom_and_resolution_on_both_backends() {
    for gpu in [gpu().clone(), open(wgpu::Backends::GL)] {
        for (rule, zoom, resolution) in
            [("Life", 0.2, 1.0), ("Star Wars", 200.0, 0.5), ("Immigration", 3.0, 0.7)]
        {
            let setup = soup(rule, Grid::Wrap(size(700, 500)), 0.3);
            let mut engine = lifesoup_engine::testing::on(&gpu, &setup, SMALL);
            let mut studio = Studio::on(&gpu, Theme::Gold, Point::default(), zoom);
            (studio.params.orbit, studio.params.resolution) = (Orbit::starting(true), resolution);
            (0..20).for_each(|_| engine.step(1).map(|()| studio.observe(&mut engine)).unwrap());
            let light = brightness(&studio.draw(&mut engine));
            assert!((12.0..200.0).contains(&light), "{light} for {rule}");
        }
    }
}
