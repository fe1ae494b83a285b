//! Checks the subscribed calendars, which are named by their place in the setting and never by address.

use crate::cli::tongue::tell;
use chrono::Utc;
use futures_util::future::join_all;

use super::Check;
use crate::{adapters::subscriptions, settings::Draft};

pub async fn all(draft: &Draft) -> Vec<Check> {
    let (Ok(settings), Ok(client)) = (draft.settings(), subscriptions::client()) else {
        return Vec::new();
    };
    let check = async |(number, address)| {
        let name = format!("calendar {number}");
        match subscriptions::fetch(&client, address, settings.locale.system_zone, Utc::now()).await
        {
            Ok((_, held)) if held.unread == 0 => {
                Check::ok(&name, tell!("doctor.calendar_ok", count = held.plans.len()))
            }
            Ok((_, held)) => Check::warn(
                &name,
                tell!("doctor.calendar_unread", count = held.unread),
                tell!("doctor.calendar_unread_fix"),
            ),
            Err(cause) => Check::fail(&name, cause, tell!("doctor.calendar_fix")),
        }
    };
    join_all((1..).zip(&settings.calendars).map(check)).await
}
