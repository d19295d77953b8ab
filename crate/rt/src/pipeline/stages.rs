//! The user's stages, checked and joined to the kernels by a shader binding table.

use rayfront_error::{Result, error};
use rayfront_shader::Program;

const TABLE: &str = include_str!("../../../../wgsl/rt/table.wgsl.in");

/// The names of the functions that are the stages.
#[derive(Clone, Debug, Default)]
pub struct StageTable {
    pub raygen: String,
    pub miss: Vec<String>,
    pub hit_groups: Vec<HitGroup>,
    pub unoccluded: Option<String>,
    pub resolve: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct HitGroup {
    pub closest_hit: Option<String>,
    pub any_hit: Option<String>,
    pub intersection: Option<String>,
}

impl StageTable {
    /// The functions that are named after their stages.
    pub fn by_convention(program: &Program) -> Self {
        let named = |name: &str| program.function(name).map(|_| name.to_owned());
        let group = HitGroup {
            closest_hit: named("closestHit"),
            any_hit: named("anyHit"),
            intersection: named("intersection"),
        };
        Self {
            raygen: "raygen".into(),
            miss: named("miss").into_iter().collect(),
            hit_groups: vec![group],
            unoccluded: named("unoccluded"),
            resolve: named("resolve"),
        }
    }

    /// Fails for a stage that is marked as an entry point, and for a function that looks like a stage but never runs.
    pub fn check_slips(&self, program: &Program, is_given: bool) -> Result<()> {
        let names: Vec<_> = self.entries().iter().map(|entry| entry.2).collect();
        if let Some(name) = program.entry_points().into_iter().find(|name| names.contains(name)) {
            return Err(program.error_at(name, "a stage is a plain function, without @compute"));
        }
        let (false, Ok(reached)) = (is_given, program.link(&names)) else { return Ok(()) };
        let spellings = [
            (&MISS, ["Miss", "onMiss", "rayMiss"]),
            (&CLOSEST_HIT, ["ClosestHit", "closesthit", "closest_hit"]),
            (&ANY_HIT, ["AnyHit", "anyhit", "any_hit"]),
        ];
        for (kind, slips) in spellings {
            let slip = slips.into_iter().find(|it| program.function(it).is_some() && !reached.contains(it));
            if let Some(slip) = slip.filter(|_| self.entries().iter().all(|it| it.0.name != kind.name)) {
                return Err(program.error_at(slip, &format!("to be a stage, name it `{}`", kind.name)));
            }
        }
        Ok(())
    }

    /// Each stage with its kind, and its number among that kind.
    fn entries(&self) -> Vec<(&'static Kind, usize, &str)> {
        let mut entries = vec![(&RAYGEN, 0, self.raygen.as_str())];
        entries.extend(self.miss.iter().enumerate().map(|(index, name)| (&MISS, index, name.as_str())));
        for (index, group) in self.hit_groups.iter().enumerate() {
            let stages = [
                (&CLOSEST_HIT, &group.closest_hit),
                (&ANY_HIT, &group.any_hit),
                (&INTERSECTION, &group.intersection),
            ];
            entries
                .extend(stages.into_iter().filter_map(|(kind, name)| Some((kind, index, name.as_deref()?))));
        }
        let singles = [(&UNOCCLUDED, &self.unoccluded), (&RESOLVE, &self.resolve)];
        entries.extend(singles.into_iter().filter_map(|(kind, name)| Some((kind, 0, name.as_deref()?))));
        entries
    }
}

struct Kind {
    name: &'static str,
    /// `Payload` and `ShadowPayload` stand for the user's types.
    parameters: &'static [&'static str],
    result: &'static str,
    /// The functions of the library that it may not reach.
    forbidden: &'static [&'static [&'static str]],
}

const EMITTING: &[&str] = &[
    "rtEmitPrimaryRay",
    "rtEmitRay",
    "rtEmitRayWith",
    "rtEmitShadowRay",
    "rtEmitShadowRayWith",
    "rtEmitShadowQuery",
    "rtEmitShadowQueryWith",
];
const ADDING: &[&str] = &["rtAccumulate", "rtAccumulateTo", "rtAccumulateTransparency", "rtAddSum"];
const SEARCHING: &[&str] = &["rtEndSearch", "rtAttenuate", "rtIsShadowRay", "rtPayload", "rtSetPayload"];
const REPORTING: &[&str] = &["rtReportHit"];
const RESOLVING: &[&str] = &["rtOutput"];
const NOT_FOR_SHADING: &[&[&str]] = &[SEARCHING, REPORTING, RESOLVING];

static RAYGEN: Kind = Kind { name: "raygen", parameters: &["vec3u"], result: "", forbidden: NOT_FOR_SHADING };
static MISS: Kind =
    Kind { name: "miss", parameters: &["RtRay", "Payload"], result: "", forbidden: NOT_FOR_SHADING };
static CLOSEST_HIT: Kind = Kind {
    name: "closestHit",
    parameters: &["RtRay", "RtHit", "Payload"],
    result: "",
    forbidden: NOT_FOR_SHADING,
};
static ANY_HIT: Kind = Kind {
    name: "anyHit",
    parameters: &["RtRay", "RtHit"],
    result: "bool",
    forbidden: &[EMITTING, ADDING, REPORTING, RESOLVING],
};
static INTERSECTION: Kind = Kind {
    name: "intersection",
    parameters: &["RtRay", "RtHit"],
    result: "",
    forbidden: &[EMITTING, ADDING, RESOLVING],
};
static UNOCCLUDED: Kind = Kind {
    name: "unoccluded",
    parameters: &["RtRay", "ShadowPayload"],
    result: "",
    forbidden: &[EMITTING, SEARCHING, REPORTING, RESOLVING],
};
static RESOLVE: Kind = Kind {
    name: "resolve",
    parameters: &["vec2u", "vec4f"],
    result: "vec4f",
    forbidden: &[EMITTING, ADDING, SEARCHING, REPORTING],
};

/// Stages that fit their roles, in a program with the kernels.
#[derive(Clone)]
pub struct Stages {
    pub(super) table: StageTable,
    /// It lacks only the way that sums are added.
    unfinished: Program,
    shared: Program,
}

impl Stages {
    /// `program` needs the libraries of this crate and of `rayfront_gpu`.
    pub fn new(program: Program, table: StageTable) -> Result<Self> {
        let entries = table.entries();
        let mut types = [("Payload", None), ("ShadowPayload", None)];
        for (kind, _, name) in &entries {
            check_signature(&program, kind, name, &mut types)?;
        }
        let mut fillings: Vec<_> =
            entries.iter().map(|(kind, index, name)| (kind.name, *index, *name)).collect();
        // Without a stage to say so, the payload of the rays is the struct of that name.
        types[0].1 = types[0].1.take().or(program.declares("Payload").then(|| "Payload".into()));
        fillings.extend(types.iter().filter_map(|(role, found)| Some((*role, 0, found.as_deref()?))));

        let files = ["rt/generate", "rt/trace", "rt/shade", "rt/resolve"];
        let unfinished = files.iter().try_fold(program, |program, file| program.import(file))?;
        let unfinished = unfinished.source("the shader binding table", &fill(&fillings))?;
        let shared = unfinished.clone().import("rt/sums_shared")?;
        for (kind, _, name) in &entries {
            let linked = shared.link(&[name])?;
            if table.unoccluded.is_none() && linked.contains("rtEmitShadowQueryWith") {
                return Err(shared.error_at(name, "shadow queries need an `unoccluded` stage"));
            }
            if let Some(call) = kind.forbidden.iter().copied().flatten().find(|call| linked.contains(call)) {
                return Err(shared.error_at(name, &format!("the {} stage cannot call `{call}`", kind.name)));
            }
        }
        Ok(Self { table, unfinished, shared })
    }

    /// All of it, for checking and reflection.
    pub fn program(&self) -> &Program {
        &self.shared
    }

    pub(super) fn with_sums(&self, is_exclusive: bool) -> Result<Program> {
        if is_exclusive {
            self.unfinished.clone().import("rt/sums_exclusive")
        } else {
            Ok(self.shared.clone())
        }
    }
}

/// The first stage with a payload settles its type, in `types`.
fn check_signature(
    program: &Program,
    kind: &Kind,
    name: &str,
    types: &mut [(&str, Option<String>)],
) -> Result<()> {
    let function = (program.function(name)).ok_or_else(|| {
        error!(InvalidShader, "the shader has no function `{name}` for the {} stage", kind.name)
    })?;
    // `vec3<u32>` is `vec3u`.
    let short = |text: &str| text.replace("<u32>", "u").replace("<f32>", "f");
    let mut fits =
        function.parameters.len() == kind.parameters.len() && short(&function.result) == kind.result;
    for (given, wanted) in function.parameters.iter().zip(kind.parameters) {
        fits &= match types.iter_mut().find(|(role, _)| role == wanted) {
            Some((_, found)) => short(found.get_or_insert_with(|| given.clone())) == short(given),
            None => short(given) == *wanted,
        };
    }
    if fits {
        return Ok(());
    }
    let arrow = if kind.result.is_empty() { "" } else { " -> " };
    let signature = format!("fn({}){arrow}{}", kind.parameters.join(", "), kind.result);
    Err(program.error_at(name, &format!("the {} stage must be {signature}", kind.name)))
}

/// The table's text for these `(kind, index, name)`.
fn fill(fillings: &[(&str, usize, &str)]) -> String {
    let mut text = String::new();
    for line in TABLE.lines().filter(|line| !line.trim_start().starts_with("//")) {
        if !line.contains('$') {
            text += line;
        }
        for (kind, index, name) in fillings {
            if let Some((before, after)) = line.split_once(&format!("${kind}")) {
                text.extend([&before.replace("$index", &index.to_string()), *name, after]);
            }
        }
        text.push('\n');
    }
    text
}
