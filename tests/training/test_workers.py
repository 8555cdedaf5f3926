"""Batches in worker processes."""

import itertools
import os

import pytest

from buglab.errors import WorkerError
from buglab.training.workers import batched, local_workers


def test_results_keep_their_order_and_an_endless_input_is_read_only_a_little_ahead():
    numbers = itertools.count()
    with local_workers(2) as workers:
        sums = list(itertools.islice(workers.map(sum, batched(numbers, 2)), 20))
    assert sums == [4 * n + 1 for n in range(20)]
    assert next(numbers) <= 50


def test_a_lost_worker_is_an_error_and_not_a_hang():
    with pytest.raises(WorkerError, match="killed"), local_workers(2) as workers:
        list(workers.map(os._exit, [1]))
