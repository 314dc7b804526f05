//! The dataflow: one exchange operator, and a timestamp for each round.

use crate::{Meter, Reason, Stop};
use std::cell::RefCell;
use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::{
    CommsGuard, initialize_networking_from_sockets,
};
use timely::communication::allocator::zero_copy::stream::Stream;
use timely::communication::{Allocator, Hooks};
use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Exchange as ByKey;
use timely::dataflow::operators::{Operator, Probe};
use timely::dataflow::{InputHandle, ProbeHandle};
use timely::worker::Worker;

/// A round takes milliseconds, so a process that is silent this long is frozen or cut off.
const SILENCE: Duration = Duration::from_secs(30);
/// A process that has reached a limit waits only this long to notify the others.
const GRACE: Duration = Duration::from_secs(2);
const LINGER: Duration = Duration::from_secs(1);
const LONGEST_NAP: Duration = Duration::from_millis(5);

/// The receiver, the sender, the round and the payload. Serde copies words much faster than bytes.
type Parcel = (usize, usize, u64, Vec<u64>);

/// The processes whose connections have ended, in that order.
type Broken = Arc<Mutex<Vec<usize>>>;

struct Dataflow {
    input: InputHandle<u64, CapacityContainerBuilder<Vec<Parcel>>>,
    worker: Worker,
    guard: CommsGuard,
}

pub(super) struct Exchange {
    pub(super) me: usize,
    pub(super) processes: usize,
    dataflow: Option<Dataflow>,
    probe: ProbeHandle<u64>,
    inbox: Rc<RefCell<Vec<Parcel>>>,
    broken: Broken,
}

impl Exchange {
    pub(super) fn over(sockets: Vec<Option<TcpStream>>, me: usize) -> io::Result<Self> {
        let (processes, broken, hooks) = (sockets.len(), Broken::default(), Hooks::default());
        let link = |(peer, socket): (usize, Option<TcpStream>)| {
            Some(Link { socket: socket?, peer, broken: broken.clone() })
        };
        let links = sockets.into_iter().enumerate().map(link).collect();
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), hooks.spill.clone());
        let (mut builders, guard) = initialize_networking_from_sockets(local, links, me, 1, hooks)?;
        let allocator = Allocator::Tcp(builders.remove(0).build());
        let mut worker = Worker::new(timely::WorkerConfig::default(), allocator, None);

        let (mut input, probe) = (InputHandle::new(), ProbeHandle::new());
        let inbox = Rc::new(RefCell::new(Vec::new()));
        let delivered = Rc::clone(&inbox);
        worker.dataflow::<u64, _, _>(|scope| {
            let by_receiver = ByKey::new(|parcel: &Parcel| parcel.0 as u64);
            let parcels = input.to_stream(scope);
            let sink = parcels.unary::<CapacityContainerBuilder<Vec<()>>, _, _, _>(
                by_receiver,
                "Deliver",
                |_, _| {
                    move |parcels, _| {
                        parcels.for_each(|_, batch: &mut Vec<Parcel>| {
                            delivered.borrow_mut().append(batch)
                        });
                    }
                },
            );
            sink.probe_with(&probe);
        });
        Ok(Self {
            me,
            processes,
            dataflow: Some(Dataflow { input, worker, guard }),
            probe,
            inbox,
            broken,
        })
    }

    /// Sends a parcel to each process, this one included, and returns the one from each.
    pub(super) fn swap(
        &mut self,
        parcels: Vec<Vec<u64>>,
        meter: &Meter<'_>,
    ) -> Result<Vec<Vec<u64>>, Stop> {
        let failure = |detail: String| Stop::explained(Reason::Cluster, detail);
        let Some(Dataflow { input, worker, .. }) = &mut self.dataflow else {
            return Err(failure("it failed in an earlier search".to_owned()));
        };
        let round = *input.time();
        parcels
            .into_iter()
            .enumerate()
            .for_each(|(receiver, words)| input.send((receiver, self.me, round, words)));
        input.advance_to(round + 1);
        let started = Instant::now();
        worker.step();
        while self.probe.less_equal(&round) {
            if started.elapsed() > GRACE
                && let Err(reason @ (Reason::Time | Reason::Cancelled)) = meter.check()
            {
                self.abandon();
                return Err(reason.into());
            }
            let detail = match first_broken(&self.broken) {
                Some(peer) => format!("the connection to process {peer} broke"),
                None if started.elapsed() > SILENCE => {
                    format!("no answer came for {} seconds", SILENCE.as_secs())
                }
                None => {
                    step_after_a_nap(worker, started);
                    continue;
                }
            };
            self.abandon();
            return Err(failure(detail));
        }
        let mut parcels = vec![Vec::new(); self.processes];
        for (_, sender, _, words) in
            self.inbox.borrow_mut().extract_if(.., |parcel| parcel.2 == round)
        {
            parcels[sender] = words;
        }
        Ok(parcels)
    }

    /// Timely would wait for the missing process when dropped.
    fn abandon(&mut self) {
        std::mem::forget(self.dataflow.take());
    }
}

impl Drop for Exchange {
    /// Waits for all processes, so that one that leaves early is not taken for dead.
    fn drop(&mut self) {
        let Some(Dataflow { input, mut worker, guard }) = self.dataflow.take() else { return };
        drop(input);
        let started = Instant::now();
        while worker.has_dataflows() {
            if first_broken(&self.broken).is_some()
                || started.elapsed() > SILENCE
                || std::thread::panicking()
            {
                return std::mem::forget((worker, guard));
            }
            step_after_a_nap(&mut worker, started);
        }
        drop(worker);
        // A link closes once its peer has sent everything, and so has received all that it needs.
        std::mem::forget(guard);
        let leaving = Instant::now();
        while self.broken.lock().is_ok_and(|peers| peers.len() + 1 < self.processes)
            && leaving.elapsed() < LINGER
        {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Timely's own `step_or_park` spins while a round is open.
fn step_after_a_nap(worker: &mut Worker, waiting_since: Instant) {
    std::thread::sleep((waiting_since.elapsed() / 8).min(LONGEST_NAP));
    worker.step();
}

fn first_broken(broken: &Broken) -> Option<usize> {
    broken.lock().ok()?.first().copied()
}

/// A socket that reports a failure instead of returning it, as timely's threads would panic.
struct Link {
    socket: TcpStream,
    peer: usize,
    broken: Broken,
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.socket.read(buffer) {
                Ok(count @ 1..) => return Ok(count),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => {
                    self.broken.lock().into_iter().for_each(|mut peers| peers.push(self.peer));
                    loop {
                        std::thread::park();
                    }
                }
            }
        }
    }
}

impl Write for Link {
    fn write(&mut self, buffer: &[u8]) -> io::Result<usize> {
        // If this fails, so does the next read.
        let _ = self.socket.write_all(buffer);
        Ok(buffer.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(Self { socket: self.socket.try_clone()?, peer: self.peer, broken: self.broken.clone() })
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.socket.shutdown(how).or(Ok(()))
    }
}
