//! Gives the Windows programs their icon, and the name under which Windows lists the screensaver.

/// From Windows 11 24H2 on, a double click then opens no console at all.
const MANIFEST: &str = r#"<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
<application xmlns="urn:schemas-microsoft-com:asm.v3"><windowsSettings>
<consoleAllocationPolicy xmlns="http://schemas.microsoft.com/SMI/2024/WindowsSettings">detached</consoleAllocationPolicy>
</windowsSettings></application></assembly>"#;

fn main() {
    println!("cargo::rerun-if-changed=packaging/lifesoup.ico");
    let is_set = |name| std::env::var_os(name).is_some();
    if is_set("CARGO_CFG_WINDOWS") && is_set("CARGO_FEATURE_PROGRAM") {
        let mut resources = winresource::WindowsResource::new();
        resources.set_icon_with_id("packaging/lifesoup.ico", "1");
        resources.append_rc_content(r#"STRINGTABLE { 1 "lifesoup" }"#);
        resources.set_manifest(MANIFEST);
        if let Err(error) = resources.compile() {
            println!(
                "cargo::warning=the programs get no icon, as the resource compiler failed: {error}"
            );
        }
    }
}
