import sys

# `python -m` puts the working directory on the path. If that is a data folder, no file in it may run.
if not sys.flags.safe_path:
    del sys.path[0]

from bot.cli import main

main()
