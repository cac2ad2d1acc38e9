"""The repositories and the inbox."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "stopgap_repositories",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("installation", sa.BigInteger, index=True),
        sa.Column("next_sweep_at", sa.Float, nullable=False, index=True),
    )
    op.create_table(
        "stopgap_inbox",
        sa.Column("repository", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("event", sa.String, nullable=False),
        sa.Column("due_at", sa.Float, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("done_at", sa.Float),
    )
    op.create_index("ix_stopgap_inbox_pending", "stopgap_inbox", ["done_at", "due_at"])
