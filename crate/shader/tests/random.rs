//! Seeded programs, whole and damaged.

use fastrand::Rng;
use rayfront_shader::Program;

fn seeds() -> std::ops::Range<u64> {
    0..if std::env::var_os("FULL").is_some() { 50_000 } else { 1000 }
}

/// Declarations `d0`, `d1`... in any order, with those that each one uses. `d0` is a function.
fn random_program(random: &mut Rng) -> (String, Vec<Vec<usize>>) {
    let count = random.usize(1..12);
    let (mut texts, mut uses) = (Vec::new(), Vec::new());
    for at in 0..count {
        let [a, b, decoy] = [(); 3].map(|()| random.usize(..count));
        let (text, used) = match if at == 0 { 0 } else { random.u8(..6) } {
            0 => (format!("fn d{at}() {{ if x < d{a} {{ y.d{decoy} = d{b}(); }} }}"), vec![a, b]),
            1 => (format!("struct d{at} {{ d{decoy}: d{a}, z: array<d{b}, 2> }}"), vec![a, b]),
            2 => (format!("const d{at} = d{a} /* d{decoy} /* é */ }} */ >> 1;"), vec![a]),
            3 => (format!("var<storage> d{at}: array<vec2<d{a}>>; // d{decoy} {{"), vec![a]),
            4 => (format!("@weak fn d{at}() {{ d{a}(); }}"), vec![a]),
            _ => {
                texts.push(format!("@weak fn d{at}() {{ d{decoy}(); }}"));
                (format!("fn d{at}() {{}}"), vec![])
            }
        };
        texts.push(text);
        uses.push(used);
    }
    random.shuffle(&mut texts);
    (texts.join(if random.bool() { "\n" } else { "\r\n" }), uses)
}

#[test]
fn linking_keeps_exactly_what_is_reached() {
    for seed in seeds() {
        let (text, uses) = random_program(&mut Rng::with_seed(seed));
        let (mut reached, mut pending) = (vec![false; uses.len()], vec![0]);
        while let Some(at) = pending.pop() {
            if !std::mem::replace(&mut reached[at], true) {
                pending.extend(&uses[at]);
            }
        }
        let linked = Program::new(&[]).source("random", &text).unwrap().link(&["d0"]).unwrap();
        let kept: Vec<_> = (0..uses.len()).map(|at| linked.contains(&format!("d{at}"))).collect();
        assert_eq!(kept, reached, "seed {seed}:\n{text}");
        for number in 0..linked.bindings.len() {
            assert_eq!(linked.code.matches(&format!("@binding({number})")).count(), 1, "{}", linked.code);
        }
    }
}

#[test]
fn damaged_programs_link_or_are_refused() {
    let pieces = [
        "",
        "@",
        "@group(",
        "var",
        "var<",
        ">",
        "{",
        "}",
        "(",
        ")",
        ";",
        ":",
        "é",
        "/*",
        "\n#import ",
        "texture_2d",
    ];
    let mut links = 0;
    for seed in seeds() {
        let mut random = Rng::with_seed(seed);
        let mut letters: Vec<char> = random_program(&mut random).0.chars().collect();
        for _ in 0..random.u8(1..4) {
            let start = random.usize(..letters.len());
            let end = letters.len().min(start + random.usize(..6));
            letters.splice(start..end, random.choice(pieces).unwrap().chars());
        }
        if let Ok(program) = Program::new(&[]).source("damaged", &String::from_iter(letters)) {
            program.link_users();
            program.function("d0");
            links += u64::from(program.link(&["d0"]).is_ok());
        }
    }
    assert!(links > seeds().end / 10, "only {links} linked");
}
