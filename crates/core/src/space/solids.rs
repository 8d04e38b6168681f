//! The boxes of statics that have a height, which block sight.

use std::collections::BTreeMap;

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use theatrum_geo::{DQuat, DVec3};

use crate::{Handle, Kinematics, Region, Structure};

/// How far a box reaches below its floor, so that nobody sees under one that stands on a slope.
const FOUNDATION: f64 = 10.0;

type Entry = GeomWithData<Rectangle<[f64; 3]>, (Handle, Solid)>;

#[derive(Clone, Copy, PartialEq)]
struct Solid {
    centre: DVec3,
    to_body: DQuat,
    half_size: DVec3,
}

#[derive(Default)]
pub(crate) struct Solids {
    tree: RTree<Entry>,
    entries: BTreeMap<Handle, Entry>,
}

impl Solids {
    /// Adds a static's box, or replaces the one that it had.
    pub fn insert(&mut self, object: Handle, pose: &Kinematics, structure: &Structure) {
        self.remove(object);
        let height = structure.height.0;
        if height > 0.0 {
            let size = DVec3::new(structure.length.0, structure.width.0, height + FOUNDATION);
            let centre = pose.position + pose.orientation * DVec3::Z * (FOUNDATION - height) / 2.0;
            let (low, high) = Region::cuboid(centre, pose.orientation, size).bounds();
            let solid =
                Solid { centre, to_body: pose.orientation.conjugate(), half_size: size / 2.0 };
            let entry =
                Entry::new(Rectangle::from_corners(low.into(), high.into()), (object, solid));
            self.tree.insert(entry);
            self.entries.insert(object, entry);
        }
    }

    pub fn remove(&mut self, object: Handle) {
        if let Some(entry) = self.entries.remove(&object) {
            self.tree.remove(&entry);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether a straight line passes through any.
    #[inline]
    pub fn block(&self, from: DVec3, to: DVec3) -> bool {
        let reach = || AABB::from_corners(from.to_array(), to.to_array());
        !self.is_empty()
            && self
                .tree
                .locate_in_envelope_intersecting(reach())
                .any(|entry| entry.data.1.blocks(from, to))
    }
}

impl Solid {
    fn blocks(&self, from: DVec3, to: DVec3) -> bool {
        let (start, way) = (self.to_body * (from - self.centre), self.to_body * (to - from));
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for axis in 0..3 {
            let [near, far] =
                [-1.0, 1.0].map(|side| (side * self.half_size[axis] - start[axis]) / way[axis]);
            (enters, leaves) = (enters.max(near.min(far)), leaves.min(near.max(far)));
        }
        enters < leaves
    }
}
