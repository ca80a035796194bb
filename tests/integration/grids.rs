//! Grids of two symbols, matrices and coordinates, as people and their programs write them.

use torlife::{Format, Reader};

use crate::support::*;

const ROWS: [&str; 3] = [".O..", "..O.", "OOO."];

fn grid(dead: &str, live: &str, between: &str) -> String {
    let row =
        |row: &str| Vec::from_iter(row.chars().map(|cell| if cell == 'O' { live } else { dead }));
    ROWS.map(|cells| row(cells).join(between) + "\n").concat()
}

#[track_caller]
fn is_glider(text: impl AsRef<[u8]>) {
    let (pattern, warnings) = read(&text);
    assert_eq!(
        (cells(&pattern), &*warnings),
        (GLIDER.into(), ""),
        "{}",
        crate::support::text(text.as_ref())
    );
}

/// A glider in an array of three rows, given the bytes of 0 and 1.
fn npy(description: &str, dead: &[u8], live: &[u8], by_column: bool) -> Vec<u8> {
    let order = if by_column { "True" } else { "False" };
    let header =
        format!("{{'descr': '{description}', 'fortran_order': {order}, 'shape': (3, 4), }}\n");
    let place = |at: usize| if by_column { (at / 3, at % 3) } else { (at % 4, at / 4) };
    let items =
        (0..12).map(place).flat_map(|(x, y)| if &ROWS[y][x..=x] == "O" { live } else { dead });
    b"\x93NUMPY\x01\x00"
        .iter()
        .chain(&[header.len() as u8, 0])
        .chain(header.as_bytes())
        .chain(items)
        .copied()
        .collect()
}

#[test]
fn the_heavier_of_two_symbols_is_alive() {
    for (dead, live) in [
        (".", "#"),
        ("0", "1"),
        ("-", "X"),
        ("·", "█"),
        ("⬜\u{fe0f}", "⬛\u{fe0f}"),
        (".", "O"),
        (".", "0"),
    ] {
        for between in ["", " ", "\t"] {
            for above in ["", "# a remark\n", "#####\n# a remark\n", "4 3\n", "3\n4\n", "4x3\n"] {
                if (dead, between) != ("0", "\t") || !above.starts_with(['3', '4']) {
                    is_glider(format!("{above}{}", grid(dead, live, between)));
                }
            }
        }
    }
    is_glider(grid(" ", "#", ""));
    is_glider(".#\n..#\n###");
    assert_eq!(cells(&read("#..#\n....\n#..#").0), drawn("O..O . O..O"));
    for text in [grid("#", ".", ""), grid("1", "0", ",")] {
        assert_eq!(cells(&Reader::new().invert(true).read(text.as_bytes()).unwrap().0), GLIDER);
    }
}

/// The texts are those of numpy 2 and pandas 2.
#[test]
fn matrices_are_read_as_numpy_and_pandas_write_them() {
    for text in [
        &grid("0.000000000000000000e+00", "1.000000000000000000e+00", " "),
        &grid("False", "True", ","),
        &grid("0,0", "1,0", ";"),
        &grid("\"0\"", "\"1\"", ", "),
        &format!("0,1,2,3\n{}", grid("0", "1", ",")),
        &format!("sep=;\nV1;V2;V3;V4\n{};;;\n", grid("0", "1", ";")),
        ",0,1,2\n0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "0,0,1,0\n1,0,0,1\n2,1,1,1\n",
        "   0  1  2\n0  0  1  0\n1  0  0  1\n2  1  1  1",
        "[[0. 1.\n  0.]\n [0. 0. 1.]\n [1. 1. 1.]]",
        "array([[0, 1, 0],\n       [0, 0, 1],\n       [1, 1, 1]], dtype=uint8)",
        "int grid[3][3] = {{0,1,0}, // top\n{0,0,1},{1,1,1},};",
        "[0, 1, 0]\n[0, 0, 1]\n[1, 1, 1]",
    ] {
        is_glider(text);
    }
    for by_column in [false, true] {
        is_glider(npy("|b1", &[0], &[1], by_column));
        is_glider(npy(">i2", &[0, 0], &[0, 1], by_column));
        is_glider(npy("<f2", &[0, 0x80], &[0, 0x3c], by_column));
        is_glider(npy("<f8", &[0; 8], &1f64.to_le_bytes(), by_column));
    }
}

#[test]
fn coordinates_are_found_by_name_or_in_pairs() {
    let rows = |row: fn(usize, i64, i64) -> String| {
        GLIDER.iter().enumerate().map(|(at, &(x, y))| row(at, x, y)).collect::<String>()
    };
    for text in [
        format!("Y;X\n{}", rows(|_, x, y| format!("{y};{x}\n"))),
        format!(",x,y\n{}", rows(|at, x, y| format!("{at},{x}.0,{y}.0\n"))),
        format!("# y x\n{}", rows(|_, x, y| format!("{y} {x}\n"))),
        format!("generation,x,y,alive\n7,9,9,0\n{}", rows(|_, x, y| format!("7,{x},{y},1\n"))),
        rows(|_, x, y| format!("{x},{y}\n")),
        format!("{{{}}}", rows(|_, x, y| format!("(np.int64({x}), {y}), "))),
        serde_json::json!(GLIDER).to_string(),
        serde_json::json!(GLIDER.map(|(x, y)| serde_json::json!({"x": x, "y": y}))).to_string(),
    ] {
        is_glider(text);
    }
    assert_eq!(cells(&read("[(-5, 9007199254740993)]").0), [(-5, 9007199254740993)]);
}

#[test]
fn what_is_left_unread_or_could_be_read_otherwise_is_named() {
    let scratch = Scratch::new();
    scratch.write("in", "1,1\n1,0\n0,1");
    scratch.says(0, "convert in", "--from coordinates");
    assert_eq!(scratch.cells("convert in"), drawn("OO O .O"));
    assert_eq!(scratch.cells("convert in --from coordinates --strict"), drawn(".O OO"));
    scratch.says(1, "convert in --from npy", "npy");
    assert!(read("[[0,1,0]]\n[[1,1,1]]").1.contains("second pattern"));
    assert!(read("x,y,colour\n1,2,red").1.contains("'colour'"));
}

#[test]
fn what_is_not_understood_is_refused_by_name() {
    for (text, wanted) in [
        ("0,1,0\n0,1\n", "2:1: this row has 2 cells"),
        ("010\n01\n", "2:1: this row is not as long"),
        ("0,1,0\n0,0.5,1\n", "2:3: expected a matrix's 0 or 1, not '0.5'"),
        ("0,1,0\n0,,1\n", "2:3: this field is empty"),
        ("x,1,0\n0,1,1\n", "1:1: expected a matrix's 0 or 1, not 'x'"),
        ("[[null,1,0],[0,1,1]]", "not 'null'"),
        ("x,y\n1,2\n#N/A,3\n", "3:1: expected a whole number"),
        ("My glider\n\nx,y\n1,2\n", "1:1: this is not part of the pattern"),
        ("[[0 1 0 ... 0 1]\n ...\n [0 0 0 ... 1 1]]", "shortened"),
        ("[[0, 1, 0], [0, 1, 1]", "truncated"),
        ("[[[0, 1, 0]], [[1, 1, 1]]]", "more than two dimensions"),
        ("5 5\n-X-\nXXX\n", "size that is stated"),
        (".O.\n#.#\n", "2:1: this row has '#'"),
        ("t,x,y\n0,1,1\n1,1,2\n", "3:1: the table has cells of more than one t"),
        ("x,y\n1.5,2\n", "2:1: expected a whole number"),
        (r#"{"rule": "B36/S23", "grid": [0, 1]}"#, "its keys are grid, rule"),
    ] {
        let message = refusal(text).to_string();
        assert!(message.contains(wanted), "{text:?}: {message}");
    }
    assert!(refusal(npy("|u1", &[0], &[254], false)).to_string().contains("holds 254"));
    assert!(refusal(npy("<U1", &[0], &[1], false)).to_string().contains("'<U1'"));
    assert!(refusal(npy("<i8", &[0], &[0], false)).to_string().contains("truncated"));
}

#[test]
fn a_matrix_keeps_its_margins_on_a_torus_that_fits() {
    let scratch = Scratch::new();
    for text in [grid("0", "1", ","), grid(".", "O", ""), "x = 4, y = 3\nbo$2bo$3o!".into()] {
        scratch.write("in", text);
        for (name, between) in [("out.csv", ","), ("out.tsv", "\t")] {
            scratch.ok(&format!("convert in --torus fit -o {name}"));
            assert_eq!(scratch.read(name), grid("0", "1", between));
        }
    }
    scratch.ok("convert in --torus fit -o out.npy");
    assert_eq!(scratch.bytes("out.npy")[128..], [0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 1, 0]);
    scratch.ok("convert blinker -o out.json");
    assert_eq!(scratch.read("out.json"), "[[1,1,1]]\n");
    assert_eq!(scratch.ok("convert o$bo! --to coordinates"), "x,y\n0,0\n1,1\n");
}

#[test]
fn a_long_matrix_is_read_in_less_memory_than_its_text() {
    let row = |y: usize| {
        Vec::from_iter((0..500).map(|x| if x == y % 500 { "1.000000" } else { "0.000000" }))
    };
    let mut text: String = (0..1500).map(|y| row(y).join(",") + "\r\n").collect();
    let reader = Reader::new().limits(torlife::Limits::default().with_max_memory(4 << 20));
    let (pattern, _) = reader.clone().format(Format::Matrix).read(text.as_bytes()).unwrap();
    assert_eq!(cells(&pattern), Vec::from_iter((0..1500).map(|y| (y % 500, y))));
    text += "0,2";
    assert!(reader.read(text.as_bytes()).unwrap_err().to_string().starts_with("1501:3"));
}
