"""Alembic's entry point. `bot.store.open_database` hands it the connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="stopgap_version")
with context.begin_transaction():
    context.run_migrations()
