//! What a plugin implements, and what it returns to name its solvers.

use super::solver_list::SolverList;
use super::task::{Abilities, ByteSource, Count, Equality, Formula, Run};
use super::{Answer, Case, Claim, OptionSpec, Options, Picture};
use crate::check::hooks::Hooks;
use crate::game::Objective;
use crate::input::{Cases, InputError, InputFile, Reader};
use crate::{GameState, Random};

/// The rules of a problem's game.
pub type RulesOf<P> = <<P as Problem>::State as GameState>::Rules;
/// A move of a problem's game.
pub type MoveOf<P> = <<P as Problem>::State as GameState>::Move;

/// A game with an input format, a choice of solvers, and a way to print answers.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a `Problem`",
    note = "implement `Problem` for it: `type State`, `NAME`, `read` and `solvers`"
)]
pub trait Problem: Sized + 'static {
    /// The game.
    type State: GameState + 'static;

    /// The name for `--problem`.
    const NAME: &str;

    /// Reads one case. Titles and comments above it are skipped for you.
    ///
    /// It is also called on those lines, to find out whether a case begins there, so it should do
    /// nothing but read. Every problem needs it, unless its [`CASES`](Self::CASES) are
    /// [`WholeFile`](Cases::WholeFile).
    ///
    /// # Errors
    ///
    /// If the text is no case. The [`Reader`] makes errors that say where and why.
    fn read(input: &mut Reader<'_>) -> Result<Case<Self::State>, InputError> {
        Err(input.error(
            "this problem can read nothing: implement `Problem::read`, or else `read_file` with \
            `const CASES: Cases = Cases::WholeFile`",
        ))
    }

    /// Reads all the cases of a file at once, for a format such as JSON. It is called in place of
    /// [`read`](Self::read) if [`CASES`](Self::CASES) is [`WholeFile`](Cases::WholeFile).
    ///
    /// Cases can [share their rules](Case::sharing) and have [titles](Case::titled). Like `read`, it
    /// must take them from what it is given and from nothing else, since stored results are found by
    /// the text of their input.
    ///
    /// # Errors
    ///
    /// If the file is not in the format. The [`InputFile`] makes errors that point at a place.
    fn read_file(file: &InputFile<'_>) -> Result<Vec<Case<Self::State>>, InputError> {
        Err(file.error_in(0..0, "this problem can read nothing: implement `Problem::read_file`"))
    }

    /// Returns true if `text` is for [`read_file`](Self::read_file). A problem that has a format of
    /// each kind chooses between them here.
    fn is_whole_file(_text: &str) -> bool {
        Self::CASES == Cases::WholeFile
    }

    /// The kind of game and its solvers, the default first.
    fn solvers() -> Solvers<Self>;

    /// For `solve describe`: a one-line summary, then the rules, the format and the limits.
    const ABOUT: &str = "";

    /// A small input, for `solve describe` and the conformance kit.
    const SAMPLE: &str = "";

    /// How cases are laid out in one input.
    const CASES: Cases = Cases::One;

    /// The extensions of its files, with no dot. In a folder that has such files, all others but
    /// `.in` files are left out. A file with one of them also needs no `--problem`.
    const EXTENSIONS: &[&str] = &[];

    /// Returns true if a file's `text` can only be in this problem's format. Such a file needs no
    /// `--problem`, whatever its extension.
    fn recognises(_text: &str) -> bool {
        false
    }

    /// Whether to refuse a case whose line breaks are not those that [`Reader::end_line`] gives.
    ///
    /// By default such a case is read as a judge's program would read it, and gets a note. Lines
    /// may always run together within a case, and a whole input may stand on one line.
    const EXACT_LINES: bool = false;

    /// Says whether a line is part of a case, for a format in which spaces are squares or `#` starts
    /// no comment. [`read`](Self::read) then starts at such a line, and all other lines are titles
    /// and notes, above a case or below it.
    ///
    /// Let a mistyped line pass too, so that `read` can refuse it. The cases cannot be
    /// [counted](Cases::Counted).
    const IS_DATA: Option<fn(&str) -> bool> = None;

    /// What stands between two moves of a solution. If it is not a line break, implement
    /// [`split_moves`](Self::split_moves) too.
    const MOVE_SEPARATOR: &str = "\n";

    /// Whether `solve check` takes `yes` for `YES`, unless a flag says otherwise.
    const IGNORES_CASE: bool = false;

    /// The options that `--option` sets. [`read`](Self::read) gets them from [`Reader::options`].
    const OPTIONS: &[OptionSpec] = &[];

    /// Says which builds have the same rules, so that tables, outputs and saved work outlive a rebuild.
    /// Change it whenever the rules, a hook, the packing or the output change.
    ///
    /// While it is empty, only the very same program trusts what was stored. Another checks a table
    /// before it uses it, and does all other work again.
    const RULES_VERSION: &str = "";

    /// Larger inputs are refused unread.
    const MOST_BYTES: u64 = 64 << 20;

    /// The judge's output for one case, with no final newline. Its moves begin at `start`.
    ///
    /// The default is the [value](super::Value), whose kind depends on the solver: a Grundy value,
    /// a score, or only who wins. [`Value::result`](super::Value::result) is the same for all.
    /// A custom solver may give [its own notation](Answer::with_notation) in place of that.
    fn answer(
        _rules: &RulesOf<Self>,
        _start: &Self::State,
        answer: &Answer<MoveOf<Self>>,
    ) -> String {
        answer.notation().map_or_else(|| answer.value().to_string(), str::to_owned)
    }

    /// A state as lines of text, for replay, play, graphs and JSON. The default is the text of its
    /// [`picture`](Self::picture), or else its `Debug` text.
    ///
    /// To show whose turn it is, keep that in the state, and let `canonical` forget it.
    fn draw(rules: &RulesOf<Self>, state: &Self::State) -> String {
        Self::picture(rules, state)
            .map_or_else(|| format!("{state:?}"), |picture| picture.to_string())
    }

    /// A state as a board in colour, which takes the place of the text on pages and terminals.
    fn picture(_rules: &RulesOf<Self>, _state: &Self::State) -> Option<Picture> {
        None
    }

    /// A legal move as a person would say it. No two moves of a state may have the same name.
    /// People may type either this or the move's `Display` text.
    fn name_move(_rules: &RulesOf<Self>, _state: &Self::State, mv: MoveOf<Self>) -> String {
        mv.to_string()
    }

    /// Returns true if a state has too many moves to list. Only [custom](Solvers::custom) solvers,
    /// and replay through [`read_move`](Self::read_move), can then handle it.
    fn is_vast(_rules: &RulesOf<Self>, _state: &Self::State) -> bool {
        false
    }

    /// The legal move that `text` names, where that is known without listing the moves.
    fn read_move(
        _rules: &RulesOf<Self>,
        _state: &Self::State,
        _text: &str,
    ) -> Option<MoveOf<Self>> {
        None
    }

    /// The moves of a text that `replay` or `play` is given, where they do not have a line each.
    /// The text may begin with the answer, which should come back as it is.
    fn split_moves(_text: &str, _options: &Options) -> Option<Vec<String>> {
        None
    }

    /// In place of [`split_moves`](Self::split_moves), where only playing the moves from `state`
    /// shows where each one ends.
    fn split_moves_from(
        _rules: &RulesOf<Self>,
        _state: &Self::State,
        text: &str,
        options: &Options,
    ) -> Option<Vec<String>> {
        Self::split_moves(text, options)
    }

    /// Reads someone's output for one case, where more than one output can be right. `start` is the
    /// first. Return [`Claim::Text`] for all outputs or for none.
    ///
    /// # Errors
    ///
    /// If the output is not in the judge's format.
    fn read_claim(
        _rules: &RulesOf<Self>,
        _start: &Self::State,
        _output: &mut Reader<'_>,
    ) -> Result<Claim<MoveOf<Self>>, InputError> {
        Ok(Claim::Text)
    }

    /// The text of one valid case, for `solve generate`, `solve stress` and the conformance kit.
    /// `size` runs from 1, the smallest cases, to 100, the judge's largest.
    fn generate(_random: &mut Random, _size: u32) -> Option<String> {
        None
    }

    /// In place of [`generate`](Self::generate), where the options change what a valid case is.
    fn generate_with(random: &mut Random, size: u32, _options: &Options) -> Option<String> {
        Self::generate(random, size)
    }
}

/// The kind of game that a problem is, and the solvers that it offers. The first is the default.
///
/// Start with [`puzzle`](Self::puzzle), [`weighted`](Self::weighted),
/// [`two_player`](Self::two_player) or [`impartial`](Self::impartial). A solver takes the place of
/// an earlier one with the same name. Every puzzle also has `greedy`, `beam` and `anytime`.
#[must_use]
pub struct Solvers<P: Problem> {
    pub(crate) objective: Objective<P::State>,
    pub(crate) list: SolverList,
    /// The code of each solver, by its number in the list.
    pub(crate) runs: Vec<Box<Run<P::State>>>,
    pub(crate) misere_formula: Option<Box<Formula<P::State>>>,
    /// The ways to count states for `explore`. They are tried from the last, and the first serves
    /// any game.
    pub(crate) counts: Vec<Count<P::State>>,
    /// The hooks that these solvers use, for the kit to check.
    pub(crate) hooks: Hooks<P::State>,
    pub(crate) same_rules: Option<Equality<RulesOf<P>>>,
    pub(crate) shares_cache: bool,
    /// Where `abilities.bytes` come from.
    pub(crate) byte_source: ByteSource,
    pub(crate) abilities: Abilities<P::State>,
    pub(crate) is_reversible: bool,
}
