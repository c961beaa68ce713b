"""Run by Alembic, on the connection that `upgrade` hands it."""

from alembic import context

from bot.store.migrations import VERSION_TABLE

if __name__ == "env_py":  # The name under which Alembic runs this file.
    context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
    context.run_migrations()
