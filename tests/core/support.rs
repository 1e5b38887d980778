//! Where the tests find their files.
