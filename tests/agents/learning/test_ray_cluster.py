"""RLlib on a cluster of two nodes, all on loopback."""

import numpy as np
import pytest

from ssa_wargame.agents.ray_cluster import loopback_cluster
from ssa_wargame.agents.training_config import load_training
from ssa_wargame.envs import InputError

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def address():
    with loopback_cluster(1, 1) as address:
        assert address.startswith("127.0.0.1:")
        yield address


@pytest.fixture(autouse=True)
def no_address_probe(monkeypatch):
    """Ray's way to find its own address points a socket at a public one."""
    monkeypatch.setattr(
        "ray._private.services.node_ip_address_from_perspective",
        lambda address: pytest.fail("Ray would have probed a public address."),
    )


def test_more_workers_than_cpus_are_refused_instead_of_waited_for(address, drill):
    config, _ = load_training("ppo-smoke", address=address, workers=3)
    with pytest.raises(InputError, match="workers: 3 are needed"), config.start(drill):
        pass


def test_two_nodes_train_the_same_policy_as_one_process_even_if_a_worker_dies(address, drill):
    import ray

    rivals = {"league": {"share": 0.25, "every": 1}, "opponent": {"policy": "cfr", "share": 0.25}}
    config, _ = load_training("ppo-smoke", games=512, **rivals)
    with config.start(drill) as run:
        for iteration in (1, 2, 3):
            run.iterate(iteration)
        alone = run.policy().arrays

    with config.model_copy(update={"address": address}).start(drill) as run:
        runners = run.algorithm.env_runner_group
        nodes = runners.foreach_env_runner(
            lambda runner: ray.get_runtime_context().get_node_id(), local_env_runner=False
        )
        assert len(set(nodes)) == 2
        assert [run.iterate(iteration)["remote_games"] for iteration in (1, 2)] == [512, 512]
        ray.kill(runners._worker_manager.actors()[1])
        assert run.iterate(3)["remote_games"] == 256
        np.testing.assert_equal(run.policy().arrays, alone)
