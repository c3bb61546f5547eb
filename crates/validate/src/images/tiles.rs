//! The variables through which a fragment shader reads its colour attachments (`SPV_EXT_shader_tile_image`).

use std::collections::BTreeMap;

use spvlens_module::op::decoration::Location;

use crate::prelude::*;

const VUID: &str = "TileImageEXT-08723";

pub(crate) fn check_module(cx: &Context<'_>) {
    if !cx.is_vulkan() || !cx.has(Capability::TileImageColorReadAccessEXT) {
        return;
    }
    let tile_image = |id| {
        cx.model
            .definition(id)
            .filter(|_| cx.type_of(id).storage_class() == Some(StorageClass::TileImageEXT))
    };
    for (id, variable) in cx
        .model
        .global_variables()
        .filter_map(|it| Some((it.id, tile_image(it.id)?)))
    {
        cx.check(variable, |c| {
            require!(
                c.model.is_decorated(id, Decoration::Location),
                fault!(
                    "tile-image-location",
                    "the tile image {} does not say which attachment it is",
                    c.name(id)
                )
                .vuid(VUID)
                .fix("decorate it with `Location`")
            );
            Ok(())
        });
    }
    for entry_point in cx.model.entry_points() {
        let mut taken = BTreeMap::new();
        for (id, variable) in entry_point
            .interface
            .iter()
            .filter_map(|it| Some((it, tile_image(it)?)))
        {
            let Some(Location { location }) = cx.model.decoration(id) else {
                continue;
            };
            cx.check(variable, |c| match taken.insert(location, id).filter(|&it| it != id) {
                Some(first) => Err(fault!("tile-image-location", "the tile images {} and {} both have location {location}; each needs its own", c.name(first), c.name(id))
                    .related(entry_point.index, "the entry point")
                    .vuid(VUID)),
                None => Ok(()),
            });
        }
    }
}
