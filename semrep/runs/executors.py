"""Where batches of tasks run: in this process, on local cores, or on a cluster."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from semrep import parallel
from semrep.errors import SemrepError
from semrep.options import RunOptions
from semrep.progress import log, progress
from semrep.runs.tasks import Task, failure_file, result_file, run_batch

_POLL_SECONDS = 0.2
_BATCHES_PER_CORE = 3
_IDLE_SECONDS = 5  # workers whose parent was killed leave after this long


def _batches(tasks: Sequence[Task], count: int) -> list[Sequence[Task]]:
    return [tasks[span] for span in parallel.spans(len(tasks), -(-len(tasks) // count))]


@contextmanager
def _on_cores(tasks: Sequence[Task], folder: Path, options: RunOptions) -> Iterator[list[Any]]:
    from loky import ProcessPoolExecutor

    workers = options.workers or parallel.cores()
    threads = str(max(1, parallel.cores() // workers))
    limits = dict.fromkeys(("SEMREP_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), threads)
    pool = ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, env=limits)
    try:
        yield [
            pool.submit(run_batch, batch, folder)
            for batch in _batches(tasks, workers * _BATCHES_PER_CORE)
        ]
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _on_cluster(tasks: Sequence[Task], folder: Path, options: RunOptions) -> Iterator[list[Any]]:
    try:
        import submitit
    except ImportError:
        raise SemrepError(
            "executor=submitit needs the slurm extra: pip install '.[slurm]'."
        ) from None

    wanted = options.submitit
    try:
        executor = submitit.AutoExecutor(folder.parent / "submitit", cluster=wanted.cluster)
    except RuntimeError:
        raise SemrepError("SLURM is not here. To try it out, add submitit.cluster=local.") from None
    slurm = {"slurm_partition": wanted.partition, "slurm_account": wanted.account}
    executor.update_parameters(
        name="semrep",
        timeout_min=wanted.minutes,
        mem_gb=wanted.gigabytes,
        cpus_per_task=wanted.cpus,
        **{name: value for name, value in slurm.items() if value},
    )
    batches = _batches(tasks, options.workers or parallel.cores())
    jobs = executor.map_array(run_batch, batches, [folder] * len(batches))
    try:
        yield jobs
    finally:
        for job in jobs:
            if not job.done():
                job.cancel(check=False)


def _stored(folder: Path, task: Task) -> Any:
    try:
        return json.loads(result_file(folder, task).read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def execute(tasks: Sequence[Task], folder: Path, options: RunOptions, what: str) -> list[Any]:
    """Each task's result, or a SemrepError if it failed. Results already in `folder` are kept."""
    folder = folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    results = [_stored(folder, task) for task in tasks]
    missing = [task for task, result in zip(tasks, results, strict=True) if result is None]
    if len(missing) < len(tasks):
        log.info("%s: %d of %d are done already.", what, len(tasks) - len(missing), len(tasks))
    for task in missing:
        result_file(folder, task).unlink(missing_ok=True)
        failure_file(folder, task).unlink(missing_ok=True)

    stopped = "The worker stopped before it came to this cell."
    with progress(what, len(missing)) as advance:
        if options.executor == "inline":
            run_batch(missing, folder, advance)
        elif missing:
            submit = _on_cores if options.executor == "cores" else _on_cluster
            with submit(missing, folder, options) as jobs:
                wanted, finished = {task.key for task in missing}, 0
                while not all(job.done() for job in jobs):
                    time.sleep(_POLL_SECONDS)
                    now = sum(path.stem in wanted for path in folder.iterdir())
                    advance(now - finished)
                    finished = now
                if error := next(filter(None, (job.exception() for job in jobs)), None):
                    stopped += f" {type(error).__name__}: {str(error).strip().splitlines()[0]}"

    def outcome(task: Task) -> Any:
        failure, result = failure_file(folder, task), _stored(folder, task)
        if result is not None:
            return result
        return SemrepError(failure.read_text("utf-8") if failure.exists() else stopped)

    return [outcome(task) if r is None else r for task, r in zip(tasks, results, strict=True)]
