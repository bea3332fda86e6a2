//! A pack on disk.
