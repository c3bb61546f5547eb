//! The arithmetic of a virtual list. A position is the row at the top edge, with its fraction.

use std::ops::Range;

/// The usual height of a row, in pixels.
pub(crate) const ROW_HEIGHT: f64 = 20.0;

/// Browsers cap an element's height, Firefox near 17.9M pixels and lower when zoomed in. A longer
/// list gets a spacer of this height, along which the scroll bar maps proportionally.
const MAX_SPACER_HEIGHT: f64 = 4_000_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Viewport {
    pub(super) rows: u32,
    /// The visible height, in pixels.
    pub(super) height: f64,
    pub(super) row_height: f64,
}

impl Default for Viewport {
    fn default() -> Self {
        Self {
            rows: 0,
            height: 0.0,
            row_height: ROW_HEIGHT,
        }
    }
}

impl Viewport {
    pub(super) fn spacer_height(self) -> f64 {
        self.full_height().min(MAX_SPACER_HEIGHT)
    }

    /// Whether a pixel of scrolling is more than a pixel of rows.
    pub(super) fn is_compressed(self) -> bool {
        self.full_height() > MAX_SPACER_HEIGHT
    }

    /// How many rows fit, with the fraction of the last.
    pub(super) fn rows_in_view(self) -> f64 {
        self.height / self.row_height
    }

    pub(super) fn clamp(self, position: f64) -> f64 {
        position.min(self.last_position()).max(0.0)
    }

    pub(super) fn visible(self, position: f64) -> Range<u32> {
        position as u32
            ..self
                .rows
                .min((position + self.rows_in_view()).ceil() as u32)
    }

    pub(super) fn position_at(self, scroll_top: f64) -> f64 {
        // Browsers round the scroll offset, and the last row must be reached all the same.
        if scroll_top >= self.last_scroll_top() - 1.0 {
            return self.last_position();
        }
        self.clamp(scroll_top / self.last_scroll_top() * self.last_position())
    }

    pub(super) fn scroll_top_at(self, position: f64) -> f64 {
        if position > 0.0 {
            position / self.last_position() * self.last_scroll_top()
        } else {
            0.0
        }
    }

    fn full_height(self) -> f64 {
        f64::from(self.rows) * self.row_height
    }

    fn last_position(self) -> f64 {
        (f64::from(self.rows) - self.rows_in_view()).max(0.0)
    }

    fn last_scroll_top(self) -> f64 {
        (self.spacer_height() - self.height).max(0.0)
    }
}
