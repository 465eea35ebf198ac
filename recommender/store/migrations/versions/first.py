"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "tracks",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("source", sa.Text, nullable=False),
        sa.Column("artist", sa.Text),
        sa.Column("region", sa.Text),
        sa.Column("selection", sa.Text),
        sa.Column("year", sa.Integer),
        sa.Column("licence", sa.Text),
        sa.Column("credit", sa.Text),
        sa.Column("link", sa.Text),
        sa.Column("ids", sa.JSON, nullable=False),
        sa.Column("descriptors", sa.JSON(none_as_null=True)),
        sa.Column("content", sa.Text, index=True),
    )
    op.create_table(
        "excerpts",
        sa.Column("content", sa.Text, primary_key=True),
        sa.Column("start", sa.Double, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
    )
    op.create_table(
        "files",
        sa.Column("path", sa.LargeBinary, primary_key=True),
        sa.Column("stamp", sa.Text, nullable=False),
        sa.Column("content", sa.Text, index=True),
        sa.Column("title", sa.Text),
        sa.Column("artist", sa.Text),
        sa.Column("failure", sa.Text),
    )
    op.create_table(
        "features",
        sa.Column("view", sa.Text, primary_key=True),
        sa.Column("version", sa.Text, primary_key=True),
        sa.Column("content", sa.Text, primary_key=True),
        sa.Column("summary", sa.LargeBinary, nullable=False),
        sa.Column("windows", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "state",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "listeners",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("origin", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("strategy", sa.Text),
        sa.Column("preferences", sa.JSON, nullable=False),
        sa.UniqueConstraint("origin", "key", name="one_listener_a_name"),
        sqlite_autoincrement=True,
    )
    events: dict[str, list[sa.schema.SchemaItem]] = {
        "answers": [
            sa.Column("quadrant", sa.Text, nullable=False),
            sa.Column("kind", sa.Text, nullable=False),
            sa.Column("emotion", sa.Text),
            sa.Column("player", sa.Text),
        ],
        "recommendations": [sa.Column("quadrant", sa.Text, nullable=False), sa.Column("region", sa.Text)],
        "skips": [sa.Column("unplayable", sa.Boolean, nullable=False)],
    }
    for name, columns in events.items():
        op.create_table(
            name,
            sa.Column("id", sa.Integer, primary_key=True),
            sa.Column("listener", sa.Integer, sa.ForeignKey("listeners.id"), nullable=False, index=True),
            sa.Column("track", sa.Text, sa.ForeignKey("tracks.id"), nullable=False),
            sa.Column("time", sa.Double, nullable=False),
            *columns,
            sqlite_autoincrement=True,
        )
