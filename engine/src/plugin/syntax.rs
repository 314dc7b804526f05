//! Reads the inputs of a problem into cases, with code that is not compiled for each plugin.

use super::{Case, Options, Problem};
use crate::input::decode::decode_unless;
use crate::input::record::Record;
use crate::input::split::{Format, ReadCase, Reading};
use crate::input::{InputError, InputFile};
use crate::limits::Meter;
use crate::{GameState, Limits, MemoryBudget};
use std::any::Any;
use std::path::Path;

/// Reads all the cases of a whole file.
pub(crate) type ReadFile<'f, C> = dyn Fn(&InputFile<'_>) -> Result<Vec<Record<C>>, InputError> + 'f;

/// What a problem declares about its inputs.
#[derive(Clone, Copy)]
pub(crate) struct Syntax {
    pub(crate) format: Format,
    pub(crate) is_whole_file: fn(&str) -> bool,
}

/// A decoded text, and how it is to be read.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) text: &'a str,
    pub(crate) path: Option<&'a Path>,
    pub(crate) options: &'a Options,
    pub(crate) reading: Reading,
    pub(crate) limits: &'a Limits,
}

impl Syntax {
    pub(crate) fn of<P: Problem>() -> Self {
        let format = Format {
            layout: P::CASES,
            exact_lines: P::EXACT_LINES,
            is_data: P::IS_DATA,
            sample: P::SAMPLE,
        };
        Self { format, is_whole_file: P::is_whole_file }
    }

    pub(crate) fn decode(
        &self,
        bytes: Vec<u8>,
        memory: &MemoryBudget,
    ) -> Result<String, InputError> {
        decode_unless(bytes, memory, self.is_whole_file)
    }

    pub(crate) fn read<C>(
        &self,
        Input { text, path, options, reading, limits }: Input<'_>,
        read_case: &ReadCase<'_, C>,
        read_file: &ReadFile<'_, C>,
    ) -> Result<Vec<Record<C>>, InputError> {
        if !(self.is_whole_file)(text) {
            return self.format.split(text, (reading, options), limits, read_case);
        }
        let meter = &Meter::new(limits);
        let file = InputFile { text, path, options, meter };
        let records = read_file(&file);
        let mut records = meter.stop().map_or(records, |stop| Err(InputError::stopped(stop)))?;
        if records.is_empty() {
            return Err(file.error_in(0..0, "expected a case in this file, found none"));
        }
        // Spans are used to cut cases out of the file, which works only if each has its own.
        let is_in_text =
            |own: &Record<C>| text.get(own.span.clone()).is_some_and(|it| !it.is_empty());
        if !records.iter().all(is_in_text)
            || !records.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start)
        {
            records.iter_mut().for_each(|record| record.span = 0..0);
        }
        Ok(records)
    }

    /// [`read`](Self::read) for a caller that knows the type of the cases, with no limits.
    pub(crate) fn read_boxed(
        &self,
        text: &str,
        options: &Options,
        read_case: &ReadCase<'_, Box<dyn Any>>,
        read_file: &ReadFile<'_, Box<dyn Any>>,
    ) -> Result<Vec<Record<Box<dyn Any>>>, InputError> {
        let (text, limits) = (&self.decode(text.into(), &MemoryBudget::default())?, &Limits::new());
        let input = Input { text, path: None, options, reading: Reading::Lenient, limits };
        self.read(input, read_case, read_file)
    }
}

impl<S: GameState> Case<S> {
    /// Reads the cases of an input as `solve` does, for a program that calls the solvers itself.
    ///
    /// # Errors
    ///
    /// If the input is not in the problem's format.
    pub fn read_all<P: Problem<State = S>>(input: &str) -> Result<Vec<Self>, InputError> {
        Self::read_all_with::<P>(input, &[])
    }

    /// [`read_all`](Self::read_all), with the names and values of some of the problem's options.
    ///
    /// # Errors
    ///
    /// Also if the problem has no such option, or the option no such value.
    pub fn read_all_with<P: Problem<State = S>>(
        input: &str,
        options: &[(&str, &str)],
    ) -> Result<Vec<Self>, InputError> {
        let options = Options::new(P::OPTIONS, options).map_err(InputError::unplaced)?;
        read_all::<P>(input, &options)
    }
}

/// The cases pass through the reader in boxes, so that it need not be compiled for their type.
fn read_all<P: Problem>(input: &str, options: &Options) -> Result<Vec<Case<P::State>>, InputError> {
    let boxed =
        |case: Case<P::State>| case.into_record().map(|case| Box::new(case) as Box<dyn Any>);
    let records = Syntax::of::<P>().read_boxed(
        input,
        options,
        &|reader, _| P::read(reader).map(boxed),
        &|file| Ok(P::read_file(file)?.into_iter().map(boxed).collect()),
    )?;
    let unboxed = |Record { case, remarks, .. }: Record<Box<dyn Any>>| Case {
        remarks,
        ..*case.downcast().expect("it was boxed above")
    };
    Ok(records.into_iter().map(unboxed).collect())
}
