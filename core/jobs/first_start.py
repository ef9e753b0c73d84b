"""What the app does by itself, so that the demo shop has something to show."""

from dataclasses import replace

from ..data.library import DEMO, load_dataset
from ..generators.registry import NETWORKS
from ..generators.specs import RunSpec
from ..opinions.check import why_unchecked
from ..study.plan import FIRST_STUDY
from ..study.results import list_studies
from . import queue
from .kinds import study_job, training_job


def prepare_demo() -> None:
    """Queue a small study, then the six networks. Each is asked for once, or after a crash."""
    demo = load_dataset(DEMO)
    first, *others = map(RunSpec, NETWORKS)
    wanted = [training_job(demo, first)] * (not first.is_trained(demo))
    # Without the reader's models, most of its answers would be missing.
    if not (why_unchecked(demo) or list_studies(demo)):
        wanted.append(study_job(demo, FIRST_STUDY))
    wanted += [training_job(demo, spec) for spec in others if not spec.is_trained(demo)]
    states = {job.id: job.state for job in queue.list_jobs(demo.key)}
    for job in wanted:
        if states.get(job.id, "interrupted") == "interrupted":
            queue.submit(replace(job, is_background=True))
