"""The real solver processes, with a memory."""

import pickle
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

from app.deals.recipes import first_fit
from app.puzzles.endings import easy_traps
from app.search import jobs
from app.search.pool import SolverPool


class RememberingPool(SolverPool):
    """Seeded sites draw the same shuffles test after test, so each is searched only once.

    The answers are files in `folder`, which the workers of one run share.
    """

    def __init__(self, folder):
        # A busy machine must not turn a hint into a time-out.
        super().__init__(2, search_seconds=60)
        self._folder = Path(folder)

    def run(self, job, *arguments):
        if job not in (first_fit, jobs.par_line, jobs.traps_in, easy_traps):
            return super().run(job, *arguments)
        answer = self._folder / sha256(pickle.dumps((job, arguments))).hexdigest()
        if not answer.exists():
            # Renamed once it is whole, as another worker may read it at any moment.
            draft = self._folder / uuid4().hex
            draft.write_bytes(pickle.dumps(super().run(job, *arguments)))
            draft.replace(answer)
        return pickle.loads(answer.read_bytes())
