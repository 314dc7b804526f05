//! Gives the decoder of tables any bytes. `tests/fuzz/run` builds and runs it.
#![no_main]

use gamesearch::erased::{Detail, ErasedProblem, Fit, Mode, Request, SavedTable};
use gamesearch::{Limits, MemoryBudget, Meter, Stop};
use std::sync::LazyLock;
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> =
    LazyLock::new(|| NamedTempFile::new().expect("a scratch file can be made"));
static PROBLEMS: LazyLock<Vec<ErasedProblem>> =
    LazyLock::new(|| gamesearch_problems::all().into_iter().map(Into::into).collect());

/// Mends each frame's checksum, or hardly a change would get past it.
fn reseal(mut frames: &mut [u8]) -> Option<()> {
    loop {
        let (len, checksum) = frames.split_off_mut(..8)?.split_first_chunk_mut()?;
        let payload = frames.split_off_mut(..u32::from_le_bytes(*len) as usize)?;
        checksum.copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
    }
}

fn use_in_every_way(limits: &Limits, meter: &Meter<'_>) -> Result<(), Stop> {
    let table = SavedTable::open(FILE.path(), limits)?;
    let _ = table.census(meter);
    let header = table.header().clone();
    let options: Vec<(&str, &str)> =
        header.options.iter().map(|(name, value)| (&**name, &**value)).collect();
    let problem = PROBLEMS.iter().find(|problem| problem.name == header.problem);
    let mode = if header.is_misere { Mode::Misere } else { Mode::Normal };
    let Some(problem) =
        problem.and_then(|problem| problem.with_options(&options).ok()?.in_mode(mode))
    else {
        return Ok(());
    };
    let _ = table.verify(&problem, meter);
    let input = table.input()?;
    let table = table.take_into_use(&problem, header.is_misere, limits, &|| {})?;
    let cases = problem.read(&input, None, limits).unwrap_or_default();
    for (case, own_part) in cases.iter().zip(table.own_parts(&problem, &input, &cases)).take(1) {
        if let Fit::Serves(part) = table.fit(&*case.case, own_part)? {
            let _ = case.case.solve(&mut Request {
                table: Some(part),
                ..Request::new(limits.clone().nodes(0), Detail::EveryMove)
            });
        }
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    bytes.get_mut(20..).and_then(reseal);
    std::fs::write(FILE.path(), bytes).expect("the scratch file can be written");
    let limits = Limits::new().threads(1).memory(MemoryBudget::for_tables(64 << 20));
    let _ = Meter::run(&limits, |meter| use_in_every_way(&limits, meter));
});
