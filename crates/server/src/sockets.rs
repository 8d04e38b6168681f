//! Reading the stream's and the seats' WebSockets.

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};

/// The next text message, or `None` once the socket has closed. It may be cancelled.
pub(crate) async fn next_text(socket: &mut WebSocket) -> Option<String> {
    loop {
        match socket.recv().await? {
            Ok(Message::Text(text)) => return Some(text.as_str().to_owned()),
            Ok(Message::Close(_)) => return None,
            Ok(_) => {}
            Err(_) => {
                let reason = "a message is unreadable or over 4 KiB; send a shorter one".into();
                let farewell = CloseFrame { code: close_code::POLICY, reason };
                // A client that has gone cannot be told.
                socket.send(Message::Close(Some(farewell))).await.ok();
                return None;
            }
        }
    }
}
