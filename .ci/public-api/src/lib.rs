//! A line may be added to a snapshot, with `UPDATE_EXPECT=1`. Removing or changing one breaks users.

#![cfg(test)]

use std::path::Path;
use std::process::Command;

use expect_test::expect_file;

fn public_api(package: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let target = root.join("target/public-api/workspace");
    // Rustdoc's JSON is not stable yet, so a newer Rust may need a newer `public-api`.
    let built = Command::new(env!("CARGO"))
        .args(["rustdoc", "--locked", "--lib", "-p", package, "--target-dir"])
        .arg(&target)
        .args(["--", "-Zunstable-options", "--output-format=json"])
        .env("RUSTC_BOOTSTRAP", "1")
        .current_dir(&root)
        .status();
    assert!(built.expect("cargo runs").success(), "rustdoc failed on {package}");
    let json = target.join(format!("doc/{}.json", package.replace('-', "_")));
    let builder = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    let api = builder.build().expect("rustdoc's JSON is of a known version").to_string();
    // Rustdoc names another crate's type by the private file that defines it, which no user can write.
    api.replace("::syntax::items::", "::syntax::").replace("::syntax::token::", "::syntax::")
}

#[test]
fn the_public_api_is_as_released() {
    for package in ["attrium", "attrium-ide", "attrium-project"] {
        let api = public_api(package);
        for internal in [
            "salsa",
            "attrium_analysis",
            "attrium_db",
            "attrium_domain",
            "attrium_io",
            "attrium_ir",
            "attrium_syntax",
        ] {
            assert!(
                !api.contains(&format!("{internal}::")),
                "{package} exposes a type of {internal}"
            );
        }
        expect_file![format!("{}/{package}.txt", env!("CARGO_MANIFEST_DIR"))].assert_eq(&api);
    }
}
