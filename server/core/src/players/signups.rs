//! Who may make a new account.

use turnpike_protocol::{Code, Failure, logins::Signups};

use crate::store::Tx;

/// An invitation's code, from the code or its link, however it was typed.
pub(crate) fn invitation_code(typed: &str) -> String {
    let typed = typed.trim_matches(|each: char| !each.is_alphanumeric());
    let code = typed.rsplit('=').next().unwrap_or(typed);
    code.replace(|each: char| !each.is_ascii_alphanumeric(), "").to_ascii_uppercase()
}

/// Uses the invitation, if one is needed, and returns its code. Dropping the transaction gives the use back.
pub(super) async fn allow(
    signups: Signups,
    tx: &mut Tx,
    invitation: Option<&str>,
) -> Result<Option<String>, Failure> {
    let why = match (signups, invitation.map(invitation_code)) {
        (Signups::Open, _) => return Ok(None),
        (Signups::Invite, Some(code)) if tx.use_invitation(&code).await? => return Ok(Some(code)),
        (Signups::Invite, Some(_)) => {
            "That invitation is wrong, used up, expired or revoked. Ask the host for another."
        }
        (Signups::Invite, None) => {
            "This server takes new players only by invitation. Ask its host for one, or log in."
        }
        (Signups::Closed, _) => {
            "This server takes no new players. Log in, or ask its host for an account."
        }
    };
    Err(Failure::new(Code::Forbidden, why))
}

/// The refusal of a reader with no token, where sign-ups are not open.
pub(crate) fn members_only() -> Failure {
    Failure::new(Code::Unauthorized, "This server is for its members only. Log in first.")
}
