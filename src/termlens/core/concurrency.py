"""Long fits on several threads, which still report their progress and can be cancelled."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from threading import Event

from termlens.core.arrays import THREADS, Item, Result
from termlens.core.progress import Cancelled, listening, report
from termlens.core.threads import Pool

REPORT_SECONDS = 0.05
MOST_AT_ONCE = 3  # each holds a design and its Gram matrices


def concurrently(
    work: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool
) -> list[Result]:
    """``work`` applied to each item, in order; one after another unless threads are ``worthwhile``.

    Only the caller's thread talks to the listener. It passes on the mean progress of the jobs.
    """
    if not worthwhile or THREADS == 1:
        return [work(item) for item in items]
    stopped, reports = Event(), [("Fitting the model…", 0.0)] * len(items)

    def run(at: int) -> Result:
        def listen(message: str, fraction: float | None) -> None:
            if stopped.is_set():
                raise Cancelled
            reports[at] = message, max(fraction or 0.0, reports[at][1])

        with listening(listen):
            result = work(items[at])
        reports[at] = reports[at][0], 1.0
        return result

    with Pool(MOST_AT_ONCE, "termlens-fit") as pool:
        futures = [pool.submit(run, at) for at in range(len(items))]
        try:
            for at, future in enumerate(futures):
                while wait([future], REPORT_SECONDS).not_done:
                    report(reports[at][0], sum(part for _, part in reports) / len(items))
                future.result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
    return [future.result() for future in futures]
