//! Checks the subscribed calendars, which are named by their place in the setting and never by address.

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
                Check::ok(&name, format!("{} events", held.plans.len()))
            }
            Ok((_, held)) => Check::warn(
                &name,
                format!("{} events cannot be read, and are left out", held.unread),
                "Save the calendar, and `mishu import --dry-run` names each",
            ),
            Err(cause) => {
                Check::fail(&name, cause, "Copy its secret iCal address into MISHU_CALENDARS again")
            }
        }
    };
    join_all((1..).zip(&settings.calendars).map(check)).await
}
