//! Ctrl-C. Work that has results to keep, or children to end, is cancelled and winds up by itself.
//! Anything else, and a second Ctrl-C, exits at once.

use gamesearch::Cancel;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static WINDS_UP: AtomicBool = AtomicBool::new(false);
static SIGNALLED: AtomicBool = AtomicBool::new(false);

pub(crate) fn install() {
    // This fails only if the host program has a handler of its own, which then stays.
    let _ = ctrlc::set_handler(|| {
        if SIGNALLED.swap(true, SeqCst) || !WINDS_UP.load(SeqCst) {
            std::process::exit(130);
        }
        CANCEL.cancel();
    });
}

/// From now on the command watches [`cancel`], and ends by itself.
pub(crate) fn wind_up_on_signal() {
    WINDS_UP.store(true, SeqCst);
}

/// Raised by Ctrl-C, and when stdout is gone.
pub(crate) fn cancel() -> &'static Cancel {
    &CANCEL
}

pub(crate) fn was_signalled() -> bool {
    SIGNALLED.load(SeqCst)
}
