"""The real solver processes, with a memory."""

from app.deals import jobs
from app.deals.solver_pool import SolverPool


class RememberingPool(SolverPool):
    """Seeded sites draw the same shuffles test after test, so each is checked only once."""

    def __init__(self):
        # A busy machine must not turn a hint into a time-out.
        super().__init__(2, search_seconds=60)
        self._checked = {}

    def run(self, job, *arguments, **options):
        if job is not jobs.first_fit:
            return super().run(job, *arguments, **options)
        shuffles, recipe = arguments
        key = (*shuffles, recipe)
        if key not in self._checked:
            self._checked[key] = super().run(job, *arguments)
        return self._checked[key]
