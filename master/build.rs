fn main() {
    // The migrations are embedded, so a new one must rebuild the crate.
    println!("cargo:rerun-if-changed=../migrations");
}
