"""One module a subcommand. Each imports what is heavy inside `command`, to keep `--help` quick."""
