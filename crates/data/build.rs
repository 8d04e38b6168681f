//! Embeds the `sim` archive anew when its source changes.

fn main() {
    println!("cargo::rerun-if-changed=sim");
}
