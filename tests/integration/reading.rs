//! What people save and paste is read, and what is not a pattern is refused.

use std::io::Write;

use torlife::{ErrorKind, Limit, Limits, Reader};

use crate::support::*;

const RLE: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// A glider in each text format.
const GLIDERS: [&str; 12] = [
    RLE,
    "bo$2bo$\n3o!\n",
    "!Name: Glider\n.O\n..O\nOOO\n",
    "#Life 1.05\n#N\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "[M2] (golly 3.3)\n#R B3/S23\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2\n",
    ".#.\n..#\n###\n",
    "0,1,0\n0,0,1\n1,1,1\n",
    "[[0 1 0]\n [0 0 1]\n [1 1 1]]\n",
    "x,y\n1,0\n2,1\n0,2\n1,2\n2,2\n",
    "! Glider\n@!\n.O\n2.O\n3O\n",
    "#B a\n#R\n1 0\n2 1\n#E\n#I :a\n#A\n0 2\n1 2\n2 2\n",
];

#[test]
fn every_format_survives_every_way_of_saving_and_pasting() {
    for glider in GLIDERS {
        let each_line = |prefix: &str, suffix: &str| {
            glider.lines().map(|line| format!("{prefix}{line}{suffix}")).collect::<String>()
        };
        let utf16 = |unit: fn(u16) -> [u8; 2], text: &str| {
            text.encode_utf16().flat_map(unit).collect::<Vec<u8>>()
        };
        let texts = [
            each_line("", "\r\n"),
            each_line("", "\r"),
            each_line("", "\r\r\n"),
            each_line("", " \t\n"),
            each_line("    ", "\n"),
            each_line("\t", "\n"),
            each_line("> ", "\n"),
            each_line(">> > ", "\n"),
            glider.replace(' ', "\u{a0}").replace("#Life\u{a0}", "#Life "),
            format!("\u{feff}{glider}\u{1a}"),
            format!("Look!\n\n```text\n{glider}```\nNice?\n"),
            format!("```\nls -l\n```\n~~~\n{glider}~~~\n"),
            format!("Here: [CODE]{}[/CODE] bye", glider.trim_end()),
            format!("<!DOCTYPE html><p>Hi<pre><code>{glider}</code></pre>bob!"),
        ];
        let binaries = [
            utf16(u16::to_le_bytes, &format!("\u{feff}{glider}")),
            utf16(u16::to_be_bytes, &format!("\u{feff}{glider}")),
            gzip(glider.as_bytes()),
        ];
        for bytes in texts.map(String::into_bytes).into_iter().chain(binaries) {
            assert_eq!(cells(&read(&bytes).0), GLIDER, "{:?}", text(&bytes));
        }
    }
}

#[test]
fn an_rle_header_is_only_a_hint() {
    for text in [
        "x=3,y=3\nbo$2bo$3o!",
        "x = 3, y = 3\n1b1o1$2bo$3o5!",
        "x = 0, y = 0\nbo$2bo$3o!",
        "x = 99999999999999999999999999999999999999999, y = -1\nbo$2bo$3o!",
        "y = 3, x = 3, colour = red, rule = 23/3, h = 1\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = B3/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2b o$3 o!",
        "X = 3, Y = 3, RULE = b3/s23\nBO$2BO$3O!",
        "x = 3, y = 3\n.A$2.x$yzo!",
        "x = 3, y = 3\nbo$\n#C a remark!\n2\nbo$3o!",
        "Found today! bob said so.\nx = 3, y = 3\nbo$2bo$3o! Nice?\nBye",
        "At x = 5, y = 7 I saw it:\nx = 3, y = 3\nbo$2bo$3o!",
        "Try this: x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "#Life 1.05\nx = 3, y = 3\nbo$2bo$3o!",
        "`bo$2bo$3o!`",
        "P2 or not?\nx = 3, y = 3\nbo$2bo$3o!",
    ] {
        let (pattern, warnings) = read(text);
        assert_eq!(
            (cells(&pattern), &*warnings, pattern.rule().unwrap()),
            (GLIDER.into(), "", Default::default()),
            "{text}"
        );
    }
    assert_eq!(read("x = 0, y = 0\n!").0.population(), 0);
    assert_eq!(
        cells(&read("x = 1, y = 1\no1\n2bo4294967296bo!").0),
        [(0, 0), (13, 0), (4294967310, 0)]
    );
}

#[test]
fn other_formats_have_their_own_liberties() {
    assert_eq!(cells(&read("!a\n\n!b\n  X*\n\n   o\n").0), drawn("OO . .O"));
    assert_eq!(cells(&read("OO\n!late comment\n.O").0), drawn("OO .O"));
    assert_eq!(cells(&read("#D no first line\n#P -3 -1\n*\n#P\n.*\n").0), [(-3, -1), (1, 0)]);
    assert_eq!(cells(&read("7\t-2\n7  -2\n").0), [(7, -2)]);
    assert_eq!(cells(&read("xq4_153").0), drawn("OOO ..O .O"));
    assert_eq!(cells(&read("xp2_1w1y01z1").0), [(0, 0), (3, 0), (8, 0), (0, 5)]);
    assert_eq!(cells(&read("[M2]\n#R LifeHistory\n1 3 2 0 1\n").0), [(-1, 0), (0, 0), (0, 1)]);
    let mcell =
        read("#MCell 4.00\n#GAME Life\n#RULE 23/36\n#BOARD 10x8\n#WRAP 1\n#L .A$..\n#L A$3A\n").0;
    assert_eq!(
        (
            mcell.population(),
            mcell.rule().unwrap().to_string(),
            mcell.topology().unwrap().to_string()
        ),
        (5, "B36/S23".into(), "T10,8".into())
    );
    assert_eq!(cells(&read("P1\n3 2\n0 1 0\n1 0 0\n").0), [(1, 0), (0, 1)]);
}

#[test]
fn positions_are_absolute_or_follow_gollys_centring() {
    let corner = |text: &str| read(text).0.bounds().map(|bounds| (bounds.x(), bounds.y())).unwrap();
    assert_eq!(corner("#N a\n#CXRLE Pos=-7,20 Gen=3\nx = 1, y = 1\nbo!"), (-6, 20));
    assert_eq!(
        [corner("#P 4 5\nx = 1, y = 1\no!"), corner("#R -4 5\nx = 1, y = 1\no!")],
        [(4, 5), (-4, 5)]
    );
    assert_eq!(corner("x = 7, y = 5, rule = B3/S23:T7,5\n$3o!"), (-3, -1));
    assert_eq!(corner("x = 0, y = 0, rule = B3/S23:T7,5\n3o!"), (-1, 0));
    assert_eq!(corner("x = 9, y = 9, rule = B3/S23:T7,5\n3o!"), (-1, 0));
}

#[test]
fn metadata_is_kept() {
    let (pattern, _) = read(b"#N Caf\xe9\n#O \x93Ann\x94\n#C  one\n#r 23/36\nx = 1, y = 1\no! two");
    assert_eq!((pattern.name(), pattern.author()), (Some("Café"), Some("“Ann”")));
    assert_eq!(pattern.comments().collect::<Vec<_>>(), [" one", "two"]);
    assert_eq!(pattern.rule().unwrap().to_string(), "B36/S23");
}

#[test]
fn a_rule_counts_wherever_it_stands() {
    for text in [
        "x = 1, y = 1, rules = 23/36\no!",
        "rules = 23/36\nx = 1, y = 1\no!",
        "Rule: HighLife\nx = 1, y = 1\no!",
        "x = 1, y = 1\n#r 23/36\no!",
        "x = 1, y = 1\no!\n#r 23/36",
        "x = 1, y = 1\no!\nrule = 23/B36",
        "#M x = 1, y = 1, rule = 23/36\no!",
        "#r 23/36\nO",
        "!Rule: B36/S23\nO",
        "# rule = B36/S23\n0,1,0",
    ] {
        let (pattern, warnings) = read(text);
        assert_eq!((&*pattern.rule().unwrap().to_string(), &*warnings), ("B36/S23", ""), "{text}");
    }
    let (pattern, warning) = read("#r 23/36\nx = 1, y = 1, rule = B3/S23\no!");
    assert!(pattern.rule().unwrap() == Default::default() && warning.contains("two rules"));
    let (pattern, warning) = read(format!("{RLE}#r 23/36\nx = 1, y = 1\no!"));
    assert!(pattern.rule().unwrap() == Default::default() && !warning.contains("two rules"));
}

#[test]
fn comments_in_old_encodings_are_read_as_their_authors_meant() {
    let author = |bytes: &[u8]| {
        read([b"#O ", bytes, b"\nx = 1,\xa0y = 1\no!"].concat()).0.author().unwrap().to_owned()
    };
    assert_eq!(author(b"Bj\xf6rn M\xfcller, Fran\xe7ois"), "Björn Müller, François");
    assert!(refusal(b"x = 1,\xa0y = 1\no!").to_string().contains("save the file as UTF-8"));
    assert_eq!(read("#O Łukasz 中\nx = 1, y = 1\no!").0.author(), Some("Łukasz 中"));
    let unmarked: Vec<u8> = RLE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(refusal(unmarked).to_string().contains("binary"));
}

#[test]
fn a_web_page_is_read_as_a_browser_shows_it() {
    let page = "<html><script>if (a<b) '<pre>3o!</pre>'</script><!-- <pre>o!</pre> -->\
                <code title='a>b'>x&nbsp;= 3, y = 3<br>\nbo&#x24;2bo&dollar;<b>3o</b>&#33;</code>";
    assert_eq!(cells(&read(page).0), GLIDER);
    assert_eq!(cells(&read("<pre>.O<br>\n..O<br>OOO</pre>").0), GLIDER);
}

#[test]
fn what_is_doubtful_gets_a_warning() {
    assert!(read(format!("{RLE}{RLE}")).1.contains("second pattern"));
    assert!(read(format!("```\n{RLE}```\n```\n{RLE}```")).1.contains("second pattern"));
    assert!(read(format!("{RLE}#C [[ ZOOM 4\n#C PASTE 2o! 9 9 ]]")).1.contains("PASTE"));
    assert_eq!(read(format!("{RLE}#C PASTE it [[ PASTEMODE XOR ]]")).1, "");
    let (first, warning) = read("!Name: a\nOO\n!Name: b\nOOO\n");
    assert!(first.population() == 2 && warning.contains("second pattern"));
    assert!(read("x = 3, y = 3\nbo$2bo$3o").1.contains("'!'"));
}

#[test]
fn faults_are_named_and_placed() {
    for (text, wanted) in [
        ("", "empty"),
        (" \n\n", "empty"),
        ("P4\n0 461168601\n", "the picture"),
        ("#C only talk\n", "no pattern"),
        ("Dear bob,\nhello!", "1:1: no pattern"),
        ("generation,population\n0,1\n1,1\n", "table of populations"),
        ("\"apgcode\",\"occurrences\"\n\"xs4_33\",\"9\"\n", "a census"),
        ("xs4_33 120\nxp2_7 99\n", "a census"),
        ("@RULE Mine\n@TABLE\nn_states:2\n", "a rule table with no pattern"),
        ("import golly as g\ng.new('')\n", "a script"),
        ("%PDF-1.4\n\0", "PDF"),
        ("<html><body>404: sorry, bob!</body></html>", "web page"),
        ("ab\0\u{1}\u{2}", "binary"),
        ("x = 3, y = 1\r\no?o!", "2:2: unexpected '?'"),
        ("> x = 3, y = 1\n> oé!", "2:4: unexpected 'é'"),
        ("x = 3, y = 1\no18446744073709551616o!", "2:2: this count"),
        ("x = 3, y = 1\no0bo!", "count of 0"),
        ("x = 3, y = 3\nbo$2bo$", "truncated"),
        ("x = 3, y = 1\no2", "truncated"),
        ("bo$2bo$3o", "must end in '!'"),
        ("#CXRLE Pos=1;2\nx = 1, y = 1\no!", "1:12: expected a position"),
        ("x = 1, y = 1, rule = WireWorld\nD!", "from 0 to 3"),
        ("x = 1, y = 1, rule = LifeHistory\nFG!", "from 0 to 6"),
        (".O\n.P\n", "2:2: unexpected 'P'"),
        ("#Life 1.06\n1 2\n3\n", "3:1: expected two coordinates"),
        ("#Life 1.06\n1 2 3\n", "2:5: unexpected '3'"),
        ("[M2]\n*$\n4 1 2 0 0\n", "node 2 is not defined"),
        ("[M2]\n*$\n5 1 0 0 0\n", "not of level 4"),
        ("[M2]\n*$\n4 1 0 0 0\n**$\n", "truncated"),
        ("[M2]\n.........*$\n", "8x8"),
        ("xs5_33", "promises 5 cells"),
    ] {
        let message = refusal(text).to_string();
        assert!(message.contains(wanted), "{text:?}: {message}");
    }
    assert!(refusal(&gzip(RLE.as_bytes())[..30]).to_string().contains("truncated"));
    let position = refusal("x = 3, y = 1\no?o!").position().unwrap();
    assert_eq!((position.line, position.column), (2, 2));
}

#[test]
fn limits_are_refusals_of_their_own_kind() {
    for text in [
        String::from("x = 1, y = 1\n2000000000o!"),
        "#Life 1.06\n9223372036854775808 0".into(),
        "#CXRLE Pos=9223372036854775807,0\nx = 2, y = 1\n2o!".into(),
        "#CXRLE Gen=18446744073709551616\nx = 1, y = 1\no!".into(),
        "[M2]\n121 0 0 0 0".into(),
        tiled_macrocell(&"********$".repeat(8), 64),
    ] {
        assert_eq!(refusal(&text).kind(), ErrorKind::Limit, "{text}");
    }
    let small = Reader::new().limits(Limits::default().with_max_memory(1 << 16));
    assert_eq!(small.read(&gzip(&[b' '; 1 << 20])[..]).unwrap_err().limit(), Some(Limit::Memory));
}

/// Fuzzing found these. Each gave an RLE copy that was unreadable, or held other cells.
#[test]
fn a_rule_that_would_spill_out_of_a_header_is_refused() {
    for text in [
        "[M2]\n#R B3 Loa\n**$\n",
        "[M2]\n#R B36/S23:T20,30 0 0 9\n**$\n",
        "#Life 1.05\n#R ,\n#P 0 0\n**\n",
        "[M2]\n#R B3/S[code]23\n**$\n",
        "#r :S3, y = 3\nbo$2bo$3o!",
        "#MCell 4.00\n#RULE 23/3 20x20\n#L .A$..A$3A\n",
    ] {
        let error = refusal(text).to_string();
        assert!(error.contains("is not a rule"), "{text}: {error}");
    }
}
