//! Theatrum's browser viewer, as files for a server to hand out.
//!
//! The application is in `web/`. The build script bundles it, and this crate embeds the result.

/// One file of the viewer.
#[derive(Clone, Copy, Debug)]
pub struct Asset {
    /// The value for the `Content-Type` header.
    pub content_type: &'static str,
    /// The file's contents.
    pub bytes: &'static [u8],
}

macro_rules! bundled {
    ($name:literal, $content_type:literal) => {
        (
            $name,
            Asset {
                content_type: $content_type,
                bytes: include_bytes!(concat!(env!("OUT_DIR"), "/web/dist/", $name)),
            },
        )
    };
}

static ASSETS: [(&str, Asset); 4] = [
    bundled!("index.html", "text/html; charset=utf-8"),
    bundled!("viewer.js", "text/javascript; charset=utf-8"),
    bundled!("viewer.css", "text/css; charset=utf-8"),
    bundled!("icon.svg", "image/svg+xml"),
];

/// Finds `index.html`, or a file that it refers to, by its path without a leading slash.
pub fn asset(path: &str) -> Option<Asset> {
    ASSETS.iter().find(|(name, _)| *name == path).map(|(_, asset)| *asset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_that_the_page_refers_to_is_embedded() {
        let page = str::from_utf8(asset("index.html").unwrap().bytes).unwrap();
        let references: Vec<_> = ["src=\"", "href=\""]
            .iter()
            .flat_map(|attribute| page.split(attribute).skip(1))
            .filter_map(|rest| rest.split('"').next())
            .collect();
        assert_eq!(references.len(), ASSETS.len() - 1);
        for path in references {
            assert!(asset(path).is_some_and(|found| !found.bytes.is_empty()), "{path} is missing");
        }
    }

    #[test]
    fn other_paths_find_nothing() {
        for path in ["", "/index.html", "../package.json"] {
            assert!(asset(path).is_none(), "{path}");
        }
    }
}
