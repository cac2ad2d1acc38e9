"""GitHub's last answers about each repository."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    op.create_table(
        "stopgap_answers",
        sa.Column("repository", sa.String, primary_key=True),
        sa.Column("credential", sa.String, primary_key=True),
        sa.Column("used_at", sa.Float, nullable=False, index=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
