//! The `solve` command, with the built-in problems.

fn main() -> std::process::ExitCode {
    gamesearch_cli::run(gamesearch_problems::all())
}
