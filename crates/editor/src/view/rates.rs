//! How fast the world and the picture run.

use lifesoup_base::Time;

/// Generations and frames a second, over the last half second or so.
pub struct Rates {
    pub generations: f64,
    pub frames: f64,
    since: Time,
    generations_since: u64,
    frames_since: u32,
    last_generation: Option<u64>,
}

impl Rates {
    pub fn new() -> Self {
        Self {
            generations: 0.0,
            frames: 0.0,
            since: Time::now(),
            generations_since: 0,
            frames_since: 0,
            last_generation: None,
        }
    }

    /// `generation` is none while the world is paused.
    pub fn count_frame(&mut self, generation: Option<u64>) {
        let before = std::mem::replace(&mut self.last_generation, generation);
        let generations =
            generation.zip(before).map_or(0, |(now, before)| now.saturating_sub(before));
        self.generations_since += generations;
        self.frames_since += 1;
        let seconds = self.since.elapsed().as_secs_f64();
        if seconds > 0.5 && (generations > 0 || seconds > 2.0) {
            *self = Self {
                generations: self.generations_since as f64 / seconds,
                frames: f64::from(self.frames_since) / seconds,
                last_generation: generation,
                ..Self::new()
            };
        }
    }
}
