//! Notes about a build.
