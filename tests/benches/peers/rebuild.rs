//! What a user waits for after changing a rule: the rebuild of a crate with four games.

use crate::command::scratch;
use crate::measure::Measure;
use gamesearch_tests::process::{Finished, measure};
use std::path::Path;
use std::process::Command;

fn succeed(command: &mut Command) -> Finished {
    let finished = measure(command);
    assert_eq!(finished.code, Some(0), "{command:?}: {}", finished.stderr);
    finished
}

/// Builds the crate in `outside/`, saves its files again, and measures the CPU time of the next build.
pub(crate) fn outside_crate() -> Option<Measure> {
    let (tests, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), scratch("rebuild"));
    let manifest = format!(
        "[package]\nname = \"outside\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
        gamesearch = {{ path = {:?} }}\n\
        gamesearch-cli = {{ path = {:?}, default-features = false }}\n\
        serde = {{ version = \"1\", features = [\"derive\"] }}\n",
        tests.join("../engine"),
        tests.join("../cli"),
    );
    let save = || -> std::io::Result<()> {
        std::fs::create_dir_all(folder.join("src"))?;
        std::fs::write(folder.join("Cargo.toml"), &manifest)?;
        std::fs::copy(tests.join("../Cargo.lock"), folder.join("Cargo.lock"))?;
        for file in std::fs::read_dir(tests.join("benches/peers/outside"))? {
            let file = file?;
            std::fs::write(folder.join("src").join(file.file_name()), std::fs::read(file.path())?)?;
        }
        Ok(())
    };
    let [_, rebuilt] = [(); 2].map(|()| {
        save().expect("the scratch folder is writable");
        let words = ["build", "--release", "--target-dir", "target"];
        succeed(Command::new(env!("CARGO")).args(words).current_dir(&folder))
    });
    Some(Measure {
        answer: succeed(Command::new(folder.join("target/release/outside")).arg("list")).stdout,
        seconds: rebuilt.cpu.as_secs_f64(),
        mebibytes: rebuilt.peak_bytes as f64 / 1_048_576.0,
    })
}
