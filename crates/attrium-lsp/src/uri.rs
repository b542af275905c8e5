//! What a URI stands for. The editor's own spelling is kept for the messages to it.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use url::Url;

/// The same for every spelling of a file's URI.
pub fn module_name(uri: &Uri) -> String {
    let Some(path) = path_of(uri) else {
        return Url::parse(&uri.0).map_or_else(|_| uri.0.clone(), String::from);
    };
    match path.to_str() {
        Some(path) => path.to_owned(),
        // A lossy name could be that of another file too.
        None => uri_of(&path).unwrap_or_else(|| uri.clone()).0,
    }
}

/// The last part of the module's name.
pub fn file_name(uri: &Uri) -> String {
    module_name(uri).rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}

/// Whether it shows text that is no part of the program, such as a file's last commit under `git:`.
/// Editors and their plug-ins invent such schemes freely, so only files and new buffers are not views.
pub fn is_view(uri: &Uri) -> bool {
    !Url::parse(&uri.0).is_ok_and(|url| is_file(&url) || url.scheme() == "untitled")
}

/// `None` unless it is a file on this machine.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(&uri.0).ok().filter(is_file)?;
    Some(url.to_file_path().ok()?.components().collect())
}

/// `None` unless `path` is absolute.
pub fn uri_of(path: &Path) -> Option<Uri> {
    Url::from_file_path(path).ok().map(|url| Uri(url.into()))
}

fn is_file(url: &Url) -> bool {
    url.scheme() == "file" && url.query().is_none() && url.fragment().is_none()
}

#[cfg(all(test, unix))]
mod tests {
    use super::{is_view, module_name};

    #[test]
    fn different_files_have_different_names() {
        let uris = ["file:///%FE", "file:///%FF", "file:///%25FF", "file://host/%FF", "git:/%FF"];
        let names = uris.map(|uri| module_name(&uri.into()));
        assert_eq!(names, ["file:///%FE", "file:///%FF", "/%FF", "file://host/%FF", "git:/%FF"]);
        assert_eq!(uris.map(|uri| is_view(&uri.into())), [false, false, false, false, true]);
    }
}
