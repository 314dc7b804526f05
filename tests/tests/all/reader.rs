//! Input as people save it, input that must be refused, and input that is noise.

use crate::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub(crate) fn pictures(cases: Vec<InputCase>) -> Vec<String> {
    cases.iter().map(|record| record.case.draw()).collect()
}

pub(crate) fn notes(cases: &[InputCase]) -> Vec<String> {
    cases.iter().flat_map(|record| record.remarks().notes()).map(str::to_owned).collect()
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_sample_reads_alike_however_it_is_saved() {
    for host in hosts_of_the_reader() {
        let (sample, clean) = (host.sample, pictures(validate(&host, host.sample).unwrap()));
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
        if host.knows_its_lines() {
            // Where spaces are squares, a file whose layout has changed must be refused.
            let changes = [("\n", "\n\n"), ("\n", " \n\t"), ("\n", " "), (" ", "\t"), (" ", "  ")];
            let changed = changes.map(|(old, new)| sample.replace(old, new));
            texts.retain(|text| !changed.contains(text));
            assert!(changed.iter().all(|text| read(&host, &**text).is_err()), "{changed:?}");
        }
        let mut saved: Vec<Vec<u8>> = texts.into_iter().map(String::into_bytes).collect();
        let marked = format!("\u{FEFF}{sample}");
        saved.extend([utf16(&marked, u16::to_le_bytes), utf16(&marked, u16::to_be_bytes)]);
        let clean_notes = notes(&read(&host, sample).unwrap());
        for bytes in saved {
            let input = read(&host, bytes.clone())
                .unwrap_or_else(|error| panic!("{}: {error} in {bytes:?}", host.name));
            let mut notes = notes(&input);
            notes.retain(|note| !note.contains("the next case's rule"));
            assert_eq!((notes, pictures(input)), (clean_notes.clone(), clean.clone()));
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
            assert!(input[0].remarks().title.is_some());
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
        ("cram", "2 3 4\n3 3 4", (1, 5), "too many values"),
        ("cram", "2\n3", (1, 2), "on this line, found its end"),
        ("cram", "4 2\n....\n....", (2, 1), "swapped"),
        ("cram", "4 1\n. .\n. .", (2, 1), "4 rows on 4 lines"),
        ("cram", "2 2\n..\n..\n#.", (4, 1), "looks like a row"),
        ("cram", "2 2\n.. # top\n..", (2, 4), "but not inside it"),
        ("cram", "3 3 my first board\n2 2", (1, 5), "too many values"),
        ("heaps", "nim 3;4;5", (1, 5), "separate numbers with spaces"),
        ("heaps", "0.77 3\nKayles 7\n0.07 5", (2, 1), "if it is a title, start it with `# `"),
        ("heaps", "The last one that I tried: 0.77 3\nnim 1 2", (1, 1), "a line of its own"),
        ("connect-four", "4 4 5 5", (1, 7), "with no spaces"),
        ("connect-four", "44556 first player wins\n44", (1, 7), "a score"),
        ("connect-four", "Opening 4455\n44", (1, 1), "the columns played"),
        ("tiles", "3\n2 2\n1 2\n3 0\n2 2\n1 2\n0 3", (7, 4), "given as 3, but there are fewer"),
        ("tiles", "1 2\n4 0", (2, 1), "tile 1 of 2"),
        ("rush-hour", &board.replace("AAooo", "XXoRR"), (1, 13), "found `X` and `R`"),
        ("graph", "3 2\n1 2 7\n2 3 9", (2, 5), "the start of edge 2"),
        ("graph", "3 2\n1 2 2\n3", (2, 6), "the end of edge 2"),
        ("graph", "3 2\n0 1\n1 2", (2, 1), "first-node=0"),
        ("heaps", "nimm 3\nnim 1 2", (1, 1), "`nimm 3` looks like a case"),
        ("heaps", "Easy: nim 3\nnim 1 2", (1, 1), "a line of its own"),
        ("heaps", "nim 3 0.7 5\nnim 1", (1, 7), "the end of the line"),
        ("connect-four", "4455 draw\n44", (1, 6), "a score"),
        ("tiles", "3 2\n1 2 0\n4 5 3", (2, 5), "as in `2 3`"),
        ("tiles", "4 2\n1 2 3 4\n5 6 7 0", (2, 7), "as in `2 4`"),
        ("tiles", "[[1,2,3,4,5,6,7,8],[9,10,11,12,13,14,15,0]]", (1, 42), "tile 17 of 64"),
        ("tiles", "2 2\n1 2\n3 0\ngaol\n0 1\n2 3", (4, 1), "`goal`"),
        ("tiles", "3 3 8 6 7 2 5 4 1 0 1", (1, 21), "a second 1"),
        ("tiles", "1 2 3\n4 5 6\n7 7 0", (3, 3), "a second 7"),
        ("tiles", "2 2\n1 2\n3 0\nCard 2", (4, 1), "the number of rows"),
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
fn data_that_does_not_decode_must_be_saved_as_utf8() {
    for host in hosts() {
        let sample = host.sample.as_bytes();
        let utf32: Vec<u8> = format!("\u{FEFF}{}", host.sample)
            .chars()
            .flat_map(|symbol| (symbol as u32).to_le_bytes())
            .collect();
        // GBK has a full-width form of each printable character.
        let wide = |&byte: &u8| if byte > b' ' { vec![0xA3, byte + 0x80] } else { vec![byte] };
        let mut stray_byte = sample.to_vec();
        stray_byte[sample.len() - 2] = 0xB7;
        for bytes in [
            utf16(host.sample, u16::to_le_bytes),
            utf32,
            sample.iter().flat_map(wide).collect(),
            stray_byte,
        ] {
            let error = read(&host, bytes.clone())
                .err()
                .unwrap_or_else(|| panic!("{}: {bytes:?}", host.name));
            assert!(error.to_string().contains("save it as UTF-8"), "{}: {error}", host.name);
        }
    }
    // Any other character is floor here, and so would this one be.
    let error =
        read(&host("marine"), &b"zZ00\xB7\n11110\n00M10\n01110\n00000\n15 15"[..]).err().unwrap();
    assert_eq!((error.column(), error.hint().unwrap().contains("UTF-8")), (5, true));
}

#[test]
fn a_judges_format_is_read_across_line_breaks_with_a_note() {
    for (name, clean, slipped, line) in [
        ("stones", "2\n3\n1 1 2\n1\n2\n", "2\n3\n1 1\n2\n1 2\n", "line 3"),
        ("ring", "3\n1 2 0\n", "3\n1 2\n0\n", "line 2"),
        ("heroes", "2 3 2 1 2 1 1\n1 1\n", "2 3 2 1 2 1\n1 1 1\n", "line 1"),
        ("kid", "1\n3 2 3\nSJ\n..\n.E\n", "1\n3 2 3\nSJ ..\n.E\n", "line 3"),
    ] {
        let [clean, slipped] = [clean, slipped].map(|text| read(&host(name), text).unwrap());
        assert!(
            notes(&clean).is_empty() && notes(&slipped)[0].starts_with(line),
            "{name}: {:?}",
            notes(&slipped)
        );
        assert_eq!(pictures(clean), pictures(slipped));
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
        assert!(read(&host, text).is_ok() && validate(&host, text).is_err(), "{text:?}");
    }
    for text in
        ["1\n2 2 3\nsj\n.e\n", "1\n2 2 3\nS J\n. E\n", "1\n2 2 3\nSJ.E\n", "1\n1 3 3\nSJE\n"]
    {
        assert!(
            read(&crate::host("kid"), text).is_ok() && validate(&crate::host("kid"), text).is_err(),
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
            let strict = validate(&host, &String::from_utf8_lossy(&bytes)).ok().map(pictures);
            match read(&host, bytes) {
                Ok(input) => {
                    for InputCase { case, .. } in &input {
                        let _ = case.solve(&mut Request::new(Limits::new().nodes(20), Detail::Moves));
                    }
                    if let Some(strict) = strict {
                        prop_assert_eq!(strict, pictures(input));
                    }
                }
                Err(error) => {
                    let (line, marked) = gamesearch::erased::excerpt(&error);
                    prop_assert!(line.get(marked).is_some());
                }
            }
        }
    }
}
