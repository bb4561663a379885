//! The site's verdict on today's toolchains.
