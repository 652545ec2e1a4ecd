//! Shows a fatal error to someone who has no terminal. It needs no GPU, as that may be the trouble.

const TITLE: &str = "lifesoup";

#[cfg(any(windows, target_os = "macos"))]
pub fn show_error(text: &str) {
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
    dialog.set_title(TITLE).set_description(text).show();
}

/// With the first of these programs that is installed. The box outlasts this process, so that no
/// script is kept waiting.
#[cfg(not(any(windows, target_os = "macos")))]
pub fn show_error(text: &str) {
    use std::process::{Command, Stdio};
    let text = format!("{TITLE}: {text}");
    let programs: [(&str, &[&str]); 4] = [
        ("zenity", &["--error", "--no-markup", "--width=480", "--title", TITLE, "--text"]),
        ("kdialog", &["--title", TITLE, "--error"]),
        ("notify-send", &["--urgency=critical", "--app-name", TITLE]),
        ("xmessage", &["-center", "-title", TITLE]),
    ];
    programs.into_iter().find_map(|(program, flags)| {
        let mut command = Command::new(program);
        command.args(flags).arg(&text);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok()
    });
}
