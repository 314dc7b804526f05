//! Input as people save it, input that must be refused, and input that is noise.

use crate::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn pictures(input: Input) -> Vec<String> {
    input.cases.iter().map(|(case, _)| case.draw()).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_sample_reads_alike_however_it_is_saved() {
    for host in hosts() {
        let (sample, clean) = (host.sample, pictures(host.validate(host.sample).unwrap()));
        let wide = |symbol: char| {
            if symbol.is_ascii_graphic() {
                char::from_u32(symbol as u32 + 0xFEE0).unwrap()
            } else {
                symbol
            }
        };
        let mut texts: Vec<String> =
            ["\r\n", "\r", "\r\r\n", "\n\n", " \n\t", "\u{2028}", "\u{200B}\n"]
                .map(|end| sample.replace('\n', end))
                .into();
        texts.extend(
            ["\t", "  ", "\u{A0}", "\u{3000}", "\u{202F}", " \u{200B}"]
                .map(|space| sample.replace(' ', space)),
        );
        texts.extend([
            sample.trim_end().to_owned(),
            sample.chars().map(wide).collect(),
            format!("\u{FEFF}{sample}\u{1A}\r\n"),
        ]);
        texts.extend([format!("```text\n{sample}```\n"), format!("~~~\n{sample}~~~")]);
        texts.extend((host.name != "connect-four").then(|| sample.replace('\n', " ")));
        let mut saved: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
        for text in [sample.to_owned(), format!("\u{FEFF}{sample}")] {
            saved.extend([utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes)]);
        }
        saved.push(sample.bytes().map(|byte| if byte == b' ' { 0xA0 } else { byte }).collect());
        for bytes in saved {
            let input = read(&host, bytes.clone())
                .unwrap_or_else(|error| panic!("{}: {error} in {bytes:?}", host.name));
            assert_eq!((input.note.clone(), pictures(input)), (None, clean.clone()));
        }

        let headings = [
            "Sample Input",
            "Input",
            "Level 3",
            "## Example 1\n\n```",
            "Title\n=====",
            "样例输入 #1",
            "Входные данные",
            "入力例 1",
            "Entrée :",
            "input.txt",
        ];
        let legacy: [&[u8]; 2] = [b"\xD1\xF9\xC0\xFD\xCA\xE4\xC8\xEB", b"Entr\xE9e"];
        for heading in headings.map(str::as_bytes).into_iter().chain(legacy) {
            let input = read(&host, [heading, b"\n", sample.as_bytes()].concat())
                .unwrap_or_else(|error| panic!("{}: {error}", host.name));
            assert!(input.note.as_ref().unwrap().starts_with("skipped the heading"));
            assert_eq!(pictures(input), clean);
        }
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_place() {
    let board = "ooooooooooooAAoooooooooooooooooooooo";
    let faults = [
        ("ring", "42 5 3 0", (1, 9), "`42 5 3 0` is probably `4` and `2 5 3 0`"),
        ("ring", "2\n1 0\n7", (3, 1), "the end of the input"),
        ("ring", "5\n2\n1 0", (3, 4), "edge 4 of 5"),
        ("kid", "2\n2 2 3\nSJ\n.E\n2 2 3\nS?\nJE", (6, 2), "case 2"),
        ("kid", "1\n2 2 3\nS J\n. E .", (4, 1), "found 3"),
        ("marine", "00000\nzZ000\n11110\n00M10\n01110\n00000\n15 15", (7, 1), "health"),
        ("marine", "Mz000\n11110\n00010\n01110\n00000\n15 15", (1, 1), "zergling `Z`"),
        ("tiles", "2 2 1 2 2 0", (1, 9), "a second 2"),
        ("rush-hour", &format!("{}\n{board}", &board[1..]), (1, 1), "found 35"),
        ("rush-hour", &board.replace("AAo", "AAB"), (1, 15), "`B`"),
        ("connect-four", "44\n4444444", (2, 7), "move 7, `4`, is in a full column"),
        ("connect-four", "12121212", (1, 8), "move 8, `2`, comes after the game is won"),
        ("connect-four", "44x5\n44", (1, 3), "move 3"),
        ("heaps", "nim 3 four\nnim 1", (1, 7), "a heap"),
        ("heaps", "0.78 3\nnim 1", (1, 1), "0 to 7"),
        ("cram", "9 9", (1, 3), "8 by 16"),
        ("graph", "4000000000 1", (1, 1), "the number of nodes"),
        ("stones", "1\n1\n\u{1}", (3, 1), "binary"),
    ];
    for (name, text, place, words) in faults {
        let error =
            read(&host(name), text).err().unwrap_or_else(|| panic!("{name} accepts {text:?}"));
        assert!(error.to_string().contains(words), "{name}, {text:?}: {error}");
        assert!(error.line() == place.0 || name == "marine", "{name}, {text:?}: {error}");
        assert_eq!(error.column(), place.1, "{name}, {text:?}: {error}");
    }
}

#[test]
fn validation_is_strict_where_solving_is_lenient() {
    let host = host("ring");
    for text in [
        "4\n2 5 3 0",
        "4\n2 5  3 0\n",
        "4\n2 5 3 0 \n",
        " 4\n2 5 3 0\n",
        "4 2 5 3 0\n",
        "4\r\n2 5 3 0\r\n",
        "4\n\n2 5 3 0\n",
        "4\n2 5 3 0\n\n",
        "04\n2 5 3 0\n",
        "4\n+2 5 3 0\n",
        "4\n2 5 3 00\n",
        "4\n2 31 3 0\n",
        "\u{FEFF}4\n2 5 3 0\n",
        "Input\n4\n2 5 3 0\n",
    ] {
        assert!(read(&host, text).is_ok() && host.validate(text).is_err(), "{text:?}");
    }
    for text in
        ["1\n2 2 3\nsj\n.e\n", "1\n2 2 3\nS J\n. E\n", "1\n2 2 3\nSJ.E\n", "1\n1 3 3\nSJE\n"]
    {
        assert!(
            read(&crate::host("kid"), text).is_ok() && crate::host("kid").validate(text).is_err(),
            "{text:?}"
        );
    }
}

fn splinter() -> impl Strategy<Value = Vec<u8>> {
    let words = [
        "0",
        "1",
        "-1",
        "64",
        "255",
        "99999999999",
        " ",
        "\n",
        "\r",
        "goal",
        "{",
        "}",
        ".",
        "#",
        "é",
        "样",
        "```",
        "\u{FEFF}",
        "\u{1A}",
        "",
    ];
    prop_oneof![3 => prop::sample::select(words.to_vec()).prop_map(Vec::from), 1 => prop::collection::vec(any::<u8>(), 0..12)]
}

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_bytes_make_a_parser_panic(edits in prop::collection::vec((any::<usize>(), 0..4_usize, splinter()), 0..5), keep in any::<bool>()) {
        for host in hosts() {
            let mut bytes = Vec::from(if keep { host.sample } else { "" });
            for (at, removed, inserted) in &edits {
                let at = at % (bytes.len() + 1);
                bytes.splice(at..bytes.len().min(at + removed), inserted.clone());
            }
            let strict = host.validate(&String::from_utf8_lossy(&bytes)).ok().map(pictures);
            match read(&host, bytes) {
                Ok(input) => {
                    for (case, _) in &input.cases {
                        let _ = case.solve(&mut Request::new(Limits::new().nodes(20), Detail::Moves));
                    }
                    prop_assert!(strict.is_none_or(|strict| strict == pictures(input)));
                }
                Err(error) => {
                    let (line, marked) = gamesearch::host::excerpt(&error);
                    prop_assert!(line.get(marked).is_some());
                }
            }
        }
    }
}
