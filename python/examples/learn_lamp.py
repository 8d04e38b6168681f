"""Learns to drive a robot to a lamp by its light cells, with the cross-entropy method.

Each world of a vectorised environment tries one linear controller. It needs the extra `gymnasium`.
"""

import argparse
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from theatrum import envs

Array = NDArray[Any]
FEATURES = 5


def act(weights: Array, observations: Array) -> Array:
    """Wheel speeds from where the light is and what is in the way. Weights may differ by world."""
    near, light = 1 - observations[:, :8], np.maximum(observations[:, 8:], 0)
    ahead, right, behind, left = (light / (light.sum(axis=1, keepdims=True) + 1e-6)).T
    features = [
        np.ones_like(ahead),
        ahead - behind,
        right - left,
        near[:, 1:3].sum(axis=1),
        near[:, 3:5].sum(axis=1),
    ]
    speed, turn = np.sum(weights * np.stack(features, axis=1)[:, None], axis=-1).T
    return np.stack([speed + turn, speed - turn], axis=1).clip(-1, 1)


def play(
    env: envs.VectorEnv, policy: Callable[[Array], Array], seeds: list[int]
) -> tuple[Array, Array]:
    """Each world's return for one episode, and whether its robot arrived."""
    observations, _ = env.reset(seed=seeds)
    returns = np.zeros(env.num_envs)
    has_arrived, is_playing = np.zeros(env.num_envs, bool), np.ones(env.num_envs, bool)
    while is_playing.any():
        observations, rewards, terminated, truncated, _ = env.step(policy(observations))
        returns += rewards * is_playing
        has_arrived |= terminated & is_playing
        is_playing &= ~(terminated | truncated)
    return returns, has_arrived


def learn(env: envs.VectorEnv, generations: int, random: np.random.Generator) -> Array:
    mean, spread = np.zeros((2, FEATURES)), np.ones((2, FEATURES))
    for generation in range(generations):
        tried = random.normal(mean, spread, (env.num_envs, 2, FEATURES))

        def policy(observations: Array, tried: Array = tried) -> Array:
            return act(tried, observations)

        # All face the same start, so that luck does not choose among them.
        returns, _ = play(env, policy, [generation] * env.num_envs)
        best = tried[np.argsort(returns)[-max(2, env.num_envs // 4) :]]
        mean, spread = best.mean(axis=0), best.std(axis=0) + 0.1
        print(f"generation {generation + 1}: mean return {returns.mean():.1f}")
    return mean


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worlds", type=int, default=48)
    parser.add_argument("--generations", type=int, default=12)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    env, random = (
        envs.VectorEnv(envs.lamp(), arguments.worlds),
        np.random.default_rng(arguments.seed),
    )
    weights = learn(env, arguments.generations, random)
    policies: dict[str, Callable[[Array], Array]] = {
        "random": lambda _: random.uniform(-1, 1, (env.num_envs, 2)),
        "learnt": lambda observations: act(weights, observations),
    }
    new_starts = [1_000_000 + world for world in range(env.num_envs)]
    for name, policy in policies.items():
        returns, has_arrived = play(env, policy, new_starts)
        print(f"{name}: mean return {returns.mean():.1f}, arrives in {has_arrived.mean():.0%}")


if __name__ == "__main__":
    main()
