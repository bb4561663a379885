//! Notes about problems and the files in their folders.
