import threading
import time

from eac_widgets.widgets.base.worker import Worker


def worker_and_log():
    return Worker(lambda: None, synchronous=False), []


def job(log, name, gate=None):
    def work(progress):
        if gate:
            gate.wait(30)
        yield lambda: log.append(name)

    return work


def test_the_latest_request_wins():
    (worker, log), started, gate = worker_and_log(), threading.Event(), threading.Event()

    def first(progress):
        started.set()
        gate.wait(30)
        yield lambda: log.append(("first", worker.stale))

    worker.submit(first, True)
    started.wait(30)
    for name in "abc":
        worker.submit(job(log, name), True)
    gate.set()
    worker.wait()
    assert log == [("first", True), "c"]
    assert not worker.stale


def test_long_work_reports_and_stops_only_for_a_new_setting():
    worker, log = worker_and_log()

    def endless(progress):
        for _ in range(3000):
            progress("Working", 0.5)
            time.sleep(0.01)
        yield lambda: log.append("endless")

    worker.submit(endless, True)
    assert not worker.wait(0.5)
    assert worker.activity == ("Working", 0.5)
    worker.submit(job(log, "hover"), False)
    assert not worker.wait(0.2)
    worker.submit(job(log, "setting"), True)
    worker.wait(to_the_end=True)
    assert (log, worker.activity) == (["setting"], None)


def test_an_error_in_an_update_is_kept():
    worker, _ = worker_and_log()
    worker.submit(lambda progress: [lambda: 1 / 0], True)
    worker.wait(to_the_end=True)
    assert isinstance(worker.error, ZeroDivisionError)


def test_synchronous_work_may_report_from_another_thread():
    worker, log = Worker(lambda: None, synchronous=True), []

    def work(progress):
        time.sleep(0.15)
        helper = threading.Thread(target=progress, args=("Compiling", 0), daemon=True)
        helper.start()
        helper.join(10)
        yield lambda: log.append(helper.is_alive())

    worker.submit(work, True)
    assert log == [False]
