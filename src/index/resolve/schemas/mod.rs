//! The resolvers of the languages that describe data, infrastructure and styles. Each has little or nothing in the way
//! of imports, so a name means a definition in the nearest file that could be meant.

mod graphql;
mod hcl;
mod protobuf;
mod sql;
mod styles;

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

pub(super) use self::graphql::GraphQlResolver;
pub(super) use self::hcl::HclResolver;
pub(super) use self::protobuf::ProtobufResolver;
pub(super) use self::sql::SqlResolver;
pub(super) use self::styles::StyleResolver;
use super::Entity;
use super::entity::PackageId;

/// The start of a dotted name, such as `data.aws_ami` or `shop.v1`, in some place such as a folder.
///
/// A name is resolved one word at a time, and only its last word finds a definition. So the words before that are
/// carried along as a package, whose id has the place and their hash.
#[derive(Clone, Copy, PartialEq)]
struct Prefix {
    /// In HCL this is the position of a module's folder, and in Protocol Buffers it is the id of a file.
    place: u32,
    hash: u32,
}

impl Prefix {
    fn empty(place: usize) -> Self {
        Self { place: place as u32, hash: 0 }
    }

    fn of_entity(entity: Entity) -> Option<Self> {
        let Entity::Package(PackageId(id)) = entity else { return None };
        Some(Self { place: (id >> u32::BITS) as u32, hash: id as u32 })
    }

    fn to_entity(self) -> Entity {
        Entity::Package(PackageId((u64::from(self.place) << u32::BITS) | u64::from(self.hash)))
    }

    fn followed_by(mut self, dotted_name: &str) -> Self {
        for word in dotted_name.split('.').filter(|word| !word.is_empty()) {
            self.hash = FxBuildHasher.hash_one((self.hash, word)) as u32;
        }
        self
    }

    fn is(self, dotted_name: &str) -> bool {
        self == Self { hash: 0, ..self }.followed_by(dotted_name)
    }
}
