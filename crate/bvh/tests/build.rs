use glam::Vec3;
use rayfront_bvh::{Bounds, Tree, Triangles, build_boxes, build_triangles, triangle_bounds, validate};
use rayfront_error::Code;

fn cube(centre: Vec3, radius: f32) -> Bounds {
    Bounds::of_points(&[centre - radius, centre + radius])
}

fn scattered(count: u32) -> Vec<Bounds> {
    let step = Vec3::new(0.819_173, 0.671_044, 0.549_7);
    (0..count).map(|i| cube((step * i as f32).fract(), 0.01)).collect()
}

fn built(boxes: &[Bounds]) -> Tree {
    let tree = build_boxes(boxes).unwrap();
    validate(&tree, boxes).unwrap();
    tree
}

#[test]
fn trees_of_every_small_size_are_valid_and_survive_as_bytes() {
    for count in (0..40).chain([5000]) {
        let tree = built(&scattered(count));
        assert_eq!(Tree::from_bytes(&tree.to_bytes()).unwrap(), tree);
    }
}

#[test]
fn geometric_growth_stays_within_the_depth_limit() {
    let sizes = (-300..300).map(|i| 1.13_f32.powi(i));
    built(&sizes.map(|size| cube(Vec3::splat(size * 3.0), size)).collect::<Vec<_>>());
}

#[test]
fn identical_boxes_build() {
    built(&vec![cube(Vec3::ONE, 1.0); 40_000]);
}

#[test]
fn nested_boxes_build() {
    built(&(0..40_000).map(|i| cube(Vec3::ZERO, i as f32)).collect::<Vec<_>>());
}

#[test]
fn evenly_spaced_boxes_build() {
    built(&(0..40_000).map(|i| cube(Vec3::X * i as f32, 0.5)).collect::<Vec<_>>());
}

#[test]
fn triangles_that_are_not_finite_keep_a_place_but_no_room() {
    let mut positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].repeat(9);
    positions[4][1] = f32::NAN;
    positions[9][0] = f32::INFINITY;
    let tree = built(&triangle_bounds(&[Triangles { positions: &positions, indices: None }]).unwrap());
    assert_eq!(tree.order[7..], [1, 3]);
    assert!(cube(Vec3::ZERO, 1.02).contains(tree.nodes[0].bounds()[0]));
}

#[test]
fn an_index_past_the_vertices_is_named() {
    let error =
        build_triangles(&[Triangles { positions: &[[0.0; 3]; 3], indices: Some(&[0, 1, 3]) }]).unwrap_err();
    assert_eq!(
        (error.code, &*error.message),
        (Code::OutOfRange, "indices[2] is 3, but there are 3 vertices")
    );
}

#[test]
fn the_validator_sees_a_shrunken_box() {
    let boxes = scattered(100);
    let mut tree = built(&boxes);
    tree.nodes[3].left_centre.x -= 0.05;
    assert!(validate(&tree, &boxes).is_err());
}

#[test]
fn random_mixtures_of_clusters_build_valid_trees() {
    for seed in 0..if std::env::var_os("FULL").is_some() { 3000 } else { 100 } {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut boxes = Vec::new();
        for _ in 0..random.u8(1..6) {
            // A fifth of all lengths are zero, which makes points, lines, planes and twins.
            let mut lengths = || {
                let scale = 10_f32.powi(random.i32(-30..17));
                Vec3::from_array(
                    [(); 3].map(|()| if random.u8(..5) == 0 { 0.0 } else { scale * random.f32() }),
                )
            };
            let (centre, spread, size) = (lengths() - lengths(), lengths(), lengths());
            for _ in 0..random.u8(..100) {
                let corner = centre + spread * Vec3::from_array([(); 3].map(|()| random.f32()));
                boxes.push(Bounds::of_points(&[corner, corner + size * random.f32()]));
            }
        }
        let tree = build_boxes(&boxes).unwrap();
        validate(&tree, &boxes).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}
