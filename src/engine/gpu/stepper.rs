//! Runs passes over the awake tiles, a submit at a time, and lets settled tiles sleep.

use std::cell::OnceCell;

use super::{
    Gpu,
    atlas::Atlas,
    binding::{Binding, Group},
    program::{Program, REACH},
};
use crate::error::Result;

/// The most passes in a submit, for grids so small that the dispatches are the cost.
const PASSES_PER_SUBMIT: u32 = 256;

/// What the list of awake tiles is good for.
#[derive(Clone, Copy)]
struct Schedule {
    /// It holds only for passes of one depth, since it comes from comparing the last two.
    depth: u32,
    /// Generations since it was made.
    age: u32,
    /// The next dispatch of a pass that has begun.
    next_batch: u32,
}

/// Everything here fits one size of atlas and one rule, and is made anew when either changes.
pub struct Stepper {
    skipping: bool,
    schedule: Option<Schedule>,
    /// The slots that the buffers have room for.
    pub slots: u32,
    /// A bit for each slot that held cells at the last survey.
    pub occupancy: wgpu::Buffer,
    marks: wgpu::Buffer,
    dispatches: wgpu::Buffer,
    /// The pairs are by which texture is current.
    step_groups: [Group; 2],
    survey_groups: [Group; 2],
    plan_group: Group,
    deep: OnceCell<wgpu::ComputePipeline>,
    single: OnceCell<wgpu::ComputePipeline>,
    survey: OnceCell<wgpu::ComputePipeline>,
    plan: wgpu::ComputePipeline,
}

impl Stepper {
    pub fn new(gpu: &Gpu, atlas: &Atlas, program: &Program, skipping: bool) -> Self {
        let slots = atlas.store.slots;
        let words = u64::from(slots.div_ceil(32));
        let list = gpu.storage("schedule", 4 * (2 + u64::from(slots)));
        let marks = gpu.storage("marks", 8 * words);
        let occupancy = gpu.storage("occupancy", 4 * words);
        let usage = wgpu::BufferUsages::STORAGE
            | wgpu::BufferUsages::INDIRECT
            | wgpu::BufferUsages::COPY_SRC;
        let dispatches = gpu.buffer("dispatches", 12 * u64::from(program.batches(slots)), usage);
        let others = [&atlas.store.textures[1], &atlas.store.textures[0]];
        let plan_group = gpu.group(&[&list, &marks, &dispatches, &occupancy].map(Binding::Write));
        Self {
            skipping,
            schedule: None,
            slots,
            step_groups: others
                .map(|other| gpu.group(&[Binding::Read(&list), Binding::Store(other)])),
            survey_groups: others.map(|other| {
                gpu.group(&[Binding::Read(&list), Binding::Load(other), Binding::Write(&marks)])
            }),
            deep: OnceCell::new(),
            single: OnceCell::new(),
            survey: OnceCell::new(),
            plan: gpu.kernel(&program.plan(), "main", &[atlas.group(), &plan_group]),
            plan_group,
            occupancy,
            marks,
            dispatches,
        }
    }

    /// Forgets which tiles sleep, and any pass that has begun: its source is still whole.
    pub fn wake_all(&mut self) {
        self.schedule = None;
    }

    /// Submits work towards `wanted` generations, and returns how many it completes.
    /// A submit that completes any ends with a whole pass.
    pub fn submit(
        &mut self,
        gpu: &Gpu,
        atlas: &mut Atlas,
        program: &Program,
        wanted: u64,
    ) -> Result<u64> {
        let depth = if wanted >= program.depth.into() { program.depth } else { 1 };
        let kept = self.schedule.filter(|schedule| schedule.depth == depth);
        if kept.is_none() {
            self.mark_all_awake(gpu, atlas);
        }
        let mut schedule = kept.unwrap_or(Schedule { depth, age: 0, next_batch: 0 });
        let kernel = if depth == 1 { &self.single } else { &self.deep };
        let kernel = kernel.get_or_init(|| {
            gpu.kernel(&program.step(depth), "main", &[atlas.group(), &self.step_groups[0]])
        });

        let tiles = atlas.directory.slots();
        let batches = program.batches(tiles);
        let dispatches = match (program.batch / tiles).min(PASSES_PER_SUBMIT) {
            0 => 1,
            passes => passes * batches - schedule.next_batch,
        };
        let mut done = 0;
        gpu.compute(|pass| {
            if kept.is_none() {
                self.record_plan(pass, atlas);
            }
            for _ in 0..dispatches {
                if done + u64::from(depth) > wanted {
                    break;
                }
                if self.skipping && schedule.age + depth > REACH {
                    self.record_survey(gpu, pass, atlas, program);
                    schedule.age = 0;
                }
                pass.set_pipeline(kernel);
                pass.set_bind_group(1, &self.step_groups[atlas.current].group, &[]);
                self.record_batch(pass, atlas, schedule.next_batch);
                schedule.next_batch = (schedule.next_batch + 1) % batches;
                if schedule.next_batch == 0 {
                    atlas.current = 1 - atlas.current;
                    schedule.age = schedule.age.saturating_add(depth).min(REACH);
                    done += u64::from(depth);
                }
            }
        })?;
        self.schedule = Some(schedule);
        Ok(done)
    }

    /// Brings `occupancy` up to date. It must follow a submit that ended with a whole pass.
    pub fn survey(&mut self, gpu: &Gpu, atlas: &Atlas, program: &Program) -> Result<()> {
        gpu.compute(|pass| self.record_survey(gpu, pass, atlas, program))?;
        self.schedule = self.schedule.map(|schedule| Schedule { age: 0, ..schedule });
        Ok(())
    }

    /// The size of each dispatch of the next pass.
    #[cfg(test)]
    pub fn workgroups(&self, gpu: &Gpu) -> Vec<u32> {
        let sizes =
            gpu.read_buffer::<[u32; 3]>(&self.dispatches, self.dispatches.size() as usize / 12);
        sizes.unwrap().wait::<[u32; 3]>().unwrap().iter().map(|size| size[0]).collect()
    }

    fn mark_all_awake(&self, gpu: &Gpu, atlas: &Atlas) {
        let mut marks = vec![[0u32; 2]; self.slots.div_ceil(32) as usize];
        for slot in
            (1..atlas.directory.slots()).filter(|&slot| atlas.directory.tile_in(slot).is_some())
        {
            marks[slot as usize / 32][0] |= 1 << (slot % 32);
        }
        gpu.write(&self.marks, &marks);
    }

    fn record_survey(
        &self,
        gpu: &Gpu,
        pass: &mut wgpu::ComputePass,
        atlas: &Atlas,
        program: &Program,
    ) {
        let group = &self.survey_groups[atlas.current];
        pass.set_pipeline(
            self.survey
                .get_or_init(|| gpu.kernel(&program.survey(), "main", &[atlas.group(), group])),
        );
        pass.set_bind_group(1, &group.group, &[]);
        for batch in 0..program.batches(atlas.directory.slots()) {
            self.record_batch(pass, atlas, batch);
        }
        self.record_plan(pass, atlas);
    }

    fn record_plan(&self, pass: &mut wgpu::ComputePass, atlas: &Atlas) {
        pass.set_pipeline(&self.plan);
        atlas.bind(pass, 0);
        pass.set_bind_group(1, &self.plan_group.group, &[]);
        pass.dispatch_workgroups(1, 1, 1);
    }

    fn record_batch(&self, pass: &mut wgpu::ComputePass, atlas: &Atlas, batch: u32) {
        atlas.bind(pass, batch);
        pass.dispatch_workgroups_indirect(&self.dispatches, 12 * u64::from(batch));
    }
}
