//! Has the worker read a project's files, one after another.

use leptos::prelude::*;
use leptos::task::spawn_local;
use spvlens_protocol::needs::{Exclude, Survey};

use super::{Entry, Project, Step};
use crate::chunks;
use crate::workspace::modules::is_searched_first;

impl Project {
    /// Reads the files that the worker does not have.
    pub(crate) fn resume(self) {
        self.failure.set(None);
        self.epoch.update_value(|it| *it += 1);
        self.searcher.reset();
        self.next(self.epoch.get_value());
    }

    pub(super) fn next(self, epoch: u32) {
        if self.epoch.get_value() != epoch {
            return;
        }
        let worker = self.connection.ended_workers();
        if std::mem::replace(&mut *self.worker.write_value(), worker) != worker {
            self.done.set(0);
        }
        let done = self.done.get_untracked();
        let entry = self.entries.read_untracked().get(done).cloned();
        // Building the table takes time for each file, so it is rebuilt less often as their number grows.
        if entry.is_none() || (done >= 32 && done.is_power_of_two()) {
            *self.revision.write() += 1;
        }
        let Some(mut entry) = entry else { return };
        // The browser goes to the disk for a file's size, so that is not asked of all files at once.
        let file = entry.file.as_ref().filter(|_| entry.step == Step::Read);
        if file.is_some_and(|it| is_searched_first(&entry.path, &it.file)) {
            entry.step = Step::Search;
            self.entries.write()[done].step = Step::Search;
        }
        spawn_local(async move {
            if !entry.is_to_be_searched() {
                return self.survey(entry, done, epoch).await;
            }
            match chunks::searching().await {
                Ok(search) => (search.project_file)(self, epoch),
                Err(_) => self.failure.set(Some(chunks::NOT_LOADED.to_owned())),
            }
        });
    }

    /// Reads `entry`, which is at `index`, as one module.
    async fn survey(self, entry: Entry, index: usize, epoch: u32) {
        let (is_first_try, has_file) = (entry.failure.is_none(), entry.file.is_some());
        let path = entry.path;
        let request = Survey {
            name: path.clone(),
            failure: entry.failure,
        };
        let file = entry.file.filter(|_| is_first_try).map(|it| it.file.into());
        match self.connection.answer(request, file).await {
            _ if self.epoch.get_value() != epoch => return,
            // Several modules in a row read as one that is damaged.
            Ok(it) if it.has_errors && is_first_try && entry.step == Step::Read => {
                self.entries.write()[index].step = Step::Search;
                self.connection
                    .ask(Exclude { names: vec![path] }, None, |_| {});
            }
            Ok(_) => self.done.set(index + 1),
            // It is asked about again, for a row that has the reason.
            Err(reason) if is_first_try => self.entries.write()[index].failure = Some(reason),
            // So it is the engine that fails, and not the file.
            Err(reason) => {
                self.entries.write()[index].failure.take_if(|_| has_file);
                return self.failure.set(Some(reason));
            }
        }
        self.next(epoch);
    }
}
