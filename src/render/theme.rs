//! The colours.

/// The colours of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[cfg_attr(feature = "program", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theme {
    /// Restless cells burn and leave glowing trails; ash lies cool and blue
    #[default]
    Trails,
    /// Green and violet light
    Aurora,
    /// Fire and cinders
    Ember,
    /// Cells change colour as they grow old
    Age,
    /// Black on white, as in the books
    Paper,
    /// Marks the cells that are about to die and to be born
    Changes,
    /// Yellow against blue, told apart by brightness too
    #[cfg_attr(
        feature = "program",
        value(alias = "colorblind", alias = "color-blind", alias = "colourblind")
    )]
    ColourBlind,
}

/// What picks a live cell's colour from the ramp. The numbers are those in `shaders/frame.wgsl`.
#[derive(Clone, Copy)]
pub enum Colouring {
    Activity = 0,
    Age = 1,
    Fate = 2,
}

/// `Palette` in `shaders/frame.wgsl`, which explains the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Palette {
    pub background: [f32; 4],
    pub ramp: [[f32; 4]; 4],
    pub trail: [[f32; 4]; 2],
    pub players: [[f32; 4]; 2],
    pub grid: [f32; 4],
    pub glow: f32,
    pub colouring: u32,
    pub roundness: f32,
    pub gap: f32,
}

/// With the gamma of 2 that `shaders/paint.wgsl` undoes.
fn linear(colour: u32) -> [f32; 4] {
    [16, 8, 0, 24].map(|shift| (f32::from((colour >> shift) as u8) / 255.0).powi(2))
}

impl Theme {
    /// Orange and sky blue, which every kind of colour blindness tells apart.
    pub(crate) const PLAYERS: [u32; 2] = [0xff9a2e, 0x3fb6ff];

    #[cfg(feature = "program")]
    pub(crate) fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self)
            .map_or_else(String::new, |value| value.get_name().into())
    }

    #[cfg(feature = "program")]
    pub(crate) fn next(self) -> Self {
        let all = <Self as clap::ValueEnum>::value_variants();
        all[(self as usize + 1) % all.len()]
    }

    pub(super) fn palette(self) -> Palette {
        let palette =
            |background, ramp: [u32; 4], trail: [u32; 2], glow, colouring: Colouring| Palette {
                background: linear(background),
                ramp: ramp.map(linear),
                trail: trail.map(linear),
                players: Self::PLAYERS.map(linear),
                grid: if glow > 0.0 { linear(0x161a24) } else { linear(0x808080).map(|n| -n) },
                glow,
                colouring: colouring as u32,
                roundness: if glow > 0.0 { 0.24 } else { 0.0 },
                gap: if glow > 0.0 { 0.06 } else { 0.03 },
            };
        use Colouring::{Activity, Age, Fate};
        match self {
            Self::Trails => palette(
                0x05060e,
                [0xfff0c4, 0xff9838, 0xc23a6e, 0x3a6cb8],
                [0x8a2450, 0x1e1248],
                0.55,
                Activity,
            ),
            Self::Aurora => palette(
                0x03080c,
                [0xe4fff0, 0x48f0a0, 0x18a0b0, 0x6a50b8],
                [0x0c6a60, 0x101a4c],
                0.5,
                Activity,
            ),
            Self::Ember => palette(
                0x090505,
                [0xfff6c8, 0xffa820, 0xe04010, 0x7a5048],
                [0x8c2408, 0x300a08],
                0.6,
                Activity,
            ),
            Self::Age => palette(
                0x07070c,
                [0xfdf27a, 0x4fd890, 0x2f8fe0, 0x8a48d0],
                [0x142420, 0x0c1018],
                0.15,
                Age,
            ),
            Self::Paper => palette(0xffffff, [0; 4], [0xffffff; 2], 0.0, Activity),
            // The two trail colours mark the births and the deaths.
            Self::Changes => palette(0xfbfaf6, [0x1c2230; 4], [0x9fdcf4, 0xd8480f], 0.0, Fate),
            Self::ColourBlind => palette(
                0x020610,
                [0xfffbe0, 0xf0d840, 0xa8a078, 0x2878d0],
                [0x4c4c50, 0x0c1c3c],
                0.35,
                Activity,
            ),
        }
    }
}
