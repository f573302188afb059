"""A scene's volume, from the path lengths of rays that two Dask workers cast.

python dask_workers.py SCENE
"""

import sys

import numpy as np
from dask.distributed import Client

import voxstage as vs

RAYS_PER_TASK = 50_000


def mean_thickness(scene: vs.Scene, seed: int) -> float:
    origins = np.random.default_rng(seed).random((RAYS_PER_TASK, 3)) * [*scene.size[:2], 0]
    return float(scene.path_length(origins, [0, 0, 1], space="cells").mean())


if __name__ == "__main__":
    scene = vs.Scene.load(sys.argv[1])
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        shared = client.scatter(scene, broadcast=True)  # Each worker gets it once.
        thicknesses = client.gather([client.submit(mean_thickness, shared, seed) for seed in range(8)])
    print(f"{np.mean(thicknesses) * scene.size[0] * scene.size[1]:.0f} cells")
