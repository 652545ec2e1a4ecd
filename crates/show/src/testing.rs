//! What the tests share.

use lifesoup_gpu::{Budget, Gpu};
use lifesoup_life::Size;
use lifesoup_mode::Frame;
use lifesoup_render::Picture;

use crate::{Allowance, Programme, playlist::Playlist};

/// The built-in one, with worlds as in a film for this screen.
pub fn programme(seed: u64, screen: Size) -> Programme {
    Programme { playlist: Playlist::built_in(), seed, allowance: Allowance::of_a_film(screen) }
}

/// Records a frame of a tenth of a second, and waits for it and for the pipelines that it has asked for.
pub fn in_a_frame(gpu: &Gpu, picture: &Picture, record: impl FnOnce(Frame)) {
    let (mut encoder, target) = (gpu.encoder(), &picture.view);
    record(Frame {
        encoder: &mut encoder,
        target,
        size: picture.size(),
        seconds: 0.1,
        budget: Budget::FIXED,
    });
    gpu.submit(encoder).and_then(|()| gpu.wait()).unwrap();
    gpu.wait_for_compilers();
}
