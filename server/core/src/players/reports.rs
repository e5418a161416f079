//! A player's report of a line or a name, for the moderators.

use turnpike_protocol::{AccountId, Code, Failure, world::NewReport};
use uuid::Uuid;

use super::Players;
use crate::{
    model::{Name, text},
    store::tables::chat::StoredLine,
    support::limits::OPEN_REPORTS,
};

pub(crate) async fn file(
    players: &Players,
    reporter: AccountId,
    report: &NewReport,
) -> Result<(), Failure> {
    let reason = text::note("A reason", report.reason.as_deref())?;
    let missing = |why| Failure::new(Code::NotFound, why);
    let reported = match (report.line, &report.name) {
        (Some(line), None) => {
            players.store.chat_line(line).await?.ok_or(missing("That line is gone."))?
        }
        (None, Some(name)) => {
            let found = players.store.account_by_name(&Name::new(name)?).await?;
            let account = found.ok_or(missing("Nobody here has that name."))?.account;
            StoredLine { id: Uuid::nil(), speaker: account.id, place: None, text: account.name }
        }
        _ => return Err(Failure::new(Code::BadRequest, "Report either a line or a name.")),
    };
    if reported.speaker == reporter {
        return Err(Failure::new(Code::BadRequest, "You cannot report yourself."));
    }
    let mut tx = players.store.begin().await?;
    tx.lock_active_account(reporter).await?;
    OPEN_REPORTS.check(tx.count_reports_by(reporter).await?)?;
    tx.add_report(reporter, &reported, reason.as_deref()).await?;
    Ok(tx.commit().await?)
}
