//! What needs more than one product: starting any of them from a link or the menu, the screensaver's
//! window of settings, and the tests that drive them all.

#[cfg(not(target_family = "wasm"))]
pub mod configure;
pub mod launch;
#[cfg(test)]
mod tests;
