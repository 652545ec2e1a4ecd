//! Fights thousands of small duels in one dispatch, with `shaders/engine/duel.wgsl`.

use lifesoup_base::{Pending, Result};
use lifesoup_gpu::{Binding, Gpu, Program, Shader, Slot, Source, shader_file};
use lifesoup_life::{Pattern, Point, Rect, Size, duel::Player};

/// `Arena` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Arena {
    columns: u64,
    halves: [u64; 2],
    rows: u32,
    generations: u32,
}

/// How one duel has ended, for each player.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Outcome {
    /// The cells of the other's half in which its colour has lived.
    pub ground: [u32; 2],
    pub populations: [u32; 2],
}

/// An arena with dead edges, and the length of its duels.
#[derive(Clone, Copy)]
pub struct Tournament {
    /// No larger than [`Self::LARGEST`].
    pub arena: Size,
    pub generations: u32,
}

impl Tournament {
    pub const LARGEST: Size = Size { width: 64, height: 32 };

    pub fn is_compiled(gpu: &Gpu) -> bool {
        gpu.is_compiled(&TournamentKernel)
    }

    /// Every army of player 1 meets every army of player 2. The outcomes come in a row for each of
    /// the latter.
    pub fn record(
        self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        armies: [&[Pattern]; 2],
    ) -> Result<Pending<Vec<Outcome>>> {
        let (whole, usage) = (self.arena.centred(), wgpu::BufferUsages::STORAGE);
        let mask = |area: Rect| area.columns().fold(0, |mask, x| mask | 1 << (x - whole.x));
        let arena = Arena {
            columns: mask(whole),
            halves: [Player::One, Player::Two].map(|player| mask(player.half(self.arena))),
            rows: self.arena.height,
            generations: self.generations,
        };
        let [first, second] = armies.map(|armies| {
            let rows = armies.iter().flat_map(|army| {
                let ys = (whole.y..).take(Self::LARGEST.height as usize);
                ys.map(|y| {
                    army.bits(0, Point::new(whole.x, y)) | army.bits(1, Point::new(whole.x, y))
                })
            });
            gpu.buffer_of("armies", usage, &Vec::from_iter(rows))
        });
        let duels = armies[0].len() * armies[1].len();
        let results = gpu.storage("outcomes", (duels * size_of::<Outcome>()) as u64);
        let group = gpu.group(&[
            Binding::Read(&gpu.buffer_of("arena", usage, &[arena])),
            Binding::Read(&first),
            Binding::Read(&second),
            Binding::Write(&results),
        ]);
        let [across, down] = armies.map(|armies| armies.len() as u32);
        TournamentKernel.begin(gpu, encoder, &[&group]).dispatch_workgroups(across, down, 1);
        gpu.read_buffer(encoder, &results, duels)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct TournamentKernel;

impl Shader for TournamentKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "tournament";

    fn program(&self) -> Program {
        use Slot::{Read, Write};
        let source = Source::default().number("ROWS", Tournament::LARGEST.height);
        Program::new(source.code(shader_file!("engine/duel")), &[&[Read, Read, Read, Write]])
    }
}

#[cfg(test)]
mod tests {
    use lifesoup_gpu::testing::gpu;
    use lifesoup_life::{Cell, Grid, Rule, Setup, duel::Ground, testing::size};

    use super::*;
    use crate::{Engine, ReferenceEngine};

    #[test]
    fn every_duel_ends_as_on_the_reference() {
        let mut random = fastrand::Rng::with_seed(1);
        for arena in [size(40, 24), size(64, 32), size(33, 7)] {
            let [ones, twos] = [(Player::One, 3), (Player::Two, 2)].map(|(player, count)| {
                let cell = |at| Cell { at, state: u8::from(random.u8(..3) == 0) * player.state() };
                let cells =
                    Vec::from_iter((0..count).flat_map(|_| player.half(arena).points()).map(cell));
                Vec::from_iter(cells.chunks(cells.len() / count).map(|it| Pattern::of(it.to_vec())))
            });
            let tournament = Tournament { arena, generations: 90 };
            let outcomes =
                gpu().submit_slice(|slice| tournament.record(gpu(), slice.encoder, [&ones, &twos]));
            let outcomes = gpu().wait_for(outcomes.unwrap()).unwrap();
            for (index, outcome) in outcomes.into_iter().enumerate() {
                let cells = Pattern::of(ones[index % 3].cells().chain(twos[index / 3].cells()));
                let setup = Setup::new(Rule::IMMIGRATION, Grid::Dead(arena), cells);
                let (mut engine, mut ground) =
                    (ReferenceEngine::new(&setup).unwrap(), Ground::new(arena));
                for _ in 0..90 {
                    ground
                        .note(&engine.step(1).and_then(|()| engine.read(arena.centred())).unwrap());
                }
                let expected = [ground.scores(), engine.census().unwrap().scores()];
                assert_eq!(
                    [outcome.ground, outcome.populations].map(|it| it.map(u64::from)),
                    expected
                );
            }
        }
    }
}
