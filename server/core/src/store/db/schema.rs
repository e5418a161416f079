//! Whose database it is, and of which version.

use anyhow::{anyhow, bail, ensure};
use sqlx::{
    SqlSafeStr,
    migrate::{MigrateError, Migration, MigrationType, Migrator},
};

use super::{Db, Purpose, sql};

pub(crate) fn migrator(db: &Db) -> Migrator {
    let migrations = match db {
        Db::Postgres(_) => turnpike_migrations::POSTGRES,
        Db::Sqlite { .. } => turnpike_migrations::SQLITE,
    };
    let migration = |&(version, description, sql): &turnpike_migrations::Migration| {
        let sql = sql.into_sql_str();
        Migration::new(version, description.into(), MigrationType::Simple, sql, false)
    };
    Migrator::with_migrations(migrations.iter().map(migration).collect())
}

const NEWER: &str = "a newer version of the server has used it";

pub(crate) fn explain(error: MigrateError) -> anyhow::Error {
    match error {
        MigrateError::VersionMissing(_) => anyhow!(NEWER),
        other => other.into(),
    }
}

/// Refuses a database that is not fit for the purpose, and changes nothing. Gives whether it is empty.
pub(crate) async fn check(db: &Db, purpose: Purpose) -> anyhow::Result<bool> {
    let tables = db.read(sql!(match db {
        Db::Sqlite { .. } => "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'",
        Db::Postgres(_) => {
            "SELECT relname::text AS name FROM pg_class
             WHERE relkind IN ('r', 'p') AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
               AND oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')"
        }
    }));
    let mut tables: Vec<String> =
        tables.await?.iter().map(|row| row.get("name")).collect::<Result<_, _>>()?;
    let applied = match tables.extract_if(.., |name| name == "_sqlx_migrations").count() {
        0 => Vec::new(),
        _ => db.read(sql!("SELECT checksum FROM _sqlx_migrations ORDER BY version")).await?,
    };
    let migrator = migrator(db);
    let known = Vec::from_iter(migrator.iter());
    let is_empty = applied.is_empty() && tables.is_empty();
    let first = applied.first().map(|row| row.get::<&[u8]>("checksum")).transpose()?;
    ensure!(
        is_empty || first == Some(&known[0].checksum),
        "it holds another program's tables. Give --database-url an empty database, or Turnpike's own"
    );
    match purpose {
        Purpose::Backup | Purpose::Command if is_empty => bail!("no server has used it"),
        Purpose::Backup => {}
        _ if applied.len() > known.len() => bail!(NEWER),
        Purpose::Command if applied.len() < known.len() => bail!(
            "it is from an older version. Use that version's program, or back it up and start this server, which upgrades it"
        ),
        _ => {}
    }
    Ok(is_empty)
}

/// Servers of 0.1.0 cannot talk to later ones. This comes before any migration, so that they run on.
pub(crate) async fn refuse_older_peers(db: &Db) -> anyhow::Result<()> {
    let select = "SELECT about::json ->> 'name' AS name FROM live_servers
                  WHERE about::json ->> 'has_pinned_wire' IS NULL ORDER BY name";
    let older = db.read(sql!(select)).await?;
    let names = older.iter().map(|row| row.get::<&str>("name")).collect::<Result<Vec<_>, _>>()?;
    ensure!(
        names.is_empty(),
        "servers of version 0.1.0 are using it ({}), and this version cannot join them. Stop them all, and then start the new ones",
        names.join(", ")
    );
    Ok(())
}
