"""Codes, profiles, the full form, notes, removed tracks and stored opinions."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.add_column("tracks", sa.Column("removed", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("listeners", sa.Column("code", sa.Text))
    op.add_column("listeners", sa.Column("profile", sa.JSON, nullable=False, server_default="{}"))
    op.create_index("ix_listeners_code", "listeners", ["code"], unique=True)
    op.add_column("answers", sa.Column("details", sa.JSON, nullable=False, server_default="{}"))
    op.add_column("recommendations", sa.Column("occasion", sa.Text, nullable=False, server_default="round"))
    op.create_table(
        "notes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("listener", sa.Integer, sa.ForeignKey("listeners.id"), nullable=False, index=True),
        sa.Column("track", sa.Text, sa.ForeignKey("tracks.id")),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "opinions",
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, primary_key=True),
        sa.Column("numbers", sa.LargeBinary, nullable=False),
    )
