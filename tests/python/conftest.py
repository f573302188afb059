import os
from pathlib import Path

import numpy as np
import pytest

import voxstage as vs

ROOT = Path(__file__).parents[2]


@pytest.fixture(params=["cpu", "gpu"])
def backend(request):
    if request.param == "gpu" and not vs.has_gpu() and "VOXSTAGE_REQUIRE_GPU" not in os.environ:
        pytest.skip("no GPU")
    return request.param


@pytest.fixture
def corpus():
    folder = Path(os.environ.get("VOXSTAGE_CORPUS", ROOT.parent / "shared/corpus"))
    if not folder.is_dir():
        pytest.skip("no test corpus")
    return folder


@pytest.fixture
def volume():
    """Labels with empty cells among them, and voxels in two opposite corners."""
    dice = np.random.default_rng(1)
    labels = dice.choice([0, 0, 0, 1, 300, 65535], (13, 9, 11)).astype(np.uint16)
    labels[0, 0, 0] = labels[-1, -1, -1] = 1
    return labels


@pytest.fixture
def affine():
    """Unequal sides, oblique and mirrored."""
    return np.array([[-0.7, 0.2, 0, 100], [0.1, 1.1, -0.4, -20], [0, 0.3, 2.5, 7], [0, 0, 0, 1]])
