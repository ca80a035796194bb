//! Writing then reading changes nothing, and no damage to a file makes a reader panic.

use proptest::prelude::*;
use torlife::{Cell, Format, Limits, Pattern, Reader, Transform, WarningKind, Writer};

use crate::support::*;

const FORMATS: [Format; 5] =
    [Format::Rle, Format::Plaintext, Format::Life105, Format::Life106, Format::Macrocell];

const TABLES: [Format; 3] = [Format::Matrix, Format::Npy, Format::Coordinates];

/// Formats that are only read.
const SAMPLES: [&str; 8] = [
    "# a grid\n3 2\n. # .\n# # #\n",
    ",0,1,2\n0,0.0,1.0,True\n1,1,0,1\n",
    "g = array([[0, np.int64(1), 0],\n [1, 1, 1]], dtype=uint8)",
    r#"{"x": {"0": 1, "1": 2}, "y": {"0": 3, "1": 4}}"#,
    "! a\n3k4h@!\n.O\n12.3O\n",
    "#B a\n#P 1 1\n***\n#E\n#I :a 5 0 1 -1 3\n#I :a\n#D\n1 1\n",
    "#MCell 4.2\n#GOLLY B3/S23\n#BOARD 9x9\n#L .B$2aA\n",
    ":a: (p1) Words\n\t.*.\n\t***\n",
];

fn words() -> impl Strategy<Value = String> {
    let awkward = [
        "Name: x",
        "Author:",
        " ",
        "x = 1, y = 1",
        "```",
        "[code]",
        "#",
        "!",
        "XRLE Pos=1,1",
        "é中",
        "> ",
        "bo$o!",
        "word",
    ];
    prop::collection::vec(prop::sample::select(awkward.to_vec()), 0..4)
        .prop_map(|parts| parts.concat())
}

fn patterns() -> impl Strategy<Value = Pattern> {
    let corner = || prop::sample::select(vec![0, -1, 63, -70, 1 << 40, i64::MIN, i64::MAX - 400]);
    let runs = prop::collection::vec((0..200i64, 0..40i64, prop_oneof![1..4i64, 1..150i64]), 0..30);
    let rules = prop::sample::select(vec![
        "B3/S23",
        "B36/S23",
        "B2/S",
        "B/S",
        "B2-a/S12",
        "B2/S34H",
        "MAPAAD//w",
    ]);
    let grids = prop::sample::select(vec!["P0,0", "P0,0", "T500,400", "K600*+1,500", "T0,300"]);
    let texts = (words(), words(), prop::collection::vec(words(), 0..3));
    (corner(), corner(), runs, rules, grids, prop_oneof![Just(0), any::<u64>()], texts).prop_map(
        |(left, top, runs, rule, grid, generation, (name, author, comments))| {
            let cells = runs.into_iter().flat_map(|(x, y, length)| {
                (x..x + length).map(move |x| Cell::new(left + x, top + y))
            });
            let pattern = Pattern::new(cells.collect())
                .with_rule(rule.parse().unwrap())
                .with_generation(generation);
            let pattern = pattern
                .with_topology(grid.parse().unwrap())
                .unwrap()
                .with_name(&name)
                .with_author(&author);
            comments.iter().fold(pattern, |pattern, comment| pattern.with_comment(comment))
        },
    )
}

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    Writer::new(format).write(pattern, &mut bytes).unwrap();
    bytes
}

fn texts(pattern: &Pattern) -> (Option<&str>, Option<&str>, Vec<&str>) {
    (pattern.name(), pattern.author(), pattern.comments().collect())
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn each_format_gives_back_all_that_it_can_hold(pattern in patterns()) {
        for format in FORMATS {
            let (back, warnings) = Reader::new().read(&written(&pattern, format)[..]).unwrap();
            prop_assert_eq!(warnings, []);
            let placed = |pattern: &Pattern| match format {
                Format::Plaintext => cells(&pattern.clone().placed_at(Cell::new(0, 0)).unwrap()),
                _ => cells(pattern),
            };
            prop_assert_eq!(placed(&back), placed(&pattern));
            let same_texts = texts(&back) == texts(&pattern);
            let same_world = (back.rule()?, back.topology()?) == (pattern.rule()?, pattern.topology()?);
            let same_time = back.generation() == pattern.generation();
            prop_assert!(same_texts || format == Format::Life106, "{format}: {:?}", texts(&back));
            prop_assert!(same_world || format == Format::Life106);
            prop_assert!(same_time || !matches!(format, Format::Rle | Format::Macrocell));
            let is_whole = same_texts && same_world && same_time && cells(&back) == cells(&pattern);
            let loss = Writer::new(format).loss(&pattern).map(|loss| loss.kind());
            prop_assert_eq!(loss != Some(WarningKind::Loss), is_whole, "{}", format);
        }
    }

    #[test]
    fn tables_give_back_the_cells(pattern in patterns()) {
        let pattern = pattern.with_topology(Default::default())?;
        for format in TABLES {
            let (back, _) = Reader::new().read(&written(&pattern, format)[..])?;
            let placed = if format == Format::Coordinates { pattern.clone() } else { pattern.clone().placed_at(Cell::new(0, 0))? };
            prop_assert_eq!(cells(&back), cells(&placed));
        }
    }

    #[test]
    fn a_digest_is_that_of_the_shape_alone(flat in patterns(), flip: bool, x: i32, y: i32, change in 0..200i64) {
        let digest = |pattern: &Pattern| pattern.digest(&Limits::default()).unwrap();
        let flat = flat.with_rule(Default::default()).with_topology(Default::default())?;
        let tree = Reader::new().read(&written(&flat, Format::Macrocell)[..])?.0;
        let turn = if flip { Transform::FLIP_X } else { Transform::ROTATE_90 };
        let mut moved = tree.transformed(turn, &Limits::default())?.placed_at(Cell::new(x.into(), y.into()))?;
        prop_assert_eq!(digest(&moved), digest(&flat));
        prop_assert_ne!(digest(&flat.clone().with_rule("HighLife".parse()?)), digest(&flat));
        let cell = Cell::new(i64::from(x) + change, y.into());
        if !moved.insert(cell)? {
            moved.remove(cell)?;
        }
        prop_assert_ne!(digest(&moved), digest(&flat));
    }

    #[test]
    fn rle_lines_are_short_and_split_no_token(pattern in patterns()) {
        for line in text(&written(&pattern, Format::Rle)).lines().filter(|line| !line.starts_with(['#', 'x'])) {
            prop_assert!(line.len() <= 70 && !line.ends_with(|symbol: char| symbol.is_ascii_digit()));
        }
    }

    #[test]
    fn a_tree_turns_and_moves_as_flat_cells_do(flat in patterns(), turns in 0..4, flip: bool, x in -99..99i64, y: i32) {
        let tree = Reader::new().read(&written(&flat, Format::Macrocell)[..])?.0;
        let start = if flip { Transform::FLIP_X } else { Transform::IDENTITY };
        let transform = (0..turns).fold(start, |transform, _| transform.then(Transform::ROTATE_90));
        let [flat, tree] = [flat, tree].map(|pattern| pattern.transformed(transform, &Limits::default())?.placed_at(Cell::new(x, y.into())));
        let (flat, tree) = (flat?, tree?);
        prop_assert_eq!(cells(&flat), cells(&tree));
        prop_assert_eq!(written(&flat, Format::Macrocell), written(&tree, Format::Macrocell));
    }

    #[test]
    fn damaged_files_give_a_pattern_or_an_error_with_a_cause(
        pattern in patterns(),
        edits in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(b"\0\n\r !#$*-.019:=AO[](),;\"@`boxy\xc3\xff".to_vec())), 1..6),
    ) {
        let reader = Reader::new().limits(Limits::default().with_max_cells(1 << 20));
        let small = "x = 9, y = 3\n3o4bo$bo$o!".parse()?;
        let others = TABLES.map(|format| written(&small, format)).into_iter().chain(SAMPLES.map(Vec::from));
        for mut bytes in FORMATS.map(|format| written(&pattern, format)).into_iter().chain(others) {
            for (place, byte) in &edits {
                let at = place.index(bytes.len().min(300));
                bytes[at] = *byte;
                for damaged in [&bytes[..], &bytes[..at], &bytes[at..]] {
                    match reader.read(damaged) {
                        Ok((read, _)) => prop_assert_eq!(read.bounds().is_none(), read.population() == 0),
                        Err(error) => prop_assert!(error.to_string().len() > 10),
                    }
                }
            }
        }
    }
}
