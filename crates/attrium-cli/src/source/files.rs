//! A project's own files, and their text.

use crate::session::Session;

pub struct Files(pub attrium_project::Files);

impl Files {
    /// `None` unless the session is on a project.
    pub fn of(session: &Session) -> Option<Self> {
        session.project.as_ref().map(|project| Self(project.files()))
    }
}
