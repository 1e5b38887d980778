//! Gives the Windows program its icon, its version and its manifest.

use std::env::var;

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-changed=assets");
    if var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "windows") && var("CARGO_FEATURE_APP").is_ok() {
        let mut resource = winresource::WindowsResource::new();
        resource.set_icon("assets/matcen.ico").set_manifest(include_str!("assets/matcen.manifest"));
        resource.set("ProductName", "Matcen").set("FileDescription", "Matcen").compile()?;
    }
    Ok(())
}
