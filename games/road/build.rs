//! Rebuilds the crate when the embedded `web` folder gains a file, which the compiler cannot see.

fn main() {
    println!("cargo::rerun-if-changed=web");
}
