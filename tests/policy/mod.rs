mod audit;
mod gate;
mod outdated;
