//! Downloads what a user has sent, from LINE's data host and nowhere else.

use std::time::Duration;

use reqwest::Response;
use serde_json::Value;

use super::LineChannel;
use crate::{adapters::web_client, ports::channel::DownloadError};

const LONGEST_DOWNLOAD: Duration = Duration::from_secs(120);

impl LineChannel {
    pub(super) async fn content(&self, message_id: &str) -> Result<Vec<u8>, DownloadError> {
        let response = self.get_data(message_id, "content").await?;
        if response.status() != 202 {
            return web_client::read_file(response).await;
        }
        let progress = self.get_data(message_id, "content/transcoding").await?;
        let progress: Value = web_client::read_json(progress).await.unwrap_or_default();
        let has_failed = progress.get("status").is_some_and(|status| status == "failed");
        Err(if has_failed { DownloadError::Gone } else { DownloadError::NotReady })
    }

    async fn get_data(&self, message_id: &str, path: &str) -> Result<Response, DownloadError> {
        if !super::groups::fits_a_path(message_id) {
            return Err(DownloadError::Gone);
        }
        let url = format!("{}/v2/bot/message/{message_id}/{path}", self.data_url);
        let response = self.authorized_within(LONGEST_DOWNLOAD, || self.client.get(&url)).await;
        response.map_err(|error| DownloadError::Failed(error.into()))
    }
}
