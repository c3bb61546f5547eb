//! The instructions that ask about an image.

use spvlens_grammar::enumerants::Dim;

use super::access::coordinate;
use super::{Image, MIPMAPPED, with_count};
use crate::prelude::*;

pub(super) fn check(c: Check<'_>, op: &Op<'_>) -> Checked {
    match op {
        Op::ImageQueryFormat(it) | Op::ImageQueryOrder(it) => {
            expect!(c, it, result: INT);
            Image::plain(c, it.image)?.refuse_dim(&c, &[Dim::TileImageDataEXT])
        }
        Op::ImageQuerySizeLod(it) => {
            let image = Image::plain(c, it.image)?;
            has_levels(image)?;
            image.expect_single_sample(&c)?;
            expect!(c, it, result: size(image), level_of_detail: INT32);
            Ok(())
        }
        Op::ImageQuerySize(it) => {
            let image = Image::plain(c, it.image)?;
            image.refuse_dim(&c, &[Dim::SubpassData, Dim::TileImageDataEXT])?;
            require!(
                !MIPMAPPED.contains(&image.ty.dim) || image.ty.ms != 0 || image.ty.sampled != 1,
                image
                    .unfit(
                        &c,
                        format_args!("has levels of detail"),
                        "only images without them"
                    )
                    .fix("use `OpImageQuerySizeLod`")
            );
            c.expect_result(size(image).into())
        }
        Op::ImageQueryLod(it) => {
            expect!(c, it, result: FLOAT.components(2));
            let image = Image::sampled(c, it.sampled_image)?;
            image.expect_dim(&c, MIPMAPPED)?;
            coordinate(c, it.coordinate, FLOAT32, image.plane())?;
            c.needs_derivatives()
        }
        Op::ImageQueryLevels(it) => {
            expect!(c, it, result: INT);
            has_levels(Image::plain(c, it.image)?)
        }
        Op::ImageQuerySamples(it) => {
            expect!(c, it, result: INT);
            let image = Image::plain(c, it.image)?;
            image.expect_dim(&c, &[Dim::Dim2D])?;
            require!(
                image.ty.ms != 0,
                image.unfit(&c, format_args!("has one sample"), "a multisampled image")
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

fn size(image: Image<'_>) -> Numeric {
    with_count(INT, image.extent() + image.ty.arrayed.min(1))
}

fn has_levels(image: Image<'_>) -> Checked {
    image.expect_dim(&image.c, MIPMAPPED)?;
    if image.c.is_vulkan() {
        image
            .expect_sampled(&[1])
            .map_err(|it| it.vuid("OpImageQuerySizeLod-04659"))
    } else {
        Ok(())
    }
}
