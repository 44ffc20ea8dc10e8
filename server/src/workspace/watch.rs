//! Changes on disk. The server watches for itself, because not every editor does.

use std::path::{Path, PathBuf};

use adflint_lint::input::is_never_searched;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// Reports changed files and folders until it is dropped.
pub struct Watch {
    _watcher: RecommendedWatcher,
}

impl Watch {
    pub fn new(folder: &Path, report: impl Fn(PathBuf) + Send + 'static) -> notify::Result<Self> {
        let root = folder.to_owned();
        let on_event = move |event: notify::Result<Event>| match event {
            Ok(event) if !event.need_rescan() => {
                event.paths.into_iter().filter(|path| is_searched(path, &root)).for_each(&report)
            }
            // Events were lost, so anything may have changed.
            _ => report(root.clone()),
        };
        let config = Config::default().with_follow_symlinks(false);
        let mut watcher =
            RecommendedWatcher::new(on_event, config.with_event_kinds(EventKindMask::CORE))?;
        watcher.watch(folder, RecursiveMode::Recursive)?;
        Ok(Self { _watcher: watcher })
    }
}

fn is_searched(path: &Path, root: &Path) -> bool {
    let below = path.strip_prefix(root).unwrap_or(path);

    !below.parent().is_some_and(|folder| folder.iter().any(is_never_searched))
}
