//! The fast engines against the reference, and all of them against known results.

mod against_reference;
mod known_results;
mod objects;
mod regions;
mod single_objects;
mod skipping;
mod weather;

use lifesoup_gpu::Vendor;
use lifesoup_life::{Grid, Pattern, Point, Rect, Rule, Setup, Size, Soup, catalogue};

use crate::{
    CpuEngine, Engine, ReferenceEngine,
    gpu::{Gates, GpuEngine, Scale, Shape, Tuning},
    testing::*,
};
