//! The built-in files are embedded by a macro, which cannot tell Cargo to watch their folders.

fn main() {
    println!("cargo::rerun-if-changed=../../../assets/stock");
    println!("cargo::rerun-if-changed=../../../samples/valley");
}
