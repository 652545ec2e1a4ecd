//! What a pass needs besides its tiles, if its kernel [steps strips](StepKernel::steps_strips).

use lifesoup_gpu::{Binding, Gpu, Program, Shader, Slot, shader_file};

use super::{
    batch::Batch,
    layout::{CELLS, Layout, over_tiles},
    ranged,
    sides::Side,
    step_kernel::StepKernel,
};

/// Follows the step kernel, and writes the statuses.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct CompareKernel(pub Layout);

impl Shader for CompareKernel {
    type Pipeline = wgpu::ComputePipeline;
    const LABEL: &str = "compare";

    fn program(&self) -> Program {
        let source = self.0.source().code(shader_file!("engine/sleep"));
        let source = source.code(shader_file!("engine/ranged/compare"));
        over_tiles(source, &[&[Slot::Write], &[Slot::Load(CELLS)]])
    }
}

pub struct StripPass {
    kernel: StepKernel,
    table: wgpu::BindGroup,
    strips: u32,
}

impl StripPass {
    pub fn of(gpu: &Gpu, kernel: StepKernel) -> Option<Self> {
        let (rule, method) =
            kernel.rule.ranged().zip(kernel.method).filter(|_| kernel.steps_strips())?;
        let table = gpu.buffer_of("taps", wgpu::BufferUsages::STORAGE, &ranged::table(rule));
        Some(Self {
            kernel,
            table: gpu.group(&[Binding::Read(&table)]),
            strips: method.strips(rule),
        })
    }

    /// The step kernel is set, with groups 0 and 2. It is set again at the end.
    pub fn dispatch(&self, gpu: &Gpu, pass: &mut wgpu::ComputePass, batch: &Batch, target: &Side) {
        pass.set_bind_group(3, &self.table, &[]);
        batch.dispatch_strips(pass, self.strips);
        pass.set_pipeline(&gpu.pipeline(&CompareKernel(self.kernel.layout)));
        pass.set_bind_group(2, &target.statuses_alone, &[]);
        pass.set_bind_group(3, &target.cells_alone, &[]);
        batch.dispatch(pass);
        pass.set_pipeline(&gpu.pipeline(&self.kernel));
    }
}
