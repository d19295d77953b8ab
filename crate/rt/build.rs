fn main() {
    rayfront_shader::build::embed(
        &["bvh", "rt"],
        &[
            ("rt/wave", &["RtWave", "RT_WORKGROUP", "RT_STRIP", "RT_LAUNCH_BITS"]),
            ("rt/commit", &["RtCommit", "RtFilmStatus"]),
            (
                "rt/counters",
                &["RT_COUNTER_BYTES", "RT_FAULT_RAYS", "RT_FAULT_SHADOWS", "RT_FAULT_RAY_OPTIONS"],
            ),
            (
                "rt/counters",
                &["RT_FAULT_MISS_INDEX", "RT_FAULT_HIT_GROUP", "RT_FAULT_OUTPUT", "RT_FAULT_SUM_INDEX"],
            ),
            ("bvh/ray", &["RtRay", "RT_RAY_CULL_BACK", "RT_RAY_CULL_FRONT"]),
            (
                "bvh/node",
                &["RtNode", "RtBox", "RT_LINK_LEAF", "RT_LINK_INSTANCE", "RT_TLAS_DEPTH", "RT_MESH_DEPTH"],
            ),
            ("bvh/kernel/cluster", &["RtCluster", "RT_LINK_PART"]),
            ("bvh/record", &["RT_RECORDS_IN_ROW"]),
            (
                "bvh/instance",
                &["RtInstance", "RT_INSTANCE_NO_CULL", "RT_INSTANCE_FLIP_FACING", "RT_INSTANCE_BOXES"],
            ),
            ("bvh/instance", &["RT_INSTANCE_OPAQUE", "RT_INSTANCE_NON_OPAQUE"]),
            (
                "bvh/mesh",
                &[
                    "RT_POSITION",
                    "RT_NORMAL",
                    "RT_TANGENT",
                    "RT_UV0",
                    "RT_UV1",
                    "RT_COLOR",
                    "RT_GEOMETRY_TEXELS",
                ],
            ),
            ("bvh/traverse", &["RtTlas", "RT_LINK_DONE"]),
            ("bvh/kernel/sort", &["RtTree", "RtLevel", "RT_BUILD_GROUP", "RT_FAN_IN", "RT_MERGE_WAYS"]),
            ("bvh/kernel/primitives", &["RtGather", "RtCopy"]),
            ("bvh/kernel/instances", &["RtInstanceSource"]),
            ("bvh/kernel/batch", &["RtBatch", "RtQueryHit"]),
        ],
    );
}
