"""The database's tables. A change here needs a migration under `migrations/versions/`. Times are Unix seconds."""

from sqlalchemy import BigInteger, Column, Float, Index, Integer, MetaData, String, Table

metadata = MetaData()

# Where the App is installed. GitHub is the authority; this is what the timer goes by.
repositories = Table(
    "stopgap_repositories",
    metadata,
    Column("name", String, primary_key=True),  # in lower case
    Column("installation", BigInteger, index=True),
    Column("next_sweep_at", Float, nullable=False, index=True),
)

# One row for each reason to look at a repository. An event says where to look, never what is true, so no payload.
inbox = Table(
    "stopgap_inbox",
    metadata,
    Column("repository", String, primary_key=True),
    Column("key", String, primary_key=True),  # the same again on a redelivery
    Column("event", String, nullable=False),
    Column("due_at", Float, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("done_at", Float),
    Index("ix_stopgap_inbox_pending", "done_at", "due_at"),
)
