"""Test reports and their results."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "stopgap_reports",
        sa.Column("repository", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("commit", sa.String, primary_key=True),
        sa.Column("run", sa.String, nullable=False),
        sa.Column("platform", sa.String, nullable=False),
        sa.Column("node", sa.String, nullable=False),
        sa.Column("toolchain", sa.String, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
        sa.Column("added_at", sa.BigInteger, nullable=False),
        sa.Column("results", sa.String, nullable=False),
        sa.Column("probe", sa.Text, nullable=False),
    )
    op.create_table(
        "stopgap_results",
        sa.Column("repository", sa.String, primary_key=True),
        sa.Column("digest", sa.String, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
