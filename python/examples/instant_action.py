"""The whole start-up as a script: two jets on the runway, two drones off the coast, and the viewer.

Any arguments are flags of `theatrum run`, such as `--no-open` or `--record flight.mcap`.
"""

import sys
from pathlib import Path

import theatrum

OPTIONS = theatrum.Options(
    # The folder `squadron` becomes the archive of that name.
    archives=[Path(__file__).parent / "squadron"],
    set={"name": "Instant action", "start": "2026-06-21T12:00:00Z", "duration": "2 h"},
    seed=1,
)
BASE = "Southfield Airbase"
RAIDERS = "Intruders"
PATROL = [{"east": 36_000, "north": -8_000}, {"east": 41_000, "north": -12_000}]


def add_drone(simulation: theatrum.Simulation) -> None:
    count = len(simulation.find(RAIDERS).children("echelon"))
    simulation.create(
        "sim:vehicles.air.drone",
        force="opposing",
        parent=RAIDERS,
        at={"east": 41_000, "north": -7_000 + 900 * count, "alt": 1200},
        heading=260,
        plan=[{"do": "patrol", "points": PATROL}],
    )


def mission() -> theatrum.Simulation:
    simulation = theatrum.empty("sim:theaters.island", **OPTIONS)
    simulation.create("sim:units.generic", name=RAIDERS, force="opposing", at=PATROL[0])
    add_drone(simulation)
    add_drone(simulation)

    are_down = {"destroyed": RAIDERS}
    # With nobody in its seat, its plan flies the mission.
    lead = simulation.create(
        "squadron:interceptor",
        name="Lead",
        force="friendly",
        player=True,
        at={"east": 7480, "north": -9990},
        heading=90,
        plan=[
            {"do": "wait", "for": 40, "until": {"controlled": True}},
            {"do": "take-off", "height": 300},
            {"do": "patrol", "points": [{**at, "alt": 1500} for at in PATROL], "until": are_down},
            {"do": "land", "at": BASE},
        ],
    )
    simulation.create(
        "squadron:interceptor",
        name="Wingman",
        force="friendly",
        at={"east": 7520, "north": -10_011},
        heading=90,
        plan=[
            {"do": "wait", "until": {"faster_than": "40 kt", "who": lead}},
            {"do": "take-off", "height": 60},
            {"do": "follow", "target": lead, "distance": 40, "right": 50, "until": are_down},
            {"do": "orbit", "around": BASE, "altitude": 900},
        ],
    )
    return simulation


def reinforce(simulation: theatrum.Simulation | None) -> None:
    if simulation and simulation.lookup(RAIDERS):
        add_drone(simulation)


if __name__ == "__main__":
    application = theatrum.Application(archives=OPTIONS["archives"])
    application.entry("main", "Scramble", lambda _: mission(), "The script's mission")
    application.entry("pause", "Scramble again", lambda _: mission(), "From the runway")
    application.entry("pause", "Another drone", reinforce, "One more to shoot down")
    application.run(mission(), flags=sys.argv[1:])
