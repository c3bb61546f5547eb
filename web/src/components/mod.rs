//! What the tools share.

mod batches;
mod code;
mod copy_button;
mod deferred;
mod diagnostics;
mod drop_target;
mod editor;
mod files;
mod folder;
mod headline;
mod hover_card;
mod long_name;
mod menu;
mod mirror;
mod numbers;
mod on_demand;
mod pager;
mod remount;
mod search_box;
mod segments;
mod source_file;
mod status;
mod tab_bar;
mod text_request;
mod text_tool;
mod viewport;
mod virtual_list;

pub(crate) use batches::{in_batches, update_in_batches};
pub(crate) use code::{
    Code, Groups, Prose, class_of, clipped, sentences, specification_link, token, unlinked,
};
pub(crate) use copy_button::CopyButton;
pub(crate) use deferred::{deferred_signal, deferred_while_typing, in_next_task};
pub(crate) use diagnostics::{Diagnostics, finding};
pub(crate) use drop_target::{DropTarget, Dropped};
pub(crate) use files::{asset, bytes_of, download, file_of, files_in, on_pick, text_of};
pub(crate) use folder::files_under;
pub(crate) use headline::Headline;
pub(crate) use hover_card::{Card, HoverCard};
pub(crate) use long_name::{long_name, with_breaks};
pub(crate) use menu::menu;
pub(crate) use numbers::{counted, grouped};
pub(crate) use on_demand::{STEP as ON_DEMAND_STEP, label_for_more, on_demand};
pub(crate) use pager::pager;
pub(crate) use remount::remount;
pub(crate) use search_box::SearchBox;
pub(crate) use segments::segments;
pub(crate) use source_file::source_file;
pub(crate) use status::{Failure, Status};
pub(crate) use tab_bar::keep_current_in_view;
pub(crate) use text_request::{use_answer_for_text, use_tool_answer};
pub(crate) use text_tool::{Caret, Example, Examples, Intro, TextTool};
pub(crate) use viewport::ROW_HEIGHT;
pub(crate) use virtual_list::{ScrollPosition, VirtualList};
