"""One turn of a 64-beam lidar that stands at X Y Z, with Z up.

python lidar.py SCENE X Y Z POINTS.npy
"""

import sys

import numpy as np

import voxstage as vs

scene = vs.Scene.load(sys.argv[1], resolution=2048, up="z")
origin = np.array(sys.argv[2:5], dtype=float)

pitch, yaw = np.meshgrid(np.radians(np.linspace(-22.5, 22.5, 64)), np.arange(2048) * 2 * np.pi / 2048)
beams = np.stack([np.cos(pitch) * np.cos(yaw), np.cos(pitch) * np.sin(yaw), np.sin(pitch)], axis=-1)

ranges = scene.cast(origin, beams).t
seen = np.isfinite(ranges)
np.save(sys.argv[5], origin + ranges[seen, None] * beams[seen])
print(f"{seen.sum()} of {seen.size} beams returned")
