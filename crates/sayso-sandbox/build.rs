//! Names the way in which the target confines commands, so that the sources need no long conditions.

use std::env;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let has_known_calls = matches!(target("ARCH").as_str(), "x86_64" | "aarch64")
        && target("POINTER_WIDTH") == "64"
        && target("ENDIAN") == "little";
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(landlock, seatbelt)");
    match target("OS").as_str() {
        "linux" if has_known_calls => println!("cargo::rustc-cfg=landlock"),
        "macos" => println!("cargo::rustc-cfg=seatbelt"),
        _ => {}
    }
}
