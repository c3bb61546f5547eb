//! Panning and zooming a picture, by pointer, wheel, touch and keys.

use leptos::html::Div;
use leptos::prelude::*;
use leptos_use_element_size::use_element_size;
use web_sys::{KeyboardEvent, PointerEvent, WheelEvent};

type Point = [f64; 2];

const SCALES: [f64; 2] = [0.01, 3.0];
/// A picture that would fit only below this scale starts at it, so that it can be read.
const READABLE_SCALE: f64 = 0.72;
/// From afar the stylesheet draws thicker lines, which would otherwise fade away. Each word holds below its scale.
const DISTANCES: [(f64, &str); 2] = [(0.1, "very-far"), (0.35, "far")];
const ZOOM_STEP: f64 = 1.25;
const PAN_STEP: f64 = 60.0;
/// A pointer that moves less than this many pixels clicks.
const CLICK_SLACK: f64 = 4.0;

#[derive(Clone, Copy)]
pub(super) struct Camera {
    frame: NodeRef<Div>,
    /// Where the picture's corner is in the frame, and its scale.
    pose: RwSignal<(Point, f64)>,
    picture: StoredValue<Point>,
}

impl Camera {
    pub(super) fn new(frame: NodeRef<Div>) -> Self {
        Self {
            frame,
            pose: RwSignal::new(([0.0; 2], 1.0)),
            picture: StoredValue::new([1.0; 2]),
        }
    }

    /// Starts on a new picture: all of it if that can be read, and else its top or the box at `focus`.
    pub(super) fn frame(self, size: [i32; 2], focus: Option<[[i32; 2]; 2]>) {
        self.picture.set_value(size.map(f64::from));
        self.fit(READABLE_SCALE);
        focus.into_iter().for_each(|place| self.reveal(place));
    }

    /// Goes on to a new picture of this size, in which one box has another corner and size. Its top right stays still.
    pub(super) fn follow(self, size: [i32; 2], before: [[i32; 2]; 2], after: [[i32; 2]; 2]) {
        self.picture.set_value(size.map(f64::from));
        let [before, after] = [before, after].map(|[[x, y], [width, _]]| [x + width, y]);
        let scale = self.pose.get_untracked().1;
        self.pan([0, 1].map(|axis| f64::from(before[axis] - after[axis]) * scale));
    }

    /// Brings the box with this corner and size to the middle, unless it is in view.
    /// Near an edge of the picture it stops short, so that the frame stays filled.
    pub(super) fn reveal(self, [corner, size]: [[i32; 2]; 2]) {
        let (room, picture) = (self.room(), self.picture.get_value());
        self.pose.update(|(origin, scale)| {
            for axis in 0..2 {
                let [start, length] = [corner[axis], size[axis]].map(|it| f64::from(it) * *scale);
                if origin[axis] + start < 0.0 || origin[axis] + start + length > room[axis] {
                    let centred = ((room[axis] - length) / 2.0).max(8.0) - start;
                    let spare = room[axis] - picture[axis] * *scale;
                    origin[axis] = centred.clamp(spare.min(0.0), spare.max(0.0));
                }
            }
        });
    }

    fn room(self) -> Point {
        self.frame
            .get_untracked()
            .map_or([0, 0], |it| [it.client_width(), it.client_height()])
            .map(f64::from)
    }

    fn fit(self, least: f64) {
        let (room, picture) = (self.room(), self.picture.get_value());
        let scale = (room[0] / picture[0])
            .min(room[1] / picture[1])
            .min(1.0)
            .max(least);
        let [x, y] = [0, 1].map(|axis| (room[axis] - picture[axis] * scale) / 2.0);
        self.pose.set(([x, y.max(0.0)], scale));
    }

    fn pan(self, by: Point) {
        self.pose
            .update(|(origin, _)| *origin = [origin[0] + by[0], origin[1] + by[1]]);
    }

    /// Keeps still what is under `at` in the window, or else the middle.
    fn zoom(self, factor: f64, at: Option<Point>) {
        let corner = self
            .frame
            .get_untracked()
            .map(|it| it.get_bounding_client_rect());
        let at = at
            .zip(corner)
            .map_or(self.room().map(|it| it / 2.0), |([x, y], it)| {
                [x - it.left(), y - it.top()]
            });
        self.pose.update(|(origin, scale)| {
            let next = (*scale * factor).clamp(SCALES[0], SCALES[1]);
            *origin = [0, 1].map(|axis| at[axis] - (at[axis] - origin[axis]) * next / *scale);
            *scale = next;
        });
    }

    pub(super) fn view(self, is_empty: Signal<bool>, picture: AnyView) -> AnyView {
        // What is in the middle stays there when the frame changes its width.
        let width = use_element_size(self.frame).width;
        Effect::watch(
            move || width.get(),
            move |now, before, _| {
                before
                    .filter(|it| **it > 0.0)
                    .into_iter()
                    .for_each(|before| self.pan([(now - before) / 2.0, 0.0]))
            },
            true,
        );
        // Each pointer that is down, and where it last was.
        let pointers = StoredValue::new(Vec::<(i32, Point)>::new());
        let place =
            |event: &web_sys::MouseEvent| [event.client_x(), event.client_y()].map(f64::from);
        let distance = |a: Point, b: Point| ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt();
        let release = move |event: PointerEvent| {
            pointers
                .write_value()
                .retain(|it| it.0 != event.pointer_id())
        };
        let press = move |event: PointerEvent| {
            release(event.clone());
            pointers
                .write_value()
                .extend((event.button() == 0).then(|| (event.pointer_id(), place(&event))));
        };
        let drag = move |event: PointerEvent| {
            let (mut pointers, id, now) =
                (pointers.write_value(), event.pointer_id(), place(&event));
            let (Some(index), Some(frame)) = (
                pointers
                    .iter()
                    .position(|it| it.0 == id && event.buttons() == 1),
                self.frame.get_untracked(),
            ) else {
                return;
            };
            let before = pointers[index].1;
            if !frame.has_pointer_capture(id) && distance(before, now) < CLICK_SLACK {
                return;
            }
            // The frame then gets the click that ends the drag, and no box does.
            _ = frame.set_pointer_capture(id);
            match pointers.iter().find(|it| it.0 != id) {
                Some(&(_, other)) => self.zoom(
                    distance(other, now) / distance(other, before).max(1.0),
                    Some(other),
                ),
                None => self.pan([now[0] - before[0], now[1] - before[1]]),
            }
            pointers[index].1 = now;
        };
        let on_wheel = move |event: WheelEvent| {
            event.prevent_default();
            let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
                -1.0
            } else {
                -20.0
            };
            let [x, y] = [event.delta_x(), event.delta_y()].map(|it| it * unit);
            match event.ctrl_key() || event.meta_key() {
                true => self.zoom(1.0 + y.clamp(-20.0, 25.0) / 100.0, Some(place(&event))),
                false => self.pan([x, y]),
            }
        };
        let on_key = move |event: KeyboardEvent| {
            match &*event.key() {
                _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
                "ArrowLeft" => self.pan([PAN_STEP, 0.0]),
                "ArrowRight" => self.pan([-PAN_STEP, 0.0]),
                "ArrowUp" => self.pan([0.0, PAN_STEP]),
                "ArrowDown" => self.pan([0.0, -PAN_STEP]),
                "+" | "=" => self.zoom(ZOOM_STEP, None),
                "-" => self.zoom(1.0 / ZOOM_STEP, None),
                "0" => self.fit(SCALES[0]),
                _ => return,
            }
            event.prevent_default();
        };
        // A box that gets the focus from the keyboard may be out of sight.
        let follow_focus = move |event: web_sys::FocusEvent| {
            let (node, Some(frame)) = (
                event_target::<web_sys::Element>(&event),
                self.frame.get_untracked(),
            ) else {
                return;
            };
            let (inner, outer) = (
                node.get_bounding_client_rect(),
                frame.get_bounding_client_rect(),
            );
            let by = |before: f64, after: f64| before.max(after.min(0.0));
            if node.matches("g:focus-visible").unwrap_or_default() {
                self.pan([
                    by(outer.left() - inner.left(), outer.right() - inner.right()),
                    by(outer.top() - inner.top(), outer.bottom() - inner.bottom()),
                ]);
            }
        };
        let transform = move || {
            let ([x, y], scale) = self.pose.get();
            format!(
                "translate({}px, {}px) scale({}%)",
                x as i32,
                y as i32,
                (scale * 1000.0).round() / 10.0
            )
        };
        let distance = Memo::new(move |_| {
            let scale = self.pose.read().1;
            DISTANCES.iter().find(|it| scale < it.0).map(|it| it.1)
        });
        view! {
            <div class="stage">
                <div class="frame" node_ref=self.frame data-distance=distance tabindex="0" role="group" aria-label="Picture: the arrow keys pan, + and - zoom, and 0 fits"
                    on:pointerdown=press on:pointermove=drag on:pointerup=release on:pointercancel=release on:wheel=on_wheel on:keydown=on_key on:focusin=follow_focus>
                    <div style:transform=transform>{picture}</div>
                </div>
                <div class="zoom" hidden=is_empty>
                    <button class="button small repeats" aria-label="Zoom out" on:click=move |_| self.zoom(1.0 / ZOOM_STEP, None)>"−"</button>
                    <button class="button small repeats" aria-label="Zoom in" title="Or Ctrl and the wheel" on:click=move |_| self.zoom(ZOOM_STEP, None)>"+"</button>
                    <button class="button small" on:click=move |_| self.fit(SCALES[0])>"Fit"</button>
                </div>
            </div>
        }
        .into_any()
    }
}
