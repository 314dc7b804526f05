//! An append-only file of checksummed frames. A crash always leaves a valid prefix of the frames,
//! so a checkpoint needs no `fsync` and no second file.

use super::SavedSearch;
use crate::Reason;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use web_time::Instant;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

const MAGIC: u64 = u64::from_le_bytes(*b"GSWORK\r\n");
const FORMAT: u64 = 1;
/// The magic, the format, the two digests, and a checksum of those.
const HEADER: usize = 40;
/// A frame begins with its length, the complement of that, and its checksum.
const FRAME_HEAD: usize = 16;
const BUFFER: usize = 128 << 10;
/// A crash loses at most this much finished work, and a shorter search creates no file.
const FLUSH_EVERY: Duration = Duration::from_millis(50);

/// Where a frame is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) offset: u64,
    pub(crate) len: u32,
}

/// What a frame means to the reader of a saved log.
pub(crate) enum Progress {
    /// The frame completes a unit of work.
    Whole,
    /// The frame is useless without those after it.
    Part,
    /// The frame is invalid at this point of the log.
    Damaged,
}

type ReadFrame<'r> = dyn FnMut(Place, &[u8]) -> Result<Progress, Reason> + 'r;

pub(crate) struct Log<'f> {
    pub(crate) saved_search: Arc<SavedSearch<'f>>,
    /// Whether the file is removed on drop.
    is_scratch: bool,
    tail: Mutex<Tail>,
}

struct Tail {
    /// The file is created at the first write.
    file: Option<(File, PathBuf)>,
    written: u64,
    /// The frames after those bytes. Before there is a file, it starts with room for the header.
    buffer: Vec<u8>,
    flushed_at: Instant,
    has_failed: bool,
}

fn header(saved_search: &SavedSearch<'_>) -> [u8; HEADER] {
    let mut words =
        [MAGIC, FORMAT, saved_search.search, saved_search.rules(), 0].map(u64::to_le_bytes);
    words[4] = xxh3_64(words[..4].as_flattened()).to_le_bytes();
    words.as_flattened().try_into().expect("five words are a header")
}

/// The format of a header whose checksum is right.
fn format_of(header: &[u8; HEADER]) -> Option<u64> {
    let word = |index: usize| u64::from_le_bytes(header.as_chunks().0[index]);
    (word(0) == MAGIC && word(4) == xxh3_64(&header[..32])).then(|| word(1))
}

fn frame_head(len: u32, checksum: u64) -> [u8; FRAME_HEAD] {
    (u128::from(len) | u128::from(!len) << 32 | u128::from(checksum) << 64).to_le_bytes()
}

impl<'f> Log<'f> {
    fn new(saved_search: Arc<SavedSearch<'f>>, is_scratch: bool) -> Self {
        let (buffer, flushed_at) = (vec![0; HEADER], Instant::now());
        let tail = Tail { file: None, written: 0, buffer, flushed_at, has_failed: false };
        Self { saved_search, is_scratch, tail: Mutex::new(tail) }
    }

    /// A temporary log, which is deleted on drop unless it [replaces](Self::replace) another.
    pub(crate) fn scratch(saved_search: &Arc<SavedSearch<'f>>) -> Self {
        Self::new(Arc::clone(saved_search), true)
    }

    /// Opens the search's log, and calls `read` on each frame before the first damaged one.
    /// Whatever follows the last complete unit of work is then cut off.
    pub(crate) fn open(
        saved_search: Arc<SavedSearch<'f>>,
        read: &mut ReadFrame<'_>,
    ) -> Result<Self, Reason> {
        let log = Self::new(saved_search, false);
        let saved_search = &*log.saved_search;
        if !saved_search.may_have_a_file() {
            return Ok(log);
        }
        let path = saved_search.kept_path();
        let failed = |error: io::Error| saved_search.fail("read", &path, error);
        let mut file = match File::options().read(true).write(true).open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                saved_search
                    .note("the saved work is from other rules or another build, and is not used");
                return Ok(log);
            }
            file => file.map_err(failed)?,
        };
        let size = file.metadata().map_err(failed)?.len();
        let end = log.replay(&mut file, size, &path, read)?;
        if end < size || size < HEADER as u64 {
            let name = path.display();
            saved_search.note(&format!(
                "{name} is cut off or damaged after byte {end}, so the rest is done again"
            ));
        }
        let buffer = if end == 0 { header(saved_search).to_vec() } else { Vec::new() };
        file.set_len(end).map_err(failed)?;
        saved_search.disk.resize(0, end);
        let mut tail = log.tail();
        (tail.file, tail.written, tail.buffer) = (Some((file, path)), end, buffer);
        drop(tail);
        Ok(log)
    }

    /// Reads the frames, and returns the offset at which the last complete unit of work ends.
    fn replay(
        &self,
        file: &mut File,
        size: u64,
        path: &Path,
        read: &mut ReadFrame<'_>,
    ) -> Result<u64, Reason> {
        let failed = |error: io::Error| self.saved_search.fail("read", path, error);
        let mut file = io::BufReader::new(file);
        let mut found = [0; HEADER];
        if size >= HEADER as u64 {
            file.read_exact(&mut found).map_err(failed)?;
        }
        if let Some(format) = format_of(&found).filter(|&format| format != FORMAT) {
            let why = format!("it has format {format}, which is that of a later release");
            return Err(self.saved_search.fail("read", path, why));
        }
        if found != header(&self.saved_search) {
            return Ok(0);
        }
        let (mut end, mut offset) = (HEADER as u64, HEADER as u64);
        let (mut head, mut payload) = ([0; FRAME_HEAD], Vec::new());
        while let Some(room) = size.checked_sub(offset + FRAME_HEAD as u64) {
            file.read_exact(&mut head).map_err(failed)?;
            let len = u128::from_le_bytes(head) as u32;
            if head[..8] != frame_head(len, 0)[..8] || u64::from(len) > room {
                break;
            }
            payload.resize(len as usize, 0);
            file.read_exact(&mut payload).map_err(failed)?;
            if head != frame_head(len, self.checksum(&payload) ^ offset) {
                break;
            }
            let progress = read(Place { offset, len }, &payload)?;
            offset += (FRAME_HEAD + payload.len()) as u64;
            match progress {
                Progress::Whole => end = offset,
                Progress::Part => {}
                Progress::Damaged => break,
            }
        }
        Ok(end)
    }

    /// The checksum of a payload. With the frame's offset mixed in, it ties a frame to its place in
    /// one search's file.
    fn checksum(&self, payload: &[u8]) -> u64 {
        xxh3_64_with_seed(payload, self.saved_search.search)
    }

    fn tail(&self) -> MutexGuard<'_, Tail> {
        self.tail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn len(&self) -> u64 {
        let tail = self.tail();
        tail.written + tail.buffer.len() as u64
    }

    pub(crate) fn append(&self, payload: &[u8]) -> Result<Place, Reason> {
        let len = u32::try_from(payload.len()).map_err(|_| Reason::Memory)?;
        let checksum = self.checksum(payload);
        let tail = &mut *self.tail();
        if tail.has_failed {
            return Err(Reason::Disk);
        }
        let offset = tail.written + tail.buffer.len() as u64;
        tail.buffer.extend_from_slice(&frame_head(len, checksum ^ offset));
        tail.buffer.extend_from_slice(payload);
        if tail.buffer.len() >= BUFFER {
            self.write_out(tail)?;
        }
        Ok(Place { offset, len })
    }

    /// Reads the payload at `place`, using `buffer` as storage.
    pub(crate) fn read<'b>(
        &self,
        place: Place,
        buffer: &'b mut Vec<u8>,
    ) -> Result<&'b [u8], Reason> {
        buffer.resize(FRAME_HEAD + place.len as usize, 0);
        let mut tail = self.tail();
        if let Some(start) = place.offset.checked_sub(tail.written) {
            let len = buffer.len();
            buffer.copy_from_slice(&tail.buffer[start as usize..][..len]);
        } else if let Some((file, path)) = &mut tail.file {
            let read =
                file.seek(SeekFrom::Start(place.offset)).and_then(|_| file.read_exact(buffer));
            read.map_err(|error| self.saved_search.fail("read", path, error))?;
        }
        drop(tail);
        let (head, payload) = buffer.split_at(FRAME_HEAD);
        if head != frame_head(place.len, self.checksum(payload) ^ place.offset) {
            let path = self.tail().file.as_ref().map(|file| file.1.clone()).unwrap_or_default();
            return Err(self.saved_search.fail(
                "read",
                &path,
                "it is damaged; run the search again",
            ));
        }
        Ok(payload)
    }

    fn write_out(&self, tail: &mut Tail) -> Result<(), Reason> {
        if std::mem::replace(&mut tail.has_failed, true) {
            return Err(Reason::Disk);
        }
        let (file, path) = match &mut tail.file {
            Some(file) => file,
            none => {
                let path = if self.is_scratch {
                    self.saved_search.new_scratch_path()
                } else {
                    self.saved_search.kept_path()
                };
                let file = File::options().read(true).write(true).create_new(true).open(&path);
                let file = file.map_err(|error| self.saved_search.fail("write", &path, error))?;
                self.saved_search
                    .set_has_a_file(!self.is_scratch || self.saved_search.may_have_a_file());
                tail.buffer[..HEADER].copy_from_slice(&header(&self.saved_search));
                none.insert((file, path))
            }
        };
        let written =
            file.seek(SeekFrom::Start(tail.written)).and_then(|_| file.write_all(&tail.buffer));
        written.map_err(|error| {
            let _ = file.set_len(tail.written);
            self.saved_search.fail("write", path, error)
        })?;
        self.saved_search.disk.resize(0, tail.buffer.len() as u64);
        tail.written += tail.buffer.len() as u64;
        tail.buffer.clear();
        (tail.flushed_at, tail.has_failed) = (Instant::now(), false);
        Ok(())
    }

    /// Hands every frame to the system, where it outlives the process.
    pub(crate) fn flush(&self) -> Result<(), Reason> {
        let tail = &mut *self.tail();
        let has_frames = tail.buffer.len() > if tail.written == 0 { HEADER } else { 0 };
        if has_frames { self.write_out(tail) } else { Ok(()) }
    }

    pub(crate) fn flush_if_due(&self) -> Result<(), Reason> {
        let is_due = self.tail().flushed_at.elapsed() >= FLUSH_EVERY;
        if is_due { self.flush() } else { Ok(()) }
    }

    /// Truncates the log to `len`, which must be one of its earlier lengths.
    pub(crate) fn truncate(&self, len: u64) {
        let tail = &mut *self.tail();
        tail.buffer.truncate(len.saturating_sub(tail.written) as usize);
        if let Some((file, _)) = tail.file.as_ref().filter(|_| len < tail.written) {
            // If this fails, the next run cuts the rest off.
            let _ = file.set_len(len);
            self.saved_search.disk.resize(std::mem::replace(&mut tail.written, len), len);
        }
    }

    /// Atomically replaces this log's frames with those of `scratch`.
    pub(crate) fn replace(&self, scratch: Self) -> Result<(), Reason> {
        scratch.flush()?;
        let (tail, new) = (&mut *self.tail(), &mut *scratch.tail());
        let Some((file, path)) = &mut new.file else { return Ok(()) };
        let kept = self.saved_search.kept_path();
        let renamed = file.sync_data().and_then(|()| fs::rename(&*path, &kept));
        renamed.map_err(|error| self.saved_search.fail("write", &kept, error))?;
        *path = kept;
        self.saved_search.set_has_a_file(true);
        self.saved_search.disk.resize(tail.written, 0);
        (tail.file, tail.written) = (new.file.take(), std::mem::take(&mut new.written));
        tail.buffer.clear();
        Ok(())
    }

    /// Closes the log, and deletes it if the search `is_done`.
    pub(crate) fn close(&self, is_done: bool) {
        if is_done {
            self.remove();
            self.saved_search.set_has_a_file(false);
        } else if !self.tail().has_failed
            && let Err(reason) = self.flush()
        {
            self.saved_search.note_unsaved(reason);
        }
    }

    fn remove(&self) {
        let tail = &mut *self.tail();
        if let Some((file, path)) = tail.file.take() {
            drop(file);
            let _ = fs::remove_file(path);
            self.saved_search.disk.resize(tail.written, 0);
        }
        tail.has_failed = true;
    }
}

impl Drop for Log<'_> {
    fn drop(&mut self) {
        if self.is_scratch {
            self.remove();
        }
    }
}
