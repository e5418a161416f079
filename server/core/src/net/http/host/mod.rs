//! The routes under `/host`. Each handler's first argument says who may call it.

mod accounts;
mod matches;
mod moderation;
mod operations;

use super::{Done, Result, extract::PathAccount, openapi::Api};
use crate::net::Services;

#[rustfmt::skip]
pub(super) fn add_routes(api: Api) -> Api {
    api.add("GET /host/status", "get_status", operations::status, "Each server's recent load, and who is online")
        .add("GET /host/audit", "list_audit_log", operations::audit_log, "A page of what the host and moderators have done")
        .add("POST /host/announcement", "announce", operations::announce, "Show a message on every screen")
        .add("DELETE /host/announcement", "withdraw_announcement", operations::withdraw_announcement, "Stop showing it")
        .add("POST /host/drain", "drain", operations::drain, "Take no new matches until a restart, and announce that")
        .add("POST /host/undrain", "undrain", operations::undrain, "Take new matches again")
        .add("GET /host/webhooks", "list_failed_webhooks", operations::failed_webhooks, "The deliveries that are failing")
        .add("POST /host/webhooks/retry", "retry_webhooks", operations::retry_webhooks, "Try every failed delivery again now")
        .add("POST /host/sessions", "mint_session", accounts::mint_session, "A token for a user of the host's own system, whose account is made the first time")
        .add("GET /host/accounts", "list_accounts", accounts::list, "A page of accounts")
        .add("POST /host/accounts", "add_account", accounts::add, "Make an account with a password, whatever `--signups` says")
        .add("GET /host/accounts/{account}", "get_any_account", accounts::one, "An account, by its id or its name")
        .add("DELETE /host/accounts/{account}", "delete_any_account", accounts::delete, "Delete an account for good")
        .add("POST /host/accounts/{account}/role", "set_role", accounts::set_role, "Make an account a player, a moderator or a host")
        .add("POST /host/accounts/{account}/password", "reset_password", accounts::reset_password, "Give it a new password, and revoke its tokens")
        .add("DELETE /host/accounts/{account}/sessions", "log_out_everywhere", accounts::log_out, "Revoke all its tokens")
        .add("DELETE /host/accounts/{account}/rating", "reset_rating", accounts::reset_rating, "Put it back at a newcomer's rating")
        .add("POST /host/accounts/{account}/bot", "mark_any_as_bot", accounts::set_bot::<true>, "Mark it as a bot's")
        .add("DELETE /host/accounts/{account}/bot", "unmark_bot", accounts::set_bot::<false>, "Mark it as a person's")
        .add("GET /host/accounts/{account}/homes/{game}", "get_any_home", accounts::home, "Its home in a game, as it is stored")
        .add("POST /host/accounts/{account}/homes/{game}", "replace_home", accounts::replace_home, "Replace that home, unless it has changed since it was read")
        .add("POST /host/accounts/{account}/ban", "ban", moderation::ban, "Shut it out, resign its matches, and revoke the invitation that it signed up with")
        .add("DELETE /host/accounts/{account}/ban", "unban", moderation::unban, "Lift its ban")
        .add("POST /host/accounts/{account}/silence", "silence", moderation::silence, "Keep it from chatting for a time")
        .add("DELETE /host/accounts/{account}/silence", "unsilence", moderation::unsilence, "Let it chat again")
        .add("POST /host/accounts/{account}/name", "rename_any_account", moderation::rename, "Give it a name, which its player cannot change for a week")
        .add("DELETE /host/chat/{line}", "delete_line", moderation::delete_line, "Delete a line of chat from every screen")
        .add("GET /host/reports", "list_reports", moderation::reports, "A page of players' open reports")
        .add("DELETE /host/reports/{report}", "close_report", moderation::close_report, "Close it, with the other reports of the same line or name")
        .add("GET /host/invitations", "list_invitations", moderation::invitations, "A page of the invitations that can still be used")
        .add("POST /host/invitations", "invite", moderation::invite, "Make an invitation")
        .add("DELETE /host/invitations/{code}", "revoke_invitation", moderation::revoke, "Revoke one")
        .add("GET /host/matches", "list_live_matches", matches::live, "A page of the matches that are not over, private ones too")
        .add("POST /host/matches", "start_named_match", matches::create, "Start a match with these players")
        .add("DELETE /host/matches/{id}", "end_match", matches::end, "End a match with no result")
        .add("DELETE /host/matches/{id}/players/{account}", "remove_player", matches::remove, "Remove a player. After the start, they resign")
        .add("GET /host/endings", "list_endings", matches::endings, "The matches that have ended since a cursor")
}

/// Has every server act on what was just stored.
async fn take_effect(services: &Services) -> Result<Done> {
    services.maintenance.apply_notices_everywhere().await;
    services.maintenance.sweep_now();
    Ok(Done::default())
}
