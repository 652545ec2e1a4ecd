//! Curves from 0 to 1. What lies outside that range is clamped.

pub fn smoothstep(share: f64) -> f64 {
    let t = share.clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// At an even pace, but for a gentle start and end.
pub fn ramped(share: f64) -> f64 {
    const RAMP: f64 = 0.25;
    let from_rest = |t: f64| if t < RAMP { t * t / (2.0 * RAMP) } else { t - RAMP / 2.0 };
    match share.clamp(0.0, 1.0) {
        t @ ..0.5 => from_rest(t) / (1.0 - RAMP),
        t => 1.0 - from_rest(1.0 - t) / (1.0 - RAMP),
    }
}

/// The share of its way that something covers in `seconds`, if all but 1/e takes it `lag`.
pub fn exponential(seconds: f64, lag: f64) -> f64 {
    1.0 - (-seconds / lag).exp()
}
