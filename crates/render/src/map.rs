//! Where things lie on a map.

use lifesoup_life::Rect;
use lifesoup_map::Map;

use super::Position;

/// Where a place on the plane lies on the map, in texels.
pub fn locate(map: Map, position: Position) -> [f32; 2] {
    (position.from(Position::of(map.area().first())) / map.block_side()).as_vec2().into()
}

/// The left, top, right and bottom of an area in texels; with none, the ends of the world.
pub fn walls_on(map: Map, area: Option<Rect>) -> [f32; 4] {
    // Near enough that the way to it can be interpolated.
    const FAR: f32 = 1e6;
    let corners = area.map_or([[-FAR; 2], [FAR; 2]], |area| {
        [area.first(), area.last().moved(1, 1)].map(|cell| locate(map, Position::of(cell)))
    });
    bytemuck::cast::<_, [f32; 4]>(corners).map(|wall| wall.clamp(-FAR, FAR))
}
