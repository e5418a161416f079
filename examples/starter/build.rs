fn main() {
    // The folder is embedded, and the compiler alone would not notice a new file in it.
    println!("cargo::rerun-if-changed=web");
}
