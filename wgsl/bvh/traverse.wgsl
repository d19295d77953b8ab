// The one traversal, with the TLAS and the meshes in one loop.

#import bvh/candidate

struct RtTlas {
  // A link.
  root: u32,
}

var<uniform> rtTlas: RtTlas;

const RT_LINK_LEAVE = 0xfffffffeu;
const RT_LINK_DONE = 0xffffffffu;

// A node pushes at most one link, and the two marks above take a place each.
const RT_STACK_SIZE = RT_TLAS_DEPTH + RT_MESH_DEPTH + 2;

// Nodes visited before the threads that wait at a leaf get their turn. One makes the leaf code run with few
// threads; no limit makes them wait for the slowest.
const RT_NODE_STEPS = 3u;

// A ray that fails this would pass every box test, and so visit every primitive.
fn rtIsTraceable(origin: vec3f, direction: vec3f) -> bool {
  return rtIsInRange(origin) && rtIsInRange(direction) && rtLargest(abs(direction)) > 1 / RT_MAX_COORDINATE;
}

// The closest hit with tMin < t < tMax among the instances whose mask shares a bit with `mask`.
fn rtTraverse(ray: RtRay, flags: u32, mask: u32) -> RtRawHit {
  var closest = RtRawHit(vec4f(), min(ray.tMax, 1e38), RT_MISS, 0);
  let isNan = (bitcast<vec2u>(vec2f(ray.tMin, ray.tMax)) & vec2u(0x7fffffff)) > vec2u(0x7f800000);
  var link = select(RT_LINK_DONE, rtTlas.root, rtIsTraceable(ray.origin, ray.direction) && !any(isNan));
  var visit: RtVisit;
  visit.slab = rtSlabRay(ray.origin, ray.direction);

  var stack: array<u32, RT_STACK_SIZE>;
  stack[0] = RT_LINK_DONE;
  var top = 1u;
  // Browsers add a counter of their own to a loop that is not plainly finite.
  for (var turn = 0u; turn < 0xffffffffu; turn++) {
    for (var step = 0u; step < RT_NODE_STEPS; step++) {
      if link >= RT_LINK_LEAF {
        break;
      }
      let children = rtChildren(link);
      let left = rtBoxDistance(visit.slab, children[0].centre, children[0].extent, ray.tMin, closest.t);
      let right = rtBoxDistance(visit.slab, children[1].centre, children[1].extent, ray.tMin, closest.t);
      link = select(children[1].link, children[0].link, left <= right);
      if max(left, right) < RT_NO_DISTANCE {
        stack[top] = select(children[0].link, children[1].link, left <= right);
        top++;
      } else if min(left, right) == RT_NO_DISTANCE {
        top--;
        link = stack[top];
      }
    }

    if link >= RT_LINK_LEAF && link < RT_LINK_INSTANCE {
      // One primitive a turn, so that a full leaf holds nobody up.
      if rtTestPrimitive(ray, visit, link & RT_LINK_INDEX, &closest) {
        break;
      }
      link -= RT_LINK_LEAF - 1;
      if link < RT_LINK_LEAF {
        top--;
        link = stack[top];
      }
    }

    if link >= RT_LINK_INSTANCE {
      if link == RT_LINK_LEAVE {
        top--;
        link = stack[top];
      }
      if link == RT_LINK_DONE {
        break;
      }
      visit.origin = ray.origin;
      visit.direction = ray.direction;
      if link >= RT_LINK_INSTANCE {
        if rtEnter(&visit, &link, flags, mask) {
          stack[top] = RT_LINK_LEAVE;
          top++;
        } else {
          top--;
          link = stack[top];
        }
      }
      visit.slab = rtSlabRay(visit.origin, visit.direction);
    }
  }
  return closest;
}

// Moves the ray into the instance that `link` names, and `link` to its tree, unless the ray passes it by.
fn rtEnter(visit: ptr<function, RtVisit>, link: ptr<function, u32>, flags: u32, mask: u32) -> bool {
  var entry = vec2u(*link & RT_LINK_INDEX, 0);
  if *link >= RT_LINK_PART {
    entry = rtNodes[entry.x].xy;
  }
  let info = rtInstances[entry.x].info;
  let rows = rtInstances[entry.x].objectFromWorld;
  let origin = vec4f(visit.origin - vec3f(rows[0].w, rows[1].w, rows[2].w), 0) * rows;
  let direction = vec4f(visit.direction, 0) * rows;
  let isSkipped = (info.y & mask & 0xff) == 0 || (!RT_PROCEDURAL && (info.y & RT_INSTANCE_BOXES) != 0);
  if isSkipped || !rtIsTraceable(origin, direction) {
    return false;
  }
  let sheared = rtShearedRay(origin, direction);
  *visit = RtVisit(origin, direction, visit.slab, sheared, entry.x, rtFlagsInside(flags & 0xff, info.y));
  *link = select(info.x, entry.y, *link >= RT_LINK_PART);
  return true;
}
