"""Runs a Ray cluster on loopback, prints its address, and stops when stdin closes.

Each argument is one node's number of CPUs. `ray_cluster.loopback_cluster` runs this.

`ray start` is not used, since Ray 2.61 would then reach off the machine in three ways:

- The API server queries cloud metadata addresses as it starts, whatever the usage settings are.
  It is not started here; tasks and RLlib do not need it.
- A process that lacks its own address finds one by pointing a socket at a public address. With
  clusters switched off in the environment, which every process inherits, it takes loopback.
- A node with TPUs asks the metadata server about them. These nodes declare that they have none.
"""

import os
import signal
import sys
from tempfile import TemporaryDirectory
from typing import Any

REVIEWED = "2.61."  # read a newer Ray's source for such calls before changing this
LOOPBACK = "127.0.0.1"


def main(cpus: list[int]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent closes stdin
    os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
    import ray
    from ray._private import ray_constants
    from ray._private.node import Node
    from ray._private.parameter import RayParams

    if not ray.__version__.startswith(REVIEWED) or ray_constants.ENABLE_RAY_CLUSTER:
        sys.exit(f"Ray {ray.__version__} is not known to stay on loopback.")
    if not os.environ.get("RAY_AUTH_TOKEN"):
        sys.exit("Set RAY_AUTH_TOKEN to a new random string.")

    class NodeWithoutApiServer(Node):
        def start_api_server(self, **options: Any) -> None:
            pass

    def start(**options: Any) -> Any:
        settings = RayParams(
            node_ip_address=LOOPBACK,
            num_gpus=0,
            resources={"TPU": 0},
            object_store_memory=100 * 2**20,
            include_dashboard=False,
            include_log_monitor=False,
            no_monitor=True,
            min_worker_port=0,
            max_worker_port=0,
            dashboard_agent_listen_port=0,
            **options,
        )
        return NodeWithoutApiServer(settings, head="gcs_address" not in options)

    with TemporaryDirectory() as scratch:
        head = start(temp_dir=scratch, num_cpus=cpus[0])
        rest = [start(temp_dir=scratch, num_cpus=n, gcs_address=head.gcs_address) for n in cpus[1:]]
        print(head.gcs_address, flush=True)
        sys.stdin.read()
        for node in (*rest, head):
            node.kill_all_processes(check_alive=False, allow_graceful=True, wait=True)


if __name__ == "__main__":
    main([int(argument) for argument in sys.argv[1:]])
