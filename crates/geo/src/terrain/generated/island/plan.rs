//! The island's large features, which every seed shares. Places are kilometres east and north.

use glam::{Vec2, vec2};

use super::super::noise::{ease, fractal, mix};

/// Discs that melt together into the main island, as centre and radius.
const LOBES: [(Vec2, f32); 9] = [
    (vec2(-14.0, 1.0), 11.0),
    (vec2(1.0, 5.0), 13.0),
    (vec2(16.0, 9.0), 8.0),
    (vec2(10.0, -8.0), 8.0),
    (vec2(-23.0, -7.0), 4.5),
    (vec2(-11.0, -12.0), 4.0),
    (vec2(-8.0, 18.0), 4.5),
    (vec2(24.5, 17.0), 4.0),
    (vec2(19.0, -10.0), 2.5),
];
const ISLETS: [(Vec2, f32); 5] = [
    (vec2(-25.0, -18.0), 1.7),
    (vec2(-21.0, -20.5), 0.9),
    (vec2(26.0, -4.0), 1.9),
    (vec2(-21.0, 18.5), 1.4),
    (vec2(3.0, -22.0), 1.0),
];
/// Inlets, as their head, their mouth and their half-width.
const BAYS: [([Vec2; 2], f32); 5] = [
    ([vec2(-2.8, -10.0), vec2(-3.5, -20.0)], 2.2),
    ([vec2(-1.5, -14.0), vec2(0.0, -20.0)], 3.6),
    ([vec2(18.5, -1.5), vec2(24.0, 1.0)], 1.8),
    ([vec2(-13.0, 10.5), vec2(-20.0, 14.5)], 1.7),
    ([vec2(-1.0, 16.5), vec2(0.5, 22.0)], 1.5),
];
/// Mountain ranges, as their crest, their half-width and their strength.
const RANGES: [(&[Vec2], f32, f32); 3] = [
    (&[vec2(-19.0, -3.0), vec2(-12.0, 3.0), vec2(-5.0, 9.0)], 9.0, 1.0),
    (&[vec2(9.0, -0.5), vec2(14.0, 6.0), vec2(20.0, 12.0)], 7.0, 0.9),
    (&[vec2(-12.0, -11.0), vec2(-11.0, -4.0)], 4.0, 0.5),
];
/// From the southern bay up the valley, and on over a low pass to the northern coast.
const VALLEY: [Vec2; 8] = [
    vec2(-2.5, -10.0),
    vec2(-2.8, -5.0),
    vec2(-1.0, -1.5),
    vec2(2.5, 1.5),
    vec2(3.5, 5.5),
    vec2(6.5, 9.5),
    vec2(6.0, 14.0),
    vec2(8.0, 21.0),
];
/// The lowland that joins the valley's mouth to the airfield and the coast beyond.
const PLAIN: [Vec2; 3] = [vec2(0.0, -6.5), vec2(7.0, -10.0), vec2(12.0, -11.0)];
/// The middle of the airfield, along its runway.
const RUNWAY: [Vec2; 2] = [vec2(7.0, -10.0), vec2(11.0, -10.0)];

/// Roughly the kilometres inland from the coast, negative at sea.
pub(super) fn inland(seed: u64, at: Vec2) -> f32 {
    let inside = |&(centre, radius): &(Vec2, f32)| radius - at.distance(centre);
    let main = LOBES.iter().map(inside).fold(f32::MIN, |a, b| soft_max(a, b, 3.0));
    let bays = BAYS.iter().map(|(line, half_width)| distance_to(line, at) - half_width);
    let main = bays.fold(main, |a, b| -soft_max(-a, -b, 2.0));
    let islets = ISLETS.iter().map(inside).fold(f32::MIN, f32::max);

    // Large bends would move the bay, the airfield and the islets, so they fade out near those.
    let fixed = distance_to(&BAYS[0].0, at).min(distance_to(&RUNWAY, at));
    let bends = 2.6 * ease(2.0, 9.0, fixed) * fractal(seed, at / 10.0, 1);
    (main + bends).max(islets) + 1.9 * fractal(seed.wrapping_add(10), at / 5.0, 4)
}

/// How strongly the land rises against its rivers, from 0 on plains to about 1 in mountains.
pub(super) fn uplift(seed: u64, at: Vec2) -> f32 {
    let noise = |layer: u64, size: f32| fractal(seed.wrapping_add(layer), at / size, 2);
    let bent = at + 0.9 * vec2(noise(20, 4.0), noise(30, 4.0));
    let range = |&(crest, half_width, strength): &(&[Vec2], f32, f32)| {
        strength * ease(half_width, 0.0, distance_to(crest, bent))
    };
    let islet =
        |&(centre, radius): &(Vec2, f32)| 0.3 * ease(radius + 1.5, radius, at.distance(centre));
    let mountains = RANGES.iter().map(range).chain(ISLETS.iter().map(islet)).fold(0.0, f32::max);
    let foothills = 0.04 + 0.24 * ease(-0.5, 0.6, noise(60, 9.0));
    let hills = (foothills + 0.85 * mountains) * (1.0 + 0.45 * noise(40, 6.0));

    let floor = mix(0.6, 0.25, ease(-6.0, 12.0, at.y));
    let valley = ease(floor, floor + 2.0, distance_to(&VALLEY, bent));
    let plain = ease(1.0, 6.0, distance_to(&PLAIN, bent));
    mix(0.025, hills, valley * plain)
}

/// How far the ground is levelled for the airfield: 1 on it, falling to 0 around it.
pub(super) fn airfield(seed: u64, at: Vec2) -> f32 {
    const LEVEL: f32 = 0.8;
    const REACH: f32 = 2.8;
    let distance = distance_to(&RUNWAY, at);
    if distance > REACH {
        return 0.0;
    }
    // The edge only ever wanders outwards, so the level part keeps its size.
    let wander = 1.1 * ease(-0.8, 0.8, fractal(seed.wrapping_add(50), at / 1.6, 2));
    ease(REACH - 1.1, LEVEL, distance - wander)
}

fn distance_to(line: &[Vec2], at: Vec2) -> f32 {
    let to_segment = |ends: &[Vec2]| {
        let (along, offset) = (ends[1] - ends[0], at - ends[0]);
        let fraction = (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        offset.distance_squared(along * fraction)
    };
    line.windows(2).map(to_segment).fold(f32::MAX, f32::min).sqrt()
}

/// The greater of two values, rounded off where they are within `softness` of each other.
fn soft_max(a: f32, b: f32, softness: f32) -> f32 {
    let closeness = (softness - (a - b).abs()).max(0.0);
    a.max(b) + closeness * closeness / (4.0 * softness)
}
