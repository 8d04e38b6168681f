"""Has Wireshark's dissector read all that a live engine sends."""

import math
import struct
import subprocess
import unittest
from collections import defaultdict
from datetime import UTC, datetime
from xml.etree import ElementTree

from exercise import APPLICATION, EXERCISE, SITE, Exercise
from opendis.RangeCoordinates import GPS

ENTITY_STATE, FIRE, DETONATION = 1, 2, 3
CREATE, REMOVE, START, STOP, ACKNOWLEDGE, SET_DATA, DATA = 11, 12, 13, 14, 15, 19, 20
EMISSION, TRANSMITTER, IFF, AGGREGATE, PROCESS = 23, 25, 28, 33, 41
MANAGER = (50, 60, 0)
FROZEN = 1 << 21


def pcap(datagrams):
    """A capture of bare IPv4 packets to the usual port."""
    file = struct.pack(">IHHiIII", 0xA1B2C3D4, 2, 4, 0, 0, 65535, 101)
    for datagram in datagrams:
        length = 28 + len(datagram)
        file += struct.pack(">4I", 0, 0, length, length)
        file += struct.pack(">HHIHHII", 0x4500, length, 0, 0x4011, 0, 0x7F000001, 0x7F000001)
        file += struct.pack(">4H", 3000, 3000, length - 20, 0) + datagram
    return file


class Dissected:
    """One PDU's fields by tshark's names, less their `dis.`."""

    def __init__(self, packet, raw):
        self.raw, self.fields = raw, defaultdict(list)
        for field in packet.iterfind("proto[@name!='geninfo']//field"):
            self.fields[field.get("name", "").removeprefix("dis.")].append(field.get("show"))

    def all(self, name):
        return [int(text, 16) if "x" in text else float(text) for text in self.fields[name]]

    def __getitem__(self, name):
        return self.all(name)[0]

    def get(self, names, stem=""):
        return tuple(self[stem + name] for name in names.split())

    def ids(self):
        parts = (self.all(f"entity_id_{part}") for part in ["site", "application", "entity"])
        return list(zip(*parts, strict=True))


def dissect(pdus, folder):
    """Each goes in a packet of its own, since tshark shows only the first of a bundle."""
    file = folder / "sent.pcap"
    file.write_bytes(pcap(pdus))
    command = ["tshark", "-n", "-r", file, "-d", "udp.port==3000,dis", "-T", "pdml"]
    packets = ElementTree.fromstring(
        subprocess.run(command, capture_output=True, check=True).stdout
    )
    return [Dissected(packet, raw) for packet, raw in zip(packets, pdus, strict=True)]


def is_state_of(name, bits=0, mask=0):
    marking = name.encode().ljust(11, b"\0")
    return lambda pdu: (
        (pdu[2], pdu[129:140]) == (ENTITY_STATE, marking)
        and int.from_bytes(pdu[84:88]) & mask == bits
    )


class Version7(unittest.TestCase):
    version = 7

    @classmethod
    def ask(cls, exercise, pdu_type, to, number):
        """Sends a manager's request, and waits for its answer."""
        request = struct.pack(">I", number)
        body = {
            START: bytes(16) + request,
            STOP: bytes(8) + bytes([1, 6, 0, 0]) + request,
            SET_DATA: request + struct.pack(">5I", 0, 1, 0, 11000, 1),
        }.get(pdu_type, request)
        header = struct.pack(">4BIHH", cls.version, EXERCISE, pdu_type, 5, 0, 24 + len(body), 0)
        exercise.send(header + struct.pack(">6H", *MANAGER, *to) + body)
        exercise.wait_for(lambda pdu: pdu[2] in [ACKNOWLEDGE, DATA] and request in pdu[24:32])

    @classmethod
    def setUpClass(cls):
        options = [f"--dis-version={cls.version}", "--dis-heights=sea-level"]
        with Exercise("everything.toml", *options, "--set", "dis.control=true") as exercise:

            def wait_until_frozen(bits):
                exercise.wait_for(is_state_of("Hawk", bits, FROZEN), since)

            exercise.wait_for(is_state_of("Target", 3 << 3, 3 << 3))
            for command, bits in [("pause", FROZEN), ("resume", 0)]:
                since = len(exercise.pdus)
                exercise.command(command)
                wait_until_frozen(bits)
            engine = (SITE, APPLICATION, 0xFFFF)
            for pdu_type, number, bits in [(STOP, 9001, FROZEN), (START, 9002, 0)]:
                since = len(exercise.pdus)
                cls.ask(exercise, pdu_type, engine, number)
                wait_until_frozen(bits)
            spare = struct.unpack_from(">3H", exercise.wait_for(is_state_of("Spare")), 12)
            cls.ask(exercise, CREATE, (SITE, APPLICATION, 0xFFFE), 9003)
            cls.ask(exercise, SET_DATA, spare, 9004)
            cls.ask(exercise, REMOVE, spare, 9005)
            exercise.wait_for(is_state_of("Spare", 1 << 23, 1 << 23))
            exercise.end()
            cls.datagrams, cls.pdus = exercise.datagrams, dissect(exercise.pdus, exercise.folder)

    def of_type(self, pdu_type):
        return [pdu for pdu in self.pdus if pdu["pdu_type"] == pdu_type]

    def states(self, name):
        return [pdu for pdu in self.pdus if pdu.fields["entity_marking"] == [name]]

    def id_of(self, name):
        return self.states(name)[0].ids()[0]

    def about(self, name, pdu_type):
        identity = self.id_of(name)
        return [pdu for pdu in self.of_type(pdu_type) if pdu.ids()[0] == identity]

    def test_no_pdu_is_malformed(self):
        families = {ENTITY_STATE: 1, FIRE: 2, DETONATION: 2, TRANSMITTER: 4, AGGREGATE: 7}
        families |= dict.fromkeys([START, STOP, ACKNOWLEDGE, DATA], 5)
        families |= {EMISSION: 6, IFF: 6, PROCESS: 9}
        self.assertEqual({pdu.get("pdu_type proto_fam") for pdu in self.pdus}, {*families.items()})
        for pdu in self.pdus:
            self.assertEqual(pdu.get("proto_ver exer_id"), (self.version, EXERCISE))
            # It also shows each datum as text, and says this of any with a zero in it.
            complaints = set(pdu.fields["_ws.expert.message"]) - {"Trailing stray characters"}
            self.assertEqual(complaints, set(), pdu.raw.hex())

    def test_no_datagram_is_over_1400_bytes(self):
        self.assertLessEqual(max(map(len, self.datagrams)), 1400)

    def test_the_transponder_has_the_scenarios_codes(self):
        iff = self.about("Hawk", IFF)[0]
        digits = [iff.all(f"iff.mode_code.element_{place}") for place in [1, 2, 3, 4]]
        # Modes 1, 2 and 3/A in turn. Mode 1 has two digits.
        self.assertEqual(digits, [[2, 0, 4], [1, 0, 5], [0, 6], [0, 7]])
        self.assertEqual(iff.all("iff.mode_status")[:5], [1, 0, 1, 0, 1])
        self.assertEqual(iff.get("system_type system_status.system_onoff", "iff."), (1, 1))

    def test_the_radio_has_the_scenarios_frequency_and_power(self):
        radio = self.about("Hawk", TRANSMITTER)[0]
        self.assertEqual(radio.get("radio.frequency transmit_freq_bandwidth"), (251.5e6, 25e3))
        self.assertAlmostEqual(radio["transmit_power"], 43.0103, places=3)
        self.assertEqual(radio["radio.transmit_state"], 1)
        place = self.states("Hawk")[0].get("x y z", "entity_location.")
        self.assertLess(math.dist(radio.get("x y z", "antenna_location."), place), 20)

    def test_the_radars_sweep_is_half_of_its_field_of_view(self):
        beam = self.about("Hawk", EMISSION)[0]
        self.assertAlmostEqual(math.degrees(beam["em.fund.beam.azimuth_sweep"]), 60, places=2)
        self.assertEqual(beam.get("frequency beam.azimuth_center", "em.fund."), (9.5e9, 0))
        self.assertEqual(beam["em.beam.data_length"], 13)

    def test_the_fighter_carries_its_two_fuel_tanks(self):
        state = self.states("Hawk")[0]
        self.assertEqual(state.all("variable_parameter_type"), [1, 1])
        self.assertEqual(state.all("entityKind"), [1, 1, 6, 6])
        self.assertEqual(len(set(state.all("vp.artic_param_type"))), 2)

    def test_the_turret_points_at_the_target_when_the_gun_fires(self):
        fire = self.about("Gunner", FIRE)[0]
        self.assertEqual(fire.ids()[1], self.id_of("Target"))
        until_it_lands = self.pdus[: self.pdus.index(self.of_type(DETONATION)[0])]
        state = [pdu for pdu in self.states("Gunner") if pdu in until_it_lands][-1]
        kinds = state.all("vp.artic_param_type")
        values = dict(zip(kinds, state.all("vp.parameter_value"), strict=True))
        bases = dict(zip(kinds, state.all("vp.part_attached_to_id"), strict=True))
        azimuth, elevation = 4096 + 11, 4416 + 13
        self.assertAlmostEqual(math.degrees(values[azimuth]), 30, delta=3)
        self.assertEqual((bases[azimuth], bases[elevation]), (0, kinds.index(azimuth) + 1))

    def test_each_detonation_has_the_event_of_its_fire(self):
        fires, detonations = (
            [pdu.get("site application event_number") for pdu in self.of_type(pdu_type)]
            for pdu_type in [FIRE, DETONATION]
        )
        self.assertEqual(detonations, fires[: len(detonations)])
        hits = [pdu for pdu in self.of_type(DETONATION) if pdu["detonation.result"] == 1]
        self.assertEqual({pdu.ids()[1] for pdu in hits}, {self.id_of("Target")})

    def test_appearance_tells_of_damage_and_of_the_end(self):
        names = "damage mobility flaming power_plant_status state"
        looks = [pdu.get(names, "appearance.landform.") for pdu in self.states("Target")]
        self.assertEqual(looks[0], (0, 0, 0, 1, 0))
        self.assertIn((3, 1, 1, 0, 0), looks)
        self.assertEqual(looks[-1], (3, 1, 1, 0, 1))

    def test_the_aggregate_lists_its_members(self):
        unit = self.of_type(AGGREGATE)[0]
        self.assertEqual(unit.fields["aggregate.marking"], ["First platoon"])
        self.assertEqual(unit.get("force_id aggregate.state aggregate.formation"), (1, 2, 3))
        self.assertEqual(unit.get("category subcategory", "aggregate."), (3, 2))
        others = {self.id_of(name) for name in ["Gunner", "Target", "Spare", "Hawk"]}
        tanks = {pdu.ids()[0] for pdu in self.of_type(ENTITY_STATE)} - others
        self.assertEqual((len(tanks), sorted(unit.ids())), (4, sorted(tanks)))

    def test_graphics_have_the_scenarios_points(self):
        graphics = {
            16: [(43.61, 7.21)],
            17: [(43.62, 7.20), (43.63, 7.22), (43.64, 7.21)],
            18: [(43.50, 7.10), (43.50, 7.12), (43.52, 7.12), (43.52, 7.10)],
        }
        for kind, points in graphics.items():
            sent = [pdu for pdu in self.of_type(PROCESS) if pdu["environmental.kind"] == kind]
            self.assertEqual([sent[at].raw[27] & 1 for at in [0, -1]], [0, 1], "the last says so")
            # tshark does not read the records.
            for at, point in enumerate(points):
                record, bits, _, *place = struct.unpack_from(">IHH3d", sent[0].raw, 32 + 32 * at)
                self.assertEqual((record, bits), (0xA0000, {6: 192, 7: 256}[self.version]))
                self.assertLess(math.dist(place, GPS().lla2ecef((*point, 100))), 0.01)

    def test_a_paused_entity_is_frozen_and_has_no_velocity(self):
        speeds = defaultdict(list)
        for state in self.states("Hawk")[:-1]:
            velocity = state.get("x y z", "entity_linear_velocity.")
            speeds[state["appearance"] & FROZEN].append(math.hypot(*velocity))
        self.assertEqual(set(speeds[FROZEN]), {0})
        self.assertAlmostEqual(speeds[0][0], 400 * 1852 / 3600, delta=0.5)

    def test_our_own_pause_and_resume_go_to_all_but_a_managers_are_not_repeated(self):
        (stop,), (start,) = self.of_type(STOP), self.of_type(START)
        for pdu in [stop, start]:
            self.assertEqual(pdu.ids(), [(SITE, APPLICATION, 0), (0xFFFF,) * 3])
        self.assertEqual(stop["reason"], 1)
        hours = datetime(2026, 6, 21, 12, tzinfo=UTC).timestamp() / 3600
        self.assertEqual(int.from_bytes(start.raw[32:36]), hours)

    def test_each_request_is_answered_to_its_manager(self):
        answers = self.of_type(ACKNOWLEDGE)
        self.assertEqual(
            [pdu.get("request_id acknowledge_flag response_flag") for pdu in answers],
            [(9001, 4, 1), (9002, 3, 1), (9003, 1, 2), (9005, 2, 1)],
        )
        (data,) = [pdu for pdu in self.of_type(DATA) if pdu["request_id"] == 9004]
        self.assertEqual({pdu.ids()[1] for pdu in [*answers, data]}, {MANAGER})
        self.assertEqual(data.ids()[0], self.id_of("Spare"))


class Version6(Version7):
    version = 6
