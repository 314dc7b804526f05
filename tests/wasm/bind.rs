//! `wasm-bindgen --target nodejs MODULE --out-dir FOLDER`, which is slow to install as a command.
//! It also bakes a table of hints into the folder, as a game's build would.

use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<String>>()[..] else {
        return Err("usage: bind MODULE FOLDER".into());
    };
    gamesearch_test_wasm::bake(1000, &Path::new(folder).join("dial.table"))?;
    Ok(wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .nodejs(true)?
        .generate(folder)?)
}
