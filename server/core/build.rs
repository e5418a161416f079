fn main() {
    // The folders are embedded, and the compiler alone would not notice a new file in them.
    println!("cargo::rerun-if-changed=dev-web");
    println!("cargo::rerun-if-changed=web");
}
