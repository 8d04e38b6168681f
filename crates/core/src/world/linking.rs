//! Making and breaking relations, and what follows from them.

use std::collections::BTreeSet;

use super::{World, WorldView};
use crate::relations::{Attachment, Echelon, Embarkation, Mount, Ownership};
use crate::{Error, EventKind, Fault, Handle, Link, Object, ObjectKind, Placed, Relation};

/// The relations from the parents' side. The children's side is in their components.
#[derive(Default)]
pub(super) struct Family {
    children: BTreeSet<(Handle, Relation, Handle)>,
    /// All that are attached or embarked, each after what carries it. `None` when that has changed.
    followers: Option<Vec<Handle>>,
    pub echelon_version: u64,
}

impl Family {
    /// Adds the parents' side of the links that an object has.
    pub fn note_links(&mut self, child: Object<'_>) {
        let link = |relation| Some((child.parent(relation)?, relation, child.handle()));
        self.children.extend(Relation::ALL.into_iter().filter_map(link));
    }
}

impl WorldView {
    /// What an object owns, what is attached to it, its passengers or its members, in the order of
    /// their handles.
    pub fn children(&self, parent: Handle, relation: Relation) -> impl Iterator<Item = Object<'_>> {
        let from_first = self.family.children.range((parent, relation, Handle::NOBODY)..);
        from_first
            .take_while(move |link| (link.0, link.1) == (parent, relation))
            .filter_map(|link| self.get(link.2))
    }

    /// Finds the parent, and refuses a link that could not be made. A new object is no `child` yet.
    pub(super) fn check_link(
        &self,
        child: Option<Object<'_>>,
        kind: ObjectKind,
        link: &Link,
    ) -> Result<Object<'_>, Error> {
        let (parent, relation) = (self.referred_to(&link.to)?, link.relation);
        if relation == Relation::Echelon && parent.kind() != ObjectKind::Unit {
            return Err(Fault::new(
                format!("{:?} is not a unit, so it cannot have members", parent.name()),
                "name a unit",
            )
            .into());
        }
        if relation.carries()
            && matches!(
                kind,
                ObjectKind::Waypoint | ObjectKind::Route | ObjectKind::Area | ObjectKind::Static
            )
        {
            return Err(Fault::new(
                "waypoints, routes, areas and statics stay where they are put",
                "attach a marker instead",
            )
            .into());
        }
        if link.offset.is_some_and(|offset| {
            !relation.carries() || !Mount::at(parent.handle(), &offset).is_finite()
        }) {
            let remedy = "give finite lengths and angles, and only for attachment or embarkation";
            return Err(Fault::new("this offset is impossible", remedy).into());
        }
        let Some(child) = child else { return Ok(parent) };
        // Attachment and embarkation both move the child, so a cycle through the two is one too.
        let relations = || {
            Relation::ALL
                .into_iter()
                .filter(|other| *other == relation || (other.carries() && relation.carries()))
        };
        let (mut above, mut seen) = (vec![parent], BTreeSet::new());
        while let Some(ancestor) = above.pop() {
            if ancestor.handle() == child.handle() {
                return Err(Error::Cycle {
                    relation,
                    object: child.name().to_owned(),
                    parent: parent.name().to_owned(),
                });
            } else if seen.insert(ancestor.handle()) {
                above.extend(
                    relations().filter_map(|relation| self.get(ancestor.parent(relation)?)),
                );
            }
        }
        Ok(parent)
    }

    /// What has its pose decided directly by this object.
    fn carried_by(&self, parent: Handle) -> impl Iterator<Item = Handle> {
        let passengers = self
            .children(parent, Relation::Embarkation)
            .filter(|child| child.get::<Attachment>().is_none());
        self.children(parent, Relation::Attachment).chain(passengers).map(Object::handle)
    }

    /// These, and then all that they carry, each after what carries it.
    fn with_all_carried(&self, mut order: Vec<Handle>) -> Vec<Handle> {
        let mut done = 0;
        while let Some(&parent) = order.get(done) {
            order.extend(self.carried_by(parent));
            done += 1;
        }
        order
    }

    fn followers_in_order(&self) -> Vec<Handle> {
        let parents: BTreeSet<Handle> = self
            .family
            .children
            .iter()
            .filter(|link| link.1.carries())
            .map(|link| link.0)
            .collect();
        let is_free =
            |parent: &Handle| self.get(*parent).is_some_and(|parent| parent.mount().is_none());
        self.with_all_carried(
            parents
                .into_iter()
                .filter(is_free)
                .flat_map(|parent| self.carried_by(parent))
                .collect(),
        )
    }
}

impl World {
    pub(super) fn make_link(&mut self, child: Handle, link: &Link) -> Result<(), Error> {
        self.view.local(child)?;
        self.link_any(child, link)
    }

    /// Links a local or a remote object.
    pub(super) fn link_any(&mut self, child: Handle, link: &Link) -> Result<(), Error> {
        let object = self.view.get(child).ok_or(Error::StaleHandle)?;
        let (child, relation) = (object.handle(), link.relation);
        let found = self.view.check_link(Some(object), object.kind(), link)?;
        let parent = found.handle();
        let mount = match (link.offset, relation) {
            (None, Relation::Attachment) => Mount::as_now(found, object.kinematics()),
            (offset, _) => Mount::at(parent, &offset.unwrap_or_default()),
        };
        let is_new = object.parent(relation) != Some(parent);
        if is_new {
            self.leave_parent(child, relation);
            self.view.family.children.insert((parent, relation, child));
        }
        match relation {
            Relation::Ownership => self
                .put(child, Some(Ownership { owner: parent, outlives_owner: link.outlives_owner })),
            Relation::Attachment => self.put(child, Some(Attachment(mount))),
            Relation::Embarkation => self.put(child, Some(Embarkation(mount))),
            Relation::Echelon if is_new => self.join_unit(child, Some(parent)),
            Relation::Echelon => {}
        }
        if relation.carries() {
            self.view.family.followers = None;
            self.carry_from(child);
        }
        if is_new && relation == Relation::Embarkation {
            self.report(EventKind::EMBARKED, child).other(parent);
        }
        Ok(())
    }

    pub(super) fn break_link(&mut self, child: Handle, relation: Relation) {
        if !self.leave_parent(child, relation) {
            return;
        }
        match relation {
            Relation::Ownership => self.put::<Ownership>(child, None),
            Relation::Attachment => self.put::<Attachment>(child, None),
            Relation::Embarkation => self.put::<Embarkation>(child, None),
            Relation::Echelon => self.join_unit(child, None),
        }
        if relation.carries() {
            self.carry_from(child);
            self.send(child, &Placed);
        }
    }

    /// Undoes the parent's side of a link, and tells whether there was one.
    fn leave_parent(&mut self, child: Handle, relation: Relation) -> bool {
        let Some(parent) = self.view.get(child).and_then(|child| child.parent(relation)) else {
            return false;
        };
        self.forget_link(parent, relation, child);
        if relation == Relation::Embarkation {
            self.report(EventKind::DISEMBARKED, child).other(parent);
        }
        true
    }

    pub(super) fn forget_link(&mut self, parent: Handle, relation: Relation, child: Handle) {
        self.view.family.children.remove(&(parent, relation, child));
        if relation.carries() {
            self.view.family.followers = None;
        }
    }

    fn echelon_of(&self, object: Handle) -> Echelon {
        let object = self.view.get(object).expect("links are made between objects that exist");
        object
            .get()
            .cloned()
            .unwrap_or_else(|| Echelon { id: object.name().to_owned(), ..Echelon::default() })
    }

    /// Sets an object's unit, and derives anew the ids of it and of all below it.
    pub(super) fn join_unit(&mut self, member: Handle, unit: Option<Handle>) {
        let mut echelon = Echelon { unit, number: 0, ..self.echelon_of(member) };
        if let Some(unit) = unit.filter(|_| echelon.designation.is_none()) {
            let mut above = self.echelon_of(unit);
            above.last_member += 1;
            echelon.number = above.last_member;
            self.put(unit, Some(above));
        }
        self.view.family.echelon_version += 1;
        let mut pending = vec![(member, echelon)];
        while let Some((object, mut echelon)) = pending.pop() {
            let id_of = |object| self.view.get(object).map_or("", Object::echelon_id);
            echelon.id = match (echelon.designation.clone(), echelon.unit) {
                (own, Some(unit)) => {
                    format!("{}/{}", own.unwrap_or_else(|| echelon.number.to_string()), id_of(unit))
                }
                (own, None) => {
                    own.unwrap_or_else(|| self.view.name_of(object).unwrap_or_default().to_owned())
                }
            };
            echelon.version = self.view.family.echelon_version;
            self.put(object, Some(echelon));
            pending.extend(
                self.view
                    .children(object, Relation::Echelon)
                    .map(|below| (below.handle(), self.echelon_of(below.handle()))),
            );
        }
    }

    /// Puts everything that is attached or embarked where its parent now is.
    pub(super) fn carry_followers(&mut self) {
        let followers =
            self.view.family.followers.take().unwrap_or_else(|| self.view.followers_in_order());
        self.carry(&followers);
        self.view.family.followers = Some(followers);
    }

    /// The same for one object and what it carries, between frames.
    pub(super) fn carry_from(&mut self, object: Handle) {
        self.carry(&self.view.with_all_carried(vec![object]));
    }

    fn carry(&mut self, followers: &[Handle]) {
        for follower in followers {
            let Some(place) = self.view.slots.place(*follower) else { continue };
            let Some(mount) = self.view.at(place).mount() else { continue };
            if let Some(parent) = self.view.get(mount.parent) {
                self.move_to(place, mount.carried_by(parent.kinematics()));
            }
        }
    }
}
