"""Starts `solitaire serve` again each time that it ends, without importing it all again."""

import os

if __name__ == "__main__":
    import app.main  # noqa: F401 - loaded before the first fork
    from app.cli.serve import serve

    while input():
        if os.fork() == 0:
            print(os.getpid(), flush=True)
            serve(["--port", "0"])
        print("ended", os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
