// Workgroups in a line, folded into rows because a dispatch has at most 65,535 a side.

const RT_GRID_ROW = 1024u;

// The place in the line of the workgroup with this `workgroup_id`.
fn rtGridIndex(workgroup: vec3u) -> u32 {
  return workgroup.y * RT_GRID_ROW + workgroup.x;
}
