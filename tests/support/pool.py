"""The real solver processes, with a memory."""

from app.deals.recipes import first_fit
from app.search import jobs
from app.search.pool import SolverPool


class RememberingPool(SolverPool):
    """Seeded sites draw the same shuffles test after test, so each is searched only once."""

    def __init__(self):
        # A busy machine must not turn a hint into a time-out.
        super().__init__(2, search_seconds=60)
        self._answers = {}

    def run(self, job, *arguments):
        if job not in (first_fit, jobs.par_line, jobs.traps_in):
            return super().run(job, *arguments)
        key = (job, *(tuple(each) if isinstance(each, list) else each for each in arguments))
        if key not in self._answers:
            self._answers[key] = super().run(job, *arguments)
        return self._answers[key]
