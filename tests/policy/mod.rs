mod gate;
mod outdated;
