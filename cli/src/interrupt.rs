//! Handles signals such as Ctrl-C.
//!
//! Work that has results to keep is cancelled, and winds up by itself. Anything else, and a second
//! signal, ends as soon as no child runs and no file is half written.
//!
//! Either way the process then dies by the signal, as standard tools do, so that a shell's loop ends too.

use gamesearch::Cancel;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{LazyLock, OnceLock, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

/// The number of a signal, which is the same on every Unix.
pub(crate) type Signal = u8;

const SIGQUIT: Signal = 3;
pub(crate) const SIGPIPE: Signal = 13;

/// `timeout` signals a process and then its group, and that is one request, not two.
const ECHO: Duration = Duration::from_millis(50);

static CANCEL: LazyLock<Cancel> = LazyLock::new(Cancel::new);
static WINDS_UP: AtomicBool = AtomicBool::new(false);
/// The first signal, and when it came.
static FIRST: OnceLock<(Signal, Instant)> = OnceLock::new();
static EXIT: RwLock<()> = RwLock::new(());

/// Handles the signals that nobody else has claimed. One that the parent ignores, as `nohup` does,
/// stays ignored, and the program's own handler stays too. Only Linux reports which those are.
#[cfg(unix)]
pub(crate) fn install() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let masks = status.lines().filter_map(|line| {
        let mask = line.strip_prefix("SigIgn:").or(line.strip_prefix("SigCgt:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    });
    let claimed = masks.fold(0, |all, mask| all | mask);
    let free = [SIGXFSZ, SIGHUP, SIGINT, SIGQUIT, SIGTERM]
        .into_iter()
        .filter(|signal| claimed >> (signal - 1) & 1 == 0);
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(free) {
        // Once SIGXFSZ is caught, a write past the limit on file size fails as on a full disk.
        let listen = move || {
            let requests = signals.forever().filter(|&signal| signal != SIGXFSZ);
            requests.for_each(|signal| obey(signal as Signal));
        };
        let _ = std::thread::Builder::new().spawn(listen);
    }
}

#[cfg(not(unix))]
pub(crate) fn install() {
    const SIGINT: Signal = 2;
    // This fails only if the program has a handler of its own, which then stays.
    let _ = ctrlc::set_handler(|| obey(SIGINT));
}

fn obey(signal: Signal) {
    let (first, first_at) = *FIRST.get_or_init(|| (signal, Instant::now()));
    let is_repeated = CANCEL.is_cancelled() && first_at.elapsed() > ECHO;
    CANCEL.cancel();
    if is_repeated || signal == SIGQUIT || !WINDS_UP.load(SeqCst) {
        die_by(first);
    }
}

/// Ends the process by `signal`, once no child runs and no file is half written.
pub(crate) fn die_by(signal: Signal) -> ! {
    let _nothing_is_open = EXIT.write();
    // The first process of a container cannot be killed by a signal of its own.
    #[cfg(unix)]
    if std::process::id() != 1 {
        let _ = signal_hook::low_level::emulate_default_handler(signal.into());
    }
    std::process::exit(128 + i32::from(signal))
}

/// Puts off an exit by signal until the guard is dropped. Its holder must soon end or see [`cancel`].
pub(crate) fn delay_exit() -> RwLockReadGuard<'static, ()> {
    EXIT.read().unwrap_or_else(PoisonError::into_inner)
}

/// From now on the command watches [`cancel`], and ends by itself.
pub(crate) fn wind_up_on_signal() {
    WINDS_UP.store(true, SeqCst);
}

/// Raised by a signal, and when stdout is gone.
pub(crate) fn cancel() -> &'static Cancel {
    &CANCEL
}

/// The first signal, if one has come.
pub(crate) fn signal() -> Option<Signal> {
    FIRST.get().map(|first| first.0)
}
