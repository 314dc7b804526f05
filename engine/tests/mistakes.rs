//! The usual mistakes give compile errors that say what to do.

#[test]
fn the_usual_mistakes_say_what_to_do() {
    trybuild::TestCases::new().compile_fail("tests/mistakes/*.rs");
}
