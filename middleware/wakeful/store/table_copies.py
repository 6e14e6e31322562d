"""Builds the PostgreSQL statements that replace a live table with a copy of its current rows."""

from sqlalchemy import Connection, Table, text

# A target of 0 keeps ANALYZE from storing samples of text, and LIKE does not copy it.
_SELECT_STATISTICS_TARGETS = text("""
    SELECT format('ALTER TABLE %s ALTER %I SET STATISTICS %s',
        CAST(:copy AS text), attname, attstattarget)
    FROM pg_attribute WHERE attrelid = CAST(:name AS regclass) AND attnum > 0
    AND NOT attisdropped AND attstattarget >= 0
""")
_SELECT_INDEXES = text("""
    SELECT CASE WHEN con.oid IS NULL
        THEN regexp_replace(pg_get_indexdef(indexrelid), 'INDEX .*? ON .*? USING',
            format('INDEX rewrite_%s ON %s USING', indexrelid, CAST(:copy AS text)))
        ELSE format('ALTER TABLE %s ADD CONSTRAINT rewrite_%s %s',
            CAST(:copy AS text), indexrelid, pg_get_constraintdef(con.oid)) END,
        format('ALTER INDEX rewrite_%s RENAME TO %I', indexrelid, relname)
    FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
    LEFT JOIN pg_constraint con ON conindid = indexrelid AND conrelid = indrelid AND contype != 'f'
    WHERE indrelid = CAST(:name AS regclass)
""")
_SELECT_PRIVILEGES = text("""
    SELECT format('ALTER TABLE %s OWNER TO %s', CAST(:copy AS text), CAST(relowner AS regrole))
    FROM pg_class WHERE oid = CAST(:name AS regclass)
    UNION ALL
    SELECT format('GRANT %s ON %s TO %s', privilege_type, CAST(:copy AS text),
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END)
    FROM pg_class, aclexplode(relacl) WHERE oid = CAST(:name AS regclass)
""")
_SELECT_SEQUENCES = text("""
    SELECT format('ALTER SEQUENCE %s OWNED BY %s.%I', sequence, CAST(:copy AS text), attname)
    FROM pg_attribute, pg_get_serial_sequence(CAST(:name AS text), attname) AS sequence
    WHERE attrelid = CAST(CAST(:name AS text) AS regclass) AND attnum > 0 AND NOT attisdropped
    AND sequence IS NOT NULL
""")
_SELECT_FOREIGN_KEYS = text("""
    SELECT quote_ident(conname), replace(pg_get_constraintdef(oid), ' NOT VALID', '')
    FROM pg_constraint WHERE conrelid = CAST(:name AS regclass) AND contype = 'f'
""")


class TableCopy:
    """Each attribute is a list of statements. They are listed in the order in which they run."""

    def __init__(self, connection: Connection, table: Table) -> None:
        self.name = name = table.name
        copy, changes = f"rewrite_{name}", f"rewrite_{name}_changes"
        names = {"name": name, "copy": copy}
        key_columns = [f'"{column.name}"' for column in table.primary_key]
        key = ", ".join(key_columns)
        old_key, new_key = (", ".join(f"{row}.{c}" for c in key_columns) for row in ("OLD", "NEW"))
        indexes = connection.execute(_SELECT_INDEXES, names).all()
        foreign_keys = connection.execute(_SELECT_FOREIGN_KEYS, names).all()
        is_changed = f"({key}) IN (SELECT {key} FROM {changes})"

        self.drop_helpers = [
            f"DROP FUNCTION IF EXISTS {changes} CASCADE",
            f"DROP TABLE IF EXISTS {copy}, {changes}",
        ]
        self.create_helpers = [
            f"CREATE TABLE {copy} (LIKE {name} INCLUDING ALL EXCLUDING INDEXES)",
            *connection.scalars(_SELECT_PRIVILEGES, names),
            *connection.scalars(_SELECT_STATISTICS_TARGETS, names),
            f"CREATE TABLE {changes} AS SELECT {key} FROM {name} WITH NO DATA",
            f"CREATE FUNCTION {changes}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            f"INSERT INTO {changes} VALUES ({old_key}), ({new_key}); RETURN NULL; END $$",
        ]
        self.track_changes = [
            f"CREATE TRIGGER rewrite_changes AFTER INSERT OR UPDATE OR DELETE ON {name} "
            f"FOR EACH ROW EXECUTE FUNCTION {changes}()"
        ]
        self.copy_rows = [
            f"INSERT INTO {copy} SELECT * FROM {name}",
            *(create for create, _ in indexes),
            f"ANALYZE {copy}",
        ]
        self.apply_changes = [
            f"DELETE FROM {copy} WHERE {is_changed}",
            f"INSERT INTO {copy} SELECT * FROM {name} WHERE {is_changed}",
            f"DELETE FROM {changes}",
        ]
        self.move_sequences = list(connection.scalars(_SELECT_SEQUENCES, names))
        self.rename_copy = [
            f"ALTER TABLE {copy} RENAME TO {name}",
            *(rename for _, rename in indexes),
        ]
        self.add_foreign_keys = [
            f"ALTER TABLE {name} ADD CONSTRAINT {constraint} {definition} NOT VALID"
            for constraint, definition in foreign_keys
        ]
        self.validate_foreign_keys = [
            f"ALTER TABLE {name} VALIDATE CONSTRAINT {constraint}" for constraint, _ in foreign_keys
        ]
