use rayfront_shader::{Access, BindingKind, Dimension, Library, Program, Texel};

static LIBRARY: Library = &[
    ("a/base", "#import a/top\n@weak fn hook() -> u32 { return 1u; }\nfn unused() {}"),
    ("a/top", "#import a/base\nfn top() -> u32 { var count = hook(); return count; }"),
];

fn program(text: &str) -> Program {
    Program::new(&[LIBRARY]).source("mine.wgsl", text).unwrap()
}

fn failure(text: &str) -> String {
    Program::new(&[LIBRARY]).source("mine.wgsl", text).err().unwrap().message.clone()
}

#[test]
fn keeps_only_what_is_reached() {
    let linked = program("#import a/top\nfn main() { top(); } fn other() {}").link(&["main"]).unwrap();
    assert!(linked.contains("top") && linked.contains("hook"));
    assert!(!linked.contains("unused") && !linked.contains("other"));
}

#[test]
fn a_plain_declaration_replaces_a_weak_one_in_either_order() {
    let mine = "fn hook() -> u32 { return 2u; }";
    for program in [program(mine).import("a/top").unwrap(), program(&format!("#import a/top\n{mine}"))] {
        let code = program.link(&["top"]).unwrap().code;
        assert!(code.contains("2u") && !code.contains("1u"), "{code}");
    }
}

#[test]
fn a_library_local_does_not_pull_in_a_users_global() {
    let linked = program("#import a/top\nvar<storage> count: u32;").link(&["top"]).unwrap();
    assert_eq!(linked.bindings, []);
}

#[test]
fn numbers_bindings_and_reads_their_kinds() {
    let linked = program(
        "@group(3) @binding(9) var<storage, read_write> out: array<u32>;
         var loaded: texture_2d<f32>; var sampled: texture_2d_array<f32>; var s: sampler; const K = 1;
         fn main() { switch 1 { case K: {} default: {} }
           _ = out[0]; textureLoad(loaded, vec2(0), 0); textureSampleLevel(sampled, s, vec2(0.), 0, 0); }",
    )
    .link(&["main"])
    .unwrap();
    let kinds: Vec<_> = linked.bindings.iter().map(|binding| binding.kind.clone()).collect();
    let expected = [
        BindingKind::Storage(Access::ReadWrite),
        BindingKind::Texture(Dimension::Plane, Texel::Float { is_filtered: false }),
        BindingKind::Texture(Dimension::Array, Texel::Float { is_filtered: true }),
        BindingKind::Sampler,
    ];
    assert_eq!(kinds, expected);
    assert!(linked.code.starts_with("@group(0) @binding(0)\nvar<storage") && linked.contains("K"));
}

#[test]
fn maps_offsets_back_through_marks_comments_and_crlf() {
    let text =
        "\u{feff}/* é /* nested */ fn */\r\n@compute @workgroup_size(1)\r\nfn main() {\r\n  /*é*/ oops;\r\n}";
    let linked = program(text).link(&["main"]).unwrap();
    assert_eq!(linked.error_at(linked.code.find("oops").unwrap(), "no").message, "mine.wgsl:4:9: no");
}

#[test]
fn names_the_place_of_a_structural_error() {
    assert_eq!(failure("fn a() {\nfn b() {}"), "mine.wgsl:1:8: this `{` is never closed");
    assert_eq!(failure("const a = 1\nfn b() {}"), "mine.wgsl:1:11: expected `;`");
    assert_eq!(failure("\n#import a/none"), "mine.wgsl:2:1: there is no file `a/none` to import");
    assert_eq!(failure("#import a/top\nfn top() {}"), "mine.wgsl:2:4: `top` is also declared in a/top");
}

#[test]
fn reads_signatures() {
    let function =
        program("fn f(a: vec3<u32>, b: array<vec2<f32>, 2>,) -> vec4<f32> {}").function("f").unwrap();
    assert_eq!(function.parameters, ["vec3<u32>", "array<vec2<f32>,2>"]);
    assert_eq!(function.result, "vec4<f32>");
}

#[test]
fn no_sequence_of_tokens_panics() {
    let words = [
        "fn", "var", "struct", "@", "weak", "<", ">", "(", ")", "{", "}", ";", ":", "a", "é", "/*", "#", "\n",
    ];
    let mut seed = 1u64;
    let mut parsed = 0;
    for length in (0..30_000).map(|round| round % 9) {
        let mut word = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1);
            words[(seed >> 33) as usize % words.len()]
        };
        let text = (0..length).map(|_| word()).collect::<Vec<_>>().join(" ");
        if let Ok(program) = Program::new(&[]).source("fuzz", &text) {
            program.link_users();
            program.function("a");
            parsed += 1;
        }
    }
    assert!(parsed > 1000);
}

#[test]
fn a_switch_that_is_off_drops_only_the_branches_that_it_decides() {
    const TEXT: &str =
        "override A = true; override AB = true; fn a() {} fn b() {} fn c() {} fn d() {} fn e() {}
        fn top() {
          if A { if AB { a(); } a(); } else if A && (AB || true) { b(); } else { c(); }
          if A || AB { d(); }
          if AB { e(); }
        }";
    let program = Program::new(&[&[("file", TEXT)]]).without(vec!["A"]).import("file").unwrap();
    let linked = program.link(&["top"]).unwrap();
    assert_eq!(["a", "b", "c", "d", "e"].map(|name| linked.contains(name)), [false, false, true, true, true]);
    assert!(linked.code.contains("if false{} else if false{} else { c(); }"), "{}", linked.code);
}
