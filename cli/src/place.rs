//! Which case of which input a result is about.

pub(crate) struct Place {
    /// The input's position in the batch, and the case's in the input.
    pub(crate) order: (usize, usize),
    /// The input's name, with the case's title, and its number if there are several.
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    /// Whether the input has other cases too.
    pub(crate) is_one_of_many: bool,
}
