//! The looks of a picture.

/// The look of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Theme {
    /// Restless cells burn and leave glowing trails; ash lies cool and blue
    #[default]
    Trails,
    /// Curtains of green and violet light, and cells like lanterns
    Aurora,
    /// Molten metal that cools into stones
    Ember,
    /// Flat bands of colour that say how long ago each place settled
    Age,
    /// Black on white, as in the books
    Paper,
    /// Marks the cells that are about to die and to be born
    Changes,
    /// A blueprint: restless cells are solid and yellow, and the rest are outlines
    #[cfg_attr(
        feature = "clap",
        value(alias = "colorblind", alias = "color-blind", alias = "colourblind")
    )]
    #[serde(alias = "colorblind", alias = "color-blind", alias = "colourblind")]
    ColourBlind,
}

/// Which fates [`Theme::Changes`] shows. The numbers are those in `shaders/develop.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Marks {
    None = 0,
    Deaths = 1,
    #[default]
    DeathsAndBirths = 2,
}

/// The way in which a theme is drawn, whatever its colours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Style {
    Fire,
    Curtains,
    Molten,
    Blueprint,
    Strata,
    Ink,
    Fates,
}

/// Of a cell that is large enough to have one. These are entry points of `shaders/paint.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Squares,
    Numbered,
    Tiles,
    Outlines,
    Orbs,
    Drops,
}

impl Style {
    pub fn glows(self) -> bool {
        matches!(self, Self::Fire | Self::Curtains | Self::Molten | Self::Blueprint)
    }

    pub fn shape(self) -> Shape {
        match self {
            Self::Fire => Shape::Tiles,
            Self::Curtains => Shape::Orbs,
            Self::Molten => Shape::Drops,
            Self::Blueprint => Shape::Outlines,
            Self::Strata | Self::Ink => Shape::Squares,
            Self::Fates => Shape::Numbered,
        }
    }
}

#[doc(hidden)]
impl Theme {
    /// Orange and sky blue, which every kind of colour blindness tells apart.
    pub const PLAYERS: [u32; 2] = [0xff9a2e, 0x3fb6ff];

    /// Of the cells that are born, that die and that survive, in [`Self::Changes`].
    pub const FATES: [u32; 3] = [0x9fdcf4, 0xd8480f, 0x1c2230];

    #[cfg(feature = "clap")]
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self)
            .map_or_else(String::new, |value| value.get_name().into())
    }

    #[cfg(feature = "clap")]
    pub fn next(self) -> Self {
        let all = <Self as clap::ValueEnum>::value_variants();
        all[(self as usize + 1) % all.len()]
    }

    /// Whether it is dark on light.
    pub fn is_light(self) -> bool {
        matches!(self.style(), Style::Ink | Style::Fates)
    }

    pub(super) fn style(self) -> Style {
        match self {
            Self::Trails => Style::Fire,
            Self::Aurora => Style::Curtains,
            Self::Ember => Style::Molten,
            Self::Age => Style::Strata,
            Self::Paper => Style::Ink,
            Self::Changes => Style::Fates,
            Self::ColourBlind => Style::Blueprint,
        }
    }
}
