"""Exchanges PDUs with a live engine through opendis, which knows nothing of Theatrum."""

import io
import math
import unittest

from exercise import APPLICATION, EXERCISE, SITE, Exercise
from opendis import dis7
from opendis.DataOutputStream import DataOutputStream
from opendis.PduFactory import createPdu
from opendis.RangeCoordinates import GPS

ENTITY_STATE, FIRE, DETONATION, TRANSMITTER = 1, 2, 3, 25
DEACTIVATED = 1 << 23
GROUND = 100
VISITOR, ENEMY = (50, 60, 1), (50, 60, 2)
TANK_ROUND = (2, 2, 0, 2, 3, 0, 0)
gps = GPS()


def numbers(record):
    """The fields of an id, a type or a vector."""
    return tuple(vars(record).values())


def serialized(pdu, pdu_type, family):
    def write():
        stream = io.BytesIO()
        pdu.serialize(DataOutputStream(stream))
        return stream.getvalue()

    pdu.exerciseID, pdu.pduType, pdu.protocolFamily, pdu.pduStatus = EXERCISE, pdu_type, family, 0
    pdu.length = len(write())
    return write()


def level_velocity(lat, lon, heading, speed):
    """From the place a metre ahead."""
    here = gps.lla2ecef((lat, lon, 0))
    north, east = (
        [b - a for a, b in zip(here, gps.lla2ecef(there), strict=True)]
        for there in [(lat + 1e-5, lon, 0), (lat, lon + 1e-5, 0)]
    )
    ahead, aside = math.cos(math.radians(heading)), math.sin(math.radians(heading))
    return [
        speed * (ahead * n / math.hypot(*north) + aside * e / math.hypot(*east))
        for n, e in zip(north, east, strict=True)
    ]


def entity_state(identity, name, force, entity_type, place, heading, speed):
    lat, lon, alt = place
    pose = gps.llarpy2ecef(math.radians(lat), math.radians(lon), alt, 0, 0, math.radians(heading))
    pdu = dis7.EntityStatePdu(
        entityID=dis7.EntityID(*identity),
        forceId=force,
        entityType=dis7.EntityType(*entity_type),
        entityLinearVelocity=dis7.Vector3Float(*level_velocity(lat, lon, heading, speed)),
        entityLocation=dis7.Vector3Double(*pose[:3]),
        entityOrientation=dis7.EulerAngles(*pose[3:]),
        entityAppearance=0,
        deadReckoningParameters=dis7.DeadReckoningParameters(2),
        marking=dis7.EntityMarking(1),
        capabilities=0,
    )
    pdu.marking.setString(name)
    return serialized(pdu, ENTITY_STATE, 1)


def direct_hit(target, number):
    pdu = dis7.DetonationPdu()
    pdu.firingEntityID, pdu.targetEntityID = dis7.EntityID(*ENEMY), target.entityID
    pdu.eventID.eventNumber, pdu.location, pdu.detonationResult = number, target.entityLocation, 1
    pdu.descriptor = dis7.MunitionDescriptor(dis7.EntityType(*TANK_ROUND), quantity=1)
    return serialized(pdu, DETONATION, 2)


def is_state_of(name):
    return lambda pdu: pdu[2] == ENTITY_STATE and createPdu(pdu).marking.charactersString() == name


def damage_of(state):
    return state.entityAppearance >> 3 & 3


def position_of(row):
    return gps.lla2ecef([float(row[key]) for key in ["lat", "lon", "alt"]])


class Opendis(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        # With sea level on the ellipsoid, opendis needs no geoid.
        with Exercise("range.toml", "--headless", "--dis-heights=sea-level") as exercise:
            victim = createPdu(exercise.wait_for(is_state_of("Victim")))
            plane, truck = (1, 2, 225, 1, 3, 0, 0), (1, 1, 222, 7, 1, 0, 0)
            exercise.send(entity_state(VISITOR, "Visitor", 3, plane, (44, 8, 3000), 250, 150))
            exercise.send(entity_state(ENEMY, "Enemy", 2, truck, (43.609, 7.2, GROUND), 0, 0))
            exercise.send(direct_hit(victim, 1))
            exercise.wait_for(lambda pdu: pdu[2] == DETONATION)
            # One radio's heartbeats let some time go by.
            radio = exercise.wait_for(lambda pdu: pdu[2] == TRANSMITTER)[12:20]
            for _ in range(8):
                exercise.wait_for(
                    lambda pdu: (pdu[2], pdu[12:20]) == (TRANSMITTER, radio), len(exercise.pdus)
                )
            cls.tracks = exercise.end()
            cls.pdus = exercise.pdus

    def states(self, name):
        return [createPdu(pdu) for pdu in filter(is_state_of(name), self.pdus)]

    def rows(self, name):
        return [row for row in self.tracks if row["name"] == name]

    def first(self, pdu_type):
        return next(createPdu(pdu) for pdu in self.pdus if pdu[2] == pdu_type)

    def test_its_entity_appears_where_it_was_sent(self):
        row = self.rows("Enemy")[0]
        self.assertLess(math.dist(position_of(row), gps.lla2ecef((43.609, 7.2, GROUND))), 0.01)
        self.assertEqual(row["force"], "opposing")

    def test_its_entity_moves_by_dead_reckoning(self):
        first, *_, last = self.rows("Visitor")
        self.assertEqual(first["force"], "neutral")
        for key, value in {"heading": 250, "pitch": 0, "roll": 0, "speed": 150}.items():
            self.assertAlmostEqual(float(first[key]), value, delta=0.05, msg=key)
        # Reckoning goes by the wall clock, so the test is of the line and not of the time.
        start, direction = gps.lla2ecef((44, 8, 3000)), level_velocity(44, 8, 250, 1)
        ways = [math.dist(start, position_of(row)) for row in [first, last]]
        for row, way in zip([first, last], ways, strict=True):
            on_the_line = [a + way * b for a, b in zip(start, direction, strict=True)]
            self.assertLess(math.dist(position_of(row), on_the_line), 0.05)
        self.assertLess(ways[0], ways[1] - 100)

    def test_it_reads_our_entity_as_the_scenario_has_it(self):
        state = self.states("Runner")[0]
        self.assertEqual((state.protocolVersion, state.exerciseID), (7, EXERCISE))
        self.assertEqual(numbers(state.entityID)[:2], (SITE, APPLICATION))
        self.assertEqual((state.forceId, numbers(state.entityType)), (3, (1, 1, 0, 7, 0, 0, 0)))
        location = numbers(state.entityLocation)
        self.assertLess(math.dist(location, gps.lla2ecef((43.7, 7.3, GROUND))), 0.5)
        *_, roll, pitch, heading = gps.ecef2llarpy(*location, *numbers(state.entityOrientation))
        for radians, degrees in [(heading, 60), (pitch, 0), (roll, 0)]:
            self.assertAlmostEqual(math.degrees(radians), degrees, delta=0.05)
        velocity = numbers(state.entityLinearVelocity)
        self.assertLess(math.dist(velocity, level_velocity(43.7, 7.3, 60, 10)), 0.05)
        self.assertIn(state.deadReckoningParameters.deadReckoningAlgorithm, [2, 4])

    def test_our_entities_end_deactivated_on_sigterm(self):
        for name in ["Runner", "Victim", "Gunner"]:
            flags = [bool(state.entityAppearance & DEACTIVATED) for state in self.states(name)]
            self.assertEqual((flags[0], flags[-1]), (False, True), name)
            self.assertEqual(flags, sorted(flags), name)

    def test_its_entities_are_not_sent_back(self):
        self.assertTrue(self.rows("Enemy"))
        self.assertEqual(self.states("Visitor") + self.states("Enemy"), [])

    def test_its_detonation_damages_our_entity_and_no_other(self):
        first, *_, last = self.states("Victim")
        self.assertEqual(damage_of(first), 0)
        self.assertGreater(damage_of(last), 0)
        names = ["none", "slight", "moderate", "destroyed"]
        self.assertEqual(self.rows("Victim")[-1]["damage"], names[damage_of(last)])
        self.assertEqual(damage_of(self.states("Gunner")[-1]), 0)

    def test_it_reads_our_fire_and_detonation_at_its_entity(self):
        fire, detonation, gunner = (
            self.first(FIRE),
            self.first(DETONATION),
            self.states("Gunner")[0],
        )
        for shot in [fire, detonation]:
            self.assertEqual(numbers(shot.firingEntityID), numbers(gunner.entityID))
            self.assertEqual(numbers(shot.descriptor.munitionType), TANK_ROUND)
        self.assertEqual(numbers(fire.targetEntityID), ENEMY)
        self.assertEqual(fire.eventID.eventNumber, detonation.eventID.eventNumber)
        self.assertLess(math.dist(numbers(fire.location), numbers(gunner.entityLocation)), 5)
        self.assertAlmostEqual(math.hypot(*numbers(fire.velocity)), 1200, delta=1)
        self.assertAlmostEqual(fire.range, 1000, delta=50)
        enemy = gps.lla2ecef((43.609, 7.2, GROUND))
        self.assertLess(math.dist(numbers(detonation.location), enemy), 50)
