"""Metadata and column types shared by the tables."""

from sqlalchemy import BigInteger, Integer, MetaData

metadata = MetaData()

# SQLite auto-increments only a column declared exactly INTEGER.
Serial = BigInteger().with_variant(Integer, "sqlite")
