import re
import warnings
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import theatrum
from theatrum import envs

SEARCH = replace(envs.search(), max_steps=5)
AHEAD = np.array([[1, 0]] * 4, np.float32)


@pytest.mark.parametrize("name", ["theatrum/Lamp-v0", "theatrum/Search-v0"])
def test_gymnasium_accepts_them(name):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*is -?infinity")
        check_env(gymnasium.make(name).unwrapped)
    assert isinstance(gymnasium.make_vec(name, 2, max_steps=3), envs.VectorEnv)


@pytest.mark.parametrize("problem", [SEARCH, replace(envs.lamp(), max_steps=5)])
def test_pettingzoo_accepts_them(problem):
    parallel_api_test(envs.ParallelEnv(problem), 20)
    parallel_seed_test(lambda: envs.ParallelEnv(problem), 3)


@pytest.mark.parametrize("problem", [SEARCH, replace(envs.lamp(), max_steps=5)])
def test_each_world_of_many_goes_as_one_alone_does_across_resets(problem):
    many, one = envs.VectorEnv(problem, 3, threads=2), envs.Env(problem)
    many.action_space.seed(0)
    np.testing.assert_array_equal(many.reset(seed=10)[0][2], one.reset(seed=12)[0])
    is_over, episodes = False, 0
    for _ in range(14):
        actions = many.action_space.sample()
        theirs = [each[2] for each in many.step(actions)[:4]]
        ours = (one.reset()[0], 0, False, False) if is_over else one.step(actions[2])[:4]
        np.testing.assert_equal(theirs, list(ours))
        is_over = ours[2] or ours[3]
        episodes += is_over
    hashes = [simulation.state_hash() for simulation in many.simulations]
    assert (episodes, hashes[2], len(set(hashes))) == (2, one.simulation.state_hash(), 3)


def test_a_scout_observes_only_what_the_terrain_lets_it_see():
    env, seen_and_hidden = envs.Env(SEARCH), set()
    for seed in range(30):
        env.reset(seed=seed)
        observations = [env.step(-np.abs(AHEAD))[0] for _ in range(2)][-1]
        world, scout = env.simulation, env.simulation.find("Scout 1")
        near = world.within(theatrum.Region.sphere(scout, 600)).where({"force": "neutral"})
        eye = (scout.lat, scout.lon, scout.alt + 2)
        seen = [it for it in near if world.line_of_sight(eye, (it.lat, it.lon, it.alt + 2))]
        seen.sort(key=lambda it: np.linalg.norm(np.subtract(it.position, scout.position)))
        expected = np.zeros((2, 3))
        for row, it in zip(expected, seen, strict=False):
            row[:] = 1, (it.north - scout.north) / 600, (it.east - scout.east) / 600
        assert observations[0, 4:].reshape(2, 5)[:, :3] == pytest.approx(expected, abs=0.01)
        seen_and_hidden |= {it in seen for it in near}
    assert seen_and_hidden == {True, False}


def test_the_first_to_reach_a_hiker_earns_it_and_the_last_ends_the_episode():
    def line_up(simulation, _):
        for number in range(1, 5):
            simulation.place(f"Hiker {number}", {"east": 0, "north": 100 * number})

    env = envs.Env(replace(envs.search(), on_reset=line_up, frames_per_step=2))
    env.reset()
    earned, terminated, steps = np.zeros(4), False, 0
    while not terminated:
        _, _, terminated, truncated, info = env.step(AHEAD)
        earned, steps = earned + info["rewards"], steps + 1
        assert not truncated
    assert (list(earned), env.simulation.frame) == ([4, 0, 0, 0], 2 * steps)


def test_any_scenario_will_do_and_an_agent_that_is_destroyed_leaves():
    names = list(theatrum.load("sim:scenarios.convoy").objects("entity").name[:2])
    env = envs.ParallelEnv(
        envs.Problem(
            scenario="sim:scenarios.convoy",
            agents=names,
            observations=[envs.Own("velocity"), envs.Contacts(1)],
            actions=envs.Controls(throttle=(0, 1), fire=(0, 1)),
            reward=lambda step: step.events("signal") + 2 * step.alive,
        )
    )
    env.reset(seed=0)
    env.simulation.set(names[0], "damage", "destroyed")
    observations, rewards, terminated, _, _ = env.step(dict.fromkeys(names, np.zeros(2)))
    assert (list(rewards.values()), list(terminated.values())) == ([0, 2], [True, False])
    assert (env.agents, list(observations[names[0]])) == (names[1:], [0] * 8)


def test_events_are_counted_and_exceptions_surface_from_behaviours_on_other_threads():
    class Beep(theatrum.Behaviour):
        def tick(self, tick):
            tick.report("beep", reason=str(1 / (4 - tick.world.frame)))

    beeping = {"behaviours": {"beep": Beep}, "set": {'entity."Scout 2".set.sensors.horn': "beep"}}
    changes = {"reward": lambda step: step.events("beep"), "frames_per_step": 3}
    env = envs.VectorEnv(replace(SEARCH, options=SEARCH.options | beeping, **changes), 4, threads=2)
    env.reset()
    assert env.step(np.zeros((4, 4, 2)))[4]["rewards"].tolist() == [[0, 3, 0, 0]] * 4
    with pytest.raises(theatrum.BehaviourError, match="Scout 2") as raised:
        env.step(np.zeros((4, 4, 2)))
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"agents": ["Scout 9"]}, "did you mean"),
        ({"agents": "Scout 1"}, "not a list"),
        ({"agents": ["Hiker 1"]}, "no sensor"),
        ({"observations": [envs.Own("sped")]}, 'did you mean "speed"'),
        ({"observations": [envs.Readings("light")]}, "sensor"),
        ({"observations": []}, "at least one"),
        ({"actions": envs.Controls(throtle=(0, 1))}, 'did you mean "throttle"'),
        ({"actions": envs.Controls(throttle=(-1, 1))}, "from 0 to 1"),
        ({"actions": envs.Motors("velocity", left=(0, 1))}, "joint"),
        ({"frames_per_step": 0}, "frames_per_step"),
    ],
)
def test_a_faulty_problem_is_refused_before_any_episode(changes, words):
    with pytest.raises(theatrum.InvalidError, match=re.escape(words)):
        envs.Env(replace(SEARCH, **changes))


def test_faulty_actions_and_rewards_are_refused():
    rewards = [None, np.zeros(7), np.nan]
    env = envs.Env(replace(SEARCH, reward=lambda _: rewards.pop(0)))
    with pytest.raises(ResetNeeded):
        env.step(AHEAD)
    env.reset()
    for action, words in [
        (AHEAD[0], "give (4, 2)"),
        (AHEAD * np.nan, "NaN is in the actions"),
        (AHEAD, "gave None"),
        (AHEAD, "the shape (7,)"),
        (AHEAD, "not finite"),
    ]:
        with pytest.raises(theatrum.InvalidError, match=re.escape(words)):
            env.step(action)
