"""The database's tables. A change here needs a migration under `migrations/versions/`. Times are Unix seconds."""

from sqlalchemy import BigInteger, Column, Float, Index, Integer, LargeBinary, MetaData, String, Table, Text

metadata = MetaData()

# Where the App is installed. GitHub is the authority; this is what the timer goes by.
repositories = Table(
    "stopgap_repositories",
    metadata,
    Column("name", String, primary_key=True),  # in lower case
    Column("installation", BigInteger, index=True),
    Column("next_sweep_at", Float, nullable=False, index=True),
    Column("paused_until", Float, nullable=False, server_default="0"),  # by a rate limit, or by a suspension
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

# One row for each test report, or for a probe's run that wrote none.
reports = Table(
    "stopgap_reports",
    metadata,
    Column("repository", String, primary_key=True),  # in lower case
    Column("key", String, primary_key=True),  # of its bytes, platform, node and run: the same again is a repeat
    Column("commit", String, primary_key=True),
    Column("run", String, nullable=False),
    Column("platform", String, nullable=False),
    Column("node", String, nullable=False),
    Column("toolchain", String, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("added_at", BigInteger, nullable=False),
    Column("results", String, nullable=False),
    Column("probe", Text, nullable=False),  # JSON
)

# Most runs of a suite end alike, so their results are stored, and joined to markers, once.
results = Table(
    "stopgap_results",
    metadata,
    Column("repository", String, primary_key=True),
    Column("digest", String, primary_key=True),
    Column("data", LargeBinary, nullable=False),  # JSON, through zlib
)

# A cache: see `bot.github.answers`.
answers = Table(
    "stopgap_answers",
    metadata,
    Column("repository", String, primary_key=True),  # in lower case
    Column("credential", String, primary_key=True),  # the server and the account or installation; never a token
    Column("used_at", Float, nullable=False, index=True),
    Column("data", LargeBinary, nullable=False),
)

leases = Table(
    "stopgap_leases",
    metadata,
    Column("name", String, primary_key=True),
    Column("holder", String, nullable=False),  # a worker
    Column("token", String, nullable=False),  # new each time that it is taken
    Column("expires_at", Float, nullable=False),
)

totals = Table(
    "stopgap_totals",
    metadata,
    Column("name", String, primary_key=True),
    Column("value", Float, nullable=False),
)
