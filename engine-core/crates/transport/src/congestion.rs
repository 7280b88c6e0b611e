//! Congestion control for a line that loses packets without being congested, such as poor Wi-Fi.
//!
//! Cubic takes each loss for congestion, and at 5% it leaves too little even for the datagrams. BBR goes by the
//! measured bandwidth instead, but shrinks its window whenever it probes the round trip. Here it has a floor.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use quinn::Connection;
use quinn::congestion::{BbrConfig, Controller, ControllerFactory};
use quinn_proto::RttEstimator;

use crate::limits::LEAST_CONGESTION_WINDOW;

/// Past 32 bits, a window also turns pacing off.
const UNLIMITED_WINDOW: u64 = 1 << 40;

pub struct FlooredBbrFactory;

impl ControllerFactory for FlooredBbrFactory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let mut config = BbrConfig::default();
        config.initial_window(LEAST_CONGESTION_WINDOW);
        Box::new(Floored { bbr: Arc::new(config).build(now, mtu), is_lifted: Arc::default() })
    }
}

/// Takes away the window of a connection that is about to close.
///
/// Quinn holds a close frame back behind a full window, and reads no acknowledgements once closed, so a link that is
/// closed in the middle of a download would never send its reason.
pub fn lift_window(connection: &Connection) {
    if let Ok(controller) = connection.congestion_state().into_any().downcast::<Floored>() {
        controller.is_lifted.store(true, Ordering::Relaxed);
    }
}

struct Floored {
    bbr: Box<dyn Controller>,
    /// Shared with clones, since a connection gives out only those.
    is_lifted: Arc<AtomicBool>,
}

impl Controller for Floored {
    fn window(&self) -> u64 {
        if self.is_lifted.load(Ordering::Relaxed) {
            UNLIMITED_WINDOW
        } else {
            self.bbr.window().max(LEAST_CONGESTION_WINDOW)
        }
    }

    fn on_sent(&mut self, now: Instant, bytes: u64, last_packet: u64) {
        self.bbr.on_sent(now, bytes, last_packet);
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.bbr.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_end_acks(&mut self, now: Instant, in_flight: u64, app_limited: bool, largest_acked: Option<u64>) {
        self.bbr.on_end_acks(now, in_flight, app_limited, largest_acked);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.bbr.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.bbr.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { bbr: self.bbr.clone_box(), is_lifted: self.is_lifted.clone() })
    }

    fn initial_window(&self) -> u64 {
        self.bbr.initial_window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
