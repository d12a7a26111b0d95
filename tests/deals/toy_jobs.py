"""Jobs for the pool's tests, apart from them so that a solver process loads them quickly."""

import os
import socket
import time

from app.solver.stopping import OutOfTime


def wait_for_word(should_stop, address):
    """Connects to the test, and runs until the test hangs up."""
    with socket.create_connection(address) as line:
        line.recv(1)


def work(should_stop, cpu_seconds):
    until = time.process_time() + cpu_seconds
    while time.process_time() < until:
        if should_stop():
            raise OutOfTime


def run_out_of_memory(should_stop, log):
    """Ends as the solver does at its limit of states: early, and without an answer."""
    with log.open("a") as file:
        file.write("ran ")
    raise OutOfTime


def process_id(should_stop):
    return os.getpid()
