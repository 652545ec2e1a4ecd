"""Runs lifesoup on Mesa's real Vulkan drivers, with no GPU behind them.

Limits, compilers and their statistics are the real ones. Nothing is executed, so every result is zero.
The drivers are installed in target/drivers, or in DRIVERS_HOME. LIFESOUP may name another build of the program.
"""

import contextlib, dataclasses, os, pathlib, re, subprocess, tempfile, threading

HERE = pathlib.Path(__file__).resolve().parent
HOME = pathlib.Path(os.environ.get("DRIVERS_HOME", HERE.parents[1] / "target/drivers"))
LIB = HOME / "root/usr/lib/x86_64-linux-gnu"
PROGRAM = os.environ.get("LIFESOUP") or str(HERE.parents[1] / "target/release/lifesoup")
LONGEST_SECONDS = 900


@dataclasses.dataclass
class Driver:
    name: str
    # Mesa's stand-in for the kernel's driver, and the variable that names a chip to it.
    shim: str
    variable: str
    # Its names for three statistics.
    instructions: str
    registers: str
    spills: str
    # Finds the name of an instruction, or a label, in a line of its listing.
    opcode: str = r"\s*(?:\([^)]*\)\s*)*([A-Za-z]\w*)"


AMD = Driver("radeon", "amdgpu", "AMDGPU_GPU_ID", "Instructions", "VGPRs", "Spilled VGPRs")
INTEL = Driver("intel", "intel", "INTEL_STUB_GPU_PLATFORM", "Instructions", "Max live registers", "Spills",
               r"(?:\([^)]*\)\s*)?([A-Za-z]\w*)")
APPLE = Driver("asahi", "asahi", "UNUSED", "Instructions", "GPRs", "Spills", r"\s*[0-9a-f]+: [0-9a-f]+\s+(\S+)")
ADRENO = Driver("freedreno", "freedreno", "FD_GPU_ID", "Instruction Count", "Registers used", "STP Count")
NVK = Driver("nouveau", "nouveau", "NOUVEAU_CHIPSET", "Instruction count", "Number of GPRs", "Spills to memory",
             r"(?:(?:@!?\w+)?\s+(?:[\w.\s]+= )?|(?=block))([a-z]\w+)")


@dataclasses.dataclass
class Gpu:
    title: str
    driver: Driver
    chip: str
    # For `lifesoup shader --vendor`.
    vendor: str


GPUS = {
    "rdna2": Gpu("AMD RDNA 2: Radeon RX 6800", AMD, "navi21", "amd"),
    "rdna3": Gpu("AMD RDNA 3, integrated", AMD, "phoenix", "amd"),
    "rdna4": Gpu("AMD RDNA 4: Radeon RX 9070", AMD, "gfx1201", "amd"),
    "vega": Gpu("AMD Vega, integrated", AMD, "renoir", "vega"),
    "meteor-lake": Gpu("Intel Arc in Meteor Lake", INTEL, "mtl", "arc"),
    "lunar-lake": Gpu("Intel Arc in Lunar Lake", INTEL, "lnl", "arc"),
    "iris-xe": Gpu("Intel Iris Xe", INTEL, "tgl", "intel"),
    "hd630": Gpu("Intel HD 630", INTEL, "kbl", "intel"),
    "m1": Gpu("Apple M1", APPLE, "", "apple"),
    "adreno": Gpu("Qualcomm Adreno 740", ADRENO, "740", "intel"),
    "nvk": Gpu("NVIDIA RTX 30 under NVK", NVK, "172", "nvk"),
}


@dataclasses.dataclass
class Pipeline:
    name: str
    instructions: int
    registers: int
    spills: int
    # The machine code, if it was asked for.
    listing: list


@contextlib.contextmanager
def started(gpu, arguments, **more):
    subprocess.run([HERE / "install", HOME], check=True)
    loader = [LIB / "ld-linux-x86-64.so.2", "--library-path", f"{HOME}/report:{LIB}:/usr/lib/x86_64-linux-gnu",
              "--preload", LIB / f"lib{gpu.driver.shim}_noop_drm_shim.so"]
    environment = os.environ | more | {
        gpu.driver.variable: gpu.chip, "VK_DRIVER_FILES": f"{HOME}/root/usr/share/vulkan/icd.d/{gpu.driver.name}_icd.json",
        "REAL_VULKAN": f"{LIB}/libvulkan.so.1", "WGPU_BACKEND": "vulkan", "WGPU_DEBUG": "1",
        "MESA_SHADER_CACHE_DISABLE": "true", "NODEVICE_SELECT": "1"}
    # Apple's listings come on standard output, which must not lag behind.
    child = subprocess.Popen(["stdbuf", "-oL", *loader, PROGRAM, *arguments], env=environment, text=True, errors="replace",
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    timer = threading.Timer(LONGEST_SECONDS, child.kill)
    timer.start()
    try:
        yield child.stdout
    finally:
        timer.cancel()
        child.kill()
        child.wait()


def events(gpu, arguments, listings=False):
    """Each pipeline that the program makes, and each other line that it prints. It ends when the caller does."""
    with tempfile.TemporaryDirectory() as folder:
        more = {"XDG_RUNTIME_DIR": folder, "XDG_CACHE_HOME": folder}
        more |= {"LISTINGS": folder, "AGX_MESA_DEBUG": "shaders"} if listings else {}
        with started(gpu, arguments, **more) as lines:
            unnamed, printed = {}, []
            for line in (line.rstrip("\n") for line in lines):
                kind, handle, name, *fields = *line.split("\t"), "", ""
                if kind == "pipeline":
                    figures = dict(field.split("=") for field in fields if field)
                    if listings and gpu.driver is not APPLE:
                        printed = pathlib.Path(f"{folder}/{handle}.txt").read_text(errors="replace").split("====")[-1].splitlines()
                    statistics = (int(figures[it]) for it in (gpu.driver.instructions, gpu.driver.registers, gpu.driver.spills))
                    unnamed[handle], printed = Pipeline(name, *statistics, printed), []
                elif kind == "label" and handle in unnamed:
                    yield dataclasses.replace(unnamed.pop(handle), name=name)
                elif not re.match(r"label\t|Unknown (drm|DRM)_|DRM_SHIM: ", line):
                    printed += [line] if listings else []
                    yield line


def step_kernel(gpu, flags, listings=False):
    """The one that `lifesoup run` takes with these flags."""
    said = []
    for event in events(gpu, ["run", "--engine", "gpu", "-g", "1", *flags], listings):
        if isinstance(event, str):
            said.append(event)
        elif event.name == "step":
            return event
    raise SystemExit(f"{gpu.title} compiled no step kernel: {said[-3:]}")
