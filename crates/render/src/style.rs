//! The ways of drawing cells.

/// Which fates the theme `changes` shows. The numbers are those in `shaders/picture/colourise.wgsl`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Marks {
    None = 0,
    Deaths = 1,
    #[default]
    DeathsAndBirths = 2,
}

/// The way in which a theme is drawn, whatever its colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Style {
    #[default]
    Fire,
    Curtains,
    Molten,
    Blueprint,
    Bands,
    Ink,
    Fates,
}

/// Of a cell that is large enough to have one. These are entry points of `shaders/picture/paint.wgsl`.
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
            Self::Bands | Self::Ink => Shape::Squares,
            Self::Fates => Shape::Numbered,
        }
    }
}
