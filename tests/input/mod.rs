//! Which files are read, and the text that they give.
