//! Gives the Windows programs their icon, their version, their manifest and as much stack as they have elsewhere.

use std::env;
use std::error::Error;

const ICON: &str = "../packaging/map-editor.ico";
const MANIFEST: &str = "../packaging/windows.manifest";
/// The main thread has this on Linux and macOS, and only an eighth of it from Microsoft's linker.
const STACK_BYTES: usize = 8 << 20;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ICON}");
    println!("cargo::rerun-if-changed={MANIFEST}");
    if env::var("CARGO_CFG_TARGET_OS")? != "windows" {
        return Ok(());
    }
    let folder = env::var("CARGO_MANIFEST_DIR")?;
    for program in ["map-editor", "map-scene", "map-tool"] {
        winresource::WindowsResource::new()
            .set("ProductName", "Map Editor")
            .set("FileDescription", program)
            .set_icon(&format!("{folder}/{ICON}"))
            .set_manifest_file(&format!("{folder}/{MANIFEST}"))
            .compile_for(program)
            .map_err(|error| format!("cannot compile the icon and the manifest, which needs windres or rc: {error}"))?;
    }
    let stack_option = if env::var("CARGO_CFG_TARGET_ENV")? == "msvc" { "/STACK:" } else { "-Wl,--stack," };
    println!("cargo::rustc-link-arg-bins={stack_option}{STACK_BYTES}");
    Ok(())
}
