//! The `lifesoup` program.

fn main() -> std::process::ExitCode {
    // Outside a desktop session, Mesa's device-selection layer prints false errors about Wayland.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet, so nothing else can be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    lifesoup::run_command_line(std::env::args_os())
}
